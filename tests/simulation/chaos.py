"""Which faults strike, and when. Each is drawn at a frame or a call to the store, so that it falls in mid-request."""

import asyncio
from collections import Counter
from enum import StrEnum


class Fault(StrEnum):
    CUT = "connection cut"
    SILENCE = "connection silently dead"
    LATE_FRAME = "frame late"
    STRAGGLER = "frame arrives after its connection was given up"
    STALLED_READER = "reader stalls"
    CRASH = "node crashes"
    FREEZE = "node freezes"
    OUTAGE = "store away"
    PARTITION = "one node loses the store"
    SLOW_STORE = "store slow"
    LOST_ANSWER = "store's answer lost"
    LATE_WRITE = "write times out and then succeeds"
    SKIP = "feed skips"
    FEED_BREAK = "feed breaks"
    WRONG_CLOCK = "time of day jumps by years"
    ENGINE_FAILS = "engine fails"
    PUSH_FAILS = "push service down"


class Chaos:
    """A seed uses only some kinds of fault. With all at once, the harsh ones would hide the subtle."""

    def __init__(self, rng, note, kinds=(), faults=0):
        self.rng = rng
        self.struck = Counter()
        # When the last of the faults so far is over.
        self.calm_at = 0.0
        self._note, self._kinds, self._left = note, frozenset(kinds), faults
        self._insisting = False
        self._time = asyncio.get_running_loop().time

    def draw(self, chance, *kinds):
        """One of these faults, or None."""
        if not self._left or (not self._insisting and self.rng.random() >= chance):
            return None
        if not (possible := [kind for kind in kinds if kind in self._kinds]):
            return None
        fault = self.rng.choice(possible)
        self._left, self._insisting = self._left - 1, False
        self.struck[fault] += 1
        self._note("fault:", fault)
        return fault

    def span(self, longest=3.0):
        """How long a fault lasts. Most are short, because idle seconds are what a seed costs."""
        seconds = longest * self.rng.random() ** 2
        self.calm_at = max(self.calm_at, self._time() + seconds)
        return seconds

    def latency(self):
        return 0.0001 + 0.01 * self.rng.random() ** 3

    def insist(self):
        """One more fault, at the first chance."""
        self._left, self._insisting = self._left + 1, True

    def stop(self):
        self._left = 0
