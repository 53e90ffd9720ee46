"""Rooms and records as bytes."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from shorewalk_protocol.games import Record
from shorewalk_protocol.wire import GameRecord

from ..documents.kind import Unreadable
from .document import FORMAT, Room
from .games import GAMES
from .upgrades import upgraded

T = TypeVar("T")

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
    return _decode(lambda data: upgraded(_decode_room(data)), document, FORMAT)


def encode_record(record: GameRecord) -> bytes:
    return msgspec.msgpack.encode({"format": RECORD_FORMAT, "record": record})


def decode_record(document: bytes) -> Record:
    return _decode(_decode_record, document, RECORD_FORMAT).record


def _decode(decode: Callable[[bytes], T], document: bytes, newest: int) -> T:
    try:
        if (format := _decode_header(document).format) > newest:
            raise Unreadable(f"it has format {format}, from a newer Shorewalk, and this one reads up to {newest}")
        return decode(document)
    except (msgspec.DecodeError, ValueError, RecursionError):
        # What msgspec says may quote the document, and so a code.
        raise Unreadable("it is damaged") from None
