"""A server with nothing to do leaves the disk alone, and its clocks are none the worse for that."""

import asyncio
import re
import time
from pathlib import Path

import pytest

from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE
from tests.support.wire import play

DAY = 24 * 3600


class Machine:
    """A server and its store. `processes` are those that write to the disk."""

    def __init__(self, server, redis=None):
        self.server, self._redis = server, redis
        self.processes = [server, redis] if redis else [server]

    def files(self):
        if self._redis:
            found = self._redis.folder.glob("appendonlydir/*")
        else:
            found = self.server.store, Path(f"{self.server.store}-wal")
        return {file: (file.stat().st_size, file.stat().st_mtime_ns) for file in found}

    def bytes_written(self):
        """As Linux counts them: in whole pages."""
        counters = (Path(f"/proc/{each.process.pid}/io").read_text() for each in self.processes)
        return sum(int(re.search(r"^write_bytes: (\d+)", text, re.MULTILINE)[1]) for text in counters)

    async def crash(self, seconds):
        for each in self.processes:
            each.kill()
        await asyncio.sleep(seconds)
        for each in reversed(self.processes):
            await asyncio.to_thread(each.start)

    async def until_quiet_for(self, seconds):
        async with asyncio.timeout(PATIENCE):
            before = None
            while before != (before := self.files()):  # noqa: ASYNC110
                await asyncio.sleep(seconds)


@pytest.fixture(params=["sqlite", "redis"])
def machine(request, start_server, tmp_path):
    if request.param == "sqlite":
        yield Machine(start_server())
    else:
        with RedisProcess(tmp_path) as redis:
            yield Machine(start_server(store=redis.patient_url), redis)


async def left_running(server, wire, seconds):
    """The watch code of a game whose clock runs while nobody is connected."""
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    room, codes = await ann.host("four-shore", ben, clock={"seconds": seconds})
    await play(room, ann, ben, "cd")
    await asyncio.gather(ann.drop(), ben.drop())
    return codes["watch"]


async def seconds_left(watcher, code):
    clock = (await watcher.view((await watcher.ok("join", code=code))["room"]))["clock"]
    return (clock[clock["running"]] - ((await watcher.ok("ping"))["now"] - clock["since"])) / 1000


@pytest.mark.long
async def test_a_long_clock_leaves_the_disk_alone_and_a_short_one_beside_it_still_runs_out(machine, wire):
    await left_running(machine.server, wire, 5 * DAY)
    await machine.until_quiet_for(2)

    code, watcher = await left_running(machine.server, wire, 1), await wire(machine.server, "Cy")
    room = (await watcher.ok("join", code=code))["room"]
    view = await watcher.view(room, lambda view: view.get("result"))
    assert view["result"] == {"winner": "crab", "reason": "time"}
    await machine.until_quiet_for(1)


@pytest.mark.long
async def test_a_crash_charges_no_clock_and_gives_a_short_one_little_back(machine, wire):
    began = time.monotonic()
    long, short = [await left_running(machine.server, wire, seconds) for seconds in (5 * DAY, 60)]
    watcher = await wire(machine.server, "Cy")
    async with asyncio.timeout(PATIENCE):
        while await seconds_left(watcher, short) > 57:  # noqa: ASYNC110
            await asyncio.sleep(0.2)

    await machine.crash(outage := 2)
    watcher = await wire(machine.server, "Cy")
    charged = 5 * DAY - await seconds_left(watcher, long), 60 - await seconds_left(watcher, short)
    assert all(1 < each < time.monotonic() - began - outage for each in charged), charged


@pytest.mark.slow
@pytest.mark.timeout(1500)
async def test_a_five_day_clock_costs_under_20_mb_a_day(machine, wire):
    """Over two of the longest periods in which a server writes anything but a backup."""
    await left_running(machine.server, wire, 5 * DAY)
    await machine.until_quiet_for(2)
    before = machine.bytes_written()
    await asyncio.sleep(watched := 1200)
    written = machine.bytes_written() - before
    print(f"\n{written:,} bytes in {watched} s, or {written * DAY / watched / 1e6:.1f} MB a day")
    assert 0 < written * DAY / watched < 20e6
