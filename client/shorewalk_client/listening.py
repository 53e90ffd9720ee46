"""Listening for the news and the changes of all my rooms, joined or not."""

import asyncio
from collections.abc import AsyncGenerator

from shorewalk_protocol.pushes import Changed, News
from shorewalk_protocol.replies import Ok

from .connection import ServerConnection

# None means that hints may have been missed, so the reader should look at all its rooms again.
Hint = News | Changed | None


class Listening:
    def __init__(self, connection: ServerConnection) -> None:
        self._connection = connection
        # Each reader's unread hints. The dict is an ordered set, so that repeats do not pile up for a slow reader.
        self._readers: dict[asyncio.Event, dict[Hint, None]] = {}
        self._changes = False

    def tell(self, hint: Hint) -> None:
        for arrived, unread in self._readers.items():
            unread[hint] = None
            arrived.set()

    async def hints(self, *, changes: bool = False) -> AsyncGenerator[Hint]:
        """Yield each hint. None comes only after the server has begun to send, so no later change is missed."""
        self._changes |= changes
        arrived = asyncio.Event()
        unread = self._readers[arrived] = {None: None}
        try:
            while True:
                if not unread:
                    arrived.clear()
                    await arrived.wait()
                hint = next(iter(unread))
                del unread[hint]
                if hint is None:
                    await self._connection.ask({"type": "listen", "changes": self._changes}, Ok)
                yield hint
        finally:
            del self._readers[arrived]
