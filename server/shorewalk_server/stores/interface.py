"""What the hub needs from a store. tests/server/stores/test_every_store.py holds each store to it."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Protocol

from msgspec import Struct

from ..documents.kind import Lifetime, Listing, Records

# Uptime stands still through any longer pause between two ticks. In seconds.
LONGEST_GAP = 1.0


class CannotOpen(Exception):
    """The store cannot be used. The message is one line for whoever runs the server."""


class Unavailable(Exception):
    """The store did not answer. A write may or may not have happened, and may still happen."""


class Stored(Struct, frozen=True):
    revision: int
    document: bytes


class Write(Struct, frozen=True):
    """One room's next document, with all that changes with it.

    It applies only if the room's revision is `expected`, or if that is None and there is no such room. Revisions are
    random and below 2**62. `listing` is None where the stored one still holds. `records` are added by number, after
    `drop_records` has cleared the old ones.
    """

    id: str
    expected: int | None
    revision: int
    document: bytes
    due_at: int | None = None
    listing: Listing | None = None
    records: Records = ()
    drop_records: bool = False


# Is told what `swap` would have returned, or raised.
Swapped = Callable[[bool | Exception], None]


class StoreTime(Struct, frozen=True):
    """The store's clock, which every node shares. In milliseconds: see `World`."""

    now: int
    uptime: int


class FeedListener(Protocol):
    def changed(self, room: str, revision: int | None) -> None:
        """Some node, perhaps this one, wrote a followed room. None means that it is gone."""

    def told(self, room: str, notice: bytes) -> None:
        """Some node, perhaps this one, called `tell`."""

    def missed(self) -> None:
        """The feed was interrupted, and all rooms are followed again. Anything may have been lost meanwhile."""


class Feed(Protocol):
    """News between nodes. It is only a hint: any of it may be lost."""

    def listen(self, hearer: FeedListener) -> None: ...

    async def follow(self, room: str) -> None:
        """Returns once news of the room is on its way here, at once if it already is. Raises `Unavailable`."""

    def unfollow(self, room: str) -> None:
        """Undoes any number of calls to `follow`, also failed ones."""

    def tell(self, room: str, notice: bytes) -> None: ...


class Store(Protocol):
    """Any call may raise `Unavailable`."""

    @property
    def feed(self) -> Feed | None:
        """None where only one node can serve from this store."""

    def swap(self, write: Write) -> Awaitable[bool]:
        """True once all of the write is on disk. False, with nothing changed, if the revision or a code is taken."""

    def swap_then(self, write: Write, then: Swapped) -> None:
        """The same, for a caller that has no task to wait in. `then` is called once, and not before this returns."""

    async def swap_with_records(self, pages: Iterable[Records], write: Callable[[], Awaitable[Write]]) -> bool:
        """A swap that replaces all of a room's records, with more of them than memory or one command should hold.

        No number may come twice. `write` is called once, as late as can be, and has no records of its own.
        """

    async def drop(self, room: str, expected: int) -> bool:
        """Remove every trace of a room, if its revision is `expected`."""

    async def load(self, room: str) -> Stored | None: ...

    async def find(self, code: str) -> str | None: ...

    async def tagged(self, player: str, after: str, most: int) -> list[str]:
        """A player's rooms whose ids sort after `after`, in order."""

    async def ids(self, after: str, most: int) -> list[str]:
        """All rooms whose ids sort after `after`, in order."""

    async def records(self, room: str, before: int, most: int) -> list[tuple[int, bytes]]:
        """A room's records with numbers below `before`, newest first."""

    async def due(self, until: int, most: int) -> list[str]:
        """Rooms whose `due_at` is at most `until`, earliest first."""

    async def add_time_served(self, expected: int | None, more: int) -> int:
        """Add to the count of milliseconds for which servers have run, which begins at 0, and return it.

        Nothing is added unless the count is `expected`, or that is None. So nodes that run side by side count once.
        """

    async def idle(self, lifetime: Lifetime, until: int) -> list[tuple[str, int]]:
        """Look through the rooms, played in or not, and note the time served for each revision that is new.

        Returns those, with their revisions, for which an earlier call noted at most `until`.
        """

    async def tidy(self) -> None:
        """Finish deleting what was too much to delete at once. No other call sees any of that meanwhile."""

    async def size(self) -> int:
        """About how many bytes the store holds. It falls when rooms go, and is cheap to ask."""

    async def tick(self) -> StoreTime:
        """Read the clock, and move uptime on by the time since the last tick, unless that is over `LONGEST_GAP`."""

    async def close(self) -> None: ...
