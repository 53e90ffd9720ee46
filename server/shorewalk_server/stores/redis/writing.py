"""A batch of writes as one call of the swap script."""

import secrets
from collections.abc import Iterable

import msgpack

from ...runtime.documents.kind import Lifetime, Records
from ..interface import Unavailable, Write
from .clock import SharedClock
from .data_loss import CheckedConnection
from .feed import RedisFeed
from .scripts import LONG_LIVED, OTHER_RECORDS, SHORT_LIVED, STAGE, SWAP

_STORED, _FOREIGN = b"yx"
LIFETIME_INDEXES = {Lifetime.SHORT: SHORT_LIVED, Lifetime.LONG: LONG_LIVED}

# A key that belongs to no document yet, and how many records it holds.
Staged = tuple[str, int]


async def swap_all(
    connection: CheckedConnection,
    feed: RedisFeed,
    clock: SharedClock,
    writes: list[Write],
    staged: Staged | None = None,
) -> list[bool | Unavailable]:
    """`staged` goes with a single write, whose document takes those records."""
    packed = _pack([_arguments(write, write.id in feed.following, staged) for write in writes])
    outcomes = await connection.run(
        SWAP, packed, feed.channels, feed.sender, connection.primary.replicas, *clock.arguments
    )
    return [
        Unavailable(f"the keys of {write.id} hold data of another program")
        if outcome == _FOREIGN
        else outcome == _STORED
        for write, outcome in zip(writes, outcomes, strict=True)
    ]


async def stage(connection: CheckedConnection, pages: Iterable[Records]) -> Staged | None:
    """Store records where nobody sees them yet, with a script for each page. None if there are none."""
    key, count = OTHER_RECORDS + secrets.token_hex(8), 0
    for page in pages:
        await connection.run(STAGE, key, _pack(_numbered(page)))
        count += len(page)
    return (key, count) if count else None


def escaped(tag: str) -> str:
    """In the index a space ends the tag, so its own spaces are stored as an unprintable character."""
    return tag.replace(" ", "\x1f")


def _pack(value: object) -> bytes:
    # The msgpack in Redis's Lua is older than the `bin` type.
    packed: bytes = msgpack.packb(value, use_bin_type=False)
    return packed


def _arguments(write: Write, following: bool, staged: Staged | None) -> tuple[object, ...]:
    """The arguments of `swap` in swap.lua. Lua has no 62-bit integers, and a list there cannot hold None."""
    listing = write.listing
    return (
        write.id,
        write.expected is not None and str(write.expected),
        str(write.revision),
        write.document,
        following,
        write.base is not None and write.base,
        write.due_at is not None and str(write.due_at),
        listing is not None
        and (list(listing.unique), list(map(escaped, listing.tags)), LIFETIME_INDEXES.get(listing.lifetime, False)),
        _numbered(write.records) if write.records else False,
        write.drop_records,
        staged or False,
    )


def _numbered(records: Records) -> list[tuple[str, bytes]]:
    return [(str(number), record) for number, record in records]
