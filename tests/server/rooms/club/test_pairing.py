"""Pairings, through whole tournaments with any results, latecomers and leavers."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shorewalk_protocol.club.wire import MOST_SWISS_ROUNDS
from shorewalk_server.clubs.pairing import History, most_rounds, round_robin, swiss


@pytest.mark.parametrize("players", [*range(2, 14), 30, 99, 100])
def test_in_a_round_robin_all_meet_once_and_start_equally_often(players):
    rounds = [round_robin(players, round) for round in range(most_rounds(players))]
    for pairs in rounds:
        assert sorted(each for pair in pairs for each in pair if each is not None) == list(range(players))
    games = [pair for pairs in rounds for pair in pairs if pair[1] is not None]
    assert sorted(tuple(sorted(game)) for game in games) == list(combinations(range(players), 2))
    starts = Counter(starfish for starfish, _ in games)
    assert all(abs(2 * starts[each] - (players - 1)) <= 1 for each in range(players))
    byes = [player for pairs in rounds for player, opponent in pairs if opponent is None]
    assert sorted(byes) == list(range(players)) * (players % 2)


def after_round(players, pairs, rng):
    after = dict(players)
    for starfish, crab in pairs:
        score = 2 if crab is None else rng.choice([0, 1, 2, 2])
        sides = [(starfish, crab, score, 1), (crab, starfish, 2 - score, -1)]
        for player, opponent, gain, lead in sides[: 1 + (crab is not None)]:
            old = players[player]
            if opponent is None:
                after[player] = History(old.half_points + gain, old.opponents, old.lead, old.was_starfish, old.byes + 1)
            else:
                met = old.opponents | {opponent}
                after[player] = History(old.half_points + gain, met, old.lead + lead, lead > 0, old.byes)
    return after


def check_round(players, pairs):
    assert sorted(each for pair in pairs for each in pair if each is not None) == sorted(players)
    byes = [player for player, opponent in pairs if opponent is None]
    assert len(byes) == len(players) % 2
    assert all(players[bye].byes == min(each.byes for each in players.values()) for bye in byes)
    for starfish, crab in pairs:
        assert crab is None or (
            crab not in players[starfish].opponents and players[starfish].lead <= players[crab].lead
        )


@settings(max_examples=150)
@given(st.integers(2, 14), st.data(), st.integers())
def test_a_swiss_of_any_allowed_length_is_paired_to_its_end(count, data, seed):
    rounds, rng = data.draw(st.integers(1, most_rounds(count))), Random(seed)
    players = dict.fromkeys(range(count), History())
    for round in range(1, rounds + 1):
        pairs = swiss(players, rounds - round)
        check_round(players, pairs)
        players = after_round(players, pairs, rng)
    assert max(each.byes for each in players.values()) <= 1


@settings(max_examples=15)
@given(st.integers(8, 100), st.integers())
def test_a_swiss_of_the_usual_length_balances_starts_and_pairs_equals(count, seed):
    rounds, rng = (count - 1).bit_length(), Random(seed)
    players = dict.fromkeys(range(count), History())
    for round in range(1, rounds + 1):
        pairs = swiss(players, rounds - round)
        check_round(players, pairs)
        if round == 2:
            # At most one player of each of the three scores has to meet another's.
            gaps = [players[a].half_points != players[b].half_points for a, b in pairs if b is not None]
            assert sum(gaps) <= 4
            assert all(players[a].half_points <= 1 for a, b in pairs if b is None)
        players = after_round(players, pairs, rng)
        assert all(abs(each.lead) <= 2 for each in players.values())


def can_be_paired(players):
    """By trying everything."""

    def pair_off(left):
        others = left[1:]
        return not left or any(
            other not in players[left[0]].opponents and pair_off([each for each in others if each != other])
            for other in others
        )

    if len(players) % 2 == 0:
        return pair_off(list(players))
    fewest = min(each.byes for each in players.values())
    return any(pair_off([each for each in players if each != bye]) for bye in players if players[bye].byes == fewest)


@settings(max_examples=150)
@given(st.integers(2, 8), st.integers())
def test_with_people_coming_and_going_a_swiss_ends_only_when_no_round_is_left(count, seed):
    players, rng = dict.fromkeys(range(count), History()), Random(seed)
    for round in range(1, MOST_SWISS_ROUNDS + 1):
        pairs = swiss(players, 2)
        assert (pairs is not None) == can_be_paired(players)
        if pairs is None:
            break
        check_round(players, pairs)
        players = after_round(players, pairs, rng)
        if rng.random() < 0.3 and len(players) > 2:
            del players[rng.choice(list(players))]
        if rng.random() < 0.2 and len(players) < 9:
            players[100 + round] = History()


def test_a_latecomer_plays_at_once_and_does_not_get_the_bye():
    players = dict.fromkeys(range(6), History())
    players = after_round(players, swiss(players, 2), Random(1)) | {6: History()}
    assert (6, None) not in swiss(players, 1)
