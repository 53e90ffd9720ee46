import random
from itertools import pairwise
from math import inf

import pytest
from hypothesis import given

from bench.levels import match
from shorewalk_protocol.four_shore import BOT_LEVELS, WAVES, WINDLESS, Position, Rules
from shorewalk_server.games.four_shore.engine import advise, analyse, choose
from tests.support.four_shore_oracle import flotsam_endings, minimax, preference, rectangle, reference, seeded

CAN_WIN = Position.start(WAVES, "afafae")
MUST_BLOCK = Position.start(WAVES, "afafa")


def choices(position, level, times=100, seconds=inf):
    rng = random.Random(0)
    return [choose(position, level, seconds, rng) for _ in range(times)]


@pytest.mark.parametrize(("below", "level"), list(pairwise(BOT_LEVELS)))
@pytest.mark.parametrize(
    "rules", [WAVES, WINDLESS, Rules("#....#/....../..#.../....../#....#")], ids=["waves", "windless", "flotsam"]
)
def test_each_level_clearly_beats_the_one_below(rules, below, level, clock):
    wins, _, losses = match(rules, level, below, games=12 if level == "perfect" else 30, seconds=3)
    assert wins > 2 * losses


@pytest.mark.parametrize("position", [CAN_WIN, MUST_BLOCK], ids=["win", "block"])
def test_the_beginner_often_overlooks_a_line_but_not_always(position):
    assert 20 < choices(position, "beginner").count("a4") < 80


@pytest.mark.parametrize("level", BOT_LEVELS[1:])
def test_the_other_levels_take_a_win(level):
    assert set(choices(CAN_WIN, level, 20)) == {"a4"}


@pytest.mark.parametrize("level", BOT_LEVELS[2:])
def test_from_medium_up_a_threat_is_blocked_even_with_no_time(level):
    assert set(choices(MUST_BLOCK, level, 20, seconds=0)) == {"a4"}


@seeded(60)
@given(flotsam_endings())
def test_under_any_house_rules_all_levels_play_legally_and_the_best_plays_perfectly(position):
    rng, values = random.Random(0), minimax(position)
    for level in BOT_LEVELS:
        assert choose(position, level, 0, rng) in position.legal
    best = max(values.values(), key=preference)
    assert values[choose(position, "perfect", inf, rng)] == values[advise(position, inf)] == best


def test_with_waves_the_perfect_bot_gives_nothing_away_even_with_no_time():
    rng = random.Random(0)
    for position, values in reference("waves-values.tsv", WAVES):
        best = max(values.values(), key=preference)
        assert values[choose(position, "perfect", 0, rng)].outcome == best.outcome, position.moves


def test_a_hint_with_waves_hurries_a_win_and_delays_a_loss():
    for position, values in reference("waves-values.tsv", WAVES)[::3]:
        assert values[advise(position, inf)] == max(values.values(), key=preference), position.moves


def test_the_perfect_bot_varies_among_drawn_moves_that_leave_the_most_ways_to_lose():
    start = Position.start()
    traps = {
        cell: sum(value.outcome == "loss" for value in analyse(start.play(cell), inf).values()) for cell in start.legal
    }
    chosen = set(choices(start, "perfect"))
    assert len(chosen) > 1
    assert min(traps[cell] for cell in chosen) > min(traps.values())


def test_the_perfect_bot_opens_a_windless_day_in_the_middle():
    assert set(choices(Position.start(WINDLESS), "perfect", 20)) == {"c3", "d3"}


@pytest.mark.parametrize("level", BOT_LEVELS)
@pytest.mark.parametrize("waves", [True, False])
@pytest.mark.parametrize("line_loses", [True, False])
def test_on_the_largest_area_a_bot_stops_at_its_deadline(level, waves, line_loses, clock):
    position, start = Position.start(rectangle(10, 10, line=5, waves=waves, line_loses=line_loses)), clock()
    assert choose(position, level, 0.5, random.Random(0)) in position.legal
    assert clock() - start < 0.52
