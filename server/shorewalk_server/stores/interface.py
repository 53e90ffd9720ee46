"""What the hub needs from a store. tests/server/stores/test_every_store.py holds each store to it."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from functools import partial
from typing import Literal, Protocol, TypeVar

from msgspec import Struct

from ..runtime.documents.kind import Lifetime, Listing, Records, kind_name

T = TypeVar("T")

# Uptime stands still through any longer pause between two ticks. In seconds.
LONGEST_GAP = 1.0
# The most writes that share one commit. The store does nothing else during a commit.
LARGEST_BATCH = 256

# What to do with a store of an older format. After "read", every write fails.
IfOlder = Literal["migrate", "read", "refuse"]


class CannotOpen(Exception):
    """The store cannot be used. The message is for whoever runs the server."""


class Unavailable(Exception):
    """The store did not answer. A write may or may not have happened, and may still happen."""


class Stored(Struct, frozen=True):
    revision: int
    document: bytes
    base: bytes = b""


class Write(Struct, frozen=True, gc=False):
    """A document's next revision, with all that changes with it.

    It applies only if the stored revision is `expected`, or if that is None and there is no such document. Revisions
    are random and below 2**62. `listing` is None where the stored one still holds. `records` are added by number, after
    `drop_records` has cleared the old ones. Ids, keys and tags are any printable text.

    `base` is kept beside the document, so that it is not written again with each revision. None keeps the stored one.
    """

    id: str
    expected: int | None
    revision: int
    document: bytes
    due_at: int | None = None
    listing: Listing | None = None
    records: Records = ()
    drop_records: bool = False
    base: bytes | None = b""


# Called with what `swap` would have returned or raised.
Swapped = Callable[[bool | Exception], None]


class StoreTime(Struct, frozen=True):
    """The store's clock, which every node shares. In milliseconds: see `World`."""

    now: int
    uptime: int


class Written(Struct, frozen=True, gc=False):
    """A write that replaced the revision `expected`, and is as safe as one for which `swap` has returned True."""

    expected: int
    revision: int
    document: bytes


class FeedListener(Protocol):
    def written(self, id: str, written: Written, /) -> None:
        """Called instead of `changed` if the feed carries the write. A later write may have replaced it since."""

    def changed(self, id: str, revision: int | None, /) -> None:
        """Some node, perhaps this one, wrote a followed document. None means that it is gone."""

    def told(self, id: str, notice: bytes, /) -> None:
        """Some node, perhaps this one, called `tell`."""

    def missed(self) -> None:
        """The feed was interrupted, and all documents are followed again. Anything may have been lost meanwhile."""


class Feed(Protocol):
    """Publish and subscribe between nodes. Any message may be lost."""

    def listen(self, listener: FeedListener) -> None: ...

    async def follow(self, id: str) -> None:
        """Subscribe to a document, if need be, and wait until that has taken effect. Raises `Unavailable`."""

    def unfollow(self, id: str) -> None:
        """Undoes any number of calls to `follow`, also failed ones."""

    def tell(self, id: str, notice: bytes) -> None: ...


