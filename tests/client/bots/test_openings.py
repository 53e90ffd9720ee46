import math
from random import Random

import pytest

from shorewalk_client.bots.arena.openings import draw_openings
from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import WAVES, WINDLESS, Position, Rules
from shorewalk_server.games.four_shore import engine

TIC_TAC_TOE = Rules(".../.../...", line=3, waves=False)


async def analyse(moves):
    return engine.analyse(Position.start(WAVES, moves), math.inf)


async def test_with_waves_the_openings_are_the_drawn_positions_and_repeat_only_when_they_run_out():
    openings = await draw_openings(WAVES, 2, 20, Random(1), analyse)
    # Böck counts 16 drawn positions of two pieces.
    assert len(set(openings[:16])) == 16 and openings[16:] == openings[:4]
    for opening in openings[:16]:
        outcomes = {value.outcome for value in (await analyse(opening)).values()}
        assert "draw" in outcomes and "win" not in outcomes


async def test_the_seed_decides_the_openings():
    one, same, other = [await draw_openings(WINDLESS, 2, 10, Random(seed), analyse) for seed in (1, 1, 2)]
    assert one == same != other


async def test_no_opening_ends_the_game_or_leaves_a_win_in_one():
    positions = [Position.start(TIC_TAC_TOE, each) for each in await draw_openings(TIC_TAC_TOE, 6, 40, Random(1), None)]
    assert len(set(map(str, positions))) == 40
    for position in positions:
        assert len(position.moves) == 6 and position.legal
        assert not any(position.play(cell).line for cell in position.legal)


async def test_an_opening_can_be_empty_but_cannot_fill_the_beach():
    assert await draw_openings(WAVES, 0, 2, Random(1), analyse) == [(), ()]
    with pytest.raises(ShorewalkError, match="smaller --opening"):
        await draw_openings(TIC_TAC_TOE, 9, 2, Random(1), analyse)
