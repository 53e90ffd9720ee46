"""Group commit: many writes share one commit, and so one sync. That is what makes a stored move cheap."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from ..interface import LARGEST_BATCH, Swapped, Unavailable, Write

log = logging.getLogger(__name__)

# A commit costs as much CPU as several writes. So a large batch, which means a busy server, is followed by a pause
# that grows with its size. After a small one there is CPU to spare, and the next commit begins at once. In seconds.
SMALL_BATCH, SPACING_PER_WRITE, MOST_SPACING = 8, 0.0004, 0.015

Commit = Callable[[list[Write]], Awaitable[Sequence[bool | Unavailable]]]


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
