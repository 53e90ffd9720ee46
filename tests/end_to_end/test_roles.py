"""Every request and every action, tried in every role."""

from collections.abc import Callable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import get_args

import pytest

from shorewalk_protocol.actions import Action
from shorewalk_protocol.requests import Request
from shorewalk_protocol.signals import Gesture
from tests.end_to_end.test_private_server import TABLE
from tests.support.puzzles import EXAMPLE

# A bystander is a member with no seat. The one who was removed had a seat, and still has their connection.
ANYONE = frozenset({"stranger", "removed", "watcher", "bystander", "player", "host"})
ONLOOKERS = ANYONE - {"stranger", "removed"}
MEMBERS = ONLOOKERS - {"watcher"}
SEATED = MEMBERS - {"bystander"}
HOST = frozenset({"host"})

PUZZLE, CLUB = "walk-the-dog", "club"
RECORD = "Game: 4 Shore\n1. a b\nResult: draw by agreement"


@dataclass
class Row:
    """Who may do it, in a room that `before` has made ready for it. `$name` stands for something in that room."""

    allowed: frozenset
    fields: dict = field(default_factory=dict)
    game: str = "four-shore"
    before: Callable | None = None


async def a_record(scene):
    await scene.host.act(scene.room, "import", text=RECORD)


async def my_turn(scene):
    await scene.host.act(scene.room, "arrange", starts="crab" if scene.actor is scene.player else "starfish")


async def an_offer(scene):
    await (scene.host if scene.actor is scene.player else scene.player).act(scene.room, "ask", what="draw")


async def my_offer(scene):
    await (scene.player if scene.actor is scene.player else scene.host).act(scene.room, "ask", what="draw")


async def a_free_seat(scene):
    seated = scene.actor if scene.actor in (scene.host, scene.player) else scene.host
    await seated.act(scene.room, "free-seat")


async def a_claim(scene):
    await scene.other.act(scene.room, "claim", player=scene.bystander.player)


async def a_piece(scene):
    await (scene.player if scene.actor is scene.player else scene.host).act(scene.room, "put", piece="loose", dog="d1")


async def a_knock(scene):
    scene.names["$number"] = (await scene.outsider.ok("knock", code=scene.names["$old_play"]))["number"]


async def a_card(scene):
    (card,) = (await scene.host.ok("add-members", room=scene.room, names=["Mia"]))["members"]
    scene.names["$pupil"] = card["player"]


async def a_bot(scene):
    await a_free_seat(scene)
    scene.names["$bot"] = (await scene.outsider.ok("stand"))["code"]


async def all_are_bots(scene):
    await scene.actor.ok("stand")
    await scene.actor.ask("join", room=scene.room)


async def a_tournament(scene):
    """The player is not in it."""
    players = [scene.bystander.player, scene.other.player, scene.host.player]
    await scene.host.act(scene.room, "start-tournament", system="swiss", players=players, held=True)
    await a_table(scene)


async def a_table(scene):
    scene.names["$table"] = (await scene.host.view(scene.room, lambda view: view["tables"]))["tables"][0]["room"]


async def between_rounds(scene):
    await a_tournament(scene)
    await scene.host.act(scene.room, "decide", room=scene.names["$table"], winner="draw")


async def a_challenge(scene):
    await scene.player.act(scene.room, "challenge", player=scene.other.player)
    await a_table(scene)


async def a_puzzle_for_all(scene):
    await scene.host.act(scene.room, "start-puzzle", options={"number": 1})
    await a_table(scene)


