"""The store interface on Redis. Every change is one script; none takes long."""

import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import aclosing
from functools import partial

from msgspec.structs import replace

from ...documents.kind import Lifetime, Records
from ..batches import Batches
from ..interface import LONGEST_GAP, CannotOpen, Stored, StoreTime, Unavailable, Write
from . import opening
from .address import Address
from .checked import CheckedLink
from .feed import RedisFeed
from .link import Link, Word
from .scripts import CODES, DROP, DUE, IDLE, NOTE, PLAYERS, READ_CLOCK, READ_RECORDS, ROOM, ROOMS, SERVE, TICK, TIDY
from .writing import stage, swap_all

log = logging.getLogger(__name__)

# How many rooms one script looks through.
PAGE = 200


class RedisStore:
    def __init__(self, address: Address, serving: bool) -> None:
        self._link = Link(address)
        self._checked = CheckedLink(self._link)
        self.feed = RedisFeed(address, self._link)
        # Uptime is the time for which a server has run, so no other command moves it on.
        self._longest_gap = round(LONGEST_GAP * 1000) if serving else 0
        self._swap_all = partial(swap_all, self._checked, self.feed, self._longest_gap)
        self._batches = Batches(self._swap_all)
        self.swap, self.swap_then = self._batches.swap, self._batches.swap_then

    @classmethod
    async def open(cls, url: str, *, serving: bool = True) -> "RedisStore":
        address = Address.parse(url)
        store = cls(address, serving)
        try:
            await store._check(address, serving)
        except BaseException as error:
            await store.close()
            if isinstance(error, Unavailable):
                raise CannotOpen(f"Cannot keep the rooms in {address.shown}: {error}.") from None
            raise
        return store

    async def _check(self, address: Address, serving: bool) -> None:
        # On a link of its own, because one that subscribes is good for nothing else.
        async with aclosing(Link(address)) as link:
            info = await opening.read_info(link)
            opening.check_server(info, address.shown, serving)
            await opening.check_contents(link, address.shown, serving)
            if serving:
                for risk in await opening.risks(link, info):
                    log.warning("%s", risk)
                if not info:
                    log.warning("The store's size cannot be capped: give the Redis user +info.")
                await opening.check_channels(link, self.feed.channels, address.shown)
        # These try the permissions for reading. The first tick tries those for writing, and then makes the store.
        await self.find("")
        await self.ids("", 1)
        await self.tick()

    async def swap_with_records(self, pages: Iterable[Records], write: Callable[[], Awaitable[Write]]) -> bool:
        staged = await stage(self._checked, pages)
        (outcome,) = await self._swap_all([replace(await write(), drop_records=True)], staged)
        if isinstance(outcome, Unavailable):
            raise outcome
        return outcome

    async def drop(self, room: str, expected: int) -> bool:
        return bool(await self._checked.run(DROP, room, expected, self.feed.channels + room, self.feed.mark))

    async def load(self, room: str) -> Stored | None:
        revision, document = await self._checked.read(b"HMGET", ROOM + room, b"revision", b"document")
        return None if revision is None else Stored(int(revision), document or b"")

    async def find(self, code: str) -> str | None:
        room = await self._checked.read(b"HGET", CODES, code)
        return None if room is None else str(room, "utf-8")

    async def tagged(self, player: str, after: str, most: int) -> list[str]:
        # An entry is the player, a space and the room. "!" is what sorts next after a space.
        entries = await self._range(PLAYERS, f"({player} {after}", f"({player}!", b"BYLEX", most)
        return [entry[len(player) + 1 :] for entry in entries]

    async def ids(self, after: str, most: int) -> list[str]:
        return await self._range(ROOMS, f"({after}", b"+", b"BYLEX", most)

    async def records(self, room: str, before: int, most: int) -> list[tuple[int, bytes]]:
        entries = await self._checked.run(READ_RECORDS, room, before, most)
        return [(int(number), record) for number, _, record in (entry.partition(b" ") for entry in entries)]

    async def due(self, until: int, most: int) -> list[str]:
        return await self._range(DUE, b"-inf", until, b"BYSCORE", most)

    async def add_time_served(self, expected: int | None, more: int) -> int:
        return int(await self._checked.run(SERVE, "" if expected is None else expected, more))

    async def idle(self, lifetime: Lifetime, until: int) -> list[tuple[str, int]]:
        played = bool(lifetime)
        # Ranks shift while rooms are used, so a room may be passed over until the next call.
        found: dict[str, int] = {}
        first, looked_at = 0, PAGE
        while looked_at == PAGE:
            looked_at, some = await self._checked.run(NOTE, IDLE[played], first, first + PAGE - 1, until)
            found.update((room.decode(), int(revision)) for room, revision in some)
            first += PAGE
        return list(found.items())

    async def tidy(self) -> None:
        while await self._checked.run(TIDY):
            pass

    async def size(self) -> int:
        """All the data in this Redis, since they share the memory that can run out. 0 if this user may not ask."""
        info = await opening.read_info(self._link, b"memory")
        return max(0, int(info.get("used_memory", 0)) - int(info.get("used_memory_overhead", 0)))

    async def tick(self) -> StoreTime:
        return StoreTime(*await self._checked.run(TICK if self._longest_gap else READ_CLOCK, self._longest_gap))

    async def close(self) -> None:
        await self._batches.finish()
        await self.feed.close()
        await self._link.aclose()

    async def _range(self, key: str, low: Word, high: Word, by: bytes, most: int) -> list[str]:
        return [entry.decode() for entry in await self._checked.read(b"ZRANGE", key, low, high, by, b"LIMIT", 0, most)]
