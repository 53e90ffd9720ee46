"""How rooms age over weeks, with nodes that start, sleep and stop."""

import asyncio
from random import Random
from types import MappingProxyType

import pytest

from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.runtime.background_tasks import BackgroundTasks
from shorewalk_server.runtime.documents.snapshot import Snapshot
from shorewalk_server.runtime.expiry import DAY, Expirer, Expiry
from shorewalk_server.stores.interface import Write
from tests.server.stores.test_every_store import make

from .chaos import Chaos
from .loop import Process, VirtualLoop
from .store import Disk, SimulatedStore


class Node(Process):
    """Only the expiry of a node: its clock's ticks would take too long over weeks."""

    kinds = MappingProxyType({"room": ROOMS})

    def __init__(self, store, expiry=None):
        super().__init__()
        self._store = store
        self.context.run(Expirer(store, self, BackgroundTasks(), expiry or Expiry()).start)

    def kind_of(self, id):
        return ROOMS

    async def run(self, kind, id, expire):
        return Snapshot(None if await self._store.drop(id, expire.revision) else "kept")


@pytest.fixture
def run(monkeypatch):
    """`run(story)` tells it in simulated time, with a store that has one unplayed room."""
    monkeypatch.setattr("shorewalk_server.runtime.expiry.TIDY_EVERY", DAY)

    async def tell(story):
        store = SimulatedStore(Disk(), Chaos(Random(0), print), shared=True)
        await make(store, "room")
        await story(store)

    return lambda story: VirtualLoop().run(tell(story))


async def lasts(store, seconds):
    await asyncio.sleep(seconds)
    return await store.load("room") is not None


@pytest.mark.parametrize("nodes", [1, 3])
def test_a_room_goes_a_week_after_its_last_use_however_many_nodes_count(run, nodes):
    async def story(store):
        for _ in range(nodes):
            Node(store)
            await asyncio.sleep(77)
        assert await lasts(store, 6 * DAY)
        assert await store.swap(Write("room", 1, 2, b"used"))
        assert await lasts(store, 7 * DAY)
        assert not await lasts(store, DAY)

    run(story)


@pytest.mark.parametrize("sleeps", [True, False])
def test_only_the_hours_for_which_a_laptop_runs_count_and_they_add_up(run, sleeps):
    async def story(store):
        node, hours = Node(store), 0
        while await lasts(store, 3 * 3600):
            hours += 3
            assert hours < 9 * 24
            node.freeze() if sleeps else node.kill()
            await asyncio.sleep(400 * DAY)
            node.thaw() if sleeps else (node := Node(store))
        assert hours >= 6 * 24

    run(story)


def test_a_node_with_a_short_expiry_is_not_hurried_by_another_s_long_step(run):
    async def story(store):
        Node(store)
        await asyncio.sleep(599.5)
        assert await store.swap(Write("room", 1, 2, b"used"))
        Node(store, Expiry(unplayed=60))
        assert await lasts(store, 60)
        assert not await lasts(store, 15)

    run(story)
