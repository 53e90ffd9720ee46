"""What the samples hold: rooms of both games, with every optional part of a stored room in use."""

import asyncio

from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, Park, next_hint, solutions
from shorewalk_server.rooms.members import DEPARTURES_KEPT
from tests.support.clubs import Club
from tests.support.servers import run_command
from tests.support.stored import let_time_pass
from tests.support.wire import Wire, eventually, play

NAMES = "Oma Zoë", "はると", "Cy", "Dee"
# A year, so that no flag falls in a sample.
CLOCK = {"seconds": 365 * 24 * 3600, "increment": 2.5}
FLOTSAM = {"rules": "flotsam", "area": "#.../..../..../....", "line": 3, "waves": False, "diagonals": False}


async def play_everything(ann, ben, cy, dee):
    """Returns the requests that were answered with a receipt, which Ann can send again at any time."""
    for scene in _a_game_under_way, _comings_and_goings, _against_a_house_bot, _in_the_park, _hints, _slips_and_a_crowd:
        await scene(ann, ben, cy, dee)
    create = {"type": "create", "id": "made and deleted", "game": "four-shore"}
    room = (await ann.ok("create", create["id"], game=create["game"]))["room"]
    await ann.ok("act", "deleted", room=room, action={"type": "delete"})
    return [create, {"type": "act", "id": "deleted", "room": room, "action": {"type": "delete"}}]


async def leave_traces(server, ann, cy):
    """Rooms with no move that somebody cares for, and names in records: Cy has left, and Fay is forgotten."""
    room, _ = await ann.host("walk-the-dog", challenge=BOOKLET[5][1])
    await ann.ok("act", room=room, action={"type": "prefer", "label": "Selbst gemacht"})
    await ann.host("four-shore", cy)

    room, _ = await ann.host("four-shore", cy)
    await play(room, ann, cy, "abababa")
    text = (await ann.ok("replay", room=room, number=1))["text"]
    await ann.act(room, "import", text=text.replace("Starts:", "Ruling: both lose\nStarts:"))
    await cy.ok("act", room=room, action={"type": "leave"})

    room, _ = await ann.host("four-shore", cy)
    await cy.act(room, "resign")
    await ann.act(room, "delete-record", number=1)
    await ann.act(room, "replace-codes")
    await ann.ok("act", room=room, action={"type": "delete"})

    namesake = await Wire.open(server, NAMES[2])
    club = Club(ann, *await ann.host("club", cy, namesake), [cy, namesake])
    await club.start("round-robin")
    await namesake.drop()

    fay = await Wire.open(server, "Fay")
    club = Club(ann, *await ann.host("club", fay, cy, name="Klasse 2a"), [fay, cy])
    await club.play(*await club.start("round-robin"))
    await club.view(lambda view: view["tournament"]["over"])
    await fay.ok("act", room=club.id, action={"type": "leave"})
    await ann.host("four-shore", fay)
    await fay.ok("forget")
    await fay.drop()


async def manage(server, ann, ben, cy, dee):
    """Ann is the owner, Ben is invited, Cy's invitation is withdrawn, and Dee is shut out."""
    await asyncio.to_thread(run_command, server.store, "owner")
    link = await asyncio.to_thread(run_command, server.store, "owner", "--replace")
    await ann.ok("redeem", code=link.partition("#")[2])
    for guest in ben, cy:
        (made,) = (await ann.ok("owner-invite", note="für die Enkel"))["invitations"]
        await guest.ok("redeem", code=made["code"])
    await ann.ok("owner-withdraw", invitation=made["invitation"])
    await ann.ok("owner-shut-out", player=dee.player)


async def exercise(person, solved):
    """With `solved` None, it is left with all its hints showing."""
    room, _ = await person.host("four-shore", exercise=1)
    *_, view = [await person.act(room, "hint") for _ in range(3)]
    if solved is not None:
        cell = next(cell for cell in view["legal"] if (cell == view["hint"]["cell"]) == solved)
        await person.act(room, "place", cell=cell)
        await person.view(room, lambda view: len(view["exercise"]) > 2)


async def be_reminded(server, service):
    """It lets time pass, so it comes before any other clock runs."""
    slow, quick = [await Wire.open(server, name) for name in ("Slow", "Quick")]
    room, _ = await slow.host("four-shore", quick, clock=CLOCK)
    await play(room, slow, quick, "ab")
    phone = service.device(slow.heard[0]["push_key"])
    await slow.ok("subscribe", **phone.subscription)
    for person in slow, quick:
        await person.drop()
    server.kill()
    let_time_pass(server.store, hours=364 * 24 + 1)
    server.start()
    await eventually(lambda: phone.requests)


