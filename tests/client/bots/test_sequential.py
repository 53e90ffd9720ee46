"""The sequential test's error rates, by seeded simulation. `make arena-errors` prints the table in docs/bots.md."""

from random import Random
from statistics import median

import pytest

from shorewalk_client.bots.arena.sequential import ERROR_RATE, SequentialTest


def independent(elo, draws):
    """Pairs of games in which the first bot leads by `elo`."""
    wins = 1 / (1 + 10 ** (-elo / 400)) - draws / 2
    return lambda random: random.choices((1, 0.5, 0), (wins, draws, 1 - wins - draws), k=2)


# Each is a pair of equal bots, in the sense that each takes half the points in the long run.
EQUALS = {
    "no draws": independent(0, 0),
    "mostly draws": independent(0, 0.8),
    "an opening's games go the same way": lambda random: [random.choice((0, 1))] * 2,
    "many small leads and a few large losses": lambda random: (0, 0) if random.random() < 1 / 3 else (1, 0.5),
}


def match(pair, random, games=1000):
    test = SequentialTest()
    while test.stronger is None and test.games < games:
        for number, points in enumerate(pair(random), test.games + 1):
            test.add(number, points)
    return test


def matches(pair, count):
    random = Random(1)
    return [match(pair, random) for _ in range(count)]


def share(tests, stronger):
    return sum(test.stronger == stronger for test in tests) / len(tests)


@pytest.mark.parametrize("count", [200, pytest.param(4000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", EQUALS)
def test_equal_bots_seldom_get_a_verdict(kind, count):
    verdicts = 1 - share(matches(EQUALS[kind], count), None)
    print(f"\n{kind}: {verdicts:.1%}")
    assert verdicts <= ERROR_RATE


@pytest.mark.parametrize("count", [100, pytest.param(4000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("elo", "power"), [(20, 0.1), (50, 0.85), (-100, 0.99), (200, 0.99)])
def test_the_stronger_bot_is_named(elo, power, count):
    tests = matches(independent(elo, 0.2), count)
    right, wrong = share(tests, int(elo < 0)), share(tests, int(elo > 0))
    print(f"\n{elo} Elo: {right:.1%} right, {wrong:.2%} wrong, {median(test.games for test in tests)} games")
    assert right >= power and wrong <= ERROR_RATE / 2


def test_games_that_end_early_wait_for_those_planned_before_them():
    test = SequentialTest()
    for number in range(2, 101):
        test.add(number, 1)
    assert test.stronger is None
    test.add(1, 1)
    assert (test.stronger, test.games) == (0, 18)
