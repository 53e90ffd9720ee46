"""Telling the connections that `listen` of changes in their player's rooms. It is a hint, and is not stored."""

import asyncio
from contextlib import suppress

import msgspec

from shorewalk_protocol.pushes import Changed, News

from ..people.logins import Logins
from ..rooms.document import Room
from ..rooms.events import Event
from ..rooms.kind import ROOMS
from ..runtime.runner import Runner
from ..stores.interface import Feed
from .concerns import news

# Every node follows this one channel, and a node sends its news in batches, so a move costs no message of its own.
NEWS_CHANNEL = "news:"
BATCH_SECONDS = 0.1

# A room, its people, and each piece of news with its player.
_Item = tuple[str, list[str], list[tuple[str, str]]]
_read_batch = msgspec.msgpack.Decoder(tuple[int, list[_Item]]).decode


class NewsService:
    def __init__(self, runner: Runner, logins: Logins, feed: Feed | None, node: int) -> None:
        self._runner = runner
        self._online = logins.online
        self._feed = feed
        self._node = node
        self._batch: list[_Item] = []

    def start(self) -> None:
        """Begin to work out news from events. A node that is alone skips that until some connection listens."""
        self._runner.on_events[ROOMS] = self._happened

    def _happened(self, room: Room, events: tuple[Event, ...]) -> None:
        people, found = [*room.members], news(room, events)
        for what, player in events:
            if what == "left" and player:
                people.append(player)
        self._deliver(room.id, people, found)
        if self._feed is not None:
            if not self._batch:
                asyncio.get_running_loop().call_later(BATCH_SECONDS, self._send_batch, self._feed)
            self._batch.append((room.id, people, found))

    def told(self, data: bytes) -> None:
        # A batch that cannot be read is from a newer node, during an upgrade.
        with suppress(msgspec.DecodeError):
            node, batch = _read_batch(data)
            for item in batch if node != self._node else ():
                self._deliver(*item)

    def _send_batch(self, feed: Feed) -> None:
        batch, self._batch = self._batch, []
        feed.tell(NEWS_CHANNEL, msgspec.msgpack.encode((self._node, batch)))

    def _deliver(self, room: str, people: list[str], found: list[tuple[str, str]]) -> None:
        for player in people:
            if online := self._online.get(player):
                for login in online.logins:
                    if login.wants_changes and room not in login.listener.rooms:
                        login.listener.push((room, Changed), login.listener.frame(Changed(room)))
        for player, what in found:
            if online := self._online.get(player):
                for login in online.logins:
                    if login.wants_news:
                        login.listener.push((room, what), login.listener.frame(News(room, what)))
