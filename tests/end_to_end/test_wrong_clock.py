"""No wrong clock costs a room. The clock that counts is the server's on SQLite, and Redis's on Redis."""

import asyncio
import subprocess
import time
from contextlib import ExitStack

import pytest

from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import ids_of_kind
from tests.support.programs import need_program
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE
from tests.support.wire import eventually, play

DAY = 24 * 3600


class Machine:
    """A store whose time of day can be set, also while it is in use."""

    def __init__(self, kind, folder, stack, start_server):
        self._setting, self._start_server = folder / "offset", start_server
        self.set_clock(0)
        # faketime's own process would stand between a test and the one that it has to kill.
        asked = [need_program("faketime"), "-m", "-f", "+0", "printenv", "LD_PRELOAD"]
        self._env = {
            "LD_PRELOAD": subprocess.check_output(asked, text=True).strip(),
            "FAKETIME_TIMESTAMP_FILE": str(self._setting),
            "FAKETIME_CACHE_DURATION": "1",
            "DONT_FAKE_MONOTONIC": "1",
            # With that fix, the server takes several times the CPU.
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        }
        self.place = str(folder / "rooms.sqlite")
        if kind == "redis":
            # Redis's allocator and libfaketime wait for each other at the start, unless the C library's is used.
            self._env["LD_PRELOAD"] += " libc.so.6"
            redis = RedisProcess(folder)
            redis.command[:0] = "env", *(f"{name}={value}" for name, value in self._env.items())
            self.place, self._env = stack.enter_context(redis).patient_url, {}

    def set_clock(self, days):
        self._days = days
        self._setting.with_suffix(".new").write_text(f"{days:+}d")
        self._setting.with_suffix(".new").replace(self._setting)

    def start(self, *flags):
        return self._start_server(*flags, store=self.place, env=self._env)

    async def clock_is_seen_by(self, player):
        async with asyncio.timeout(PATIENCE):
            while True:
                if round(((await player.ok("ping"))["now"] / 1000 - time.time()) / DAY) == self._days:
                    return
                await asyncio.sleep(0.02)

    async def rooms(self):
        store = await open_store(self.place, serving=False)
        try:
            return await ids_of_kind(store, "room", "", 99)
        finally:
            await store.close()


@pytest.fixture(params=["sqlite", "redis"])
def machine(request, tmp_path, start_server):
    with ExitStack() as stack:
        yield Machine(request.param, tmp_path, stack, start_server)


async def expires(server, player):
    """A new room that nobody plays in expires, so the server has looked through all of them."""
    room, _ = await player.host()
    assert (await player.latest("left", room))["reason"] == "expired"
    await eventually(lambda: f"Room {room} has expired" in server.output, "the log to say so")


@pytest.mark.long
async def test_a_game_outlasts_every_wrong_clock_while_a_short_expiry_still_works(machine, wire):
    machine.set_clock(-3000)
    server = machine.start()
    ann, ben = await wire(server), await wire(server, "Ben")
    await machine.clock_is_seen_by(ann)
    game, _ = await ann.host("four-shore", ben, clock={"seconds": 3600})
    await play(game, ann, ben, "cd")
    await ann.host()
    server.kill()

    machine.set_clock(400)
    server = machine.start("--expire-unplayed", "0.5s")
    ann = await wire(server, token=ann.token)
    for days in 400, -3000, 0:
        machine.set_clock(days)
        await machine.clock_is_seen_by(ann)
        await expires(server, ann)
        assert await machine.rooms() == [game]
    await ann.ok("join", room=game)
    await ann.act(game, "place", cell="c")


async def test_a_room_stamped_in_the_future_still_expires(machine, wire):
    machine.set_clock(400)
    server = machine.start()
    room, _ = await (await wire(server)).host()
    server.kill()
    machine.set_clock(0)
    server = machine.start("--expire-unplayed", "0.2s")
    await eventually(lambda: f"Room {room} has expired" in server.output, "the room to expire")
    assert await machine.rooms() == []
