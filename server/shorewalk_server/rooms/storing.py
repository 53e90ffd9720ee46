"""Rooms and records as bytes."""

from functools import reduce
from operator import or_
from typing import Any

import msgspec
from msgspec import Struct

from shorewalk_protocol.games import Record

from ..documents.kind import Unreadable
from .document import FORMAT, Room
from .games import GAMES
from .upgrades import upgraded

RECORD_FORMAT = 1
StoredRoom: Any = Room[reduce(or_, (game.table_type for game in GAMES.values()))]  # type: ignore[misc]


class _StoredRecord(Struct, frozen=True):
    format: int
    record: Record


class _Header(Struct):
    format: int


encode_room = msgspec.msgpack.Encoder().encode
_decode_room = msgspec.msgpack.Decoder(StoredRoom).decode
_decode_record = msgspec.msgpack.Decoder(_StoredRecord).decode
_decode_header = msgspec.msgpack.Decoder(_Header).decode


def decode_room(document: bytes) -> Room:
    try:
        _check_format(document, FORMAT)
        return upgraded(_decode_room(document))
    except (msgspec.DecodeError, ValueError, RecursionError):
        # What msgspec says may quote the document, and so a code.
        raise Unreadable("it is damaged") from None


def encode_record(record: Record) -> bytes:
    return msgspec.msgpack.encode(_StoredRecord(RECORD_FORMAT, record))


def decode_record(document: bytes) -> Record:
    try:
        _check_format(document, RECORD_FORMAT)
        return _decode_record(document).record
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Unreadable("it is damaged") from None


def _check_format(document: bytes, newest: int) -> None:
    format = _decode_header(document).format
    if format > newest:
        raise Unreadable(f"it has format {format}, from a newer Shorewalk, and this one reads up to {newest}")
