"""The listening port and its connections."""

import asyncio
import socket
from collections.abc import Sequence

from ..hub.background_tasks import BackgroundTasks
from ..hub.hub import Hub
from .connection import Connection
from .http.origin_policy import OriginPolicy
from .http.routes import Routes
from .limits.connection_limits import ConnectionLimits
from .limits.rate_limits import RateLimits
from .websocket.outbox import Flusher
from .websocket.request_queue import RequestQueue
from .websocket.session import Service

LOOK_OVER_SECONDS = 1
# Play goes on between these batches, however many connections are due a ping.
LOOK_OVER_BATCH = 250
FORGET_SECONDS = 30
READ_BYTES = 2048
# How long a stopping server waits for the last answers and goodbyes.
GRACE_SECONDS = 0.7


class Server:
    def __init__(self, hub: Hub, gate: OriginPolicy, url: str | None) -> None:
        self.limits = hub.settings.limits
        self.gate = gate
        self.site = Routes(hub, gate, url)
        self.arrivals = RequestQueue()
        self.post = Flusher()
        self.service = Service(hub, RateLimits(self.limits), url)
        self.door = ConnectionLimits(self.limits, self.service.rate_limits, hub.settings.meters)
        # All connections share it: each has taken what it read before the next one reads.
        self.read_buffer = bytearray(READ_BYTES)
        # The seconds for which the server has kept watch. While it sleeps or is frozen, no client is late.
        self.watch = 0.0
        self.connections: set[Connection] = set()
        self.time = asyncio.get_running_loop().time
        self._meters = hub.settings.meters
        self._chores = BackgroundTasks()
        self._listeners: list[asyncio.Server] = []

    async def start(self, sockets: Sequence[socket.socket]) -> None:
        loop = asyncio.get_running_loop()
        for listening in sockets:
            self._listeners.append(await loop.create_server(lambda: Connection(self), sock=listening, backlog=4096))
        self._chores.start(self._keep_watch())
        self._chores.every(FORGET_SECONDS, self._forget_addresses)

    async def stop(self, spread: float) -> None:
        """Stop listening, and send the clients on over `spread` seconds, so that they do not all arrive at once."""
        for listener in self._listeners:
            listener.close()
        await self._chores.stop()
        leaving, began = list(self.connections), self.time()
        for place, connection in enumerate(leaving):
            if (wait := began + spread * place / len(leaving) - self.time()) > 0.01:
                await asyncio.sleep(wait)
            self._chores.start(connection.finish())
        given_up = self.time() + GRACE_SECONDS
        while self.connections and self.time() < given_up:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        for connection in list(self.connections):
            connection.abort()
        await self._chores.stop()

    async def _keep_watch(self) -> None:
        interval = max(0.01, min(LOOK_OVER_SECONDS, self.limits.hello_seconds / 4, self.limits.silence_seconds / 6))
        while True:
            asleep_at = self.time()
            await asyncio.sleep(interval)
            self._meters.loop_late(max(0, self.time() - asleep_at - interval))
            self.watch += interval
            await self._look_over()

    async def _look_over(self) -> None:
        for place, connection in enumerate(list(self.connections), 1):
            if connection in self.connections:
                connection.look_over()
            if place % LOOK_OVER_BATCH == 0:
                await asyncio.sleep(0)

    async def _forget_addresses(self) -> None:
        self.service.rate_limits.forget_full()
        self.door.sent.forget_full()
