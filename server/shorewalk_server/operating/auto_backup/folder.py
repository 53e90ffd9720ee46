"""One series of backups in a folder: their names, which of them stay, and the space that they may take."""

import errno
import re
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

# Which daily backups stay: the last 7, of every 7th the last 4, and of every 28th the last 3. That is 12 at most.
KEPT = {1: 7, 7: 4, 28: 3}
# However little space there is, so many of the newest stay.
ALWAYS_KEPT = 2
# A backup leaves this many bytes free, since the store may be on the same disk, and needs the space more.
LEFT_FREE = 200 * 10**6


class Folder:
    """The folder of backups. Only this series' files are touched, and they go by number, since dates can be wrong."""

    def __init__(self, path: Path, series: str) -> None:
        self.path = path
        self.latest = path / f"shorewalk-latest-{series}.backup"
        self._before_damage = path / f"shorewalk-before-damage-{series}.backup"
        self._series = series
        self._name = rf"shorewalk-[\d-]+-auto-{re.escape(series)}-(\d+)\.backup"

    def backups(self) -> list[tuple[int, Path]]:
        """The daily backups, oldest first, each with its number."""
        found = ((re.fullmatch(self._name, file.name), file) for file in self.path.iterdir())
        return sorted((int(name[1]), file) for name, file in found if name and file.is_file())

    def name_for(self, number: int, at: int) -> Path:
        date = datetime.fromtimestamp(at / 1000)
        return self.path / f"shorewalk-{date:%Y-%m-%d-%H%M%S}-auto-{self._series}-{number}.backup"

    def remove_unfinished(self) -> None:
        for file in self.path.iterdir():
            if re.fullmatch(rf"\.{self._name}\.partial", file.name):
                file.unlink(missing_ok=True)

    def spare_latest(self) -> None:
        """Set the latest backup aside when the store is damaged, since it may have the only good copy of a document."""
        if not self._before_damage.exists():
            with suppress(FileNotFoundError):
                self.latest.replace(self._before_damage)

    def remove_superseded(self, new: Path, whole: bool) -> None:
        # A file that is called the latest must never be older than another.
        if new != self.latest:
            self.latest.unlink(missing_ok=True)
            self.thin()
        if whole:
            self._before_damage.unlink(missing_ok=True)

    def thin(self) -> None:
        backups = self.backups()
        kept = set()
        for step, count in KEPT.items():
            kept.update([file for number, file in backups if number % step == 0][-count:])
        for _, file in backups:
            if file not in kept:
                file.unlink(missing_ok=True)

    def make_room(self) -> None:
        """Remove old backups to make space for the next, but remove none if that would not free enough."""
        sizes = {file: file.stat().st_size for _, file in self.backups()}
        lacking = max(sizes.values(), default=0) * 1.25 - self._spare()
        old = list(sizes)[:-ALWAYS_KEPT]
        if lacking <= sum(sizes[file] for file in old):
            for file in old:
                if lacking > 0:
                    file.unlink(missing_ok=True)
                    lacking -= sizes[file]

    def check_space(self) -> None:
        if self._spare() < 0:
            raise OSError(errno.ENOSPC, f"it would leave less than {LEFT_FREE // 10**6} MB free on that disk")

    def _spare(self) -> int:
        return shutil.disk_usage(self.path).free - LEFT_FREE
