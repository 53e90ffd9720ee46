"""The simulated store passes the real stores' tests. Otherwise the simulation would prove little."""

from random import Random

import pytest

from tests.server.stores.test_every_store import *  # noqa: F403

from .chaos import Chaos
from .store import Disk, SimulatedStore


@pytest.fixture(params=["embedded", "shared"])
async def reopen(request):
    disk, calm = Disk(), Chaos(Random(0), print)
    calm.latency = lambda: calm.rng.random() / 10_000

    async def open_again():
        return SimulatedStore(disk, calm, request.param == "shared")

    return open_again


@pytest.fixture
async def store(reopen):
    return await reopen()