class Store(Protocol):
    """Any call may raise `Unavailable`."""

    @property
    def feed(self) -> Feed | None:
        """None where only one node can serve from this store."""

    def swap(self, write: Write) -> Awaitable[bool]:
        """Store the write. True once it is on disk. False, with nothing changed, if the revision or a key conflicts."""

    def swap_then(self, write: Write, then: Swapped) -> None:
        """Like `swap`, for a caller that has no task. `then` is called once, and not before this returns."""

    async def swap_with_records(self, pages: Iterable[Records], write: Callable[[], Awaitable[Write]]) -> bool:
        """A swap that replaces all of a document's records, with more of them than memory or one command should hold.

        No number may come twice. `write` is called once, as late as can be, and has no records of its own.
        """

    async def drop(self, id: str, expected: int) -> bool:
        """Remove every trace of a document, if its revision is `expected`."""

    async def load(self, id: str) -> Stored | None: ...

    async def find(self, key: str) -> str | None:
        """The id of the document that has this unique key."""

    async def tagged(self, tag: str, after: str, most: int) -> list[str]:
        """The ids with this tag that sort after `after`, in order."""

    async def ids(self, after: str, most: int) -> list[str]:
        """The ids of all kinds that sort after `after`, in order. For one kind, see `ids_of_kind`."""

    async def records(self, id: str, before: int, most: int) -> list[tuple[int, bytes]]:
        """A document's records with numbers below `before`, newest first."""

    async def due(self, until: int, most: int) -> list[str]:
        """Documents whose `due_at` is at most `until`, earliest first."""

    async def add_time_served(self, expected: int | None, more: int) -> int:
        """Add to the count of milliseconds for which servers have run, which begins at 0, and return it.

        Nothing is added unless the count is `expected`, or that is None. So nodes that run side by side count once.
        """

    async def idle(self, lifetime: Lifetime, until: int) -> list[tuple[str, int]]:
        """The ids and revisions of this lifetime that were first seen at a time served of at most `until`.

        A revision is seen by a call of this, which notes the time for later calls. `ENDLESS` ones are never idle.
        """

    async def tidy(self) -> None:
        """Finish deleting what was too much to delete at once. No other call sees any of that meanwhile."""

    async def erase_history(self) -> None:
        """Erase earlier revisions, and replaced or deleted records, from the store's files. Only a server may.

        It can take seconds, during which writes go on. Calls that come together share the work.
        """

    async def size(self) -> int:
        """About how many bytes the store holds. It falls when documents go, and is cheap to ask."""

    async def count(self) -> tuple[int, int]:
        """Count the rooms that have a code, and their records, without holding up any write."""

    async def has_other_writes(self) -> bool:
        """Whether another process has written since the last call, and no feed has said so."""

    async def is_unsafe(self) -> bool:
        """Whether it is set up so that it can lose an acknowledged write, or will not say."""

    async def tick(self) -> StoreTime:
        """Read the clock, and move uptime on by the time since the last tick, unless that is over `LONGEST_GAP`.

        A crash may set the uptime back, by as much as uptime.py allows, but not to before a write that has a `due_at`.
        """

    async def close(self) -> None: ...


async def ids_of_kind(store: Store, kind: str, after: str, most: int) -> list[str]:
    """Like `Store.ids`, for one kind. It reads at most one page of any other kind's ids, however many there are."""
    if kind != kind_name(""):
        return [id for id in await store.ids(max(after, f"{kind}:"), most) if kind_name(id) == kind]
    # Ids without a prefix sort before, between and after the other kinds.
    found: list[str] = []
    while len(found) < most and (page := await store.ids(after, most)):
        found += (id for id in page if ":" not in id)
        prefix, colon, _ = page[-1].partition(":")
        after = max(page[-1], prefix + colon + chr(sys.maxunicode)) if colon else prefix
    return found[:most]


async def pages(
    ids: Callable[[str, int], Awaitable[list[str]]], most: int, after: str = ""
) -> AsyncIterator[list[str]]:
    """Every page of a listing such as `Store.ids`, each with at most so many ids."""
    while page := await ids(after, most):
        yield page
        after = page[-1]


def needs_migration(shown: str, format: int) -> CannotOpen:
    return CannotOpen(
        f"{shown} has the older format {format}, and was left as it is. Start this release's server on it first, "
        "which migrates it, or run this command with the older release."
    )


def swap(swap_then: Callable[[Write, Swapped], None], write: Write) -> asyncio.Future[bool]:
    """Implements a store's `swap` with its `swap_then`."""
    swapped: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
    swap_then(write, partial(settle, swapped))
    return swapped


def settle(future: asyncio.Future[T], outcome: T | Exception) -> None:
    """Give a future its result or its error, unless whoever waited for it has given up."""
    if future.cancelled():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
