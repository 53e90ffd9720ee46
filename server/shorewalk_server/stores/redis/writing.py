"""A batch of writes as one call of the swap script."""

import secrets
from collections.abc import Iterable

import msgpack

from ...documents.kind import Records
from ..interface import Unavailable, Write
from .checked import CheckedLink
from .feed import RedisFeed
from .scripts import RECORDS, STAGE, SWAP

_STORED, _FOREIGN = b"yx"

# A key that is no room's yet, and how many records it holds.
Staged = tuple[str, int]


async def swap_all(
    link: CheckedLink, feed: RedisFeed, longest_gap: int, writes: list[Write], staged: Staged | None = None
) -> list[bool | Unavailable]:
    """`staged` goes with a single write, whose room takes those records."""
    packed = _pack([_arguments(write, write.id in feed.following, staged) for write in writes])
    outcomes = await link.run(SWAP, packed, feed.channels, feed.mark, longest_gap)
    return [
        Unavailable(f"the keys of room {write.id} hold data of another program")
        if outcome == _FOREIGN
        else outcome == _STORED
        for write, outcome in zip(writes, outcomes, strict=True)
    ]


async def stage(link: CheckedLink, pages: Iterable[Records]) -> Staged | None:
    """Store records where nobody sees them yet, with a script for each page. None if there are none."""
    key, count = f"{RECORDS}:{secrets.token_hex(8)}", 0
    for page in pages:
        await link.run(STAGE, key, _pack(_numbered(page)))
        count += len(page)
    return (key, count) if count else None


def _pack(value: object) -> bytes:
    # The msgpack in Redis's Lua is older than the `bin` type.
    packed: bytes = msgpack.packb(value, use_bin_type=False)
    return packed


def _arguments(write: Write, following: bool, staged: Staged | None) -> tuple[object, ...]:
    """Those of `swap` in swap.lua. Lua has no None in a list, and no whole numbers of 62 bits."""
    listing = write.listing
    return (
        write.id,
        write.expected is not None and str(write.expected),
        str(write.revision),
        write.document,
        following,
        write.due_at is not None and str(write.due_at),
        listing is not None and (list(listing.unique), list(listing.tags), bool(listing.lifetime), "0"),
        _numbered(write.records) if write.records else False,
        write.drop_records,
        staged or False,
    )


def _numbered(records: Records) -> list[tuple[str, bytes]]:
    return [(str(number), record) for number, record in records]
