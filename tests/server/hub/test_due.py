"""Due work behind a backlog, on a real store. The engine answers every level but `perfect`."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from shorewalk_protocol.codecs import JSON
from shorewalk_protocol.four_shore import wire
from shorewalk_server.hub import Hub, Settings
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.commands import Act
from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.runtime import due
from shorewalk_server.stores import open_store
from tests.support.redis_server import RedisProcess
from tests.support.tables import create_room
from tests.support.wire import eventually


class StuckEngines:
    def __init__(self):
        self.asked = []

    async def ask(self, question, address, *, analysis=False):
        self.asked.append(question.room)
        if question.level == "perfect":
            await asyncio.Event().wait()
        return "a"


class Screen:
    codec = JSON

    def __init__(self):
        self.rooms, self.view = set(), SimpleNamespace(result=None)

    def frame(self, message):
        return [message]

    def push(self, key, frame):
        self.view = getattr(frame[0], "view", self.view)


@asynccontextmanager
async def node(place):
    store = await open_store(place)
    hub = Hub(store, StuckEngines(), Settings())
    await hub.start()
    try:
        yield hub
    finally:
        await hub.stop()
        await store.close()


async def bot_on_turn(hub, name, level):
    room = await create_room(hub, "ann", name, "four-shore", {"starts": "crab"})
    await hub.runner.run(ROOMS, room.id, Join("ann", "Ann", False, room.door.play))
    await hub.runner.run(ROOMS, room.id, Act("ann", "bot", wire.AddBot(level), None))
    return room.id


async def clock_running(hub):
    room = await create_room(hub, "ann", "timed", "four-shore", {"clock": {"seconds": 1}})
    for player in "ann", "ben":
        await hub.runner.run(ROOMS, room.id, Join(player, player, False, room.door.play))
    for player in "ann", "ben":
        await hub.runner.run(ROOMS, room.id, Act(player, "move", wire.Place("a"), None))
    return room.id


async def watch(hub, room):
    await hub.rooms.join(screen := Screen(), room, Join("ann", "Ann", False, None), None)
    return screen


@pytest.fixture
def sqlite(tmp_path):
    return str(tmp_path / "rooms.sqlite")


@pytest.fixture
def redis(tmp_path):
    with RedisProcess(tmp_path) as running:
        yield running.patient_url


async def test_after_a_restart_the_latest_work_comes_first_and_a_backlog_hides_none(sqlite, monkeypatch):
    monkeypatch.setattr(due, "BATCH", 4)
    async with node(sqlite) as hub:
        stuck = [await bot_on_turn(hub, str(number), "perfect") for number in range(12)]
        timed = await clock_running(hub)
    async with node(sqlite) as hub:
        await eventually(lambda: len(hub.engines.asked) >= len(stuck))
        assert stuck[-1] in hub.engines.asked[:4]
        async with asyncio.timeout(30):
            while not (await hub.runner.read(ROOMS, timed)).table.result:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        assert sorted(hub.engines.asked) == sorted(stuck), "each is asked about once"


async def test_a_bot_asks_once_more_when_someone_comes_back_to_its_room(sqlite):
    async with node(sqlite) as hub:
        room = await bot_on_turn(hub, "left", "perfect")
        await eventually(lambda: hub.engines.asked)
        await watch(hub, room)
        await eventually(lambda: hub.engines.asked.count(room) > 1)
        assert hub.runner.is_observed(room)


async def test_another_node_fells_a_flag_while_it_still_leaves_a_bot_its_time_to_think(redis, monkeypatch):
    monkeypatch.setattr(due, "LONG_HEAD_START", 600_000)
    async with node(redis) as first:
        await bot_on_turn(first, "thinking", "perfect")
        timed = await clock_running(first)
    async with node(redis) as second:
        screen = await watch(second, timed)
        assert (await eventually(lambda: screen.view.result)).reason == "time"
        assert second.engines.asked == []
