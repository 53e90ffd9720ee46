"""A game goes on beside a client that exceeds a limit. The server has default limits, and capped memory and time."""

import asyncio
import statistics
import subprocess
import sys
import time

import psutil
import pytest

from tests.soak.pressure import PRESSURES
from tests.support.raw import cap

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not psutil.LINUX, reason="needs Linux's caps and 127.0.0.2")]
SECONDS = 8


async def timed_moves(first, second):
    """The milliseconds that each of the two waited for their moves to be stored."""
    room, _ = await first.host("four-shore", second, free_takebacks=True)
    waits, until = {first: [], second: []}, time.monotonic() + SECONDS
    while time.monotonic() < until:
        for player in first, second:
            began = time.perf_counter()
            await player.ok("act", room=room, action={"type": "place", "cell": "a"})
            waits[player].append((time.perf_counter() - began) * 1000)
            await asyncio.sleep(0.02)
        await first.ok("act", room=room, action={"type": "ask", "what": "takeback"})
        first.heard.clear()
        second.heard.clear()
    return waits[first], waits[second]


def typical_and_slow(waits):
    return f"{statistics.median(waits):.1f} / {statistics.quantiles(waits, n=20)[-1]:.0f}"


@pytest.mark.parametrize("name", PRESSURES)
async def test_a_game_beside_each_load(start_server, wire, name):
    server = cap(start_server(rate_limits=True), cpu_seconds=SECONDS * 2)
    process = psutil.Process(server.process.pid)
    elsewhere, same_address = await wire(server, local_addr=("127.0.0.2", 0)), await wire(server)
    used, began = sum(process.cpu_times()[:2]), time.monotonic()
    with subprocess.Popen([sys.executable, "-m", "tests.soak.pressure", name, str(server.port)]) as pressure:  # noqa: ASYNC220
        try:
            far, near = await timed_moves(elsewhere, same_address)
            share = (sum(process.cpu_times()[:2]) - used) / (time.monotonic() - began)
            megabytes = process.memory_info().rss / 1e6
            assert pressure.poll() is None
        finally:
            pressure.kill()
    print(f"\n| {name} | {typical_and_slow(far)} | {typical_and_slow(near)} | {share:.0%} | {megabytes:.0f} MB |")
    assert megabytes < 200
    assert share < (0.25 if name.startswith("one client") else 0.6)
