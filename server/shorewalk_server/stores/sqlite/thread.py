"""The one thread that touches the database, so that the event loop never waits for the disk."""

import asyncio
import queue
import sqlite3
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from ..interface import Unavailable
from . import apple

T = TypeVar("T")
_Job = tuple[Callable[[sqlite3.Connection], Any], "asyncio.Future[Any]"]


class DatabaseThread:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._log_to_flush = apple.log_to_flush(db)
        self._loop = asyncio.get_running_loop()
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._closed = False
        threading.Thread(target=self._work, name="sqlite", daemon=True).start()

    def run(self, job: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Jobs run in the order in which they were given."""
        result: asyncio.Future[T] = self._loop.create_future()
        if self._closed:
            result.set_exception(Unavailable("the store is closed"))
        else:
            self._jobs.put((job, result))
        return result

    def commit(self, job: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Run a job as one transaction. Its result comes only after the sync."""

        def transaction(db: sqlite3.Connection) -> T:
            db.execute("BEGIN IMMEDIATE")
            with db:
                result = job(db)
            if self._log_to_flush:
                apple.flush(self._log_to_flush)
            return result

        return self.run(transaction)

    async def close(self) -> None:
        if not self._closed:
            closed = self.run(sqlite3.Connection.close)
            self._closed = True
            self._jobs.put(None)
            await closed

    def _work(self) -> None:
        while entry := self._jobs.get():
            job, result = entry
            value, failure = None, None
            try:
                value = job(self._db)
            except Exception as error:
                failure = Unavailable(str(error)) if isinstance(error, sqlite3.Error) else error
            self._loop.call_soon_threadsafe(_settle, result, value, failure)


def _settle(result: asyncio.Future[Any], value: Any, failure: Exception | None) -> None:
    if result.cancelled():
        return
    if failure is None:
        result.set_result(value)
    else:
        result.set_exception(failure)
