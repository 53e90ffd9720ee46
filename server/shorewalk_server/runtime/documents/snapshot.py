"""One revision of a document of any kind, in memory and as a store holds it.

| Its first byte    | What is stored                                                        |
|-------------------|-----------------------------------------------------------------------|
| `AMENDMENT`       | An amendment. The last whole value is beside it, as its base.         |
| A list of two     | The pending effects, and the value                                    |
| A map             | The value                                                             |
"""

from contextlib import suppress
from typing import Generic

import msgspec
from msgspec import Struct

from .effects import Pending
from .kind import Kind, T, Unreadable

# msgpack never uses this byte, so no whole document can begin with it.
AMENDMENT = b"\xc1"
_A_LIST_OF_TWO = b"\x92"
_decode_pair = msgspec.msgpack.Decoder(tuple[Pending, bytes]).decode


class Snapshot(Struct, Generic[T], frozen=True, gc=False):
    """One revision of a document. `due_at` is the uptime at which the value or an effect next has work to do."""

    value: T | None = None
    revision: int | None = None
    effects: Pending = ()
    due_at: int | None = None
    is_amended: bool = False


def snapshot_of(kind: Kind[T], value: T, revision: int, effects: Pending, is_amended: bool = False) -> Snapshot[T]:
    due_at = kind.due_at(value)
    for effect in effects:
        due_at = effect.retry_at if due_at is None else min(due_at, effect.retry_at)
    return Snapshot(value, revision, effects, due_at, is_amended)


def encode_document(kind: Kind[T], value: T, effects: Pending) -> bytes:
    return msgspec.msgpack.encode((effects, kind.encode(value))) if effects else kind.encode(value)


def decode_document(kind: Kind[T], id: str, data: bytes, base: bytes = b"") -> tuple[T, Pending]:
    """Decode a stored document and its effects, and check it for damage. Raises `Unreadable`."""
    value, effects = _decode(kind, id, data, kind.decode(id, base) if base else None)
    with suppress(Exception):
        if kind.is_sound(id, value):
            return value, effects
    raise Unreadable("it is damaged")


def decode_next(kind: Kind[T], id: str, before: Snapshot[T], revision: int, data: bytes) -> Snapshot[T]:
    """Decode another node's write on top of `before`. It came from no disk, so `is_sound` is skipped."""
    value, effects = _decode(kind, id, data, before.value)
    return snapshot_of(kind, value, revision, effects, data.startswith(AMENDMENT))


def _decode(kind: Kind[T], id: str, data: bytes, base: T | None) -> tuple[T, Pending]:
    effects: Pending = ()
    try:
        if data.startswith(AMENDMENT) and base is not None:
            return kind.amended(base, data[1:]), ()
        if data.startswith(_A_LIST_OF_TWO):
            effects, data = _decode_pair(data)
    except Exception:
        # The error's text may quote the document, and so a code.
        raise Unreadable("it is damaged") from None
    return kind.decode(id, data), effects
