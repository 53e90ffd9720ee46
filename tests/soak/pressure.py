"""Loads for a test's own server. `python -m tests.soak.pressure NAME PORT` runs one until it is killed."""

import asyncio
import itertools
import json
import sys
from contextlib import suppress
from types import SimpleNamespace

import msgpack

from tests.support.raw import BINARY, PING, TEXT, Raw, frame, http_request, request

OPEN_BEACH = {"rules": "flotsam", "area": "/".join(["." * 10] * 10), "line": 5, "waves": False}
LONG_GAME = f"""Game: 4 Shore
Rules: Flotsam
Area: {OPEN_BEACH["area"]}
Line: 6
Waves: no
Diagonals: no
{" ".join(f"{column}{row}" for row in range(1, 11) for column in ("abcdefghij" if row % 2 else "badcfehgji"))}
Result: draw, the beach is full"""
GONE = (OSError, AssertionError, asyncio.IncompleteReadError)


def again_and_again(visit, clients):
    """Each client comes back as soon as it is sent away."""

    async def client(server):
        while True:
            with suppress(*GONE):
                await visit(server)
            await asyncio.sleep(0.05)

    async def press(server):
        await asyncio.gather(*(client(server) for _ in range(clients)))

    return press


def flood(piece, clients=1, *, reading=True):
    """`piece(number, room)` is sent as fast as the server takes it."""

    async def drain(raw):
        with suppress(*GONE):
            while reading and await raw.reader.read(2**16):
                pass

    async def visit(server):
        with await Raw.websocket(server, narrow=not reading) as raw:
            room = (await raw.ask("create", game="four-shore")).get("room", "")
            draining = asyncio.create_task(drain(raw))
            try:
                for number in itertools.count(0, 20):
                    raw.send(b"".join(piece(str(number + more), room) for more in range(20)))
                    await raw.writer.drain()
                    await asyncio.sleep(0)
            finally:
                draining.cancel()

    return again_and_again(visit, clients)


def always(data):
    return lambda number, room: data


def act(**action):
    return lambda number, room: request("act", number, room=room, action=action)


def holding(sent, clients):
    async def visit(server):
        with await Raw.open(server, narrow=True) as raw:
            raw.send(sent)
            await raw.hung_up()
        await asyncio.sleep(1)

    return again_and_again(visit, clients)


async def stalled_watchers(server):
    with await Raw.websocket(server) as host:
        created = await host.ask("create", game="four-shore", options=OPEN_BEACH)
        watchers = [await Raw.websocket(server, narrow=True) for _ in range(250)]
        for watcher in watchers:
            await watcher.ask("join", code=created["codes"]["watch"])
        for number in itertools.count():
            await host.ask("act", str(number), room=created["room"], action={"type": "lock"})
            await asyncio.sleep(0.02)


async def house_bots(server):
    with await Raw.websocket(server) as host:
        for number in range(300):
            room = (await host.ask("create", str(number), game="four-shore", options=OPEN_BEACH)).get("room", "")
            for bot in "ab":
                await host.ask("act", f"{number}{bot}", room=room, action={"type": "add-bot", "level": "perfect"})
            await asyncio.sleep(0.03)
        await asyncio.Event().wait()


async def nothing(server):
    await asyncio.Event().wait()


WIDE = json.dumps({"type": "ping", "id": "1", "extra": [[[]]] * 10000}).encode()
HEAVY = msgpack.packb({"type": "analyse", "id": "1", "moves": [], "options": {"area": [{}] * 60000}})
PRESSURES = {
    "nothing": nothing,
    "one client floods requests": flood(always(request("ping"))),
    "one client floods acts": flood(act(type="lock")),
    "one client floods websocket pings": flood(always(frame(PING))),
    "one client floods 60 kB of nested lists": flood(always(frame(TEXT, WIDE))),
    "one client floods lists that claim to be long": flood(always(frame(BINARY, b"\xdc\xff\x00" * 21800))),
    "250 watchers stall in a busy room": stalled_watchers,
    "50 clients flood replays and never read": flood(always(request("replay", text=LONG_GAME)), 50, reading=False),
    "50 clients flood acts": flood(act(type="lock"), 50),
    "50 clients flood new rooms": flood(lambda number, room: request("create", number, game="four-shore"), 50),
    "50 clients flood imports": flood(act(type="import", text=LONG_GAME), 50),
    "50 clients guess codes": flood(always(request("join", code="2222-2222-2222")), 50),
    "50 clients flood analyses": flood(always(request("analyse", moves=[], options=OPEN_BEACH)), 50),
    "50 clients flood options of 60,000 maps": flood(always(frame(BINARY, HEAVY)), 50),
    "300 games between perfect house bots": house_bots,
    "1,000 connections stop in their headers": holding(
        http_request(headers={f"X-{n}": "a" * 7000 for n in range(4)})[:-2], 1000
    ),
}

if __name__ == "__main__":
    asyncio.run(PRESSURES[sys.argv[1]](SimpleNamespace(port=int(sys.argv[2]))))
