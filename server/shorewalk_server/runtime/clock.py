"""The store's time, as this node knows it. No game depends on a node's own idea of the time."""

import asyncio
import logging
from collections.abc import Callable

from ..stores.interface import LONGEST_GAP, Store, StoreTime, Unavailable

log = logging.getLogger(__name__)

TICK = 0.25
# How many slow answers in a row make a shared store count as away.
SLOW_TICKS = 3


class Clock:
    def __init__(self, store: Store, on_jump: Callable[[], None]) -> None:
        """`on_jump` is called when uptime has slipped against the time of day, as after an outage."""
        self._store = store
        self._on_jump = on_jump
        self._time = asyncio.get_running_loop().time
        self._last: StoreTime | None = None
        self._last_at = 0.0
        self._ticking = asyncio.Lock()
        self._failure: tuple[float, str] | None = None
        self._failing_since = 0.0
        self._causes: set[str] = set()

    @property
    def fresh(self) -> bool:
        return self._last is not None and self._time() - self._last_at <= LONGEST_GAP

    @property
    def failing(self) -> bool:
        return self._failure is not None

    @property
    def failing_for(self) -> float:
        """The seconds from the first failed tick to the latest, or 0 if the latest succeeded."""
        return self._failure[0] - self._failing_since if self._failure else 0

    def read(self) -> tuple[int, int]:
        """The time of day and the uptime, in milliseconds. Only `fresh` readings are fit to judge a game by."""
        assert self._last is not None, "the hub has not started"
        since = round((self._time() - self._last_at) * 1000)
        return self._last.now + since, self._last.uptime + since

    async def refresh(self) -> None:
        """Tick until the reading is fresh. An answer that was long on its way is not: an outage may have come since."""
        for _ in range(SLOW_TICKS):
            await self.tick()
            if self.fresh:
                return
        raise Unavailable("the store answers too slowly to tell the time by")

    async def tick(self) -> None:
        wanted_at = self._time()
        async with self._ticking:
            # Those who queued behind a tick share its outcome, or an outage would cost each of them a time-out.
            if self._failure is not None and self._failure[0] > wanted_at:
                raise Unavailable(self._failure[1])
            if self._last is None or self._last_at < wanted_at:
                await self._ask()

    async def _ask(self) -> None:
        asked_at, before = self._time(), self._last
        try:
            self._last = await self._store.tick()
        except Unavailable as error:
            if self._failure is None:
                log.error("The store does not answer: %s", error)
                self._failing_since, self._causes = self._time(), set()
            elif str(error) not in self._causes:
                # Such as a Redis that is back, but with settings that have to be mended.
                log.error("The store still cannot be used: %s", error)
            self._causes.add(str(error))
            self._failure = self._time(), str(error)
            raise
        if self._failure is not None:
            log.info("The store answers again.")
        self._last_at, self._failure = asked_at, None
        if self._store.feed is None and (waited := self._time() - asked_at) > LONGEST_GAP:
            # Only this node moves the uptime on, so it has stood still. Play goes on, however slow the disk.
            self._last = StoreTime(self._last.now + round(waited * 1000), self._last.uptime)
            self._last_at += waited
        if before and abs((self._last.now - before.now) - (self._last.uptime - before.uptime)) > LONGEST_GAP * 500:
            self._on_jump()
