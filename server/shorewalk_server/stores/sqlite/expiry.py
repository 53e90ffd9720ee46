"""What expiry goes by: the time served, and when each document's revision was first seen."""

from sqlite3 import Connection

from ...runtime.documents.kind import Lifetime

PAGE = 500


def add_time_served(db: Connection, expected: int | None, more: int) -> int:
    served = _time_served(db)
    if expected in (None, served):
        served += more
        db.execute("INSERT OR REPLACE INTO time_served (rowid, time) VALUES (1, ?)", (served,))
    return served


def scan_page(db: Connection, lifetime: Lifetime, until: int, after: str) -> tuple[list[tuple[str, int]], str | None]:
    """The idle documents in the next page, and the page's last id, or None at the end."""
    served = _time_served(db)
    rows = db.execute(
        "SELECT id, revision, lifetime, since FROM documents LEFT JOIN seen_revisions USING (id, revision) "
        "WHERE id > ? ORDER BY id LIMIT ?",
        (after, PAGE),
    ).fetchall()
    wanted = [(id, revision, since) for id, revision, its_lifetime, since in rows if its_lifetime == lifetime]
    changed = [(id, revision, served) for id, revision, since in wanted if since is None]
    db.executemany("INSERT OR REPLACE INTO seen_revisions VALUES (?, ?, ?)", changed)
    idle = [(id, revision) for id, revision, since in wanted if since is not None and since <= until]
    return idle, rows[-1][0] if len(rows) == PAGE else None


def _time_served(db: Connection) -> int:
    return db.execute("SELECT max(time) FROM time_served").fetchone()[0] or 0
