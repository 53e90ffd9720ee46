"""Publish and subscribe between nodes, with a channel for each document."""

import asyncio
import os
from contextlib import suppress

from ..interface import FeedListener, Unavailable, Written
from .address import Address
from .connection import Connection
from .data_loss import CheckedConnection
from .primary import Primary

# Redis sends nothing on a quiet channel, so only a ping shows that the connection is dead. In seconds.
PING_EVERY = 0.5

# A message is `t` and a notice, or `c`, the writer's 8 random bytes, and a revision unless the document is gone.
# The revision before it, Redis's count of writes and the document may follow, each after a space.
_TOLD, _CHANGED = b"t", b"c"
_SENDER_LENGTH = 9


class RedisFeed:
    def __init__(self, address: Address, primary: Primary, commands: Connection, checked: CheckedConnection) -> None:
        self.channels = address.channels
        self.sender = _CHANGED + os.urandom(_SENDER_LENGTH - 1)
        self.following: set[str] = set()
        self._commands = commands
        self._primary = primary
        self._checked = checked
        self._connection = Connection(address, primary.connect, on_message=self._on_message, on_break=self._on_break)
        # A primary that was replaced may go on answering pings, and never publish again.
        primary.on_found = self._connection.drop
        self._wanted: dict[str, asyncio.Future[object] | None] = {}
        self._listener: FeedListener | None = None
        self._interrupted = False
        self._pinging: asyncio.Task[None] | None = None

    def listen(self, listener: FeedListener) -> None:
        self._listener = listener
        self._pinging = self._pinging or asyncio.create_task(self._ping_and_resubscribe(listener))

    async def follow(self, id: str) -> None:
        if id not in self.following:
            await asyncio.shield(self._subscription(id))

    def unfollow(self, id: str) -> None:
        self.following.discard(id)
        if self._wanted.pop(id, None) is not None:
            self._connection.send(b"UNSUBSCRIBE", self.channels + id)

    def tell(self, id: str, notice: bytes) -> None:
        self._commands.send(b"PUBLISH", self.channels + id, _TOLD + notice)

    async def close(self) -> None:
        if self._pinging is not None:
            self._pinging.cancel()
            await asyncio.wait([self._pinging])
        await self._connection.aclose()

    def _subscription(self, id: str) -> asyncio.Future[object]:
        def settled(subscription: asyncio.Future[object]) -> None:
            failed = subscription.exception() is not None
            if self._wanted.get(id) is not subscription:
                return
            if failed:
                self._wanted[id], self._interrupted = None, True
            else:
                self.following.add(id)

        subscription = self._wanted.get(id)
        if subscription is None:
            subscription = self._wanted[id] = self._connection.call(b"SUBSCRIBE", self.channels + id)
            subscription.add_done_callback(settled)
        return subscription

    def _on_break(self) -> None:
        self._interrupted = True
        self._wanted = dict.fromkeys(self._wanted)
        self.following.clear()

    async def _ping_and_resubscribe(self, listener: FeedListener) -> None:
        while True:
            with suppress(Unavailable):
                await self._connection.call(b"PING")
                if self._interrupted:
                    self._interrupted = False
                    if self._wanted:
                        await asyncio.wait([self._subscription(id) for id in self._wanted])
                    if not self._interrupted:
                        listener.missed()
            await asyncio.sleep(PING_EVERY)

    def _on_message(self, channel: bytes, message: bytes) -> None:
        if message.startswith(self.sender):
            return
        id = channel[len(self.channels) :].decode(errors="replace")
        if self._listener is None or id not in self._wanted:
            return
        if message.startswith(_TOLD):
            self._listener.told(id, message[1:])
        elif message.startswith(_CHANGED):
            revision, *more = message[_SENDER_LENGTH:].split(b" ", 3)
            # A message goes out before the replicas have its write. Where they must, this node reads it instead.
            if len(more) == 3 and not self._primary.replicas and self._checked.vouches_for(int(more[1])):
                self._listener.written(id, Written(int(more[0]), int(revision), more[2]))
            else:
                self._listener.changed(id, int(revision) if revision.isdigit() else None)
