import itertools

import pytest

from shorewalk_server.games.engines import budget


@pytest.fixture
def clock(monkeypatch):
    """A clock that gains a millisecond at each look, so that a budget buys the same work under any load."""
    ticks = itertools.count()

    def now():
        return next(ticks) / 1000

    monkeypatch.setattr(budget, "monotonic", now)
    return now
