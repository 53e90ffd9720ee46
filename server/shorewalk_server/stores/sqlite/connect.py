"""Opening the file, and checking it before anything is written to it."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from shorewalk_protocol.text import printable

from ..interface import CannotOpen, IfOlder, needs_migration
from . import names
from .migrations import APPLICATION_ID, FORMAT, VIEWS, create_tables, format_of, migrate

# Checking every page of a larger file would hold up the start. Damage there shows when its document is read.
CHECKED_UP_TO = 32 * 2**20
WAL_SIZE_LIMIT = 16 * 2**20
# The first version with UPDATE ... FROM.
OLDEST_SQLITE = 3, 33

_COLUMNS = {
    "documents": "id, revision, due_at, lifetime, expected, document",
    "unique_keys": "key, id",
    "tags": "tag, id",
    "records": "id, number, document",
    "time_served": "time",
    "seen_revisions": "id, revision, since",
    "home": "path",
    "bases": "id, base",
}
_DAMAGE_ERRORS = sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
# The device and inode of the file, for each connection that this process has open.
_open_here: list[tuple[int, int]] = []


def open_file(path: Path, serving: bool, if_older: IfOlder) -> tuple[sqlite3.Connection, ExitStack]:
    """Returns a connection, and what to close after it, which for a server includes the lock against a second one."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise CannotOpen(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Shorewalk needs "
            f"{'.'.join(map(str, OLDEST_SQLITE))} or later. Install a newer Python, or give --store a Redis."
        )
    try:
        with ExitStack() as held:
            if not serving and not path.exists():
                raise CannotOpen(f"There is no store at {path}. Name the server's with --store.")
            # Closing a file drops all of this process's locks on it, SQLite's too. So the checks that open it
            # themselves are made only before the process's first connection.
            first = path.exists() and _identity(path) not in _open_here
            if first:
                _check_header(path)
            if path.exists():
                path = names.name_with_log(path, writing=serving or if_older != "read")
            if serving:
                _check_writable(path)
                held.callback(_lock(path).release)
            if first:
                names.check_not_open_elsewhere(path)
            if not path.exists():
                path.touch(mode=0o600)
            _open_here.append(identity := _identity(path))
            held.callback(_open_here.remove, identity)
            return _connect(path, serving, if_older), held.pop_all()
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise CannotOpen(f"Cannot keep the rooms in {path}: {cause}. Choose another file with --store.") from None


def _identity(path: Path) -> tuple[int, int]:
    found = path.stat()
    return found.st_dev, found.st_ino


def _check_header(path: Path) -> None:
    # SQLite may write to a file that it only opens, so read the header first, to leave another program's file alone.
    if not path.is_file():
        raise CannotOpen(f"Cannot keep the rooms in {path}: it is not a file. Name one with --store.")
    with path.open("rb") as file:
        header = file.read(100)
    if not header:
        # SQLite would begin a new store, and delete the log.
        if names.log_size(path):
            raise _damaged(path, "it is empty, but the log beside it is not")
    elif not header.startswith(b"SQLite format 3\0") or int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise CannotOpen(f"{path} is not a Shorewalk store, and was left as it is. Choose another file with --store.")
    _check_format(path, int.from_bytes(header[60:64]))


def _check_writable(path: Path) -> None:
    # SQLite opens a read-only file without an error, and fails only at the first write.
    real = path.resolve()
    files = [real, *(Path(f"{real}{ending}") for ending in ("-wal", "-shm", ".lock"))]
    for file in files:
        needed = file if file.exists() else real.parent
        if needed.exists() and not os.access(needed, os.W_OK, effective_ids=os.access in os.supports_effective_ids):
            raise CannotOpen(
                f"Cannot keep the rooms in {path}: {needed} is read-only for this user. "
                "Give the user permission to write it, or choose another file with --store."
            )


def _check_format(path: Path, format: int) -> None:
    if format > FORMAT:
        raise CannotOpen(
            f"{path} comes from a newer Shorewalk (format {format}; this one reads up to {FORMAT}), "
            "and was left as it is. Upgrade Shorewalk."
        )


def _lock(path: Path) -> BaseFileLock:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(f"{path.resolve()}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise CannotOpen(
            f"Another Shorewalk server is using {path}. Stop that one, or give this one its own file with --store."
        ) from None
    return lock


def _connect(path: Path, serving: bool, if_older: IfOlder) -> sqlite3.Connection:
    # A journal is left only by a crash while the file was being made, and takes a writer to roll back.
    if path.stat().st_size and not names.log_size(path, "journal"):
        _check_contents(path)
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False, cached_statements=256)
    try:
        # On macOS a plain fsync leaves the data in the drive's cache.
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;")
        # Keep damage from spreading, and give back the space of a log that grew during a long read.
        connection.executescript(f"PRAGMA cell_size_check = ON; PRAGMA journal_size_limit = {WAL_SIZE_LIMIT};")
        # A statement's own journal would otherwise go to the system's temporary folder, which may be full or closed.
        connection.execute("PRAGMA temp_store = MEMORY")
        # Before WAL is turned on, so that the application id is in the file's header and not only in the log.
        if not format_of(connection):
            create_tables(connection)
        if connection.execute("PRAGMA journal_mode = WAL").fetchone()[0] != "wal":
            raise sqlite3.OperationalError("its file system cannot hold a write-ahead log")
        if (format := format_of(connection)) < FORMAT:
            if if_older == "refuse":
                raise needs_migration(str(path), format)
            if if_older == "migrate":
                migrate(connection, path)
            else:
                connection.executescript(f"{VIEWS[format]} PRAGMA query_only = ON;")
        if serving:
            # On a full disk the server still starts, and the checks of names.py hold without this.
            with suppress(sqlite3.OperationalError):
                names.note_home(connection, path)
            # A killed server's last commit may be readable and not yet synced, and its receipts are about to be
            # acknowledged. A checkpoint syncs the log first, also if it then finds the disk full.
            with suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        else:
            # Before SQLite 3.51.3, a checkpoint that races another process's commit can lose data.
            connection.execute("PRAGMA wal_autocheckpoint = 0").fetchall()
    except BaseException:
        connection.close()
        raise
    return connection


def _check_contents(path: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            _check_format(path, format := format_of(connection))
            if format < 1:
                raise _damaged(path, "it names no format")
            connection.executescript(VIEWS.get(format, ""))
            damage = _find_damage(connection, every_page=path.stat().st_size <= CHECKED_UP_TO)
    except UnicodeDecodeError:
        damage = "its list of tables is garbled"
    except sqlite3.DatabaseError as error:
        # The low byte is the kind of error. Other kinds, such as a full disk, say nothing against the file.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF not in _DAMAGE_ERRORS:
            raise
        damage = str(error)
    if damage is not None:
        raise _damaged(path, printable(damage)[:200])


def _find_damage(connection: sqlite3.Connection, every_page: bool) -> str | None:
    # quick_check would pass an index that disagrees with its table, and so a document that cannot be found.
    if every_page and (verdict := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        return str(verdict).splitlines()[-1]
    for table, columns in _COLUMNS.items():
        connection.execute(f"SELECT {columns} FROM {table} LIMIT 0")
    if [kind for (kind,) in connection.execute("SELECT typeof(uptime) FROM clock")] != ["integer"]:
        return "its clock is missing"
    return None


def _damaged(path: Path, detail: str) -> CannotOpen:
    return CannotOpen(f"{path} is damaged ({detail}), and was left as it is. Restore a backup into a new file.")
