"""The connections on this node that have joined one room. They are told of each version that is stored."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from msgspec import Raw
from msgspec.structs import replace

from shorewalk_protocol.codecs import Codec
from shorewalk_protocol.pushes import Left, Presence, Push, Update

from ..runtime.documents.world import World
from ..runtime.runner import Observer
from .admission import why_sent_away
from .document import Room
from .held import CONTENTS, contents_of, members_in_view, room_fields
from .pacing import Pacer


class Listener(Protocol):
    """A connection, and the rooms that it has joined."""

    rooms: set[str]
    codec: Codec

    def frame(self, message: Push) -> bytes:
        """Encode and frame a push. The result can be sent to every listener that has the same codec."""

    def push(self, key: Hashable, frame: bytes) -> None:
        """Send soon. A later push with the same key replaces one that still waits."""


@dataclass(slots=True)
class Visit:
    """A connection in a room. `watch_code` is what let it in, unless membership did."""

    player: str
    watch_code: str | None
    holding: str | None = None


@dataclass(slots=True)
class NodePresence:
    """Who is in a room on one node. Another node's list holds until `expires`, unless that node sends it again."""

    here: tuple[str, ...]
    watchers: int
    holding: dict[str, str]
    expires: float = 0


@dataclass(slots=True, eq=False)
class Audience(Observer):
    """Sends one room's updates to its connections on this node. `joining` counts the joins under way."""

    id: str
    world: Callable[[], World]
    on_presence_change: Callable[["Audience"], None]
    on_removed: Callable[["Audience", Listener], None]
    room: Room | None = None
    visits: dict[Listener, Visit] = field(default_factory=dict)
    joining: int = 0
    presence: Presence | None = None
    other_nodes: dict[int, NodePresence] = field(default_factory=dict)
    # Whether the other nodes have had time to say who is in the room on them.
    has_asked: bool = False
    pacer: Pacer[Listener] | None = None
    # For each codec: the view's members, encoded, and all of the view that a plain move cannot change.
    _members: dict[Codec, Raw] = field(default_factory=dict)
    _fields: dict[Codec, Any] = field(default_factory=dict)
    # This version's update, for each codec, and for members and for watchers.
    _frames: dict[tuple[Codec, bool], bytes] = field(default_factory=dict)

    def amended(self, room: Room) -> None:
        """Send the view after a move. The cached fields still hold, unless the move ended a game."""
        if self.room is not None and room.records != self.room.records:
            self._fields.clear()
        self.room = room
        self._frames.clear()
        if self.pacer is not None:
            self.pacer.send(self.visits, ())
            return
        codec, frame = None, b""
        for listener in self.visits:
            if listener.codec is not codec:
                codec, frame = listener.codec, self._update(listener)
            listener.push(self.id, frame)

    def changed(self, room: Room | None) -> None:
        before, self.room = self.room, room
        self._members.clear()
        self._fields.clear()
        self._frames.clear()
        sent_away = [listener for listener in list(self.visits) if self.send_away_if_shut_out(listener)]
        if sent_away or before is None or room is None or list(room.members) != list(before.members):
            self.on_presence_change(self)
        if room is None or room.deleted or (before is not None and before.version == room.version):
            return
        if (concerns := contents_of(room).concerns(room, room.table)) is None:
            self.amended(room)
            return
        self.pacer = self.pacer or Pacer(
            self._send_update, self._is_in_front, self.world().limits.club_bytes_per_second
        )
        urgent = self.pacer.changed_concerns(concerns)
        self.pacer.send(
            self.visits, [each for each, its in self.visits.items() if None in urgent or its.player in urgent]
        )

    def add(self, listener: Listener, visit: Visit) -> None:
        self.visits[listener] = visit
        listener.rooms.add(self.id)
        # The room may have changed again since it let this visitor in.
        if not self.send_away_if_shut_out(listener):
            self._send_update(listener)

    def remove(self, listener: Listener) -> None:
        del self.visits[listener]
        listener.rooms.discard(self.id)
        if self.pacer is not None:
            self.pacer.forget(listener)
        self.on_removed(self, listener)

    def absent(self, players: Iterable[str]) -> set[str]:
        """Which of these players are not in the room on any node, as far as this node knows."""
        absent = {*players}
        for visit in self.visits.values():
            absent.discard(visit.player)
            if not absent:
                return absent
        return absent.difference(*(node.here for node in self.other_nodes.values()))

    def tell(self, key: Hashable, message: Push) -> None:
        frames: dict[Codec, bytes] = {}
        for listener in self.visits:
            if listener.codec not in frames:
                frames[listener.codec] = listener.frame(message)
            listener.push(key, frames[listener.codec])

    def send_away_if_shut_out(self, listener: Listener) -> bool:
        visit = self.visits[listener]
        reason = why_sent_away(self.room, visit.player, visit.watch_code, listener.rooms)
        if reason is not None:
            self.remove(listener)
            listener.push(self.id, listener.frame(Left(self.id, reason)))
        return reason is not None

    def _is_in_front(self, listener: Listener) -> bool:
        visit = self.visits[listener]
        return visit.watch_code is not None or (self.room is not None and visit.player == self.room.host)

    def _send_update(self, listener: Listener) -> int:
        """Send the current view, and return its size in bytes."""
        frame = self._update(listener, self.visits[listener].watch_code is not None)
        listener.push(self.id, frame)
        return len(frame)

    def _update(self, listener: Listener, watching: bool = False) -> bytes:
        room, codec = self.room, listener.codec
        assert room is not None, "nobody stays in a room that is gone"
        if (frame := self._frames.get((codec, watching))) is not None:
            return frame
        if codec not in self._fields:
            if codec not in self._members:
                self._members[codec] = Raw(codec.encode(members_in_view(room)))
            self._fields[codec] = room_fields(room, self._members[codec])
        (fields, rare), contents = self._fields[codec], CONTENTS[type(room.table)]
        view = contents.view(room, room.table, fields, self.world())
        if rare:
            view = replace(view, **rare)
        update = Update(self.id, room.version, contents.for_watchers(view) if watching else view)
        frame = self._frames[codec, watching] = listener.frame(update)
        return frame
