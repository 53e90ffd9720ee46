"""Group commit: many writes share one call of the swap script, and so one sync. That makes a stored move cheap."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterable, Sequence

import msgpack

from ...runtime.documents.kind import Lifetime, Records
from ..interface import LARGEST_BATCH, Swapped, Unavailable, Write
from .clock import SharedClock
from .data_loss import CheckedConnection
from .feed import RedisFeed
from .scripts import LONG_LIVED, OTHER_RECORDS, SHORT_LIVED, STAGE, SWAP

log = logging.getLogger(__name__)

# A commit costs as much CPU as several writes. So a large batch, which means a busy server, is followed by a pause
# that grows with its size. After a small one there is CPU to spare, and the next commit begins at once. In seconds.
SMALL_BATCH, SPACING_PER_WRITE, MOST_SPACING = 8, 0.0004, 0.015

Commit = Callable[[list[Write]], Awaitable[Sequence[bool | Unavailable]]]

_STORED, _FOREIGN = b"yx"
LIFETIME_INDEXES = {Lifetime.SHORT: SHORT_LIVED, Lifetime.LONG: LONG_LIVED}

# A key that belongs to no document yet, and how many records it holds.
Staged = tuple[str, int]


class Batches:
    def __init__(self, commit: Commit) -> None:
        self._commit = commit
        self._loop = asyncio.get_running_loop()
        self._waiting: list[tuple[Write, Swapped]] = []
        self._writing: asyncio.Task[None] | None = None

    def swap_then(self, write: Write, then: Swapped) -> None:
        self._waiting.append((write, then))
        if self._writing is None:
            self._writing = self._loop.create_task(self._write_all())

    async def finish(self) -> None:
        if self._writing is not None:
            await asyncio.wait([self._writing])

    async def _write_all(self) -> None:
        while self._waiting:
            began = self._loop.time()
            batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
            outcomes: Sequence[bool | Exception]
            try:
                outcomes = await self._commit([write for write, _ in batch])
            except Exception as error:
                # Fail the waiting writes too. Otherwise each batch in turn would wait for the store to time out.
                batch, self._waiting = batch + self._waiting, []
                outcomes = [Unavailable(str(error)) if isinstance(error, Unavailable) else error for _ in batch]
            for (_, then), outcome in zip(batch, outcomes, strict=True):
                try:
                    then(outcome)
                except Exception:
                    log.exception("A write's outcome could not be passed on.")
            if len(batch) > SMALL_BATCH and len(self._waiting) < LARGEST_BATCH:
                spacing = min(MOST_SPACING, (len(batch) - SMALL_BATCH) * SPACING_PER_WRITE)
                await asyncio.sleep(began + spacing - self._loop.time())
        self._writing = None


async def swap_all(
    connection: CheckedConnection,
    feed: RedisFeed,
    clock: SharedClock,
    writes: list[Write],
    staged: Staged | None = None,
) -> list[bool | Unavailable]:
    """Store the writes with one script. `staged` needs a single write, whose document takes those records."""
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
