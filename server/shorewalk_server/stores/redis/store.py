"""The store interface on Redis. Every change is one script; none takes long."""

import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import aclosing
from functools import partial

from msgspec.structs import replace

from ...runtime.documents.kind import Lifetime, Records
from ..interface import CannotOpen, IfOlder, Stored, StoreTime, Unavailable, Write, needs_migration, swap
from ..rounds import Rounds
from . import history, scripts, startup_checks
from .address import Address, Argument
from .clock import SharedClock
from .connection import Connection
from .data_loss import CheckedConnection
from .feed import RedisFeed
from .migrations import migrate
from .primary import Primary
from .safety import Safety, explain
from .scripts import DOCUMENT, DUE, FORMAT, IDS, TAGS, UNIQUE_KEYS
from .writing import LIFETIME_INDEXES, Batches, escaped, stage, swap_all

log = logging.getLogger(__name__)

# How many documents one script looks through.
PAGE, COUNT_PAGE = 200, 1000


class RedisStore:
    def __init__(self, address: Address, serving: bool, unsafe: bool) -> None:
        self._address = address
        self._primary = primary = Primary(address, serving, unsafe)
        self._connection = self._for_writes = Connection(address, primary.find, primary.confirmation)
        self._checked = self._writer = CheckedConnection(self._connection, primary)
        self.feed = RedisFeed(address, primary, self._connection, self._checked)
        if not serving:
            # A subcommand reads from any Redis and waits for no replica, but its writes must be as safe as a node's.
            primary = Primary(address, True, unsafe)
            self._for_writes = Connection(address, primary.find, primary.confirmation)
            self._writer = CheckedConnection(self._for_writes, primary)
        self._clock = SharedClock(self._checked, serving)
        self._swap_all = partial(swap_all, self._writer, self.feed, self._clock)
        self._batches = Batches(self._swap_all)
        self.swap, self.swap_then = partial(swap, self._batches.swap_then), self._batches.swap_then
        self._erasing = Rounds(self._erase)
        self.erase_history = self._erasing.join

    @classmethod
    async def open(cls, url: str, serving: bool, if_older: IfOlder, unsafe: bool) -> "RedisStore":
        address = Address.parse(url)
        store = cls(address, serving, unsafe)
        try:
            await store._check(address, serving, if_older, unsafe)
        except BaseException as error:
            await store.close()
            if isinstance(error, Unavailable):
                why = explain(store._primary.risks, lines=True) if store._primary.risks else f"{error}."
                raise CannotOpen(f"Cannot keep the rooms in {address.shown}: {why}") from None
            raise
        return store

    async def _check(self, address: Address, serving: bool, if_older: IfOlder, unsafe: bool) -> None:
        if address.hosts[1:]:
            await self._connection.call(b"PING")  # Connecting finds the primary.
        # The checks get a connection of their own, because one that has subscribed takes no other commands.
        async with aclosing(Connection(address, self._primary.connect)) as connection:
            info = await startup_checks.read_info(connection.call)
            startup_checks.check_server(info, address.shown, serving)
            format = await startup_checks.check_contents(connection, address.shown, serving)
            if format < FORMAT and if_older == "refuse":
                raise needs_migration(address.shown, format)
            if serving:
                await self._warn(connection, info, unsafe)
                await startup_checks.check_channels(connection, self.feed.channels, address.shown)
        # These test the permissions to read. The first tick tests those to write, and creates the store.
        await self.find("")
        await self.ids("", 1)
        if format < FORMAT and if_older == "migrate":
            await migrate(self._checked, address.shown)
        await self.tick()
        if serving and address.fixed:
            await self._checked.run(scripts.SET_REPLICAS, address.replicas)

    async def swap_with_records(self, pages: Iterable[Records], write: Callable[[], Awaitable[Write]]) -> bool:
        staged = await stage(self._writer, pages)
        (outcome,) = await self._swap_all([replace(await write(), drop_records=True)], staged)
        if isinstance(outcome, Unavailable):
            raise outcome
        return outcome

    async def drop(self, id: str, expected: int) -> bool:
        return bool(await self._writer.run(scripts.DROP, id, expected, self.feed.channels + id, self.feed.sender))

    async def load(self, id: str) -> Stored | None:
        revision, document, base = await self._checked.read(b"HMGET", DOCUMENT + id, b"revision", b"document", b"base")
        return None if revision is None else Stored(int(revision), document or b"", base or b"")

    async def find(self, key: str) -> str | None:
        id = await self._checked.read(b"HGET", UNIQUE_KEYS, key)
        return None if id is None else str(id, "utf-8")

    async def tagged(self, tag: str, after: str, most: int) -> list[str]:
        # An entry is the tag, a space and the id. "!" is what sorts next after a space.
        tag = escaped(tag)
        entries = await self._range(TAGS, f"({tag} {after}", f"({tag}!", b"BYLEX", most)
        return [entry[len(tag) + 1 :] for entry in entries]

    async def ids(self, after: str, most: int) -> list[str]:
        return await self._range(IDS, f"({after}", b"+", b"BYLEX", most)

    async def records(self, id: str, before: int, most: int) -> list[tuple[int, bytes]]:
        entries = await self._checked.run(scripts.READ_RECORDS, id, before, most)
        return [(int(number), record) for number, _, record in (entry.partition(b" ") for entry in entries)]

    async def due(self, until: int, most: int) -> list[str]:
        return await self._range(DUE, b"-inf", until, b"BYSCORE", most)

    async def add_time_served(self, expected: int | None, more: int) -> int:
        return int(await self._writer.run(scripts.ADD_TIME_SERVED, "" if expected is None else expected, more))

    async def idle(self, lifetime: Lifetime, until: int) -> list[tuple[str, int]]:
        index = LIFETIME_INDEXES.get(lifetime)
        # Ranks shift while documents are used, so a document may be passed over until the next call.
        found: dict[str, int] = {}
        first, looked_at = 0, PAGE
        while index and looked_at == PAGE:
            looked_at, some = await self._writer.run(scripts.FIND_IDLE, index, first, first + PAGE - 1, until)
            found.update((id.decode(), int(revision)) for id, revision in some)
            first += PAGE
        return list(found.items())

    async def tidy(self) -> None:
        while await self._writer.run(scripts.TIDY):
            pass

    async def _erase(self) -> None:
        await self.tidy()
        await history.erase(self._address)

    async def size(self) -> int:
        """Counts other programs' data too, since it shares Redis's memory. 0 if the user may not run INFO."""
        info = await startup_checks.read_info(self._connection.call, b"memory")
        return max(0, int(info.get("used_memory", 0)) - int(info.get("used_memory_overhead", 0)))

    async def count(self) -> tuple[int, int]:
        after, documents, records = b"", 0, 0
        while True:
            after, some_documents, some_records = await self._checked.run(scripts.COUNT, after, COUNT_PAGE)
            documents, records = documents + some_documents, records + some_records
            if not after:
                return documents, records

    async def has_other_writes(self) -> bool:
        return False

    async def is_unsafe(self) -> bool:
        return bool(await Safety(self._address.user).risks(self._connection.call))

    async def tick(self) -> StoreTime:
        await self._primary.look_again(self._connection)
        return await self._clock.tick()

    async def close(self) -> None:
        await self._erasing.stop()
        await self._batches.finish()
        await self._clock.close()
        await self.feed.close()
        await self._for_writes.aclose()
        await self._connection.aclose()

    async def _warn(self, connection: Connection, info: dict[str, str], unsafe: bool) -> None:
        """Warn of the risks that were accepted with `--unsafe-store` or with `replicas=` in the URL."""
        if unsafe:
            for risk in await Safety(self._address.user).risks(connection.call):
                log.warning("With --unsafe-store, Redis can lose acknowledged moves: %s.", risk.why)
            if not info:
                log.warning("Neither Redis's replicas nor its size can be seen: give the Redis user +info.")
        if self._address.fixed and 0 < self._address.replicas < (replicas := int(info.get("connected_slaves", 0))):
            log.warning(
                "Redis has a replica that this node does not wait for, so a failover to it can lose acknowledged "
                "moves. Put replicas=%d in the URL, or leave that option out.",
                replicas,
            )

    async def _range(self, key: str, low: Argument, high: Argument, by: bytes, most: int) -> list[str]:
        return [entry.decode() for entry in await self._checked.read(b"ZRANGE", key, low, high, by, b"LIMIT", 0, most)]
