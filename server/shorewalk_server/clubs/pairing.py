"""Who plays whom. Players are numbered from 0, and a pair is the starfish and the crab. A bye has no crab."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from msgspec import Struct

from .matching import Edge, cheapest_matching, perfect_matching

Pair = tuple[int, int | None]
# In a matching, the bye is one more player.
_BYE = -1
# What a Swiss avoids, the worst first: someone three starts ahead, a bye for someone who has not played, a bye for
# someone with points, a gap in points, and someone two starts ahead.
_Cost = tuple[bool, bool, int, int, bool]


class History(Struct, frozen=True):
    """One player's tournament so far. `lead` is their games as the starfish less those as the crab."""

    half_points: int = 0
    opponents: frozenset[int] = frozenset()
    lead: int = 0
    was_starfish: bool = False
    byes: int = 0


def most_rounds(players: int) -> int:
    """The number of rounds after which everyone has met everyone."""
    return players - 1 + players % 2


def round_robin(players: int, round: int) -> list[Pair]:
    """The circle method: one player stays put, and the others move on by one place. `round` counts from 0.

    Once all have met, the rounds come again with the sides swapped.
    """
    circle = most_rounds(players)
    if round >= circle:
        return [(a, b) if b is None else (b, a) for a, b in round_robin(players, round - circle)]
    pairs: list[Pair] = []
    for distance in range(1, circle // 2 + 1):
        ahead, behind = (round + distance) % circle, (round - distance) % circle
        pairs.append((ahead, behind) if distance % 2 else (behind, ahead))
    if players % 2:
        return [*pairs, (round, None)]
    return [*pairs, (circle, round) if round % 2 else (round, circle)]


def swiss(players: Mapping[int, History], later_rounds: int) -> list[Pair] | None:
    """Pair a Swiss round, the leaders' game first. None if every pairing would have two players meet again."""
    costs = {
        (a, b): _cost(players[a], players[b]) for a, b in combinations(players, 2) if b not in players[a].opponents
    }
    everyone = list(players)
    if len(players) % 2:
        everyone.append(_BYE)
        fewest = min(each.byes for each in players.values())
        costs |= {(player, _BYE): _bye_cost(each) for player, each in players.items() if each.byes == fewest}
    best = cheapest_matching(everyone, costs)
    if best is None:
        return None
    chosen = next(
        (each for each in _choices(everyone, costs, best) if _goes_on(everyone, costs, each, later_rounds)), best
    )
    games = [_sides(a, b, players) for a, b in chosen if b != _BYE]
    games.sort(key=lambda game: (-sum(players[each].half_points for each in game), min(game)))
    return [*games, *((a, None) for a, b in chosen if b == _BYE)]


def _cost(a: History, b: History) -> _Cost:
    # One of two who have both been the starfish more often has to be it again.
    both_ahead = min(abs(a.lead), abs(b.lead)) if a.lead * b.lead > 0 else 0
    return both_ahead > 1, False, 0, abs(a.half_points - b.half_points), both_ahead == 1


def _bye_cost(player: History) -> _Cost:
    return False, not player.opponents, player.half_points, 0, False


def _sides(a: int, b: int, players: Mapping[int, History]) -> Edge:
    return (
        (a, b) if (players[a].lead, players[a].was_starfish) <= (players[b].lead, players[b].was_starfish) else (b, a)
    )


def _choices(everyone: Sequence[int], costs: dict[Edge, _Cost], best: list[Edge]) -> Iterable[list[Edge]]:
    """The rounds to try: the best, the best without each of its games, and the one that `_goes_on` found last time."""
    yield best
    for game in best:
        if other := cheapest_matching(everyone, {edge: cost for edge, cost in costs.items() if edge != game}):
            yield other
    yield perfect_matching(everyone, costs) or best


def _goes_on(everyone: Sequence[int], edges: Iterable[Edge], round: list[Edge], later_rounds: int) -> bool:
    """Whether the later rounds can be paired after this one. In a small field, the best round may be a dead end."""
    left = dict.fromkeys(edges)
    for _ in range(later_rounds):
        for edge in round:
            del left[edge]
        if (following := perfect_matching(everyone, left)) is None:
            return False
        round = following
    return True
