"""Costly work that many callers ask for at once, done once for all of them."""

import asyncio
from collections.abc import Awaitable, Callable

# After each round the store is left alone for this many times as long as the round took, up to so many seconds.
REST, LONGEST_REST = 4, 10


class Rounds:
    def __init__(self, work: Callable[[], Awaitable[None]]) -> None:
        self._work = work
        self._time = asyncio.get_running_loop().time
        self._turn = asyncio.Lock()
        self._rest_until = 0.0
        self._next: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def join(self) -> None:
        """Wait for a round that begins after this call. It goes on if the caller gives up."""
        if self._next is None:
            self._next = asyncio.create_task(self._round())
            self._tasks.add(self._next)
            self._next.add_done_callback(self._ended)
        await asyncio.shield(self._next)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _round(self) -> None:
        async with self._turn:
            await asyncio.sleep(self._rest_until - self._time())
            self._next, began = None, self._time()
            try:
                await self._work()
            finally:
                self._rest_until = self._time() + min(LONGEST_REST, REST * (self._time() - began))

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            task.exception()  # Otherwise asyncio would log a failure whose callers have all given up.
