"""How writes get into the file: when they are committed, and with which statements.

The writes of one turn of the event loop share one commit, which the loop makes itself: handing it to the database
thread would cost more than a move does. The thread takes over while it is busy anyway, while another process has the
file locked, and while the disk is slow, so that none of those keeps the server from answering.
"""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import compress
from sqlite3 import Connection
from time import monotonic

from msgspec.structs import replace

from ...runtime.documents.kind import Listing, Records
from ..interface import LARGEST_BATCH, Swapped, Unavailable, Write
from .thread import DatabaseThread, T

log = logging.getLogger(__name__)

# A sync costs as much CPU as several moves. So a write that comes within `GATHER` seconds of a commit of 2 to `FEW`
# writes waits that long for more. A server with one game at a time never waits.
GATHER, FEW = 0.002, 8
# A commit is slow if it takes more than `QUICK` seconds, plus `QUICK_PER_WRITE` for each write.
QUICK, QUICK_PER_WRITE = 0.002, 0.00003
# The loop waits for slow commits for at most this share of its time, and for so many seconds in a row.
SLOW_SHARE, SLOW_BURST = 0.2, 0.05
# There is a prepared statement for each number of rows up to this.
_ROWS = 100

# This update is written as an upsert, which takes a quarter less time than UPDATE ... FROM. The column `expected` only
# carries the expected revision to the WHERE clause. A document that does not exist is inserted with the rowid below,
# and is then deleted again.
_MISSING_ROWID = -1
_SWAP_DOCUMENTS = (
    """
    INSERT OR IGNORE INTO documents (id, expected, revision, due_at, document, lifetime, rowid) VALUES {}
    ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, due_at = excluded.due_at, document = excluded.document
    WHERE revision = excluded.expected
    """,
    f"(?, ?, ?, nullif(?, ''), ?, 0, {_MISSING_ROWID})",
)
_SET_LIFETIMES = "UPDATE documents SET lifetime = column2 FROM (VALUES {}) WHERE id = column1", "(?, ?)"
_SET_BASES = "INSERT OR REPLACE INTO bases VALUES {}", "(?, ?)"
_DROP_BASES = "DELETE FROM bases WHERE id IN ({})", "?"
_ADD_RECORDS = "INSERT OR REPLACE INTO records VALUES {}", "(?, ?, ?)"


