"""A TCP relay in front of a server, which loses or alters what the test tells it to."""

import asyncio
from contextlib import suppress


class Relay:
    def __init__(self, server, alter_replies=bytes):
        self._alter = {"request": bytes, "reply": alter_replies}
        self.swallowed = asyncio.Event()
        # Where new links lead. None refuses them.
        self.server = server
        self._links = {}

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()

    def swallow(self, direction):
        """From now on the open links lose each "request" or each "reply". New links are whole."""
        for lost in self._links.values():
            lost.add(direction)

    def cut(self):
        for writers in self._links:
            for writer in writers:
                writer.close()
        self._links.clear()

    async def _link(self, from_client, to_client):
        if self.server is None:
            to_client.close()
            return
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server.port)
        lost = self._links[to_client, to_server] = set()

        async def carry(reader, writer, direction):
            with suppress(ConnectionError):
                while data := await reader.read(65536):
                    if direction in lost:
                        self.swallowed.set()
                    else:
                        writer.write(self._alter[direction](data))
            writer.close()

        await asyncio.gather(carry(from_client, to_server, "request"), carry(from_server, to_client, "reply"))
