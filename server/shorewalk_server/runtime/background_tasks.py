"""Background tasks that are kept from the garbage collector, and that end together."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from shorewalk_protocol.errors import Refused

from ..stores.interface import Unavailable
from .documents.kind import Unreadable

log = logging.getLogger(__name__)

# These are not logged. Every task is derived from what is stored, so a later sweep finds its work and tries again.
_EXPECTED = (Unavailable, Unreadable, Refused)


class BackgroundTasks:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        """Do the work now, and again `seconds` after each time that it ends."""

        async def repeat() -> None:
            while True:
                try:
                    await work()
                except Exception as error:
                    _report(error)
                await asyncio.sleep(seconds)

        self.start(repeat())

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _report(error)

    async def stop(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)


def _report(error: BaseException) -> None:
    if not isinstance(error, _EXPECTED):
        log.error("A background task failed.", exc_info=error)
