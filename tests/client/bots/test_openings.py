import math
from random import Random

import pytest

from shorewalk_client.bots.arena.openings import draw_openings, read_openings
from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import WAVES, WINDLESS, Position, Rules
from shorewalk_server.games.four_shore import engine

TIC_TAC_TOE = Rules(".../.../...", line=3, waves=False)


def analyse(position):
    return engine.analyse(position, math.inf)


def test_with_waves_the_openings_are_the_drawn_positions():
    openings = draw_openings(WAVES, 2, 20, Random(1), analyse)
    # Böck counts 16 drawn positions of two pieces.
    assert len(set(openings)) == len(openings) == 16
    for opening in openings:
        outcomes = {value.outcome for value in analyse(Position.start(WAVES, opening)).values()}
        assert "draw" in outcomes and "win" not in outcomes


def test_the_seed_decides_the_openings():
    one, same, other = [draw_openings(WINDLESS, 2, 10, Random(seed), analyse) for seed in (1, 1, 2)]
    assert one == same != other


def test_no_opening_ends_the_game_or_leaves_a_win_in_one():
    positions = [Position.start(TIC_TAC_TOE, each) for each in draw_openings(TIC_TAC_TOE, 6, 40, Random(1), None)]
    assert len(set(map(str, positions))) == 40
    for position in positions:
        assert len(position.moves) == 6 and position.legal
        assert not any(position.play(cell).line for cell in position.legal)


def test_an_opening_can_be_empty_but_cannot_fill_the_beach():
    assert draw_openings(WAVES, 0, 2, Random(1), analyse) == [()]
    with pytest.raises(ShorewalkError, match="smaller --opening"):
        draw_openings(TIC_TAC_TOE, 9, 2, Random(1), analyse)


@pytest.mark.parametrize(
    "text",
    [
        "c1 c2 d1\na1 b1",
        "# Mine\r\n\r\n334  # sharp\r\n1 2\r\n",
        "Move 1;Move 2;Move 3\nC1;C2;D1\n;;\nA1;B1;",
        'opening\n"c1, c2, d1"\n"a1, b1"',
        "1. 334\n2. 12",
        "1. c1 c2 2. d1\n1. a1 b1",
        "- ccd\n- a1b1",
    ],
)
def test_a_file_of_openings_is_read_however_it_was_written(text):
    assert read_openings(text, WAVES) == [("c1", "c2", "d1"), ("a1", "b1")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("33\n\nc1 c3", "Line 3 .* Move 2 .* past c3"),
        ("4455 2", "may be a score"),
        ("1212121", "ends the game"),
        ("47", "needs the area 7x6"),
        ("My best openings\n33", "Put a #"),
        ("# none", "has none"),
    ],
)
def test_a_line_that_is_no_opening_is_named(text, words):
    with pytest.raises(ShorewalkError, match=words):
        read_openings(text, WAVES)
