"""How much one address gets the server to send, with the default limits."""

import asyncio
import itertools
import time
from contextlib import ExitStack

import psutil
import pytest

from shorewalk_server.limits import Limits
from shorewalk_server.rate_limits import BURST_SECONDS
from tests.support.raw import Raw, fetch, request

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not psutil.LINUX, reason="needs 127.0.0.2")]
SECONDS = 10


async def downloads(server, stack, count):
    async def download():
        while True:
            count(len((await fetch(server, "/schema.json")).body))

    await asyncio.gather(*(download() for _ in range(20)))


async def crowded_rooms(server, stack, count):
    """100 members with long names are in the same 8 rooms, which change 50 times a second."""
    crowd = [stack.enter_context(await Raw.websocket(server, f"{number:語>64}")) for number in range(100)]
    rooms = [await crowd[0].ask("create", str(number), game="four-shore") for number in range(8)]

    async def read(member):
        member.send(b"".join(request("join", code=room["codes"]["play"]) for room in rooms))
        while data := await member.reader.read(2**16):
            count(len(data))
        raise AssertionError("a member was disconnected")

    async def change():
        for number, room in enumerate(itertools.cycle(rooms)):
            crowd[0].send(request("act", f"act {number}", room=room["room"], action={"type": "lock", "locked": False}))
            await asyncio.sleep(0.02)

    await asyncio.gather(change(), *map(read, crowd))


@pytest.mark.parametrize("load", [downloads, crowded_rooms])
async def test_one_address_gets_its_share_and_another_is_not_held_back(start_server, wire, load):
    server, sizes, slowest = start_server(rate_limits=True), [], 0
    other = await wire(server, local_addr=("127.0.0.2", 0))
    with ExitStack() as stack:
        began, loading = time.monotonic(), asyncio.create_task(load(server, stack, sizes.append))
        while (asked := time.monotonic()) < began + SECONDS:
            await other.ok("ping")
            slowest = max(slowest, time.monotonic() - asked)
            await asyncio.sleep(0.05)
        assert not loading.done(), loading.exception()
        loading.cancel()
    allowed = Limits().sent_bytes_per_second * (asked - began + BURST_SECONDS)
    print(
        f"\n{load.__name__}: {sum(sizes) / 1e6:.0f} of {allowed / 1e6:.0f} MB, slowest ping elsewhere {slowest:.2f} s"
    )
    assert allowed / 2 < sum(sizes) < allowed * 1.02
    assert slowest < 1
