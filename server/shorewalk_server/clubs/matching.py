"""Giving everyone exactly one partner. Pairing greedily is not enough: the last two may have met already."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Edge = tuple[int, int]


def perfect_matching(everyone: Sequence[int], edges: Iterable[Edge]) -> list[Edge] | None:
    """Edges that hold everyone exactly once, if there are such. Earlier ones are tried first."""
    edges = list(edges)
    matching = _Matching(everyone, edges)
    return matching.among(edges) if matching.complete() else None


def cheapest_matching(everyone: Sequence[int], costs: Mapping[Edge, Any]) -> list[Edge] | None:
    """A perfect matching that does without each edge that it can, the most costly first."""
    edges = sorted(costs, key=costs.__getitem__)
    matching = _Matching(everyone, edges)
    if not matching.complete():
        return None
    for edge in reversed(edges):
        if costs[edge] == costs[edges[0]]:
            break
        matching.do_without(*edge)
    return matching.among(edges)


class _Matching:
    def __init__(self, everyone: Sequence[int], edges: Iterable[Edge]) -> None:
        # These are dicts and not sets, to keep the order of the edges.
        self._allowed: dict[int, dict[int, None]] = {each: {} for each in everyone}
        self._partner: dict[int, int] = {}
        for a, b in edges:
            self._allowed[a][b] = self._allowed[b][a] = None
            if a not in self._partner and b not in self._partner:
                self._pair(a, b)

    def among(self, edges: Iterable[Edge]) -> list[Edge]:
        return sorted((a, b) for a, b in edges if self._partner[a] == b)

    def complete(self) -> bool:
        return all(each in self._partner or self._find_partner(each) for each in self._allowed)

    def do_without(self, a: int, b: int) -> None:
        """Forbid these two to meet. If everyone can be paired only when they do, they are left to each other."""
        del self._allowed[a][b], self._allowed[b][a]
        if self._partner[a] == b:
            del self._partner[a], self._partner[b]
            if not self._find_partner(a):
                self._pair(a, b)

    def _pair(self, a: int, b: int) -> None:
        self._partner[a], self._partner[b] = b, a

    def _find_partner(self, single: int) -> bool:
        """Look for an augmenting path from `single` by Edmonds' blossom algorithm, and swap along it if there is one.

        On such a path `single` takes someone's partner, who takes another's, until one takes another single. A blossom
        is a ring of an odd number of players. It can set any one of them free, and so counts as one: its `base`.
        """
        partner = self._partner
        base = {each: each for each in self._allowed}
        taken_by: dict[int, int] = {}
        seekers = [single]

        def way_back(seeker: int) -> list[int]:
            way = [base[seeker]]
            while way[-1] != single:
                way.append(base[taken_by[partner[way[-1]]]])
            return way

        def close_ring(a: int, b: int) -> None:
            shared, ring = set(way_back(a)), set()
            top = next(each for each in way_back(b) if each in shared)
            for seeker, other in (a, b), (b, a):
                while base[seeker] != top:
                    ring |= {base[seeker], base[partner[seeker]]}
                    taken_by[seeker], other = other, partner[seeker]
                    seeker = taken_by[other]
            inside = [each for each in base if base[each] in ring]
            base.update(dict.fromkeys(inside, top))
            seekers.extend(sorted(set(inside).difference(seekers)))

        for seeker in seekers:
            for other in self._allowed[seeker]:
                if base[other] == base[seeker] or partner.get(seeker) == other:
                    continue
                if other == single or partner.get(other) in taken_by:
                    close_ring(seeker, other)
                elif other not in taken_by:
                    taken_by[other] = seeker
                    if other not in partner:
                        self._swap_along(other, taken_by)
                        return True
                    seekers.append(partner[other])
        return False

    def _swap_along(self, free: int | None, taken_by: Mapping[int, int]) -> None:
        while free is not None:
            left = self._partner.get(taken_by[free])
            self._pair(free, taken_by[free])
            free = left
