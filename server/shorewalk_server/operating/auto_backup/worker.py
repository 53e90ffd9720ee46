"""The process that makes one backup, so that neither the work nor a slow disk holds up a game."""

import asyncio
import os
import sys
from pathlib import Path
from typing import IO, cast

import msgspec
from msgspec import Struct

from ...kinds import KINDS
from ...stores import open_store
from ...stores.atomic_file import atomic_file
from ...stores.interface import CannotOpen, Unavailable
from ..backup import BadBackup, Restorer, save
from .folder import Folder
from .state import Backup

# The job comes in this variable. Other users can see a command line, and a Redis URL may hold a password.
JOB_VARIABLE = "SHOREWALK_BACKUP_JOB"


class Job(Struct, frozen=True):
    """One backup to make. `after` is the number of the last daily backup that the store knows of."""

    store: str
    folder: str
    series: str
    after: int
    at: int
    daily: bool = True


class Outcome(Struct, frozen=True):
    made: Backup | None = None
    why: str | None = None


class _SpaceChecked:
    """A file that looks at the disk's free space before its first write, and again for each megabyte."""

    def __init__(self, file: IO[bytes], folder: Folder) -> None:
        self._file, self._folder, self._allowed = file, folder, 0

    def write(self, data: bytes) -> int:
        self._allowed -= len(data)
        if self._allowed < 0:
            self._folder.check_space()
            self._allowed = 10**6
        return self._file.write(data)


async def back_up(job: Job) -> Outcome:
    folder, made = Folder(Path(job.folder), job.series), None
    try:
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.remove_unfinished()
        number, file = job.after, folder.latest
        if job.daily:
            folder.make_room()
            number = max([job.after, *(number for number, _ in folder.backups())]) + 1
            file = folder.name_for(number, job.at)
        # The temporary name has the time, so that a node which has lost its claim cannot rename another's unfinished
        # file.
        partial = file.with_name(f".{folder.name_for(number, job.at).name}.partial")
        left_out = await _write(job.store, folder, file, partial)
        made = Backup(job.at, number, str(file), file.stat().st_size)
        folder.remove_superseded(file, whole=not left_out)
    except OSError as error:
        doing = "remove an old backup from" if made else "write a backup to"
        return Outcome(made, f"Cannot {doing} {folder.path}: {error.strerror or error}.")
    except BadBackup:
        return Outcome(why=f"A backup in {folder.path} was damaged when it was read back. That disk may be failing.")
    except (CannotOpen, Unavailable) as error:
        return Outcome(why=f"The store cannot be read: {error}")
    if left_out:
        why = f"The backup lacks {left_out:,} of the store's documents. `shorewalk-server backup` names them."
        return Outcome(made, why)
    return Outcome(made)


async def _write(place: str, folder: Folder, file: Path, partial: Path) -> int:
    """Write a backup, and name it only once it has passed a restore's checks. Returns how many documents it lacks."""
    store = await open_store(place, serving=False)
    try:
        with atomic_file(file, partial) as opened:
            saved = await save(store, cast(IO[bytes], _SpaceChecked(opened, folder)), KINDS, lambda done, total: None)
            opened.flush()
            with partial.open("rb") as written:
                Restorer(written, KINDS, lambda done, total: None)
            if saved.left_out:
                folder.spare_latest()
        return len(saved.left_out)
    finally:
        await store.close()


if __name__ == "__main__":
    outcome = asyncio.run(back_up(msgspec.json.decode(os.environ[JOB_VARIABLE], type=Job)))
    sys.stdout.buffer.write(msgspec.json.encode(outcome))
