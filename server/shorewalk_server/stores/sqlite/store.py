"""The store interface on SQLite."""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ...runtime.documents.kind import Lifetime, Records, Unreadable
from ..interface import LONGEST_GAP, IfOlder, Stored, StoreTime, Unavailable, Write, swap
from ..rounds import Rounds
from ..uptime import worth_saving
from . import expiry, history, writing
from .connect import open_file
from .thread import DatabaseThread

# How many documents one query counts, so that writes get their turn in between.
COUNT_AT_ONCE = 1000


class SqliteStore:
    feed = None

    def __init__(self, db: sqlite3.Connection, held: ExitStack, serving: bool) -> None:
        self._loop = asyncio.get_running_loop()
        self._held = held
        self._serving = serving
        saved: int = db.execute("SELECT max(uptime) FROM clock").fetchone()[0] or 0
        self._uptime: float = saved
        self._ticked_at = time.monotonic()
        self._data_version = db.execute("PRAGMA data_version").fetchall()
        self._thread = DatabaseThread(db)
        self._writer = writing.Writer(self._thread, self._uptime_now if serving else None, saved)
        self.swap, self.swap_then = partial(swap, self._writer.swap_then), self._writer.swap_then
        self._erasing = Rounds(self._erase)
        self.erase_history = self._erasing.join

    @classmethod
    async def open(cls, path: Path, serving: bool, if_older: IfOlder) -> "SqliteStore":
        return cls(*await asyncio.to_thread(open_file, path, serving, if_older), serving)

    async def swap_with_records(self, pages: Iterable[Records], write: Callable[[], Awaitable[Write]]) -> bool:
        made, uptime = await write(), round(self._uptime) if self._serving else None
        return await self._writer.commit(lambda db: writing.swap_with_records(db, made, pages), uptime)

    async def drop(self, id: str, expected: int) -> bool:
        return await self._thread.commit(lambda db: writing.drop(db, id, expected))

    async def load(self, id: str) -> Stored | None:
        query = (
            "SELECT revision, CAST(document AS BLOB), CAST(ifnull(base, '') AS BLOB) "
            "FROM documents LEFT JOIN bases USING (id) WHERE id = ?"
        )
        rows = await self._documents(query, id)
        return Stored(*rows[0]) if rows else None

    async def find(self, key: str) -> str | None:
        return next(iter(await self._ids("SELECT id FROM unique_keys WHERE key = ?", key)), None)

    async def tagged(self, tag: str, after: str, most: int) -> list[str]:
        query = "SELECT id FROM tags WHERE tag = ? AND id > ? ORDER BY id LIMIT ?"
        return await self._ids(query, tag, after, most)

    async def ids(self, after: str, most: int) -> list[str]:
        return await self._ids("SELECT id FROM documents WHERE id > ? ORDER BY id LIMIT ?", after, most)

    async def records(self, id: str, before: int, most: int) -> list[tuple[int, bytes]]:
        query = "SELECT number, CAST(document AS BLOB) FROM records WHERE id = ? AND number < ? ORDER BY 1 DESC LIMIT ?"
        return await self._documents(query, id, before, most)

    async def due(self, until: int, most: int) -> list[str]:
        return await self._ids("SELECT id FROM documents WHERE due_at <= ? ORDER BY due_at LIMIT ?", until, most)

    async def add_time_served(self, expected: int | None, more: int) -> int:
        return await self._thread.commit(lambda db: expiry.add_time_served(db, expected, more))

    async def idle(self, lifetime: Lifetime, until: int) -> list[tuple[str, int]]:
        found: list[tuple[str, int]] = []
        after: str | None = None if lifetime == Lifetime.ENDLESS else ""
        while after is not None:
            scan = partial(expiry.scan_page, lifetime=lifetime, until=until, after=after)
            some, after = await self._thread.commit(scan)
            found += some
        return found

    async def tidy(self) -> None:
        """There is nothing to tidy, because SQLite deletes everything at once."""

    async def _erase(self) -> None:
        await history.erase(self._thread, await self.size())

    async def size(self) -> int:
        # The file never shrinks, but its free pages are used again.
        query = (
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return int((await self._rows(query))[0][0])

    async def count(self) -> tuple[int, int]:
        query = """
            WITH page (last) AS (SELECT max(id) FROM (SELECT id FROM documents WHERE id > ? ORDER BY id LIMIT ?))
            SELECT last,
                (SELECT count(DISTINCT id) FROM unique_keys WHERE id > ? AND id <= last AND NOT instr(id, ':')),
                (SELECT count(*) FROM records WHERE id > ? AND id <= last AND NOT instr(id, ':'))
            FROM page
        """
        after, documents, records = "", 0, 0
        while after is not None:
            ((after, some_documents, some_records),) = await self._rows(query, after, COUNT_AT_ONCE, after, after)
            documents, records = documents + some_documents, records + some_records
        return documents, records

    async def has_other_writes(self) -> bool:
        before, self._data_version = self._data_version, await self._rows("PRAGMA data_version")
        return before != self._data_version

    async def is_unsafe(self) -> bool:
        return False

    async def tick(self) -> StoreTime:
        ticked_at, now = time.monotonic(), time.time()
        uptime = self._uptime_at(ticked_at)
        # After a failed write every tick writes, to find out when the disk works again.
        if self._serving and (
            self._writer.is_failing or worth_saving(self._writer.saved, uptime, await self._next_due())
        ):
            await self._writer.commit(lambda db: None, round(uptime))
        self._uptime, self._ticked_at = uptime, ticked_at
        return StoreTime(round(now * 1000), round(uptime))

    async def _next_due(self) -> int | None:
        due_at: int | None = (
            await self._rows("SELECT min(due_at) FROM documents WHERE due_at > ?", self._writer.saved)
        )[0][0]
        return due_at

    def _uptime_now(self) -> int:
        return round(self._uptime_at(time.monotonic()))

    def _uptime_at(self, moment: float) -> float:
        gap = moment - self._ticked_at
        return self._uptime + (gap * 1000 if gap <= LONGEST_GAP else 0)

    async def close(self) -> None:
        try:
            await self._erasing.stop()
            await self._writer.finish()
            with suppress(Unavailable):
                if self._serving and self._uptime > self._writer.saved and await self._next_due() is not None:
                    await self._writer.commit(lambda db: None, round(self._uptime))
            await self._thread.close()
        finally:
            self._held.close()

    async def _rows(self, query: str, *values: object) -> list[Any]:
        return await self._thread.run(lambda db: db.execute(query, values).fetchall())

    async def _documents(self, query: str, *values: object) -> list[Any]:
        """Like `_rows`, but a damaged page is `Unreadable` and not `Unavailable`, since trying again cannot help."""

        def read(db: sqlite3.Connection) -> list[Any]:
            try:
                return db.execute(query, values).fetchall()
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT:
                    raise Unreadable("its page of the file is damaged") from None
                raise

        return await self._thread.run(read)

    async def _ids(self, query: str, *values: object) -> list[str]:
        return [row[0] for row in await self._rows(query, *values)]
