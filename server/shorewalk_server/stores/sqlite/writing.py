"""The statements that change the file. They run on the writer's thread, inside a transaction."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from sqlite3 import Connection

from msgspec.structs import replace

from ...documents.kind import Listing, Records
from ..interface import Write
from . import idle

# There is a prepared statement for each number of rows up to this.
_ROWS = 100

# An upsert takes a quarter less time than UPDATE ... FROM, which copies its rows through a temporary table. The
# expected revision travels as `idle_since`. A room that is not there lands on the row `_STRAY`, and is taken out again.
_STRAY = -1
_SWAP_DOCUMENTS = (
    """
    INSERT OR IGNORE INTO rooms (id, idle_since, revision, due_at, document, played, rowid) VALUES {}
    ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, due_at = excluded.due_at, document = excluded.document
    WHERE revision = excluded.idle_since
    """,
    f"(?, ?, ?, nullif(?, ''), ?, 0, {_STRAY})",
)
_NOTE_USE = "UPDATE rooms SET played = column2, idle_since = column3 FROM (VALUES {}) WHERE id = column1", "(?, ?, ?)"
_ADD_RECORDS = "INSERT OR REPLACE INTO records VALUES {}", "(?, ?, ?)"


def swap_all(db: Connection, writes: Sequence[Write]) -> list[bool]:
    # Each statement hands the interpreter's lock to the event loop and waits to get it back, which costs more than a
    # row does. So all that a move changes is written by statements that the whole batch shares.
    plain = [write.expected is not None and (write.listing is None or write.listing.same_keys) for write in writes]
    all_stored = _swap_documents(db, list(compress(writes, plain)))
    outcomes = []
    uses: list[object] = []
    records: list[object] = []
    for write, is_plain in zip(writes, plain, strict=True):
        swapped = (all_stored or _is_there(db, write)) if is_plain else _swap(db, write)
        outcomes.append(swapped)
        if not swapped:
            continue
        if write.listing is not None:
            uses += write.id, write.listing.lifetime, 0
        if write.drop_records:
            db.execute("DELETE FROM records WHERE room = ?", (write.id,))
        for number, document in write.records:
            records += write.id, number, document
    _for_rows(db, *_NOTE_USE, uses)
    _for_rows(db, *_ADD_RECORDS, records)
    return outcomes


def swap_with_records(db: Connection, write: Write, pages: Iterable[Records]) -> bool:
    (swapped,) = swap_all(db, [replace(write, drop_records=True)])
    if swapped:
        rows = ((write.id, *record) for page in pages for record in page)
        db.executemany("INSERT INTO records VALUES (?, ?, ?)", rows)
    return swapped


def drop(db: Connection, room: str, expected: int) -> bool:
    if not db.execute("DELETE FROM rooms WHERE id = ? AND revision = ?", (room, expected)).rowcount:
        return False
    idle.make_tables(db)
    for table in "codes", "players", "records", "noted":
        db.execute(f"DELETE FROM {table} WHERE room = ?", (room,))
    return True


def keep_uptime(db: Connection, uptime: int) -> None:
    # SQLite skips an update that changes no byte, and this write also has to prove that the disk has room.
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
    if last_added == _STRAY:
        stored -= db.execute("DELETE FROM rooms WHERE rowid = ?", (_STRAY,)).rowcount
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


def _is_there(db: Connection, write: Write) -> bool:
    found = db.execute("SELECT 1 FROM rooms WHERE id = ? AND revision = ?", (write.id, write.revision))
    return bool(found.fetchall())


def _swap(db: Connection, write: Write) -> bool:
    room, listing = write.id, write.listing
    if listing is not None:
        codes = {code for (code,) in db.execute("SELECT code FROM codes WHERE room = ?", (room,))}
        if any(db.execute("SELECT 1 FROM codes WHERE code = ?", (code,)).fetchall() for code in listing.unique - codes):
            return False
    if write.expected is None:
        swapped = db.execute(
            "INSERT OR IGNORE INTO rooms VALUES (?, ?, ?, 0, 0, ?)",
            (room, write.revision, write.due_at, write.document),
        )
    else:
        swapped = db.execute(
            "UPDATE rooms SET revision = ?, due_at = ?, document = ? WHERE id = ? AND revision = ?",
            (write.revision, write.due_at, write.document, room, write.expected),
        )
    if swapped.rowcount and listing is not None:
        _list(db, room, listing, codes)
    return bool(swapped.rowcount)


def _list(db: Connection, room: str, listing: Listing, codes: set[str]) -> None:
    # Only what differs is written: each entry lies on a page of its own, in two indexes.
    players = {player for (player,) in db.execute("SELECT player FROM players WHERE room = ?", (room,))}
    for statement, names in (
        ("DELETE FROM codes WHERE code = ? AND room = ?", codes - listing.unique),
        ("INSERT INTO codes VALUES (?, ?)", listing.unique - codes),
        ("DELETE FROM players WHERE player = ? AND room = ?", players - listing.tags),
        ("INSERT INTO players VALUES (?, ?)", listing.tags - players),
    ):
        for name in names:
            db.execute(statement, (name, room))