async def be_people(server, service, ann, ben, cy):
    """Leaves one notification waiting for its time, and one that has failed. Kill the server to keep them so."""

    async def linked(person, label):
        device = await Wire.open(server, None)
        await device.ok("hello", name="New", device=label)
        await device.ok("redeem", code=(await person.ok("link-device"))["code"])
        return device

    await ann.ok("rename", name=NAMES[0])
    await ann.ok("choose-animal", animal="🐢")
    await ann.ok("keep", drawing={"game": "walk-the-dog", "options": {"challenge": BOOKLET[5][1]}})
    await ann.ok("try-again", moves=list("cacacf"), cell="c")
    await exercise(ann, solved=True)
    await exercise(ann, solved=False)
    await exercise(ann, solved=None)
    for _ in range(2):
        await ann.ok("make-key")
    club, _ = await ann.host("club")
    (card,) = (await ann.ok("add-members", room=club, names=["Mia"]))["members"]
    tablet = await Wire.open(server, "Tablet")
    await tablet.ok("redeem", code=card["code"])
    await tablet.drop()
    for label in "Safari on iPad", "Lost phone":
        await (await linked(ann, label)).drop()
    await ann.ok("sign-out", device=(await ann.ok("list-devices"))["devices"][-1]["device"])

    # The host has lost her token, and knocks with a new one. Someone else is still waiting outside.
    lost, found, outside = [await Wire.open(server, name) for name in ("Eva", "Someone", "Someone else")]
    await lost.ok("rename", name="Tante Eva")
    room, codes = await lost.host("four-shore", ann, early_move=True)
    await lost.act(room, "lock")
    number = (await found.ok("knock", code=codes["play"]))["number"]
    await outside.ok("knock", code=codes["play"])
    await ann.act(room, "admit", player=lost.player, number=number)
    await ann.ok("act", room=room, action={"type": "prefer", "label": "Sonntag", "archived": True, "muted": True})
    for person in lost, found, outside:
        await person.drop()

    phone = service.device(ben.heard[0]["push_key"])
    phone.answer(*[500] * 10)
    await ben.ok("subscribe", **phone.subscription, language="ja")
    for away in False, True:
        room, _ = await cy.host("four-shore", ben)
        if away:
            await ben.ok("part", room=room)
        await cy.act(room, "place", cell="a")
    await eventually(lambda: phone.requests)
    room, _ = await ben.host("four-shore", cy)
    await ben.act(room, "free-seat")
    await ben.act(room, "add-bot", level="beginner")
    await cy.act(room, "resign")


async def play_bots(server, ann, ben):
    """Ann's room has a standing bot that is yet to come, and Ben's has one that declined."""
    bot = await Wire.open(server, "Robo")
    accepts = [{"game": "four-shore", "rules": "waves", "seconds": 60}]
    code = (await bot.ok("stand", accepts=accepts, author=ann.token))["code"]
    await ann.ok("join", room=(await ann.ok("create", game="four-shore", bot=code))["room"])
    room = (await ben.ok("create", game="four-shore", options={"rules": "windless"}, bot=code))["room"]
    await bot.ok("act", room=room, action={"type": "decline", "reason": "rules"})
    await bot.drop()


async def run_a_club(ann, *pupils):
    """It has a past tournament, one that is held, two challenges and a puzzle for all that has ended."""
    club = Club(ann, *await ann.host("club", *pupils, name="Klasse 4b", hints=False), list(pupils))
    ben, cy, dee = pupils
    await club.act("rename-member", player=cy.player, name="Cyril")
    await club.play(*await club.start("round-robin"))
    await club.round(2)
    await club.act("withdraw", player=dee.player)
    await club.act("end-tournament")
    (table,) = await club.start("swiss", held=True, options={"rules": "windless"})
    await club.act("decide", room=table["room"], winner="draw")
    await club.challenge(ben, cy, game="walk-the-dog", options={"number": 3})
    await cy.ok("act", room=await club.challenge(cy, dee), action={"type": "resign"})
    await club.act("start-puzzle", options={"number": 4}, pairs=[[ben.player, dee.player]])
    await club.view(lambda view: len(view["tables"]) == 5 and view["records"] == 2)
    await club.act("end-puzzle")


