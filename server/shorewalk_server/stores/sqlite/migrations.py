"""The tables, as the steps that lead to them. A new file goes through all of the steps.

A released step never changes. To change the tables, add a step, and bring `VIEWS` up to date.
"""

import logging
import math
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ..atomic_file import atomic_file
from ..interface import CannotOpen

log = logging.getLogger(__name__)

APPLICATION_ID = int.from_bytes(b"Shor")

_FORMAT_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE rooms (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, due_at INTEGER,
    played INTEGER NOT NULL, idle_since INTEGER NOT NULL, document BLOB NOT NULL
);
CREATE INDEX rooms_due ON rooms (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX rooms_idle ON rooms (played, idle_since);
CREATE TABLE codes (code TEXT PRIMARY KEY, room TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX codes_room ON codes (room);
CREATE TABLE players (player TEXT, room TEXT, PRIMARY KEY (player, room)) WITHOUT ROWID;
CREATE INDEX players_room ON players (room);
CREATE TABLE records (room TEXT, number INTEGER, document BLOB NOT NULL, PRIMARY KEY (room, number)) WITHOUT ROWID;
CREATE TABLE clock (uptime INTEGER NOT NULL);
INSERT INTO clock VALUES (0);
"""
# Dropping a column would rewrite every row, so `idle_since` is given another use: see writing.py.
_FORMAT_2 = """
DROP INDEX rooms_idle;
ALTER TABLE rooms RENAME TO documents;
ALTER TABLE documents RENAME played TO lifetime;
ALTER TABLE documents RENAME idle_since TO expected;
ALTER TABLE codes RENAME TO unique_keys;
ALTER TABLE unique_keys RENAME code TO key;
ALTER TABLE unique_keys RENAME room TO id;
ALTER TABLE players RENAME TO tags;
ALTER TABLE tags RENAME player TO tag;
ALTER TABLE tags RENAME room TO id;
ALTER TABLE records RENAME room TO id;
CREATE TABLE time_served (time INTEGER NOT NULL);
CREATE TABLE seen_revisions (id TEXT PRIMARY KEY, revision INTEGER NOT NULL, since INTEGER NOT NULL) WITHOUT ROWID;
"""
# Earlier formats left deleted data in free pages. A filler table with a row for each free page uses them all up, and
# `secure_delete` zeroes them when it is dropped.
_FORMAT_3 = """
CREATE TABLE home (path BLOB NOT NULL);
CREATE TABLE bases (id TEXT PRIMARY KEY, base BLOB NOT NULL);
CREATE TABLE filler AS
    WITH RECURSIVE pages (more) AS (
        SELECT freelist_count FROM pragma_freelist_count UNION ALL SELECT more - 1 FROM pages WHERE more > 0
    )
    SELECT zeroblob(page_size * 3 / 4) FROM pages, pragma_page_size;
DROP TABLE filler;
"""
MIGRATIONS = _FORMAT_1, _FORMAT_2, _FORMAT_3
FORMAT = len(MIGRATIONS)

# For each older format, views with today's names. They let today's queries check and back up such a file unchanged.
_NEW_IN_3 = """
CREATE TEMP VIEW home AS SELECT NULL AS path LIMIT 0;
CREATE TEMP VIEW bases AS SELECT NULL AS id, NULL AS base LIMIT 0;
"""
VIEWS = {
    1: f"""
    CREATE TEMP VIEW documents AS
        SELECT id, revision, due_at, played AS lifetime, idle_since AS expected, document FROM rooms;
    CREATE TEMP VIEW unique_keys AS SELECT code AS key, room AS id FROM codes;
    CREATE TEMP VIEW tags AS SELECT player AS tag, room AS id FROM players;
    CREATE TEMP VIEW records AS SELECT room AS id, number, document FROM main.records;
    CREATE TEMP VIEW time_served AS SELECT 0 AS time;
    CREATE TEMP VIEW seen_revisions AS SELECT id, revision, 0 AS since FROM rooms LIMIT 0;
    {_NEW_IN_3}
    """,
    2: _NEW_IN_3,
}


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def create_tables(db: sqlite3.Connection) -> None:
    _commit(db, "".join(MIGRATIONS), FORMAT)


def migrate(db: sqlite3.Connection, path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Copy the file, and run each step that it lacks. The caller holds the server's lock."""
    found = format_of(db)
    copy = Path(f"{path}.format-{found}")
    try:
        log.info("Copying the store to %s before it is migrated.", copy)
        _copy(db, copy)
        for format, script in enumerate(migrations[found:], found + 1):
            _commit(db, script, format)
            log.info("Migrated %s to format %d. Older releases can open only the copy.", path, format)
    except (OSError, sqlite3.Error) as error:
        raise CannotOpen(
            f"Cannot migrate {path} from format {format_of(db)}: {getattr(error, 'strerror', None) or error}. "
            f"Nothing is lost. Its folder must be writable, and have {math.ceil(path.stat().st_size / 1e6) + 1} MB "
            "free for a copy."
        ) from None


def _copy(db: sqlite3.Connection, copy: Path) -> None:
    # Always the same temporary name, so that crashes cannot fill the disk with half copies.
    with atomic_file(copy, Path(f"{copy}.partial")) as file, closing(sqlite3.connect(file.name)) as target:
        target.execute("PRAGMA journal_mode = OFF")
        db.backup(target)


def _commit(db: sqlite3.Connection, script: str, format: int) -> None:
    with db:
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {format};")
