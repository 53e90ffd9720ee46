"""Group commit: many writes share one commit, and so one sync. That is what makes a stored move cheap.

A commit takes the writes that arrived during the one before it. So batches grow with the load and with the disk's
slowness, and no write waits for a timer.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from .interface import Swapped, Unavailable, Write

log = logging.getLogger(__name__)

# The store does nothing else during a commit, so keep each one short.
LARGEST_BATCH = 256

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

    def swap(self, write: Write) -> asyncio.Future[bool]:
        swapped: asyncio.Future[bool] = self._loop.create_future()
        self.swap_then(write, partial(_settle, swapped))
        return swapped

    async def finish(self) -> None:
        if self._writing is not None:
            await asyncio.wait([self._writing])

    async def _write_all(self) -> None:
        while self._waiting:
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
        self._writing = None


def _settle(swapped: asyncio.Future[bool], outcome: bool | Exception) -> None:
    if swapped.cancelled():
        return
    if isinstance(outcome, bool):
        swapped.set_result(outcome)
    else:
        swapped.set_exception(outcome)
