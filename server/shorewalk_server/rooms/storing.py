"""Rooms as bytes."""

from functools import reduce
from operator import or_
from typing import Any

import msgspec

from ..runtime.documents.kind import decode_format, format_of
from .document import FORMAT, Member, Room
from .events import draft
from .held import CONTENTS
from .upgrades import OldRoom, upgraded

_Table: Any = reduce(or_, CONTENTS)
# What a plain move stores in place of its room: the version, `active_at`, `moved_at`, the table and the seated members.
Amendment = tuple[int, int, int, _Table, list[Member]]

encode_room = msgspec.msgpack.Encoder().encode
_decode_room = msgspec.msgpack.Decoder(Room[_Table]).decode
_decode_old_room = msgspec.msgpack.Decoder(OldRoom[_Table]).decode
_decode_amendment = msgspec.msgpack.Decoder(Amendment).decode


def decode_room(document: bytes) -> Room:
    return decode_format(_decode_any_format, document, FORMAT)


def _decode_any_format(data: bytes) -> Room:
    return _decode_room(data) if format_of(data) == FORMAT else upgraded(_decode_old_room(data))


def amended(before: Room, amendment: bytes) -> Room:
    room = draft(before)
    room.version, room.active_at, room.moved_at, table, seated = _decode_amendment(amendment)
    room.table = CONTENTS[type(before.table)].moved(before.table, table)
    for member in seated:
        room.members[member.player] = member
    return room
