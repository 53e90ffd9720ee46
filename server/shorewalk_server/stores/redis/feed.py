"""News between nodes, on a channel for each room."""

import asyncio
import os
from contextlib import suppress

from ..interface import FeedListener, Unavailable
from .address import Address
from .link import Link
from .scripts import PREFIX

# Redis sends nothing on a quiet channel, so only a ping shows that the link is dead. In seconds.
PING_EVERY = 0.5

# A message is `t` and a notice, or `c`, 8 bytes that stand for the writer, and a revision unless the room is gone.
_TOLD, _CHANGED = b"t", b"c"
_MARK_LENGTH = 9


class RedisFeed:
    def __init__(self, address: Address, commands: Link) -> None:
        # Channels belong to the whole of a Redis, and not to one of its databases.
        self.channels = f"{PREFIX}{address.database}:"
        self.mark = _CHANGED + os.urandom(_MARK_LENGTH - 1)
        self.following: set[str] = set()
        self._commands = commands
        self._link = Link(address, self._hear, self._broken)
        self._wanted: dict[str, asyncio.Future[object] | None] = {}
        self._hearer: FeedListener | None = None
        self._interrupted = False
        self._keeping: asyncio.Task[None] | None = None

    def listen(self, hearer: FeedListener) -> None:
        self._hearer = hearer
        self._keeping = self._keeping or asyncio.create_task(self._keep_up(hearer))

    async def follow(self, room: str) -> None:
        if room not in self.following:
            await asyncio.shield(self._subscription(room))

    def unfollow(self, room: str) -> None:
        self.following.discard(room)
        if self._wanted.pop(room, None) is not None:
            self._link.send(b"UNSUBSCRIBE", self.channels + room)

    def tell(self, room: str, notice: bytes) -> None:
        self._commands.send(b"PUBLISH", self.channels + room, _TOLD + notice)

    async def close(self) -> None:
        if self._keeping is not None:
            self._keeping.cancel()
            await asyncio.wait([self._keeping])
        await self._link.aclose()

    def _subscription(self, room: str) -> asyncio.Future[object]:
        def settled(subscription: asyncio.Future[object]) -> None:
            failed = subscription.exception() is not None
            if self._wanted.get(room) is not subscription:
                return
            if failed:
                self._wanted[room], self._interrupted = None, True
            else:
                self.following.add(room)

        subscription = self._wanted.get(room)
        if subscription is None:
            subscription = self._wanted[room] = self._link.call(b"SUBSCRIBE", self.channels + room)
            subscription.add_done_callback(settled)
        return subscription

    def _broken(self) -> None:
        self._interrupted = True
        self._wanted = dict.fromkeys(self._wanted)
        self.following.clear()

    async def _keep_up(self, hearer: FeedListener) -> None:
        while True:
            with suppress(Unavailable):
                await self._link.call(b"PING")
                if self._interrupted:
                    self._interrupted = False
                    if self._wanted:
                        await asyncio.wait([self._subscription(room) for room in self._wanted])
                    if not self._interrupted:
                        hearer.missed()
            await asyncio.sleep(PING_EVERY)

    def _hear(self, channel: bytes, message: bytes) -> None:
        room = channel[len(self.channels) :].decode(errors="replace")
        if self._hearer is None or room not in self._wanted:
            return
        if message.startswith(_TOLD):
            self._hearer.told(room, message[1:])
        elif message.startswith(_CHANGED) and not message.startswith(self.mark):
            revision = message[_MARK_LENGTH:]
            self._hearer.changed(room, int(revision) if revision.isdigit() else None)
