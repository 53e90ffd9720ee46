"""Who plays whom. Players are numbered from 0, and a pair is the starfish and the crab. A bye has no crab."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from msgspec import Struct

Pair = tuple[int, int | None]
_Edge = tuple[int, int]
# In a matching, the bye is one more player.
_BYE = -1
# What a Swiss avoids, the worst first. Each cost outweighs any usual sum of the ones below it.
_THREE_AHEAD, _BYE_BEFORE_PLAYING, _BYE_PER_HALF_POINT, _GAP_SQUARED = 10**12, 10**10, 10**7, 100


class History(Struct, frozen=True):
    """One player's tournament so far. `lead` is their games as the starfish less those as the crab."""

    half_points: int = 0
    opponents: frozenset[int] = frozenset()
    lead: int = 0
    was_starfish: bool = False
    byes: int = 0


def most_rounds(players: int) -> int:
    """After so many, everyone has met everyone."""
    return players - 1 + players % 2


def round_robin(players: int, round: int) -> list[Pair]:
    """The circle method: one player stays put, and the others move on by one place. `round` counts from 0."""
    circle = most_rounds(players)
    pairs: list[Pair] = []
    for distance in range(1, circle // 2 + 1):
        ahead, behind = (round + distance) % circle, (round - distance) % circle
        pairs.append((ahead, behind) if distance % 2 else (behind, ahead))
    if players % 2:
        return [*pairs, (round, None)]
    return [*pairs, (circle, round) if round % 2 else (round, circle)]


def swiss(players: Mapping[int, History], later_rounds: int) -> list[Pair] | None:
    """The leaders' game comes first. None if there is no round in which nobody meets an opponent again."""
    costs = {
        (a, b): _cost(players[a], players[b]) for a, b in combinations(players, 2) if b not in players[a].opponents
    }
    everyone = list(players)
    if len(players) % 2:
        everyone.append(_BYE)
        fewest = min(each.byes for each in players.values())
        costs |= {(player, _BYE): _bye_cost(each) for player, each in players.items() if each.byes == fewest}
    best = _matching(everyone, costs)
    if best is None:
        return None
    chosen = next(
        (each for each in _choices(everyone, costs, best) if _goes_on(everyone, costs, each, later_rounds)), best
    )
    games = [_sides(a, b, players) for a, b in chosen if b != _BYE]
    games.sort(key=lambda game: (-sum(players[each].half_points for each in game), min(game)))
    return [*games, *((a, None) for a, b in chosen if b == _BYE)]


def _cost(a: History, b: History) -> int:
    # One of two who have both been the starfish more often has to be it again.
    both_ahead = min(abs(a.lead), abs(b.lead)) if a.lead * b.lead > 0 else 0
    return _GAP_SQUARED * (a.half_points - b.half_points) ** 2 + (_THREE_AHEAD if both_ahead > 1 else both_ahead)


def _bye_cost(player: History) -> int:
    return _BYE_PER_HALF_POINT * player.half_points + _BYE_BEFORE_PLAYING * (not player.opponents)


def _sides(a: int, b: int, players: Mapping[int, History]) -> _Edge:
    return (
        (a, b) if (players[a].lead, players[a].was_starfish) <= (players[b].lead, players[b].was_starfish) else (b, a)
    )


def _choices(everyone: Sequence[int], costs: dict[_Edge, int], best: list[_Edge]) -> Iterable[list[_Edge]]:
    """The best round, the best without each of its games, and the one that `_goes_on` foresaw a round ago."""
    yield best
    for game in best:
        if other := _matching(everyone, {edge: cost for edge, cost in costs.items() if edge != game}):
            yield other
    yield _matching(everyone, dict.fromkeys(costs, 0)) or best


def _goes_on(everyone: Sequence[int], edges: Iterable[_Edge], round: list[_Edge], later_rounds: int) -> bool:
    """Whether the later rounds can be paired after this one. In a small field, the best round may be a dead end."""
    left = dict.fromkeys(edges, 0)
    for _ in range(later_rounds):
        for edge in round:
            del left[edge]
        if (following := _matching(everyone, left)) is None:
            return False
        round = following
    return True


def _matching(everyone: Sequence[int], costs: Mapping[_Edge, int]) -> list[_Edge] | None:
    """The cheapest edges that give everyone exactly one opponent, if there are any."""
    # Only a server that runs a Swiss pays for loading it.
    import rustworkx

    graph: rustworkx.PyGraph[int, _Edge] = rustworkx.PyGraph()
    node = dict(zip(everyone, graph.add_nodes_from(everyone), strict=True))
    graph.add_edges_from([(node[a], node[b], (a, b)) for a, b in costs])
    highest = max(costs.values(), default=0) + 1
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=lambda edge: highest - costs[edge])
    return sorted(graph.get_edge_data(a, b) for a, b in found) if 2 * len(found) == len(everyone) else None
