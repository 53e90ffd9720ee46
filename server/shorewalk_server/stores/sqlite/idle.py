"""What expiry goes by: the time served, and since when each room has had its revision."""

from sqlite3 import Connection

PAGE = 500


def make_tables(db: Connection) -> None:
    """A file of format 1 may lack them. They are made on first use, so that a server can start on a full disk."""
    db.execute("CREATE TABLE IF NOT EXISTS served (time INTEGER NOT NULL)")
    db.execute(
        "CREATE TABLE IF NOT EXISTS noted "
        "(room TEXT PRIMARY KEY, revision INTEGER NOT NULL, since INTEGER NOT NULL) WITHOUT ROWID"
    )


def add_time_served(db: Connection, expected: int | None, more: int) -> int:
    served = _time_served(db)
    if expected in (None, served):
        served += more
        db.execute("INSERT OR REPLACE INTO served (rowid, time) VALUES (1, ?)", (served,))
    return served


def note_page(db: Connection, played: bool, until: int, after: str) -> tuple[list[tuple[str, int]], str | None]:
    """The idle rooms among the next few, and the last that was looked at, or None at the end."""
    served = _time_served(db)
    rows = db.execute(
        "SELECT id, rooms.revision, played, since FROM rooms "
        "LEFT JOIN noted ON room = id AND noted.revision = rooms.revision WHERE id > ? ORDER BY id LIMIT ?",
        (after, PAGE),
    ).fetchall()
    wanted = [(room, revision, since) for room, revision, its_played, since in rows if its_played == played]
    changed = [(room, revision, served) for room, revision, since in wanted if since is None]
    db.executemany("INSERT OR REPLACE INTO noted VALUES (?, ?, ?)", changed)
    idle = [(room, revision) for room, revision, since in wanted if since is not None and since <= until]
    return idle, rows[-1][0] if len(rows) == PAGE else None


def _time_served(db: Connection) -> int:
    make_tables(db)
    return db.execute("SELECT max(time) FROM served").fetchone()[0] or 0
