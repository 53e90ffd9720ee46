"""The listening port and its connections."""

import asyncio
import logging
import socket
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial

from ..hub import Hub
from ..runtime.background_tasks import BackgroundTasks
from ..runtime.clock import TICK
from .connection import Connection
from .context import Context
from .http.origin_policy import OriginPolicy

log = logging.getLogger(__name__)

BACKLOG = 4096
TIMEOUT_CHECK_SECONDS = 1
# Other work gets a turn after each batch of this many, so that thousands of pings do not hold up a move.
TIMEOUT_CHECK_BATCH = 250
FORGET_SECONDS = 30
# How long a stopping server waits for the last replies and close frames.
GRACE_SECONDS = 0.7
# A node that has lost its store sends its clients on over this many seconds.
SEND_ON_SECONDS = 0.5
# The seconds to pause after a failed accept, so that a lasting cause, such as a lack of memory, does not busy a core.
ACCEPT_PAUSE = 0.01


class Server:
    def __init__(self, hub: Hub, origin_policy: OriginPolicy, url: str | None) -> None:
        self.context = Context(hub, origin_policy, url)
        self.connections: set[Connection] = set()
        self._time = asyncio.get_running_loop().time
        self._hub = hub
        self._metrics = hub.settings.metrics
        self._tasks = BackgroundTasks()
        self._listeners: list[asyncio.Server] = []

    async def start(self, sockets: Sequence[socket.socket]) -> None:
        loop, connect = asyncio.get_running_loop(), partial(Connection, self.context, self.connections)
        for listening in sockets:
            if sys.platform == "win32":
                self._tasks.start(_keep_accepting(listening, connect))
            else:
                self._listeners.append(await loop.create_server(connect, sock=listening, backlog=BACKLOG))
        self._tasks.start(self._check_timeouts())
        self._tasks.every(FORGET_SECONDS, self._forget_addresses)
        if self._hub.store.feed is not None:
            self._tasks.start(self._send_on_when_cut_off())

    def move(self, origin_policy: OriginPolicy, url: str) -> None:
        """Take another public address. Those who are connected reconnect, and so learn what links begin with now."""
        self.context.move(origin_policy, url)
        for connection in self.connections:
            if connection.session is not None:
                self._tasks.start(connection.finish())

    async def stop(self, spread: float) -> None:
        """Stop listening, and close the connections over `spread` seconds, so that not all reconnect at once."""
        for listener in self._listeners:
            listener.close()
        await self._tasks.stop()
        async for connection in self._one_by_one(list(self.connections), spread):
            self._tasks.start(connection.finish())
        deadline = self._time() + GRACE_SECONDS
        while self.connections and self._time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        for connection in list(self.connections):
            connection.abort()
        await self._tasks.stop()

    async def _one_by_one(self, leaving: list[Connection], spread: float) -> AsyncIterator[Connection]:
        began = self._time()
        for place, connection in enumerate(leaving):
            if (wait := began + spread * place / len(leaving) - self._time()) > 0.01:
                await asyncio.sleep(wait)
            yield connection

    async def _send_on_when_cut_off(self) -> None:
        """Send the clients on to other nodes, once in each outage: no new websocket is accepted while it lasts."""
        sent_on = False
        while True:
            await asyncio.sleep(TICK)
            if not self._hub.cut_off:
                sent_on = False
            elif not sent_on:
                sent_on, leaving = True, [each for each in self.connections if each.session is not None]
                log.warning("Sending this node's clients on to the others, and taking none for now: %d.", len(leaving))
                async for connection in self._one_by_one(leaving, SEND_ON_SECONDS):
                    self._tasks.start(connection.finish("this node cannot reach its store"))

    async def _check_timeouts(self) -> None:
        limits = self.context.limits
        interval = max(0.01, min(TIMEOUT_CHECK_SECONDS, limits.hello_seconds / 4, limits.silence_seconds / 6))
        while True:
            asleep_at = self._time()
            await asyncio.sleep(interval)
            self._metrics.loop_late(max(0, self._time() - asleep_at - interval))
            self.context.uptime += interval
            await self._check_all()

    async def _check_all(self) -> None:
        for place, connection in enumerate(list(self.connections), 1):
            if connection in self.connections:
                connection.check_timeouts()
            if place % TIMEOUT_CHECK_BATCH == 0:
                await asyncio.sleep(0)

    async def _forget_addresses(self) -> None:
        self.context.service.rate_limits.forget_full()


async def _keep_accepting(listening: socket.socket, connect: Callable[[], asyncio.BaseProtocol]) -> None:
    """Accept connections on Windows, where asyncio's own server closes its port after one failed accept.

    A client that resets its connection early is enough for that: python/cpython#93821.
    """
    loop = asyncio.get_running_loop()
    with listening:
        listening.setblocking(False)
        listening.listen(BACKLOG)
        while True:
            try:
                accepted, _ = await loop.sock_accept(listening)
                await loop.connect_accepted_socket(connect, accepted)
            except OSError:
                await asyncio.sleep(ACCEPT_PAUSE)
