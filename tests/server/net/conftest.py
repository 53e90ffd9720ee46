import asyncio
import socket
from contextlib import AsyncExitStack

import pytest

from shorewalk_server.games.walk_the_dog.questions import Deal
from shorewalk_server.hub import Hub, Settings
from shorewalk_server.net.http.origin_policy import OriginPolicy
from shorewalk_server.net.server import Server
from shorewalk_server.stores import open_store


class RecordingEngines:
    """Notes who asks, and plays the first column. It never deals a challenge."""

    def __init__(self):
        self.askers = []

    async def ask(self, question, address, *, analysis=False):
        self.askers.append(address)
        if isinstance(question, Deal):
            await asyncio.Event().wait()
        return "a"


@pytest.fixture
async def local_server(tmp_path):
    """A server in the test's own process. It runs on asyncio's own loop here, as it does on Windows."""
    async with AsyncExitStack() as stack:
        store = await open_store(str(tmp_path / "rooms.sqlite"))
        stack.push_async_callback(store.close)
        hub = Hub(store, RecordingEngines(), Settings())
        await hub.start()
        stack.push_async_callback(hub.stop)
        server, listening = Server(hub, OriginPolicy(), None), socket.create_server(("127.0.0.1", 0))
        server.port = listening.getsockname()[1]
        await server.start([listening])
        stack.push_async_callback(server.stop, 0)
        yield server
