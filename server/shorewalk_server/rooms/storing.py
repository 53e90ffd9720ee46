"""Rooms and records as bytes."""

from functools import reduce
from operator import or_
from typing import Any

import msgspec
from msgspec import Struct

from shorewalk_protocol.games import Record
from shorewalk_protocol.wire import GameRecord

from ..runtime.documents.kind import decode_format
from .document import FORMAT, Room
from .games import BY_TABLE
from .upgrades import upgraded

RECORD_FORMAT = 3
StoredRoom: Any = Room[reduce(or_, BY_TABLE)]  # type: ignore[misc]


class StoredRecord(Struct, frozen=True):
    """`players` has the player for each name. It is empty for an imported record, and None in one of format 1."""

    format: int
    record: Record
    players: tuple[str, ...] | None = None


encode_room = msgspec.msgpack.Encoder().encode
_decode_room = msgspec.msgpack.Decoder(StoredRoom).decode
_decode_record = msgspec.msgpack.Decoder(StoredRecord).decode


def decode_room(document: bytes) -> Room:
    return decode_format(lambda data: upgraded(_decode_room(data)), document, FORMAT)


def encode_record(record: GameRecord, players: tuple[str, ...] | None = None) -> bytes:
    return msgspec.msgpack.encode({"format": RECORD_FORMAT, "record": record, "players": players})


def decode_stored_record(document: bytes) -> StoredRecord:
    return decode_format(_decode_record, document, RECORD_FORMAT)


def decode_record(document: bytes) -> Record:
    return decode_stored_record(document).record