class Writer:
    """Commits writes in batches. Only a server has an `uptime` to read. `saved` is the last uptime in the file."""

    def __init__(self, thread: DatabaseThread, uptime: Callable[[], int] | None, saved: int) -> None:
        self.saved = saved
        self.is_failing = False
        self._thread, self._uptime = thread, uptime
        self._loop = asyncio.get_running_loop()
        self._in_thread: asyncio.Task[None] | None = None
        self._writes: list[Write] = []
        self._thens: list[Swapped] = []
        self._slow_until = self._gather_until = 0.0

    def swap_then(self, write: Write, then: Swapped) -> None:
        if not self._writes:
            if monotonic() < self._gather_until:
                self._loop.call_later(GATHER, self._end_turn)
            else:
                self._loop.call_soon(self._end_turn)
        self._writes.append(write)
        self._thens.append(then)

    async def commit(self, job: Callable[[Connection], T], uptime: int | None) -> T:
        """Commit a job in the thread, with the uptime if that is given, and note whether the disk works."""

        def write(db: Connection) -> T:
            if uptime is not None:
                # SQLite skips an update that changes no byte, but this also has to show whether the disk is full.
                db.execute("DELETE FROM clock")
                db.execute("INSERT INTO clock VALUES (?)", (uptime,))
            return job(db)

        try:
            result = await self._thread.commit(write)
        except Unavailable:
            self.is_failing = True
            raise
        self.is_failing, self.saved = False, self.saved if uptime is None else uptime
        return result

    async def finish(self) -> None:
        while self._writes or self._in_thread:
            await (asyncio.wait([self._in_thread]) if self._in_thread else asyncio.sleep(0))

    def _end_turn(self) -> None:
        if self._in_thread or not self._writes:
            return
        writes, thens = self._writes[:LARGEST_BATCH], self._thens[:LARGEST_BATCH]
        del self._writes[:LARGEST_BATCH], self._thens[:LARGEST_BATCH]
        began, outcomes = monotonic(), None
        self._gather_until = began + GATHER if 1 < len(writes) <= FEW else 0
        if began >= self._slow_until and self._thread.is_free and not self.is_failing:
            outcomes = self._commit_on_loop(writes)
            if (took := monotonic() - began) > QUICK + QUICK_PER_WRITE * len(writes):
                self._slow_until = max(self._slow_until, began - SLOW_BURST / SLOW_SHARE) + took / SLOW_SHARE
        if outcomes is None:
            self._in_thread = self._loop.create_task(self._commit_in_thread(writes, thens))
        else:
            self._pass_on(thens, outcomes)

    def _pass_on(self, thens: list[Swapped], outcomes: Sequence[bool | Exception]) -> None:
        if self._writes:
            self._loop.call_soon(self._end_turn)
        for then, outcome in zip(thens, outcomes, strict=True):
            try:
                then(outcome)
            except Exception:
                log.exception("A write's outcome could not be passed on.")

    def _commit_on_loop(self, writes: list[Write]) -> list[bool] | None:
        """Returns None if the commit fails, as on a locked file. The thread then tries, and reports any error."""
        uptime = self._uptime_for(writes)
        try:
            db = self._thread.lent or self._thread.lend()
            db.execute("BEGIN IMMEDIATE")
            with db:
                if uptime is not None:
                    db.execute("UPDATE clock SET uptime = ?", (uptime,))
                outcomes = swap_all(db, writes)
        except (sqlite3.Error, ValueError, OverflowError):
            return None
        self.saved = self.saved if uptime is None else uptime
        return outcomes

    async def _commit_in_thread(self, writes: list[Write], thens: list[Swapped]) -> None:
        began = monotonic()
        outcomes: Sequence[bool | Exception]
        try:
            outcomes = await self.commit(lambda db: swap_all(db, writes), self._uptime_for(writes))
        except Exception as error:
            # Fail the waiting writes too. Otherwise each batch in turn would wait for the lock, and time out.
            thens, self._writes, self._thens = thens + self._thens, [], []
            outcomes = [Unavailable(str(error)) if isinstance(error, Unavailable) else error for _ in thens]
        # A disk that stays this slow is never waited for on the loop.
        if (took := monotonic() - began) > SLOW_BURST:
            self._slow_until = max(self._slow_until, began + took / SLOW_SHARE)
        self._in_thread = None
        self._pass_on(thens, outcomes)

    def _uptime_for(self, writes: list[Write]) -> int | None:
        """The uptime to save with these writes. Without it, a crash could leave a document ahead of the store."""
        for write in writes:
            if write.due_at is not None:
                return self._uptime() if self._uptime else None
        return None


def swap_all(db: Connection, writes: Sequence[Write]) -> list[bool]:
    # A statement costs more than a row does. So the writes that change no index entry, which are most of them, share
    # their statements.
    values: list[object] = []
    alone = True
    for write in writes:
        if write.listing is None and write.expected is not None:
            # `sqlite3` binds a string and a bytearray at once, but searches for an adapter for None and for bytes.
            due_at = "" if write.due_at is None else write.due_at
            values += write.id, write.expected, write.revision, due_at, bytearray(write.document)
        alone = alone and write.base is None and not write.records and not write.drop_records
    stored, last_added = _for_rows(db, *_SWAP_DOCUMENTS, values)
    if last_added == _MISSING_ROWID:
        stored -= db.execute("DELETE FROM documents WHERE rowid = ?", (_MISSING_ROWID,)).rowcount
    if alone and stored == len(writes):
        return [True] * stored
    all_stored = stored * _SWAP_DOCUMENTS[1].count("?") == len(values)
    outcomes = [
        all_stored or _was_stored(db, write)
        if write.listing is None and write.expected is not None
        else _swap(db, write)
        for write in writes
    ]
    _write_beside(db, list(compress(writes, outcomes)))
    return outcomes


