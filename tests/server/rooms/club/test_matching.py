from itertools import combinations
from random import Random

from shorewalk_server.clubs.matching import cheapest_matching, perfect_matching


def every_matching(left, edges):
    if not left:
        yield []
    for other in left[1:]:
        if (left[0], other) in edges:
            for rest in every_matching([each for each in left[1:] if each != other], edges):
                yield [(left[0], other), *rest]


def test_a_matching_is_found_whenever_there_is_one_and_its_worst_edges_are_the_best_possible():
    rng, found = Random(0), 0
    for _ in range(1500):
        everyone, density = list(range(rng.choice([2, 5, 6, 8, 10, 12]))), rng.uniform(0.15, 0.5)
        costs = {edge: rng.random() for edge in combinations(everyone, 2) if rng.random() < density}
        every = list(every_matching(everyone, costs))
        best = min(every, key=lambda edges: sorted(map(costs.get, edges), reverse=True), default=None)
        assert cheapest_matching(everyone, costs) == best
        assert perfect_matching(everyone, costs) in (every or [None])
        found += bool(every)
    assert 300 < found < 1200
