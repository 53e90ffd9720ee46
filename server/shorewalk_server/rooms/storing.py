"""Rooms as bytes."""

from functools import reduce
from operator import or_
from typing import Any

import msgspec
from msgspec.structs import replace

from ..runtime.documents.kind import decode_format, format_of
from .document import FORMAT, Member, Room, Round, Score
from .events import draft
from .held import CONTENTS
from .upgrades import OldRoom, upgraded

_Table: Any = reduce(or_, CONTENTS)
# What a move stores in place of its room: these fields, with the members who are seated.
Amendment = tuple[int, int, int, _Table, list[Member], Round, Score, int]
_AMENDED = "version", "active_at", "moved_at", "table", "round", "score", "records"

encode_room = msgspec.msgpack.Encoder().encode
_decode_room = msgspec.msgpack.Decoder(Room[_Table]).decode
_decode_old_room = msgspec.msgpack.Decoder(OldRoom[_Table]).decode
_decode_amendment = msgspec.msgpack.Decoder(Amendment).decode


def decode_room(document: bytes) -> Room:
    return decode_format(_decode_any_format, document, FORMAT)


def _decode_any_format(data: bytes) -> Room:
    return _decode_room(data) if format_of(data) == FORMAT else upgraded(_decode_old_room(data))


def is_amendment(before: Room, after: Room) -> bool:
    """Whether an amendment holds all that differs."""
    members = before.members | {player: after.members[player] for player in after.seats.values()}
    return replace(before, members=members, **{name: getattr(after, name) for name in _AMENDED}) == after


def amended(before: Room, amendment: bytes) -> Room:
    room = draft(before)
    fields = _decode_amendment(amendment)
    room.version, room.active_at, room.moved_at, table, seated, room.round, room.score, room.records = fields
    room.table = CONTENTS[type(before.table)].moved(before.table, table)
    for member in seated:
        room.members[member.player] = member
    return room