async def _a_game_under_way(ann, ben, cy, dee):
    room, _ = await ann.host("four-shore", ben, clock=CLOCK, hints=True, opening=["a", "b"])
    await play(room, ann, ben, "cdcdcdc")
    await ann.act(room, "ask", what="rematch")
    await ben.act(room, "answer", yes=True)
    await play(room, ben, ann, "cde")
    await ann.act(room, "hint")
    await ben.act(room, "ask", what="draw")
    await ann.act(room, "answer", yes=False)
    await ben.act(room, "ask", what="takeback")
    await ben.act(room, "withdraw-offer")
    await ben.act(room, "ask", what="takeback")


async def _comings_and_goings(ann, ben, cy, dee):
    room, _ = await ann.host("four-shore", ben, cy, dee, **FLOTSAM, line_loses=True, free_takebacks=True)
    await play(room, ann, ben, ["b2", "c3"])
    await ann.act(room, "ask", what="draw")
    await ben.act(room, "answer", yes=True)
    await ann.act(room, "remove", player=dee.player)
    await ann.act(room, "free-seat", player=ben.player)
    await cy.act(room, "claim", player=ben.player)
    await ann.act(room, "lock")


async def _against_a_house_bot(ann, ben, cy, dee):
    await ann.ok("create", game="four-shore", trial=True)
    room, _ = await ann.host("four-shore", rules="windless")
    await ann.act(room, "add-bot", level="beginner")
    await ann.act(room, "place", cell="c3")
    await ann.view(room, lambda view: len(view["moves"]) == 2)
    await ann.act(room, "resign")
    await ann.act(room, "add-bot", level="easy")
    await ann.act(room, "ask", what="rematch")
    await ann.act(room, "resign")


async def _put(player, room, piece, placement):
    await player.act(room, "put", piece=piece, walker=placement.walker, dog=placement.dog)


async def _in_the_park(ann, ben, cy, dee):
    room, _ = await ann.host("walk-the-dog", ben, number=1)
    for piece, placement in solutions(Challenge.parse(BOOKLET[1][1]))[0].placed.items():
        await _put(ben if piece == "red" else ann, room, piece, placement)
    view = await ann.act(room, "switch", game="walk-the-dog", options={"daily": True, "day": "2026-01-01"})
    for piece, placement in solutions(Challenge.parse(view["challenge"]))[0].placed.items():
        await _put(ann, room, piece, placement)
    view = await ann.act(room, "switch", game="walk-the-dog", options={"level": "starter", "daily": True})
    right = solutions(Challenge.parse(view["challenge"]))[0].placed
    await _put(ann, room, "blue", right["blue"])
    await _put(ben, room, "loose", right["loose"])
    await ben.act(room, "lift", piece="loose")
    await ann.act(room, "reset")
    await _put(ann, room, "red", right["red"])
    await ann.act(room, "hint")


async def _slips_and_a_crowd(ann, ben, cy, dee):
    room, codes = await ann.host("four-shore", ben, cy)
    for number in range(DEPARTURES_KEPT + 2):
        guest = await Wire.open(f"ws://127.0.0.1:{ann.socket.remote_address[1]}/ws", f"Guest {number}")
        await guest.ok("join", code=codes["play"])
        await guest.ok("act", room=room, action={"type": "leave"})
        await guest.drop()
    await dee.ok("join", code=codes["play"])
    await ann.act(room, "resign")
    await cy.act(room, "claim", player=ann.player)
    await ben.act(room, "vouch", player=cy.player, yes=True)
    await ann.act(room, "switch", game="walk-the-dog", options={"number": 2})
    await _put(cy, room, "red", solutions(Challenge.parse(BOOKLET[2][1]))[0].placed["red"])
    await ann.act(room, "switch", game="four-shore")
    await ann.act(room, "remove", player=ben.player)
    await ann.act(room, "sit")


async def _hints(ann, ben, cy, dee):
    for part in "forced", "cases", "piece":
        number, park = next(found for found in _parks_on_the_way() if _hint_uses(found[1], part))
        room, _ = await ann.host("walk-the-dog", number=number)
        for piece, placement in park.placed.items():
            await _put(ann, room, piece, placement)
        for _ in range(3):
            await ann.act(room, "hint")


def _parks_on_the_way():
    for number in sorted(BOOKLET, reverse=True):
        park = Park.of(BOOKLET[number][1])
        while not park.solved:
            yield number, park
            hint = next_hint(park)
            park = park.put(hint.piece, walker=hint.placement.walker, dog=hint.placement.dog)


def _hint_uses(park, part):
    return any(getattr(reason, part) for reason in next_hint(park).reasons)
