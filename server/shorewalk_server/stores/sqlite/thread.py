"""The thread that reads the database, and makes the commits for which the event loop must not wait."""

import asyncio
import queue
import sqlite3
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from ..interface import Unavailable, settle
from . import apple

# How long a job waits for another process's lock, as a new connection does.
LOCK_SECONDS = 5

T = TypeVar("T")
_Job = tuple[Callable[[sqlite3.Connection], Any], "asyncio.Future[Any]", bool]


class DatabaseThread:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._log_to_flush = apple.log_to_flush(db)
        self._loop = asyncio.get_running_loop()
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._closed = False
        self._unfinished = 0
        # The event loop may use the connection while the thread has no job, but never with Apple's slow flush.
        self.is_free = not self._log_to_flush
        # The connection, if the loop has used it since the last job.
        self.lent: sqlite3.Connection | None = None
        threading.Thread(target=self._work, name="sqlite", daemon=True).start()

    def lend(self) -> sqlite3.Connection:
        """Hand the connection to the event loop. Until the next job, it does not wait for another process's lock."""
        self._db.execute("PRAGMA busy_timeout = 0")
        self.lent = self._db
        return self._db

    def run(self, job: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Jobs run in the order in which they were given."""
        result: asyncio.Future[T] = self._loop.create_future()
        if self._closed:
            result.set_exception(Unavailable("the store is closed"))
        else:
            self._jobs.put((job, result, self.lent is not None))
            self._unfinished, self.is_free, self.lent = self._unfinished + 1, False, None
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
            job, result, was_lent = entry
            try:
                if was_lent:
                    self._db.execute(f"PRAGMA busy_timeout = {LOCK_SECONDS * 1000}")
                outcome = job(self._db)
            except Exception as error:
                outcome = Unavailable(str(error)) if isinstance(error, sqlite3.Error) else error
            self._loop.call_soon_threadsafe(self._settle, result, outcome)

    def _settle(self, result: asyncio.Future[Any], outcome: Any) -> None:
        self._unfinished -= 1
        self.is_free = not (self._unfinished or self._closed or self._log_to_flush)
        settle(result, outcome)
