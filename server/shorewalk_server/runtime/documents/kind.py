"""What a kind of document brings: its type, its `step` and its indexes. The stores and the runner know no more."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from .effects import Effect
from .world import World

T = TypeVar("T")

# Pairs of a record's number and its bytes. A record is stored beside its document and not in it. It changes only by
# losing a name or being emptied.
Records = tuple[tuple[int, bytes], ...]
# The players who have asked to be forgotten, each with the fingerprints of the names that they have had.
Forgotten = Mapping[str, frozenset[str]]
YEAR = 365 * 24 * 3600


class Unreadable(Exception):
    """A stored document or record is damaged, or comes from a newer release."""


class Lifetime(IntEnum):
    """How long a document is kept after its last change: `--expire-unplayed`, `--expire-idle`, or for ever."""

    SHORT = 0
    LONG = 1
    ENDLESS = 2


class Listing(Struct, frozen=True):
    """A document's index entries. No two documents have the same `unique` key, and any number may share a `tag`.

    A key or a tag with no prefix is a code or a player's id. All others begin with a word and a colon.
    """

    unique: frozenset[str]
    tags: frozenset[str]
    lifetime: Lifetime


class Change(Struct, Generic[T], frozen=True, gc=False):
    """A document's next value, the `events` that led to it, and what is stored in the same write.

    An `amendment` holds all that can differ from the last value that was stored whole, and is stored in its place.
    It changes no index entry, and nor does a change with `same_listing`.
    `cost` is the bytes that the command's sender is charged for. Only a change that is
    `optional` is refused when they have stored too much. `drop_records` clears the records before any is added.
    """

    value: T
    events: tuple[Any, ...] = ()
    amendment: bytes | None = None
    effects: tuple[Effect, ...] = ()
    cost: int = 0
    optional: bool = True
    records: Records = ()
    drop_records: bool = False
    same_listing: bool = False


class Due(Struct, frozen=True):
    """The command to do the work that `Kind.due_at` announced, if its time has come. Every kind's step must take it."""


class Kind(ABC, Generic[T]):
    """One kind of document, such as a room or a person. All times are the store's uptime, in milliseconds."""

    # A document's id is this, a colon, and the rest. Only the ids of rooms have no such prefix.
    name: str
    # Whether a server makes such a document by itself. Then no count includes it, and a backup's replaces the store's.
    in_every_store = False
    # In seconds: a `LONG` lifetime ends after this, even if `--expire-idle` is longer.
    longest_idle: float = YEAR

    def encode(self, value: T, /) -> bytes:
        """Encode the value as a msgpack map."""
        return msgspec.msgpack.encode(value)

    @abstractmethod
    def decode(self, id: str, data: bytes) -> T:
        """Decode a document of any format into a value of today's. Raises `Unreadable`."""

    @abstractmethod
    def step(self, value: T | None, command: Any, world: World, /) -> Change[T] | None:
        """What to store, or None where the document already is as the command would have it.

        `value` is None where there is no such document yet. Raises `Refused`, or `Unanswered` from `world.ask`.
        """

    @abstractmethod
    def listing(self, before: T | None, after: T) -> Listing | None:
        """The index entries of `after`, or None if those of `before` still hold."""

    def amended(self, value: T, amendment: bytes, /) -> T:
        """Apply an amendment (see `Change`) to the value that was last stored whole, or to any later one."""
        raise ValueError("this kind has no amendments")

    def is_sound(self, id: str, value: T, /) -> bool:
        """Whether a value that was read from a disk is undamaged. An exception counts as False."""
        return True

    def due_at(self, value: T, /) -> int | None:
        """When the document next changes by itself."""
        return None

    def is_overdue(self, value: T | None, world: World, /) -> bool:
        """Whether `Due`, whose time has come, has to be stored before any other command is looked at."""
        return False

    def kept_by(self, id: str, /) -> tuple[str, ...]:
        """While another document has one of these tags, it needs this one: see `expired`."""
        return ()

    def expired(self, value: T, needed: bool, /) -> T | None:
        """What to keep of an expired document, or None to delete it. `needed` is whether a `kept_by` tag is in use."""
        return None

    def part_of(self, value: T, /) -> str | None:
        """The id of the document that this one belongs to. A restore brings that back first."""
        return None

    def record_count(self, value: T, /) -> int:
        """The number of the document's last record."""
        return 0

    def is_deleted(self, value: T, /) -> bool:
        """Whether the document is a tombstone, kept only so that a request which is sent again is recognised."""
        return False

    def restored(self, value: T, replaced: T | None, saved_at: int, uptime: int, /) -> T:
        """Adjust a value from a backup, made at the uptime `saved_at`, to a store whose uptime is `uptime`."""
        return value

    def with_revocations(self, value: T, present: T | None, forgotten: Forgotten, world: World, /) -> Change[T] | None:
        """The value from a backup, less what the store knows to be revoked since. None leaves `present` in place."""
        return Change(value)

    def record_filter(self, value: T, forgotten: Forgotten, /) -> Callable[[bytes], bytes] | None:
        """A function that removes forgotten names from this value's records in a backup, or None if they have none."""
        return None


class _Header(Struct):
    format: int


_decode_header = msgspec.msgpack.Decoder(_Header).decode


def format_of(data: bytes) -> int:
    return _decode_header(data).format


def decode_format(decode: Callable[[bytes], T], data: bytes, newest: int) -> T:
    """Decode a map, and raise `Unreadable` if it is damaged or its `format` is above `newest`."""
    try:
        if (format := format_of(data)) > newest:
            raise Unreadable(f"it has format {format}, from a newer Shorewalk, and this one reads up to {newest}")
        return decode(data)
    except (msgspec.DecodeError, ValueError, RecursionError):
        # What msgspec says may quote the document, and so a code.
        raise Unreadable("it is damaged") from None


def kind_name(id: str) -> str:
    prefix, colon, _ = id.partition(":")
    return prefix if colon else "room"
