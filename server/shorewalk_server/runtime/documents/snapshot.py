"""One revision of a document of any kind, in memory and as a store holds it."""

from typing import Generic

import msgspec
from msgspec import Struct

from .effects import Pending
from .kind import Kind, T, Unreadable

# A document with pending effects is stored as a list of the two. Any other is stored as it is, which is a map.
_A_LIST_OF_TWO = b"\x92"
_decode_pair = msgspec.msgpack.Decoder(tuple[Pending, bytes]).decode


class Snapshot(Struct, Generic[T], frozen=True, gc=False):
    """`due_at` is the uptime at which there is next something to do, for the value or for an effect."""

    value: T | None = None
    revision: int | None = None
    effects: Pending = ()
    due_at: int | None = None


def snapshot_of(kind: Kind[T], value: T, revision: int, effects: Pending) -> Snapshot[T]:
    due_at = kind.due_at(value)
    for effect in effects:
        due_at = effect.retry_at if due_at is None else min(due_at, effect.retry_at)
    return Snapshot(value, revision, effects, due_at)


def encode_document(kind: Kind[T], value: T, effects: Pending) -> bytes:
    return msgspec.msgpack.encode((effects, kind.encode(value))) if effects else kind.encode(value)


def decode_document(kind: Kind[T], id: str, data: bytes) -> tuple[T, Pending]:
    """Raises `Unreadable`."""
    effects, data = _split(data)
    return kind.decode(id, data), effects


def decode_next(kind: Kind[T], id: str, before: Snapshot[T], revision: int, data: bytes) -> Snapshot[T]:
    """The revision that another node has just made of `before`. Raises `Unreadable`."""
    assert before.value is not None
    effects, data = _split(data)
    return snapshot_of(kind, kind.decode_next(id, data, before.value), revision, effects)


def _split(data: bytes) -> tuple[Pending, bytes]:
    if not data.startswith(_A_LIST_OF_TWO):
        return (), data
    try:
        return _decode_pair(data)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Unreadable("it is damaged") from None
