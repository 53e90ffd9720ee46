"""In a club with hints off, the engine says nothing about a game under way, and answers all else."""

from tests.support.clubs import Club
from tests.support.puzzles import EXAMPLE
from tests.support.wire import play

NO_HINTS = "not-allowed", "no-hints"
SMALL = {"rules": "flotsam", "area": "..../..../....", "line": 3, "waves": False}


async def table_of(wire, server, moves):
    club = await Club.of(wire, server, "Ann", "Ben", "Cy", hints=False)
    ann, ben, cy = club.pupils
    room = await club.challenge(ann, ben, options=SMALL | {"hints": True})
    for each in ann, ben:
        await each.ok("join", room=room)
    await play(room, ann, ben, moves.split())
    await cy.ok("join", room=room, watch=True)
    return club, room


async def answers(client, moves, options=SMALL):
    replies = [await client.ask(kind, moves=moves.split(), options=options) for kind in ("analyse", "review")]
    (outcome,) = {(each.get("code"), each.get("reason")) for each in replies}
    assert outcome in (NO_HINTS, (None, None))
    return outcome != NO_HINTS


async def test_neither_player_nor_watcher_is_told_about_the_game_until_it_ends_or_hints_are_back(server, wire):
    club, room = await table_of(wire, server, "a1 d3 a2 d2")
    ann, _, cy = club.pupils
    for each in ann, cy:
        for moves in "a1 d3 a2 d2", "a2 d2 a1 d3", "a1 d3 a2", "a1", "a1 d3 a2 d2 b2":
            assert not await answers(each, moves), moves
        assert await answers(each, "a1 d3 b2 c2") and await answers(each, "")
    assert await answers(cy, "a1 d3 a2 d2", SMALL | {"line_loses": True})

    for hints in True, False:
        await club.act("configure", hints=hints)
        await cy.view(room, lambda view, hints=hints: view["club"]["hints"] == hints)
        assert await answers(cy, "a1 d3 a2 d2") == hints
    await ann.act(room, "resign")
    assert await answers(cy, "a1 d3 a2 d2")


async def test_a_finished_game_and_another_room_that_opened_alike_are_answered(server, wire):
    club, room = await table_of(wire, server, "a1 d3 a2")
    ann, ben, cy = club.pupils
    await ben.act(room, "resign")
    await ann.act(room, "ask", what="rematch")
    view = await ben.act(room, "answer", yes=True)
    starter, other = (ann, ben) if view["turn"] == view["members"][0]["seat"] else (ben, ann)
    await play(room, starter, other, ["a1", "d3", "a2", "d2"])
    assert [await answers(cy, moves) for moves in ("a1", "a1 d3 a2", "a1 d3 a2 d2")] == [True, True, False]

    await cy.host("four-shore", **SMALL, opening=["a1", "d3", "a2", "d2"])
    assert await answers(cy, "a1 d3 a2 d2") and not await answers(ann, "a1 d3 a2 d2")


async def test_a_bot_may_think_with_the_server_s_engine(server, wire, player):
    club = await Club.of(wire, server, "Ann", hints=False)
    bot = await player(server, "Robo", bot=True)
    lobby = await bot.join(club.codes["play"])
    await lobby.act("challenge", player=club.pupils[0].player, options=SMALL)
    table = await anext(tables := bot.tables(lobby))
    assert await bot.analyse((await table.place("a1")).moves, **SMALL)
    await tables.aclose()


async def test_a_puzzle_is_not_solved_for_a_pupil_until_it_is_over(server, wire):
    club = await Club.of(wire, server, "Ann", "Ben", hints=False)
    ann, ben = club.pupils
    typed = EXAMPLE.lower().replace("/", "\n")
    await club.act("start-puzzle", options={"challenge": EXAMPLE})
    assert await ann.refused("check", challenge=typed) == NO_HINTS
    await ann.ok("check", challenge="..D../.CL../WRT../D.LD./....D")
    await club.host.ok("check", challenge=typed)
    await club.act("end-puzzle")
    await ann.ok("check", challenge=typed)

    await ann.ok("join", room=await club.challenge(ann, ben, game="walk-the-dog", options={"challenge": EXAMPLE}))
    assert await ann.refused("check", challenge=typed) == NO_HINTS
