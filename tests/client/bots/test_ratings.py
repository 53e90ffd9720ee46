import math
from itertools import combinations
from random import Random

import pytest

from shorewalk_client.bots.arena.ratings import rate


def chance(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def test_two_players_differ_by_the_elo_formula():
    # With the imagined draw, this is 75 points from 100.
    ahead, behind = rate(2, [(0, 1, 1)] * 70 + [(1, 0, 0.5)] * 9 + [(1, 0, 1)] * 20)
    assert chance(ahead.elo - behind.elo) == pytest.approx(0.75)
    assert ahead.elo == pytest.approx(-behind.elo)
    of_the_difference = 1.96 * 400 / math.log(10) / math.sqrt(100 * 0.75 * 0.25)
    assert ahead.error == behind.error == pytest.approx(of_the_difference / 2)


def test_a_ladder_of_clean_sweeps_has_finite_ratings_in_its_order():
    ratings = rate(6, [(*pair, 1) for pair in combinations(range(6), 2)] * 2000)
    elos = [rating.elo for rating in ratings]
    assert elos == sorted(set(elos), reverse=True) and sum(elos) == pytest.approx(0, abs=1e-3)
    assert all(0 < rating.error < math.inf for rating in ratings)


def test_who_has_not_played_yet_has_the_widest_error():
    first, second, absent = rate(3, [(0, 1, 1), (0, 1, 0)] * 10)
    assert absent.elo == pytest.approx(0) and absent.error > max(first.error, second.error)


def test_the_error_bars_hold_the_truth_19_times_in_20():
    truth, random, held = [200, 50, -50, -200], Random(1), []
    for _ in range(300):
        pairs = list(combinations(range(4), 2)) * 20
        ratings = rate(4, [(a, b, random.random() < chance(truth[a] - truth[b])) for a, b in pairs])
        held += [abs(rating.elo - elo) <= rating.error for rating, elo in zip(ratings, truth, strict=True)]
    assert 0.93 < sum(held) / len(held) < 0.97
