"""A room's records, as they are stored beside it."""

import msgspec
from msgspec import Struct

from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed, refused_as
from shorewalk_protocol.games import Record
from shorewalk_protocol.records import read_record
from shorewalk_protocol.wire import GameRecord

from ..runtime.documents.kind import decode_format
from .events import Step

RECORD_FORMAT = 3
# SQLite keeps a row of up to this size in its table's pages, and gives a larger one a page of its own.
_SMALL_ROW, _PAGE = 950, 4096


class StoredRecord(Struct, frozen=True):
    """A stored record. `players` has each name's player, is empty if it was imported, and is None in older formats."""

    format: int
    record: Record
    players: tuple[str, ...] | None = None


_decode_record = msgspec.msgpack.Decoder(StoredRecord).decode


def encode_record(record: GameRecord, players: tuple[str, ...] | None = None) -> bytes:
    return msgspec.msgpack.encode({"format": RECORD_FORMAT, "record": record, "players": players})


def decode_stored_record(document: bytes) -> StoredRecord:
    return decode_format(_decode_record, document, RECORD_FORMAT)


def decode_record(document: bytes) -> Record:
    return decode_stored_record(document).record


def add_record(step: Step, record: GameRecord, players: tuple[str, ...] | None) -> None:
    step.room.records += 1
    step.records += ((step.room.records, encode_record(record, players)),)


def record_bytes(record: GameRecord) -> int:
    """About how much of a store a record takes, with its key, its players' ids and its share of unused space."""
    size = len(msgspec.msgpack.encode(record)) + 105
    return size * 5 // 4 if size <= _SMALL_ROW else size + _PAGE


def checked_record(text: str) -> Record:
    with refused_as(ErrorCode.BAD_RECORD):
        return read_record(text)


def no_such_record(number: int) -> Refused:
    return not_allowed("no-such-record", f"This room has no record {number}.")
