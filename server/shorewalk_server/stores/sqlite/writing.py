"""The statements that change the file. They run on the database thread, inside a transaction."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from sqlite3 import Connection

from msgspec.structs import replace

from ...runtime.documents.kind import Listing, Records
from ..interface import Write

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
_ADD_RECORDS = "INSERT OR REPLACE INTO records VALUES {}", "(?, ?, ?)"


def swap_all(db: Connection, writes: Sequence[Write]) -> list[bool]:
    # Each statement releases the GIL and waits to get it back, which costs more than a row does. So the writes that
    # change no key or tag, which are most of them, share their statements.
    plain = [write.expected is not None and (write.listing is None or write.listing.same_keys) for write in writes]
    all_stored = _swap_documents(db, list(compress(writes, plain)))
    outcomes = []
    lifetimes: list[object] = []
    records: list[object] = []
    for write, is_plain in zip(writes, plain, strict=True):
        swapped = (all_stored or _was_stored(db, write)) if is_plain else _swap(db, write)
        outcomes.append(swapped)
        if not swapped:
            continue
        if write.listing is not None:
            lifetimes += write.id, write.listing.lifetime
        if write.drop_records:
            db.execute("DELETE FROM records WHERE id = ?", (write.id,))
        for number, document in write.records:
            records += write.id, number, document
    _for_rows(db, *_SET_LIFETIMES, lifetimes)
    _for_rows(db, *_ADD_RECORDS, records)
    return outcomes


def swap_with_records(db: Connection, write: Write, pages: Iterable[Records]) -> bool:
    (swapped,) = swap_all(db, [replace(write, drop_records=True)])
    if swapped:
        rows = ((write.id, *record) for page in pages for record in page)
        db.executemany("INSERT INTO records VALUES (?, ?, ?)", rows)
    return swapped


def drop(db: Connection, id: str, expected: int) -> bool:
    if not db.execute("DELETE FROM documents WHERE id = ? AND revision = ?", (id, expected)).rowcount:
        return False
    for table in "unique_keys", "tags", "records", "seen_revisions":
        db.execute(f"DELETE FROM {table} WHERE id = ?", (id,))
    return True


def save_uptime(db: Connection, uptime: int) -> None:
    # SQLite skips an update that changes no byte, but this write also has to show whether the disk is full.
    db.execute("DELETE FROM clock")
    db.execute("INSERT INTO clock VALUES (?)", (uptime,))


def _swap_documents(db: Connection, writes: Sequence[Write]) -> bool:
    """Whether every one of them was stored."""
    values: list[object] = []
    for write in writes:
        # `sqlite3` binds a string and a bytearray at once, but searches for an adapter for None and for bytes.
        due_at = "" if write.due_at is None else write.due_at
        values += write.id, write.expected, write.revision, due_at, bytearray(write.document)
    stored, last_added = _for_rows(db, *_SWAP_DOCUMENTS, values)
    if last_added == _MISSING_ROWID:
        stored -= db.execute("DELETE FROM documents WHERE rowid = ?", (_MISSING_ROWID,)).rowcount
    return stored == len(writes)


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
