"""The store's time, as this node knows it. No game depends on a node's own idea of the time."""

import asyncio
import logging
import math
from collections.abc import Callable

from ..stores.interface import LONGEST_GAP, Store, Unavailable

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
        # Add these offsets to the event loop's time in milliseconds, as `Runner.world` does, to get the time of day and
        # the uptime. After `fresh_until` they are too old to judge a game's clock by.
        self.now_offset = self.uptime_offset = 0
        self.fresh_until = self._last_at = -math.inf
        self._ticking = asyncio.Lock()
        self._failure: tuple[float, str] | None = None
        self._failing_since = 0.0
        self._causes: set[str] = set()

    @property
    def fresh(self) -> bool:
        return self._time() <= self.fresh_until

    @property
    def failing(self) -> bool:
        return self._failure is not None

    @property
    def failing_for(self) -> float:
        """The seconds from the first failed tick to the latest, or 0 if the latest succeeded."""
        return self._failure[0] - self._failing_since if self._failure else 0

    async def refresh(self) -> None:
        """Tick until the reading is fresh. A slow answer does not count, since an outage may have begun meanwhile."""
        for _ in range(SLOW_TICKS):
            await self.tick()
            if self.fresh:
                return
        raise Unavailable("the store answers too slowly to tell the time by")

    async def tick(self) -> None:
        wanted_at = self._time()
        async with self._ticking:
            # Callers that queued behind a tick share its outcome, or an outage would cost each of them a time-out.
            if self._failure is not None and self._failure[0] > wanted_at:
                raise Unavailable(self._failure[1])
            if self._last_at < wanted_at:
                await self._ask()

    async def _ask(self) -> None:
        asked_at = self._time()
        try:
            told = await self._store.tick()
        except Unavailable as error:
            if self._failure is None:
                log.error("The store does not answer: %s", error)
                self._failing_since, self._causes = self._time(), set()
            elif str(error) not in self._causes:
                # The cause has changed: Redis may be back, for example, but with unsafe settings.
                log.error("The store still cannot be used: %s", error)
            self._causes.add(str(error))
            self._failure = self._time(), str(error)
            raise
        if self._failure is not None:
            log.info("The store answers again.")
        is_first, lead = self._last_at == -math.inf, self.now_offset - self.uptime_offset
        self._last_at, self._failure = asked_at, None
        if self._store.feed is None and self._time() - asked_at > LONGEST_GAP:
            # Only this node moves the uptime on, so it has stood still. Play goes on, however slow the disk.
            self._last_at = self._time()
        self.now_offset = told.now - round(asked_at * 1000)
        self.uptime_offset = told.uptime - round(self._last_at * 1000)
        self.fresh_until = self._last_at + LONGEST_GAP
        if not is_first and abs(self.now_offset - self.uptime_offset - lead) > LONGEST_GAP * 500:
            self._on_jump()