IN_ROOM = {"room": "$room"}
ROWS = {
    "hello": Row(ANYONE, {"name": "Ann"}),
    "ping": Row(ANYONE),
    "create": Row(ANYONE, {"game": "four-shore"}),
    "join": Row(MEMBERS, IN_ROOM),
    "join by the old play code": Row(SEATED, {"code": "$old_play"}),
    "join by the old watch code": Row(frozenset(), {"code": "$old_watch"}),
    "join to watch by the old watch code": Row(frozenset(), {"code": "$old_watch", "watch": True}),
    "join to watch by the room's id": Row(MEMBERS, IN_ROOM | {"watch": True}),
    "open the old play code": Row(SEATED, {"code": "$old_play"}),
    "part": Row(ANYONE, IN_ROOM),
    "invite": Row(MEMBERS, IN_ROOM),
    "list-rooms": Row(ANYONE),
    "list-records": Row(ONLOOKERS, IN_ROOM, before=a_record),
    "replay": Row(ONLOOKERS, IN_ROOM | {"number": 1}, before=a_record),
    "analyse": Row(ANYONE, {"moves": list("ababab")}),
    "review": Row(ANYONE, {"moves": ["a"]}),
    "check": Row(ANYONE, {"challenge": EXAMPLE}),
    "signal:point": Row(MEMBERS, {"cell": "a1"}),
    "signal:react": Row(MEMBERS, {"picture": "wave"}),
    "signal:hold": Row(SEATED, {"piece": "red"}, PUZZLE),
    "act:switch": Row(SEATED, {"game": "four-shore"}),
    "act:sit": Row(MEMBERS, before=a_free_seat),
    "act:free-seat": Row(SEATED),
    "act:free-seat of another": Row(HOST, {"player": "$other"}, PUZZLE),
    "act:leave": Row(MEMBERS - HOST),
    "act:lock": Row(HOST),
    "act:remove": Row(HOST, {"player": "$other"}),
    "act:replace-codes": Row(HOST),
    "act:hand-over": Row(HOST, {"player": "$other"}),
    "act:delete": Row(HOST),
    "act:claim": Row(MEMBERS, {"player": "$other"}),
    "act:vouch": Row(SEATED, {"player": "$other", "yes": True}, before=a_claim),
    "act:admit": Row(SEATED, {"player": "$other", "number": "$number"}, before=a_knock),
    "act:turn-away": Row(SEATED),
    "act:prefer": Row(MEMBERS, {"muted": True}),
    "act:delete-record": Row(HOST, {"number": 1}, before=a_record),
    "act:invite-bot": Row(HOST, {"code": "$bot"}, before=a_bot),
    "act:decline": Row(MEMBERS - HOST, {"reason": "busy"}, before=all_are_bots),
    "act:import": Row(SEATED, {"text": RECORD}),
    "act:hint": Row(SEATED, before=my_turn),
    "act:hint for a puzzle": Row(SEATED, game=PUZZLE),
    "act:place": Row(SEATED, {"cell": "a"}, before=my_turn),
    "act:resign": Row(SEATED),
    "act:ask": Row(SEATED, {"what": "draw"}),
    "act:answer": Row(SEATED, {"yes": True}, before=an_offer),
    "act:withdraw-offer": Row(SEATED, before=my_offer),
    "act:arrange": Row(SEATED, {"starts": "crab"}),
    "act:add-bot": Row(HOST, {"level": "beginner"}, before=a_free_seat),
    "act:put": Row(SEATED, {"piece": "loose", "dog": "d1"}, PUZZLE),
    "act:lift": Row(SEATED, {"piece": "loose"}, PUZZLE, a_piece),
    "act:undo": Row(SEATED, game=PUZZLE, before=a_piece),
    "act:reset": Row(SEATED, game=PUZZLE, before=a_piece),
    "get-results": Row(ONLOOKERS, IN_ROOM, CLUB, a_tournament),
    "join a club's table": Row(frozenset({"player"}), {"room": "$table"}, CLUB, a_challenge),
    "join a club's table to watch": Row(ONLOOKERS, {"room": "$table", "watch": True}, CLUB, a_challenge),
    "join a table of a puzzle for all": Row(
        frozenset({"player"}), {"room": "$table", "watch": True}, CLUB, a_puzzle_for_all
    ),
    "add-members": Row(HOST, IN_ROOM | {"names": ["Mia"]}, CLUB),
    "member-key": Row(HOST, IN_ROOM | {"player": "$pupil"}, CLUB, a_card),
    "act:configure": Row(HOST, {"hints": False}, CLUB),
    "act:rename-member": Row(HOST, {"player": "$other", "name": "Ben"}, CLUB),
    "act:challenge": Row(MEMBERS, {"player": "$other"}, CLUB),
    "act:close-table": Row(SEATED, {"room": "$table"}, CLUB, a_challenge),
    "act:start-tournament": Row(HOST, {"system": "swiss", "players": "$two"}, CLUB),
    "act:add-player": Row(HOST, {"player": "$other"}, CLUB, a_tournament),
    "act:withdraw": Row(HOST | {"bystander"}, {}, CLUB, a_tournament),
    "act:withdraw another": Row(HOST, {"player": "$other"}, CLUB, a_tournament),
    "act:decide": Row(HOST, {"room": "$table", "winner": "draw"}, CLUB, a_tournament),
    "act:hold": Row(HOST, {}, CLUB, a_tournament),
    "act:next-round": Row(HOST, {}, CLUB, between_rounds),
    "act:end-tournament": Row(HOST, {}, CLUB, a_tournament),
    "act:start-puzzle": Row(HOST, {"options": {"number": 1}}, CLUB),
    "act:end-puzzle": Row(HOST, {}, CLUB, a_puzzle_for_all),
}


