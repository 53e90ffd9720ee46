"""The store interface on Redis. Every change is one script; a read is one command."""

import logging
from contextlib import aclosing
from functools import partial

from ..batches import Batches
from ..interface import LONGEST_GAP, CannotOpen, Stored, StoreTime, Unavailable
from . import opening
from .address import Address
from .feed import RedisFeed
from .link import Link, Word
from .scripts import CODES, DROP, DUE, IDLE, PLAYERS, READ_CLOCK, RECORDS, ROOM, ROOMS, TICK
from .writing import swap_all

log = logging.getLogger(__name__)


class RedisStore:
    def __init__(self, address: Address, serving: bool) -> None:
        self._link = Link(address)
        self.feed = RedisFeed(address, self._link)
        # Uptime is the time for which a server has run, so no other command moves it on.
        self._longest_gap = round(LONGEST_GAP * 1000) if serving else 0
        self._batches = Batches(partial(swap_all, self._link, self.feed, self._longest_gap))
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
        await self.room_with("")
        await self.rooms("", 1)
        await self.tick()

    async def drop(self, room: str, expected: int) -> bool:
        return bool(await DROP.run(self._link, room, expected, self.feed.channels + room, self.feed.mark))

    async def load(self, room: str) -> Stored | None:
        revision, document = await self._link.call(b"HMGET", ROOM + room, b"revision", b"document")
        return None if revision is None else Stored(int(revision), document or b"")

    async def room_with(self, code: str) -> str | None:
        room = await self._link.call(b"HGET", CODES, code)
        return None if room is None else str(room, "utf-8")

    async def rooms_of(self, player: str, after: str, most: int) -> list[str]:
        # An entry is the player, a space and the room. "!" is what sorts next after a space.
        entries = await self._range(PLAYERS, f"({player} {after}", f"({player}!", b"BYLEX", most)
        return [entry[len(player) + 1 :] for entry in entries]

    async def rooms(self, after: str, most: int) -> list[str]:
        return await self._range(ROOMS, f"({after}", b"+", b"BYLEX", most)

    async def records(self, room: str, before: int, most: int) -> list[tuple[int, bytes]]:
        entries = await self._link.call(
            b"ZRANGE", RECORDS + room, f"({before}", b"-inf", b"BYSCORE", b"REV", b"LIMIT", 0, most
        )
        return [(int(number), record) for number, _, record in (entry.partition(b" ") for entry in entries)]

    async def due(self, until: int, most: int) -> list[str]:
        return await self._range(DUE, b"-inf", until, b"BYSCORE", most)

    async def idle(self, played: bool, until: int, most: int) -> list[str]:
        return await self._range(IDLE[played], b"-inf", until, b"BYSCORE", most)

    async def size(self) -> int:
        """All the data in this Redis, since they share the memory that can run out. 0 if this user may not ask."""
        info = await opening.read_info(self._link, b"memory")
        return max(0, int(info.get("used_memory", 0)) - int(info.get("used_memory_overhead", 0)))

    async def tick(self) -> StoreTime:
        return StoreTime(*await (TICK if self._longest_gap else READ_CLOCK).run(self._link, self._longest_gap))

    async def close(self) -> None:
        await self._batches.finish()
        await self.feed.close()
        await self._link.aclose()

    async def _range(self, key: str, low: Word, high: Word, by: bytes, most: int) -> list[str]:
        return [entry.decode() for entry in await self._link.call(b"ZRANGE", key, low, high, by, b"LIMIT", 0, most)]
