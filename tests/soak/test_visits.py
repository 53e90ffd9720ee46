"""What a connection costs while it is there, and that it costs nothing afterwards."""

import asyncio
import resource
from contextlib import ExitStack

import psutil
import pytest

from tests.support.raw import BEHIND_A_PROXY, CLOSE, PING, TEXT, Raw, cap, fetch, frame, handshake, request
from tests.support.wire import eventually

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]
VISITS = 100_000
BROWSER = {
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) " + "Engine/1.0 " * 8,
    "Origin": "http://127.0.0.1",
    "Accept-Encoding": "gzip, deflate, br, zstd",
    "Accept-Language": "en-GB,en;q=0.9",
    "Cache-Control": "no-cache",
    "Sec-WebSocket-Extensions": "permessage-deflate; client_max_window_bits",
    "Sec-WebSocket-Protocol": "shorewalk.v1.json",
}


def browser(number):
    """Each visit comes from an address of its own."""
    return BROWSER | {"X-Forwarded-For": f"2001:db8:{number >> 16:x}:{number & 0xFFFF:x}::1"}


async def visit(server, number, watch_code):
    headers, kind = browser(number), number % 10
    if kind == 0:
        assert (await fetch(server, "/healthz", headers=headers)).status == 200
        return
    if kind == 1:
        assert (await handshake(server, headers | {"Origin": "https://foreign.example"})).status == 403
        return
    with await Raw.websocket(server, None if kind == 2 else "Guest", headers=headers) as raw:
        if kind == 3:
            created = await raw.ask("create", game="four-shore")
            assert (await raw.ask("join", code=created["codes"]["play"]))["role"] == "player"
            raw.send(request("act", room=created["room"], action={"type": "lock"}))
        elif kind == 4:
            assert (await raw.ask("join", code="2222-2222-2222"))["code"] == "unknown-code"
        elif kind > 4:
            assert (await raw.ask("join", code=watch_code))["role"] == "watcher"
        # Some say goodbye, some break the protocol, and the rest vanish, perhaps in the middle of a message.
        if kind in (5, 6):
            raw.send(frame(CLOSE) if kind == 5 else frame(PING, fin=False))
            await raw.hung_up()
        elif kind == 7:
            raw.send(frame(TEXT, bytes(1000), fin=False))


async def test_memory_and_open_files_are_flat(start_server, wire):
    server = cap(start_server(*BEHIND_A_PROXY, rate_limits=True), cpu_seconds=900)
    process, ann = psutil.Process(server.process.pid), await wire(server)
    _, codes = await ann.host()
    files, megabytes = process.num_fds(), []

    async def visitor(numbers):
        for number in numbers:
            await visit(server, number, codes["watch"])

    for start in range(0, VISITS, VISITS // 5):
        numbers = iter(range(start, start + VISITS // 5))
        await asyncio.gather(*(visitor(numbers) for _ in range(50)))
        await eventually(lambda: process.num_fds() <= files, "the files to be closed")
        megabytes.append(round(process.memory_info().rss / 1e6, 1))
    print(f"\nAfter each fifth of {VISITS:,} visits: {megabytes} MB. Open files: {files}, then {process.num_fds()}.")
    assert megabytes[-1] - megabytes[1] < 5


async def test_an_idle_connection_takes_little_memory(start_server, wire):
    count, most_files = 5000, resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, count * 2), most_files))
    server = start_server(*BEHIND_A_PROXY, "--limit", "silence-seconds=900", rate_limits=True)
    process, ann = psutil.Process(server.process.pid), await wire(server)
    codes = [(await ann.host())[1]["watch"] for _ in range(5)]
    before = process.memory_info().rss
    with ExitStack() as stack:
        for number in range(count):
            raw = stack.enter_context(await Raw.websocket(server, headers=browser(number)))
            assert (await raw.ask("join", code=codes[number % 5]))["type"] == "joined"
        kilobytes = (process.memory_info().rss - before) / count / 1000
    print(f"\nEach of {count:,} idle watchers takes {kilobytes:.1f} kB.")
    assert kilobytes < 15
