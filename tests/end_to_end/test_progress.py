"""What a person has achieved, drawn and played is theirs, and not their rooms'."""

import asyncio

from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, solutions
from tests.support.clubs import Club
from tests.support.servers import restore_over, run_command
from tests.support.wire import play

from .test_people import link


async def solve(room, number, *players):
    """They take turns."""
    for turn, (piece, placed) in enumerate(solutions(Challenge.parse(BOOKLET[number][1]))[0].placed.items()):
        await players[turn % len(players)].act(room, "put", piece=piece, walker=placed.walker, dog=placed.dog)


async def solved(*people):
    return [(await person.ok("progress"))["solved"] for person in people]


async def test_a_tick_is_for_those_who_put_a_piece_and_outlasts_the_room(nodes, wire):
    one, other = nodes
    mia, leo, gran = [await wire(one, name) for name in ("Mia", "Leo", "Gran")]
    assert await gran.ok("progress", "p") == {
        "type": "progress",
        "id": "p",
        "solved": [],
        "exercises": [],
        "robots": [],
    }
    room, _ = await gran.host("walk-the-dog", mia, leo, number=2)
    await solve(room, 2, mia, leo)
    await mia.act(room, "switch", game="walk-the-dog", options={"number": 1})
    await mia.act(room, "put", piece="loose", dog=solutions(Challenge.parse(BOOKLET[1][1]))[0].placed["loose"].dog)
    await gran.act(room, "lift", piece="loose")
    await solve(room, 1, mia)
    assert (await gran.view(room, lambda view: view["phase"] == "over"))["score"]["solved"] == [1, 2]
    await gran.ok("act", room=room, action={"type": "delete"})
    await link(mia, phone := await wire(other))
    assert await solved(mia, phone, leo, gran) == [[1, 2], [1, 2], [2], []]
    assert await leo.refused("redeem", code=(await mia.ok("make-key"))["code"]) == ("not-allowed", "other-player")


async def test_only_a_win_against_a_house_bot_beats_its_level(server, wire):
    mia = await wire(server, "Mia")
    room, _ = await mia.host("four-shore", opening=list("ababab"))
    await mia.act(room, "add-bot", level="perfect")
    await mia.act(room, "resign")
    assert (await mia.ok("progress"))["robots"] == []
    await mia.act(room, "add-bot", level="easy")
    await mia.act(room, "arrange", starts="starfish")
    await mia.act(room, "place", cell="a")
    assert (await mia.ok("progress"))["robots"] == ["easy"]


async def test_progress_is_kept_through_a_restore_and_goes_when_she_is_forgotten(start_server, wire, tmp_path):
    server = start_server()
    mia = await wire(server, "Mia")
    room, _ = await mia.host("walk-the-dog", number=1)
    await solve(room, 1, mia)
    assert await solved(mia) == [[1]]
    await asyncio.to_thread(run_command, server.store, "backup", tmp_path / "b.backup")
    await mia.act(room, "switch", game="walk-the-dog", options={"number": 2})
    await solve(room, 2, mia)
    # Until the tick has reached her, it is only in the room, which the restore rolls back.
    assert await solved(mia) == [[1, 2]]
    await asyncio.to_thread(restore_over, server, tmp_path / "b.backup")
    mia = await wire(server, token=mia.token)
    assert await solved(mia) == [[1, 2]]
    key = (await mia.ok("make-key"))["code"]
    await mia.ok("forget")
    await asyncio.to_thread(restore_over, server, tmp_path / "b.backup")
    again = await wire(server, token=mia.token)
    assert await solved(again) == [[]] and (await again.refused("redeem", code=key))[0] == "unknown-code"


async def test_drawings_are_kept_up_to_a_limit_and_none_is_pushed_out(start_server, wire):
    mia = await wire(start_server("--limit", "drawings-per-person=2"), "Mia")
    one, two, three = ({"game": "walk-the-dog", "options": {"challenge": BOOKLET[number][1]}} for number in (1, 2, 3))
    for drawing in one, two, one:
        await mia.ok("keep", drawing=drawing)
    assert await mia.refused("keep", drawing=three) == ("not-allowed", "too-many-drawings")
    assert (await mia.ok("progress"))["drawings"] == [one, two]
    await mia.ok("keep", drawing=two, kept=False)
    assert (await mia.refused("keep", drawing={"game": "x", "options": {"area": "." * 600}}))[1] == "drawing-too-large"
    assert (await mia.ok("progress"))["drawings"] == [one]


async def test_my_records_in_a_club_are_the_games_that_i_played(server, wire):
    club = await Club.of(wire, server, "Sam", "Sam", "Cy", "Di")
    for table in await club.start("round-robin", held=True):
        await play(table["room"], *await club.seated(table), "abababa")
    await club.view(lambda view: view["records"] == 2)
    for pupil, name in zip(club.pupils, ("Sam", "Sam 2", "Cy", "Di"), strict=True):
        (mine,) = (await pupil.ok("list-records", room=club.id, mine=True))["records"]
        assert name in (mine["record"]["starfish"], mine["record"]["crab"])
    assert (await club.host.ok("list-records", room=club.id, mine=True))["records"] == []
