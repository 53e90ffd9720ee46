"""One file can have many names: by a hard link, a bind mount or a rename.

SQLite keeps the newest writes in a log beside the name that it was given, and the server's lock is there too. With a
second name come a second log and a second lock, and each side overwrites the other's work. So a server notes its name
for the file in the file itself, as its `home`, and everyone else goes by that.
"""

import logging
import os
import sqlite3
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from ..interface import CannotOpen

log = logging.getLogger(__name__)

# The length and start of the bytes that SQLite locks for as long as it has a file open, in the file and in its -shm.
_FILE_LOCK, _SHM_LOCK = (510, 2**30 + 2), (1, 128)
# A process that is just opening or closing the file has one of those locks without the other. In seconds.
_TRIES, _BETWEEN_TRIES = 20, 0.05


def name_with_log(path: Path, writing: bool) -> Path:
    """The name to open this file by, which is the one that has the file's log beside it."""
    real, home = path.resolve(), _home(path)
    if home == real:
        return path
    # Unlike Path.exists, this is no error for a folder that the user may not enter.
    home_exists = home is not None and os.path.exists(home)  # noqa: PTH110
    if home is not None and home_exists and home.samefile(real):
        log.info("%s is the same file as %s, and is opened by that name.", path, home)
        return home
    if home is not None and not home_exists and log_size(home) and not log_size(real):
        raise CannotOpen(
            f"{path} was moved from {home} without its log, {home}-wal, which holds the newest moves. Move it back, "
            "and start and stop the server before you move it again. If it is an older copy, move that log away."
        )
    if writing and real.stat().st_nlink > 1:
        raise CannotOpen(
            f"{path} has a hard link, and the newest moves may be in a log beside that name. Remove the file's other "
            "names, keeping the one that the server last used."
        )
    return path


def check_not_open_elsewhere(path: Path) -> None:
    """Refuse a file that is open under a name which this process cannot see, as in another container."""
    for _ in range(_TRIES):
        if not _is_locked(path, _FILE_LOCK) or _is_locked(Path(f"{path.resolve()}-shm"), _SHM_LOCK) is not False:
            return
        time.sleep(_BETWEEN_TRIES)
    raise CannotOpen(
        f"Another Shorewalk server is using {path} under another name, or from another folder. Stop that one, or "
        "use its name for the file. A container needs the whole folder mounted, and not the file alone."
    )


def note_home(db: sqlite3.Connection, path: Path) -> None:
    """Store the server's name for the file. Others see it once a checkpoint has moved it out of the log."""
    home = os.fsencode(path.resolve())
    if db.execute("SELECT path FROM home").fetchall() != [(home,)]:
        db.execute("INSERT OR REPLACE INTO home (rowid, path) VALUES (1, ?)", (home,))


def log_size(path: Path, kind: str = "wal") -> int:
    with suppress(OSError):
        return Path(f"{path.resolve()}-{kind}").stat().st_size
    return 0


def _home(path: Path) -> Path | None:
    # `immutable` reads the file alone, and makes no log.
    uri = f"{path.resolve().as_uri()}?immutable=1"
    with suppress(sqlite3.Error, ValueError), closing(sqlite3.connect(uri, uri=True)) as db:
        for (home,) in db.execute("SELECT path FROM home WHERE typeof(path) = 'blob' AND NOT instr(path, x'00')"):
            return Path(os.fsdecode(home))
    return None


def _is_locked(file: Path, lock: tuple[int, int]) -> bool | None:
    """Whether another process has locked these bytes, or None if this user cannot find out."""
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        with file.open("r+b") as opened:
            try:
                fcntl.lockf(opened, fcntl.LOCK_EX | fcntl.LOCK_NB, *lock)
            except (BlockingIOError, PermissionError):
                return True
    except FileNotFoundError:
        return False
    except OSError:
        return None
    return False
