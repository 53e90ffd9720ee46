"""The connections on this node that have joined one room. They are told of each version that is stored."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from msgspec import Struct

from shorewalk_protocol.pushes import Left, Presence, Push, Update

from ..runtime.documents.world import World
from .document import Room
from .games import view_of


class Outgoing(Struct):
    """A push for many connections. The first of each encoding leaves its frame here for the others."""

    message: Push
    frames: dict[Hashable, bytes] = {}


class Listener(Protocol):
    """A connection, and the rooms that it has joined."""

    rooms: set[str]

    def push(self, key: Hashable, outgoing: Outgoing) -> None:
        """Send soon. A later push with the same key replaces one that still waits."""


@dataclass(slots=True)
class Visit:
    """A connection in a room. `watch_code` is what let it in, unless membership did."""

    player: str
    watch_code: str | None
    holding: str | None = None


@dataclass(slots=True)
class NodePresence:
    """Who is in a room on one node. Another node's counts until `expires`, unless that node sends it again."""

    here: tuple[str, ...]
    watchers: int
    holding: dict[str, str]
    expires: float = 0


@dataclass(slots=True, eq=False)
class Audience:
    """`on_presence_change` is called when who is here may have changed. `joining` counts the joins under way."""

    id: str
    world: Callable[[], World]
    on_presence_change: Callable[["Audience"], None]
    on_removed: Callable[["Audience", Listener], None]
    room: Room | None = None
    visits: dict[Listener, Visit] = field(default_factory=dict)
    joining: int = 0
    presence: Presence | None = None
    other_nodes: dict[int, NodePresence] = field(default_factory=dict)
    # Whether the other nodes have had the time to say who is with them.
    has_asked: bool = False
    # The update for newcomers. Few versions see one, so it is made only then.
    _update: Outgoing | None = None

    def changed(self, room: Room | None) -> None:
        before, self.room, self._update = self.room, room, None
        # A room from another node shares no objects with the one before. Tuples compare by identity first.
        if before is None or room is None or (room.members, room.keys) != (before.members, before.keys):
            for listener in list(self.visits):
                self.send_away_if_shut_out(listener)
            self.on_presence_change(self)
        if room is not None and self.visits and (before is None or before.version != room.version):
            update = Outgoing(Update(self.id, room.version, view_of(room, self.world())))
            for listener in self.visits:
                listener.push(self.id, update)

    def add(self, listener: Listener, visit: Visit) -> None:
        self.visits[listener] = visit
        listener.rooms.add(self.id)
        # The room may have changed again since it let this visitor in.
        if not self.send_away_if_shut_out(listener) and self.room is not None:
            self._update = self._update or Outgoing(
                Update(self.id, self.room.version, view_of(self.room, self.world()))
            )
            listener.push(self.id, self._update)

    def remove(self, listener: Listener) -> None:
        del self.visits[listener]
        listener.rooms.discard(self.id)
        self.on_removed(self, listener)

    def absent(self, players: Iterable[str]) -> set[str]:
        """Those who are on no node, as far as this one knows."""
        absent = set(players)
        for visit in self.visits.values():
            absent.discard(visit.player)
            if not absent:
                return absent
        return absent.difference(*(node.here for node in self.other_nodes.values()))

    def tell(self, key: Hashable, message: Push) -> None:
        outgoing = Outgoing(message)
        for listener in self.visits:
            listener.push(key, outgoing)

    def send_away_if_shut_out(self, listener: Listener) -> bool:
        reason = _why_shut_out(self.room, self.visits[listener], listener)
        if reason is not None:
            self.remove(listener)
            listener.push(self.id, Outgoing(Left(self.id, reason)))
        return reason is not None


def _why_shut_out(room: Room | None, visit: Visit, listener: Listener) -> str | None:
    if room is None or room.deleted:
        return "deleted" if room else "expired"
    if room.member(visit.player):
        return None
    if room.club is not None and visit.watch_code:
        return None if room.club.shown.room in listener.rooms and room.club.shown.may_be_watched else "left-club"
    if visit.watch_code == room.keys.watch:
        return None
    return room.departed.get(visit.player, "codes-replaced" if visit.watch_code else "removed")
