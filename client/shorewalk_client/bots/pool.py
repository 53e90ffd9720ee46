"""A few processes of one bot, shared by many rooms."""

import asyncio
import heapq
import itertools
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from .calls import BotError
from .process import BotProcess

log = logging.getLogger(__name__)

T = TypeVar("T")

# The pause between tries to load a file that no longer loads, for example while its author edits it.
RELOAD_SECONDS = 5


class BotPool:
    """Reuses a bot's processes. The `first` tells what kind of bot it is, and others are started as needed."""

    def __init__(self, first: BotProcess, start: Callable[[], Awaitable[BotProcess]], size: int = 1) -> None:
        self.first, self._start = first, start
        self._idle = [first]
        self._free = size
        self._waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()

    @asynccontextmanager
    async def lend(self, process: BotProcess | None = None) -> AsyncIterator[BotProcess]:
        """Lend a process for the block, regardless of `size`. It is reused unless the block raises or stops it."""
        process = process or (self._idle.pop() if self._idle else await self._start())
        try:
            yield process
        except BaseException:
            await process.stop()
            raise
        if not process.is_stopped:
            self._idle.append(process)

    async def call(self, deadline: float, ask: Callable[[BotProcess], Awaitable[T]]) -> T:
        """At most `size` calls run at once, and the earliest `deadline` is next. Raises `BotError`."""
        await self._acquire(deadline)
        try:
            if self._idle:
                try:
                    async with self.lend() as process:
                        return await ask(process)
                except BotError as error:
                    # The process may have died before this call, of something that another room left in it.
                    if error.reason != "exit":
                        raise
            async with self.lend(await self._new_process()) as process:
                return await ask(process)
        finally:
            self._release()

    async def aclose(self) -> None:
        """Stop the idle processes. Cancel any running calls before this, which stops theirs."""
        await asyncio.gather(*(process.stop() for process in self._idle))

    async def _new_process(self) -> BotProcess:
        """Keep trying until the file loads, so that an edit in progress does not make the bot lose a game."""
        said = None
        while True:
            try:
                return await self._start()
            except (BotError, OSError) as error:
                if str(error) != said:
                    log.error("%s\nTrying again every %d s.", said := str(error), RELOAD_SECONDS)
            await asyncio.sleep(RELOAD_SECONDS)
            if self._idle:
                return self._idle.pop()

    async def _acquire(self, deadline: float) -> None:
        if self._free:
            self._free -= 1
            return
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (deadline, next(self._arrivals), turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._release()
            raise

    def _release(self) -> None:
        while self._waiting:
            turn = heapq.heappop(self._waiting)[-1]
            if not turn.done():
                turn.set_result(None)
                return
        self._free += 1
