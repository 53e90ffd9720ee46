"""Ordinary use of a club harms nobody, and its tables tell the truth."""

import pytest

from tests.support.clubs import Club


async def test_a_tournament_that_is_ended_and_started_again_is_charged_for_one_round(start_server, wire):
    server = start_server("--limit", "stored-bytes-per-hour=300000")
    club = await Club.of(wire, server, *(f"Pupil {number}" for number in range(20)))
    for _ in range(3):
        await club.start("round-robin")
        await club.act("end-tournament")
    await club.pupils[0].host()


async def test_later_rounds_are_charged_for_and_never_refused(start_server, wire):
    server = start_server("--limit", "stored-bytes-per-hour=20000")
    club = await Club.of(wire, server, *"ABCDEF")
    tables = await club.start("round-robin")
    for round in range(2, 7):
        for table in tables:
            await club.act("decide", room=table["room"], winner="draw")
        tables = await club.round(round) if round < 6 else ()
    assert (await club.view())["tournament"]["over"]
    assert await club.host.refused("create", game="four-shore") == ("not-allowed", "too-much-stored")


async def test_some_pupils_challenges_block_nobody_else_s(start_server, wire):
    server = start_server("--limit", "challenges-per-club=4", "--limit", "challenges-per-member=2")
    club = await Club.of(wire, server, "Ann", "Ben", "Cy", "Dee")
    ann, ben, cy, dee = club.pupils
    for one, other in (ann, cy), (ann, dee), (ben, cy), (ben, dee), (cy, dee), (cy, club.host):
        await club.challenge(one, other)
    again = {"type": "challenge", "player": ben.player}
    assert await ann.refused("act", room=club.id, action=again) == ("not-allowed", "too-many-challenges")


@pytest.mark.parametrize(
    ("action", "winner", "reason"),
    [("withdraw", "crab", "forfeit"), ("decide", "crab", "decision"), ("end-tournament", None, "cancelled")],
)
async def test_a_table_says_why_its_game_ended(server, wire, action, winner, reason):
    club = await Club.of(wire, server, "Ann", "Ben")
    (table,) = await club.start("swiss")
    starfish, crab = await club.seated(table)
    fields = {"withdraw": {"player": starfish.player}, "decide": {"room": table["room"], "winner": "crab"}}
    await club.act(action, **fields.get(action, {}))
    view = await crab.view(table["room"], lambda view: view["result"])
    assert view["result"] == {"winner": winner, "reason": reason}
