"""Rooms and records as bytes, and what a store indexes a room by."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.games import Record

from .document import FORMAT, Room
from .keys import all_codes
from .upgrades import upgraded

RECORD_FORMAT = 1
# The index of idle rooms moves in steps of an hour, so that a move does not have to rewrite it.
IDLE_STEP = 3600 * 1000


class Unreadable(Exception):
    """A stored room or record is damaged, or comes from a newer release."""


class Listing(Struct, frozen=True):
    """How a room is found: by a code, by a player, and by how long it has been idle.

    `same_names` says that the stored codes and players are these already, so that a store need not compare them.
    """

    codes: frozenset[str]
    players: frozenset[str]
    played: bool
    idle_since: int
    same_names: bool = False


class _StoredRecord(Struct, frozen=True):
    format: int
    record: Record


class _Stamp(Struct):
    format: int


encode_room = msgspec.msgpack.Encoder().encode
_decode_room = msgspec.msgpack.Decoder(Room).decode
_decode_record = msgspec.msgpack.Decoder(_StoredRecord).decode
_decode_stamp = msgspec.msgpack.Decoder(_Stamp).decode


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
    format = _decode_stamp(document).format
    if format > newest:
        raise Unreadable(f"it has format {format}, from a newer Shorewalk, and this one reads up to {newest}")


def listing(room: Room) -> Listing:
    idle_since = room.active_at - room.active_at % IDLE_STEP
    if room.deleted:
        return Listing(frozenset(), frozenset(), False, idle_since)
    people = (member.player for member in room.members if member.level is None)
    return Listing(all_codes(room.keys), frozenset({room.host, *people}), room.played, idle_since)


def changed_listing(before: Room | None, after: Room) -> Listing | None:
    """The room's listing, or None where the stored one still holds."""
    if (
        before is None
        or after.keys is not before.keys
        or after.members is not before.members
        or after.host != before.host
    ):
        return listing(after)
    if after.played == before.played and after.active_at // IDLE_STEP == before.active_at // IDLE_STEP:
        return None
    return replace(listing(after), same_names=True)
