import random
from math import inf

import pytest

from shorewalk_protocol.four_shore import WAVES, WINDLESS, Position, Rules, Turning
from shorewalk_server.games.four_shore.engine import analyse, choose
from shorewalk_server.games.four_shore.engine.verdicts import judge_game
from tests.support.four_shore_oracle import RANK, minimax, rectangle


def review(position, seconds):
    return judge_game(position, seconds)[:2]


def game_of(rules, level, rng):
    position = Position.start(rules)
    while position.turn:
        position = position.play(choose(position, level, inf, rng))
    return position


def turnings_by(values_of, game):
    turnings = []
    for number, cell in enumerate(game.moves, 1):
        values = values_of(Position.start(game.rules, game.moves[: number - 1]))
        had = max((value.outcome for value in values.values()), key=RANK.get)
        if values[cell].outcome != had:
            held = tuple(other for other, value in values.items() if value.outcome == had)
            turnings.append(Turning(number, cell, had, values[cell].outcome, held))
    return tuple(turnings)


@pytest.mark.parametrize(
    "rules",
    [
        rectangle(3, 3, line=3, waves=False),
        rectangle(3, 3, line=3, waves=False, line_loses=True),
        Rules("..../.#../....", line=3),
        Rules("..../.#../....", line=3, line_loses=True),
    ],
    ids=["windless", "windless-loses", "waves", "waves-loses"],
)
def test_a_review_agrees_with_minimax(rules):
    rng, known, found = random.Random(1), {}, 0
    for _ in range(20):
        game = game_of(rules, "beginner", rng)
        turnings = turnings_by(lambda position: minimax(position, known), game)
        assert review(game, inf) == (turnings, 0)
        found += len(turnings)
    assert found


def test_a_review_with_waves_is_complete_and_agrees_with_the_analysis():
    rng = random.Random(2)
    for _ in range(3):
        game = game_of(WAVES, "medium", rng)
        assert review(game, inf) == (turnings_by(lambda position: analyse(position, inf), game), 0)


def test_a_game_that_was_broken_off_is_reviewed_up_to_its_last_move():
    assert review(Position.start(WAVES, ["b1", "a1"]), inf) == ((Turning(2, "a1", "draw", "loss", ("b2", "c1")),), 0)


def test_a_game_with_no_moves_has_nothing_to_review():
    assert review(Position.start(), inf) == ((), 0)


def test_the_opening_of_a_large_game_stays_unproved(clock):
    turnings, unproved = review(Position.start(rectangle(10, 10), "eeffdcg"), 2)
    assert turnings == ()
    assert unproved == 4


def test_a_missed_win_is_found_though_the_other_moves_cannot_be_proved(clock):
    turnings, unproved = review(Position.start(rectangle(10, 10), "ejejejaj"), 2)
    assert turnings == (Turning(7, "a1", "win", "loss", ("e4",)),)
    assert 0 < unproved < 7


def test_a_windless_game_from_c3_is_judged_to_its_first_move():
    position, rng = Position.start(WINDLESS), random.Random(4)
    while position.turn:
        position = position.play(choose(position, "perfect" if position.turn == "starfish" else "hard", inf, rng))
    assert review(position, inf) == ((), 0)


@pytest.mark.parametrize(
    ("rules", "moves", "start", "end"),
    [
        (WAVES, "", "unknown", "unknown"),
        (WAVES, "b1", "draw", "draw"),
        (WAVES, "b1 a1", "draw", "win"),
        (WINDLESS, "c3 a1", "win", "win"),
    ],
)
def test_a_game_s_start_and_end_are_valued_for_the_first_side(rules, moves, start, end):
    assert judge_game(Position.start(rules, moves.split()), inf)[2:] == (start, end)