def test_every_request_action_and_gesture_has_a_row():
    def tags(union, prefix=""):
        return {prefix + kind.__struct_config__.tag for kind in get_args(union)}

    wanted = tags(Request) - {"act", "signal"} | tags(Action, "act:") | tags(Gesture, "signal:")
    rows = {name.split()[0] for name in ROWS}
    # The requests about people and the server depend on no role in a room.
    assert wanted - TABLE.keys() <= rows <= wanted


async def set_scene(people, role, row):
    host = people["host"]
    options = {"challenge": EXAMPLE} if row.game == PUZZLE else {"hints": True}
    room, old = await host.host(row.game, people["removed"], people["player"], **options)
    await host.ok("act", room=room, action={"type": "remove", "player": people["removed"].player})
    codes = (await host.ok("invite", room=room))["codes"]
    for each in "player", "bystander", "other":
        await people[each].ok("join", code=codes["play"])
    if row.game == PUZZLE:
        await people["bystander"].act(room, "free-seat")
    await people["watcher"].ok("join", code=codes["watch"])
    names = {"$room": room, "$other": people["other"].player, "$old_play": old["play"], "$old_watch": old["watch"]}
    names["$two"] = [host.player, people["other"].player]
    scene = SimpleNamespace(**people, actor=people[role], room=room, names=names)
    if row.before:
        await row.before(scene)
    return scene


def message(name, row, scene):
    kind, _, inner = name.split()[0].partition(":")
    fields = {key: scene.names.get(str(value), value) for key, value in row.fields.items()}
    if inner:
        fields = {"room": scene.room, "action" if kind == "act" else "gesture": {"type": inner, **fields}}
    return kind, fields


@pytest.mark.parametrize("name", ROWS)
async def test_who_may(server, wire, name):
    row = ROWS[name]
    people = {role: await wire(server, role) for role in [*ANYONE, "other", "outsider"]}
    let_in = set()
    for role in sorted(ANYONE):
        scene = await set_scene(people, role, row)
        version = (await scene.host.ok("act", room=scene.room, action={"type": "lock", "locked": False}))["version"]
        kind, fields = message(name, row, scene)
        reply = await scene.actor.ask(kind, **fields)
        if reply["type"] != "error":
            let_in.add(role)
            continue
        assert reply["code"] == ("unknown-code" if "code" in fields else "not-allowed"), (role, reply)
        assert (await scene.host.ok("act", room=scene.room, action={"type": "lock"}))["version"] == version + 1
    assert let_in == row.allowed

    nameless = await wire(server, None)
    assert (await nameless.ask(kind, **fields)).get("code") == (None if kind in ("hello", "ping") else "hello-first")


async def test_a_room_is_listed_only_for_its_members_and_an_outsider_cannot_tell_that_it_exists(server, wire):
    people = {role: await wire(server, role) for role in [*ANYONE, "other"]}
    scene = await set_scene(people, "host", Row(ANYONE))
    assert {role for role in ANYONE if (await people[role].ok("list-rooms"))["rooms"]} == MEMBERS
    for kind, fields in ("join", {}), ("invite", {}), ("list-records", {}), ("act", {"action": {"type": "sit"}}):
        real, made_up = [await scene.stranger.ask(kind, "1", room=room, **fields) for room in (scene.room, "a" * 20)]
        assert real == made_up
    assert not scene.stranger.pushes("update", scene.room)