def _write_beside(db: Connection, writes: list[Write]) -> None:
    """Write the lifetimes, bases and records of documents that have been swapped."""
    lifetimes: list[object] = []
    bases: list[object] = []
    no_bases: list[object] = []
    records: list[object] = []
    for write in writes:
        if write.listing is not None:
            lifetimes += write.id, write.listing.lifetime
        if write.base:
            bases += write.id, write.base
        elif write.base is not None:
            no_bases.append(write.id)
        if write.drop_records:
            db.execute("DELETE FROM records WHERE id = ?", (write.id,))
        for number, document in write.records:
            records += write.id, number, document
    _for_rows(db, *_SET_LIFETIMES, lifetimes)
    _for_rows(db, *_SET_BASES, bases)
    _for_rows(db, *_DROP_BASES, no_bases)
    _for_rows(db, *_ADD_RECORDS, records)


def swap_with_records(db: Connection, write: Write, pages: Iterable[Records]) -> bool:
    (swapped,) = swap_all(db, [replace(write, drop_records=True)])
    if swapped:
        rows = ((write.id, *record) for page in pages for record in page)
        db.executemany("INSERT INTO records VALUES (?, ?, ?)", rows)
    return swapped


def drop(db: Connection, id: str, expected: int) -> bool:
    if not db.execute("DELETE FROM documents WHERE id = ? AND revision = ?", (id, expected)).rowcount:
        return False
    for table in "unique_keys", "tags", "records", "bases", "seen_revisions":
        db.execute(f"DELETE FROM {table} WHERE id = ?", (id,))
    return True


def _for_rows(db: Connection, statement: str, row: str, values: list[object]) -> tuple[int, int | None]:
    """Run a statement with as many rows for its `{}` as the values fill. Returns the changes, and the last rowid."""
    columns, changes, last_added = row.count("?"), 0, None
    for start in range(0, len(values), _ROWS * columns):
        some = values[start : start + _ROWS * columns]
        cursor = db.execute(_with_rows(statement, row, len(some) // columns), some)
        changes, last_added = changes + cursor.rowcount, cursor.lastrowid
    return changes, last_added


@cache
def _with_rows(statement: str, row: str, rows: int) -> str:
    return statement.format(", ".join([row] * rows))


def _was_stored(db: Connection, write: Write) -> bool:
    found = db.execute("SELECT 1 FROM documents WHERE id = ? AND revision = ?", (write.id, write.revision))
    return bool(found.fetchall())


def _swap(db: Connection, write: Write) -> bool:
    id, listing = write.id, write.listing
    if listing is not None:
        keys = {key for (key,) in db.execute("SELECT key FROM unique_keys WHERE id = ?", (id,))}
        for key in listing.unique - keys:
            if db.execute("SELECT 1 FROM unique_keys WHERE key = ?", (key,)).fetchall():
                return False
    if write.expected is None:
        swapped = db.execute(
            "INSERT OR IGNORE INTO documents VALUES (?, ?, ?, 0, 0, ?)",
            (id, write.revision, write.due_at, write.document),
        )
    else:
        swapped = db.execute(
            "UPDATE documents SET revision = ?, due_at = ?, document = ? WHERE id = ? AND revision = ?",
            (write.revision, write.due_at, write.document, id, write.expected),
        )
    if swapped.rowcount and listing is not None:
        _update_indexes(db, id, listing, keys)
    return bool(swapped.rowcount)


def _update_indexes(db: Connection, id: str, listing: Listing, keys: set[str]) -> None:
    # Only what differs is written: each entry dirties a page in each of two indexes.
    tags = {tag for (tag,) in db.execute("SELECT tag FROM tags WHERE id = ?", (id,))}
    for statement, names in (
        ("DELETE FROM unique_keys WHERE key = ? AND id = ?", keys - listing.unique),
        ("INSERT INTO unique_keys VALUES (?, ?)", listing.unique - keys),
        ("DELETE FROM tags WHERE tag = ? AND id = ?", tags - listing.tags),
        ("INSERT INTO tags VALUES (?, ?)", listing.tags - tags),
    ):
        for name in names:
            db.execute(statement, (name, id))
