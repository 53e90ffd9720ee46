"""The uptime that all nodes share. Each tick moves it on in Redis's memory, and only a few reach its disk."""

import asyncio
from contextlib import suppress

from ..interface import LONGEST_GAP, StoreTime, Unavailable
from ..uptime import worth_saving
from .data_loss import CheckedConnection
from .scripts import READ_CLOCK, TICK


class SharedClock:
    def __init__(self, connection: CheckedConnection, serving: bool) -> None:
        self._connection = connection
        # Uptime is the time for which a server has run, so other commands do not advance it.
        self._longest_gap = round(LONGEST_GAP * 1000) if serving else 0
        self._last = StoreTime(0, 0)
        self._save_next = self._save_at_end = False

    @property
    def arguments(self) -> tuple[int, int, int]:
        """The arguments of `read_clock` in common.lua."""
        return self._longest_gap, self._last.now, self._last.uptime

    async def tick(self) -> StoreTime:
        if not self._longest_gap:
            return StoreTime(*await self._connection.run(READ_CLOCK))
        self._save_at_end = False
        now, uptime, saved, due_at = await self._connection.run(TICK, *self.arguments, int(self._save_next))
        self._last = StoreTime(now, uptime)
        self._save_next, self._save_at_end = worth_saving(saved, uptime, due_at), due_at is not None
        return self._last

    async def close(self) -> None:
        """Save the uptime, since Redis may be stopped next. If Redis does not answer soon, give up."""
        if self._save_at_end:
            self._save_next = True
            with suppress(Unavailable, TimeoutError):
                async with asyncio.timeout(LONGEST_GAP / 2):
                    await self.tick()
