"""A bare client that sees exactly what is on the wire, and never sends anything twice by itself."""

import asyncio
import json
import secrets
from contextlib import suppress

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from .servers import PATIENCE


async def eventually(condition, what="the condition"):
    """The condition's first true value."""
    deadline = asyncio.get_running_loop().time() + PATIENCE
    while not (value := condition()):
        assert asyncio.get_running_loop().time() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.005)
    return value


class Wire:
    """`heard` holds every message so far. Get one from the `wire` fixture."""

    def __init__(self, socket):
        self.socket = socket
        self.heard = []
        self.player = self.token = None
        self._news = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, server, name="Ann", *, token=None, encoding="msgpack", **settings):
        """Connect to a server or a URL and, unless `name` is None, say hello."""
        offered = encoding and [f"shorewalk.v1.{encoding}"]
        url = getattr(server, "ws", server)
        self = cls(await connect(url, subprotocols=offered, proxy=None, open_timeout=PATIENCE, **settings))
        if name is not None:
            welcome = await self.ok("hello", name=name, token=token)
            self.player, self.token = welcome["player"], welcome["token"]
        return self

    async def _read(self):
        with suppress(ConnectionClosed):
            async for frame in self.socket:
                self.heard.append(json.loads(frame) if isinstance(frame, str) else msgpack.unpackb(frame))
                self._news.set()
        self._news.set()

    async def send(self, kind, id=None, **fields):
        """Send a request, and return its id."""
        message = {"type": kind, "id": id or secrets.token_hex(8), **fields}
        binary = self.socket.subprotocol == "shorewalk.v1.msgpack"
        await self.socket.send(msgpack.packb(message) if binary else json.dumps(message))
        return message["id"]

    async def hears(self, wanted, since=0):
        """The first message from `heard[since]` on for which `wanted` holds. Raises ConnectionError at the end."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for message in self.heard[since:]:
                    if wanted(message):
                        return message
                since = len(self.heard)
                if self._reading.done():
                    raise ConnectionError(f"closed with {self.socket.close_code}")
                self._news.clear()
                await self._news.wait()

    async def ask(self, kind, id=None, **fields):
        """The reply, whatever it is."""
        since = len(self.heard)
        id = await self.send(kind, id, **fields)
        return await self.hears(lambda message: message.get("id") == id, since)

    async def ok(self, kind, id=None, **fields):
        reply = await self.ask(kind, id, **fields)
        assert reply["type"] != "error", reply
        return reply

    async def refused(self, kind, id=None, **fields):
        """The error's code and reason."""
        reply = await self.ask(kind, id, **fields)
        assert reply["type"] == "error" and reply["message"], reply
        return reply["code"], reply.get("reason")

    def pushes(self, kind, room):
        return [message for message in self.heard if message["type"] == kind and message["room"] == room]

    async def latest(self, kind, room, wanted=lambda push: True):
        """The room's latest push of this kind, once `wanted` holds for it."""

        def is_it(message):
            if message["type"] != kind or message["room"] != room:
                return False
            return message is self.pushes(kind, room)[-1] and wanted(message)

        return await self.hears(is_it)

    async def view(self, room, wanted=lambda view: True, version=0):
        return (await self.latest("update", room, lambda push: push["version"] >= version and wanted(push["view"])))[
            "view"
        ]

    async def act(self, room, action, /, **fields):
        """Act, and return a view that holds the result."""
        done = await self.ok("act", room=room, action={"type": action, **fields})
        return await self.view(room, version=done["version"])

    async def host(self, game="four-shore", *guests, **options):
        """Make a room, and join it with any guests. Returns its id, and its play, watch and recovery codes."""
        created = await self.ok("create", game=game, options=options)
        for each in self, *guests:
            await each.ok("join", code=created["codes"]["play"])
        return created["room"], {**created["codes"], "recovery": created["recovery"]}

    async def closed(self):
        """The close code, once the connection has ended."""
        await asyncio.wait_for(asyncio.shield(self._reading), PATIENCE)
        await self.socket.wait_closed()
        return self.socket.close_code

    async def drop(self):
        """End the connection with no close frame."""
        with suppress(AttributeError):
            self.socket.transport.abort()
        await self._reading


async def play(room, first, second, cells):
    for ply, cell in enumerate(cells):
        view = await (first, second)[ply % 2].act(room, "place", cell=cell)
    return view
