"""One person's connection, for the trials that Python drives."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any
from uuid import uuid4

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from shorewalk_protocol.codecs import MSGPACK

from .servers import Running

Message = dict[str, Any]


class _Head(msgspec.Struct):
    """A message whose view stays undecoded until needed. Otherwise the load would be slower than the server."""

    type: str
    id: str | None = None
    room: str = ""
    version: int = 0
    view: msgspec.Raw = msgspec.Raw()


_decode_head = msgspec.msgpack.Decoder(_Head).decode


class Visitor:
    def __init__(self, socket: ClientConnection) -> None:
        self.player = ""
        self.received_bytes = 0
        self._socket = socket
        self._replies: dict[str, asyncio.Future[Message]] = {}
        self._latest: dict[str, _Head] = {}
        self._updated = asyncio.Event()

    async def read(self) -> None:
        while True:
            frame = await self._socket.recv(decode=False)
            self.received_bytes += len(frame)
            head = _decode_head(frame)
            if head.type == "update":
                self._latest[head.room] = head
                self._updated.set()
            elif head.id is not None:
                self._replies.pop(head.id).set_result(msgspec.msgpack.decode(frame))

    async def ask(self, type: str, **fields: object) -> Message:
        id = uuid4().hex
        self._replies[id] = answered = asyncio.Future[Message]()
        await self._socket.send(msgspec.msgpack.encode({"type": type, "id": id, **fields}))
        if (reply := await answered)["type"] == "error":
            raise RuntimeError(f"{type} was refused: {reply['message']}")
        return reply

    async def act(self, room: str, type: str, /, **fields: object) -> None:
        """Returns once the act is acknowledged, and a view has shown it."""
        version = (await self.ask("act", room=room, action={"type": type, **fields}))["version"]
        await self._update(room, lambda update: update.version >= version)

    async def view(self, room: str, wanted: Callable[[Message], object]) -> Message:
        """Wait until the room's view satisfies `wanted`, and return it."""
        update = await self._update(room, lambda update: wanted(msgspec.msgpack.decode(update.view)))
        view: Message = msgspec.msgpack.decode(update.view)
        return view

    async def _update(self, room: str, wanted: Callable[[_Head], object]) -> _Head:
        while not (room in self._latest and wanted(self._latest[room])):
            self._updated.clear()
            await self._updated.wait()
        return self._latest[room]


@asynccontextmanager
async def visitors(server: Running) -> AsyncIterator[Callable[[str], Awaitable[Visitor]]]:
    """Yield a function that connects someone by name. The same name is the same player."""
    url, readers = f"ws://127.0.0.1:{server.ports[0]}/ws", []
    # A broken connection ends the group, and so the trial. So does a server that never sends what is waited for.
    async with asyncio.timeout(1200), AsyncExitStack() as sockets, asyncio.TaskGroup() as group:

        async def visit(name: str) -> Visitor:
            dial = connect(
                url, subprotocols=[Subprotocol(MSGPACK.subprotocol)], proxy=None, compression=None, close_timeout=0
            )
            visitor = Visitor(await sockets.enter_async_context(dial))
            readers.append(group.create_task(visitor.read()))
            token = name.replace(" ", "-").ljust(22, "_")
            visitor.player = (await visitor.ask("hello", name=name, token=token))["player"]
            return visitor

        yield visit
        for reader in readers:
            reader.cancel()
