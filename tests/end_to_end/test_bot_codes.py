"""Standing bots on the wire. Most tests run on one node with SQLite, and across two nodes with Redis."""

import asyncio

import pytest

from tests.end_to_end.test_people import summary
from tests.support.servers import PATIENCE, run_command
from tests.support.wire import play


@pytest.fixture
async def scene(nodes, wire):
    """Ann, a bot on the other node, and its code."""
    ann, bot = await wire(nodes[0]), await wire(nodes[1], "Robo")
    await bot.ok("listen")
    return ann, bot, (await bot.ok("stand", accepts=[{"game": "four-shore"}]))["code"]


def seats(view):
    return {member["name"]: member["seat"] for member in view["members"]}


async def hears_invited(bot, room):
    await bot.hears(lambda message: message == {"type": "news", "room": room, "what": "invited"})


async def test_a_bot_s_code_makes_a_room_in_which_it_is_seated_and_the_host_starts(scene):
    ann, bot, code = scene
    room = (await ann.ok("create", game="four-shore", bot=code.lower().replace("-", " ")))["room"]
    await hears_invited(bot, room)
    assert (await summary(bot, room))["waiting"] == ["invited"]
    for each in ann, bot:
        await each.ok("join", room=room)
    view = await play(room, ann, bot, "ab")
    assert seats(view) == {"Ann": "starfish", "Robo": "crab"}
    assert [member["name"] for member in view["members"] if member.get("bot")] == ["Robo"]
    assert "waiting" not in await summary(bot, room)
    assert code not in str(ann.pushes("update", room))


async def test_only_the_host_seats_a_bot_and_only_in_a_free_seat_or_a_house_bot_s(scene, nodes, wire):
    (ann, bot, code), ben = scene, await wire(nodes[0], "Ben")
    room, codes = await ann.host("four-shore", ben)
    invite = {"room": room, "action": {"type": "invite-bot", "code": code}}
    assert await ben.refused("act", **invite) == ("not-allowed", "not-host")
    assert await ann.refused("act", **invite) == ("not-allowed", "no-free-seat")
    await ann.act(room, "free-seat", player=ben.player)
    await ann.act(room, "add-bot", level="beginner")
    await ann.act(room, "lock")
    wrong = {"type": "invite-bot", "code": codes["play"]}
    assert await ann.refused("act", room=room, action=wrong) == ("unknown-code", "no-such-bot")
    for _ in range(2):
        view = await ann.act(room, "invite-bot", code=code)
        assert seats(view) == {"Ann": "starfish", "Ben": None, "Robo": "crab"}
    await hears_invited(bot, room)


async def test_a_bot_declines_with_a_fixed_code_but_not_to_dodge_a_loss(scene):
    ann, bot, code = scene
    room, _ = await ann.host("four-shore")
    await ann.act(room, "invite-bot", code=code)
    await ann.act(room, "place", cell="a")
    decline = {"type": "decline", "reason": "rules"}
    assert await ann.refused("act", room=room, action=decline) == ("not-allowed", "cannot-decline")
    assert (await bot.refused("act", room=room, action=decline | {"reason": "Hello, child"}))[0] == "bad-message"
    await bot.ok("act", room=room, action=decline)
    view = await ann.view(room, lambda view: "declined" in view)
    assert (view["declined"], seats(view)) == ({"name": "Robo", "reason": "rules"}, {"Ann": "starfish"})
    assert "declined" not in await ann.act(room, "invite-bot", code=code)
    await bot.ok("act", room=room, action={"type": "place", "cell": "b"})
    assert await bot.refused("act", room=room, action=decline) == ("not-allowed", "under-way")


async def test_a_host_who_joins_after_the_bot_has_declined_sees_why(scene):
    ann, bot, code = scene
    room = (await ann.ok("create", game="four-shore", bot=code))["room"]
    await bot.ok("act", room=room, action={"type": "decline", "reason": "busy"})
    await ann.ok("join", room=room)
    assert (await ann.view(room))["declined"]["reason"] == "busy"


async def test_a_replaced_code_is_dead_and_what_was_answered_is_answered_again(scene):
    ann, bot, code = scene
    room, _ = await ann.host("four-shore")
    requests = {
        "create": {"game": "four-shore", "bot": code},
        "act": {"room": room, "action": {"type": "invite-bot", "code": code}},
    }
    first = [await ann.ok(kind, kind, **fields) for kind, fields in requests.items()]
    assert (await bot.ok("stand"))["code"] == code
    new, again = [(await bot.ok("stand", "replacing", replace=True))["code"] for _ in range(2)]
    assert code != new == again
    assert [await ann.ok(kind, kind, **fields) for kind, fields in requests.items()] == first
    for kind, fields in requests.items():
        assert await ann.refused(kind, **fields) == ("unknown-code", "no-such-bot")
    assert (await ann.ok("list-bots"))["bots"] == []
    await bot.ok("forget")
    assert await ann.refused("list-bots", code=new) == ("unknown-code", "no-such-bot")


async def test_my_bots_are_listed_as_awake_or_asleep(scene, nodes, wire):
    ann, bot, code = scene
    assert (await ann.ok("list-bots"))["bots"] == []
    await ann.ok("create", game="four-shore", bot=code)
    listed = {"code": code, "player": bot.player, "name": "Robo", "awake": True, "accepts": [{"game": "four-shore"}]}

    async def becomes(wanted):
        async with asyncio.timeout(PATIENCE):
            while (await ann.ok("list-bots"))["bots"] != [wanted]:
                pass

    await becomes(listed)
    back = await wire(nodes[1], "Robo", token=bot.token)
    await bot.drop()
    await becomes(listed | {"awake": False})
    await back.ok("stand")
    await becomes(listed)


async def test_a_bot_s_code_opens_nothing_else(scene):
    ann, bot, code = scene
    for kind in "join", "redeem":
        assert await ann.refused(kind, code=code) == ("unknown-code", "bot-link")
    device_link = (await bot.ok("link-device"))["code"]
    assert await ann.refused("create", game="four-shore", bot=device_link) == ("unknown-code", "no-such-bot")
    assert await bot.refused("create", game="four-shore", bot=code) == ("not-allowed", "own-bot")


async def test_on_a_private_server_a_bot_s_link_lasts_as_long_as_its_author_s_invitation(start_server, wire):
    server = start_server("--private")
    owner, author, bot, stranger = [await wire(server, name) for name in ("Owner", "Author", "Robo", "Stranger")]
    await owner.ok("redeem", code=server.owner_link.partition("#")[2])
    link = await asyncio.to_thread(run_command, server.store, "invite")
    await author.ok("redeem", code=link.strip().rpartition("#")[2])
    code = (await bot.ok("stand", author=author.token))["code"]
    await stranger.ok("create", game="four-shore", bot=code)
    assert await bot.refused("create", game="four-shore") == ("not-allowed", "not-invited")
    (invitation,) = (await owner.ok("owner-invitations"))["invitations"]
    await owner.ok("owner-withdraw", invitation=invitation["invitation"])
    assert await stranger.refused("create", game="four-shore", bot=code) == ("not-allowed", "not-invited")
    assert (await stranger.ok("list-bots"))["bots"][0]["uninvited"]
    await owner.ok("owner-shut-out", player=bot.player)
    assert await owner.refused("create", game="four-shore", bot=code) == ("unknown-code", "no-such-bot")
