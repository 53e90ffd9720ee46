"""Apple's build of SQLite is reported to turn `fullfsync` into a barrier, which a power cut can still undo."""

import errno
import sqlite3
import sys
from pathlib import Path

from ..interface import Unavailable


def log_to_flush(db: sqlite3.Connection) -> Path | None:
    """The write-ahead log, if this is Apple's build. Python from uv or python.org brings a SQLite of its own."""
    if sys.platform == "darwin" and db.execute("SELECT sqlite_source_id()").fetchone()[0].endswith("aapl"):
        return Path(db.execute("PRAGMA database_list").fetchone()[2] + "-wal")
    return None


def flush(log: Path) -> None:
    """Empty the drive's cache. Closing a file drops this process's locks on it, but SQLite holds none on its log."""
    if sys.platform == "darwin":
        import fcntl

        try:
            with log.open("rb") as file:
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
        except OSError as error:
            # Some file systems have no such call. SQLite makes do with a plain sync there, and so does this.
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
                raise Unavailable(f"the disk cannot be synced: {error.strerror}") from None
