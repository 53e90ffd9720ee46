"""How long a Swiss round for 100 players takes to be paired and seated, while all of them are in the club."""

import asyncio
import time
from contextlib import AsyncExitStack
from functools import partial
from typing import Any
from uuid import uuid4

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from shorewalk_protocol.codecs import MSGPACK

from .figures import Figures
from .servers import on_sqlite

NAME, FIRST, LATER = "A Swiss of 100", "s to seat the first round", "s to seat the slowest later one"
PLAYERS = 100


def measure(figures: Figures) -> None:
    with on_sqlite() as server:
        first, *later = asyncio.run(_rounds(f"ws://127.0.0.1:{server.ports[0]}/ws"))
    figures.note(NAME, FIRST, first)
    figures.note(NAME, LATER, max(later))


async def _rounds(url: str) -> list[float]:
    """Each from the request that causes it until the host's view lists all its tables."""
    async with AsyncExitStack() as stack:
        dial = partial(connect, url, subprotocols=[Subprotocol(MSGPACK.subprotocol)], proxy=None, max_queue=None)
        host, *pupils = [await stack.enter_async_context(dial()) for _ in range(PLAYERS + 1)]
        players = [(await _ask(each, "hello", name="Player"))["player"] for each in (host, *pupils)][1:]
        club = await _ask(host, "create", game="club")
        for each in *pupils, host:
            await _ask(each, "join", code=club["codes"]["play"])
        action: dict[str, Any] = {"type": "start-tournament", "system": "swiss", "players": players}
        seconds: list[float] = []
        while True:
            began = time.perf_counter()
            await _send(host, "act", room=club["room"], action=action)
            view = await _round_listed(host, len(seconds) + 1)
            seconds.append(time.perf_counter() - began)
            if len(seconds) == view["tournament"]["rounds"]:
                return seconds
            *others, action = ({"type": "decide", "room": each["room"], "winner": "crab"} for each in view["tables"])
            for decision in others:
                await _ask(host, "act", room=club["room"], action=decision)


async def _round_listed(socket: ClientConnection, round: int) -> dict[str, Any]:
    while True:
        view: dict[str, Any] = (await _receive(socket)).get("view", {})
        if view.get("tournament") and view["tournament"]["round"] == round and len(view["tables"]) == PLAYERS // 2:
            return view


async def _ask(socket: ClientConnection, type: str, **fields: object) -> dict[str, Any]:
    id = await _send(socket, type, **fields)
    while True:
        if (message := await _receive(socket)).get("id") == id:
            return message


async def _send(socket: ClientConnection, type: str, **fields: object) -> str:
    id = uuid4().hex
    await socket.send(msgpack.packb({"type": type, "id": id, **fields}))
    return id


async def _receive(socket: ClientConnection) -> dict[str, Any]:
    message: dict[str, Any] = msgpack.unpackb(await socket.recv(decode=False))
    if message["type"] == "error":
        raise RuntimeError(message["message"])
    return message
