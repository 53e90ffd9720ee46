"""Folders that a program such as Dropbox keeps the same on several machines.

Such a program copies a SQLite file and its log at different moments, puts older copies back, and carries no lock
across. Each of those can lose moves or damage the file, and SQLite cannot notice.
"""

import os
from contextlib import suppress
from pathlib import Path

from .interface import CannotOpen

# What each program keeps at the top of its folder. `.dropbox` is no such sign: the home folder has one too.
_SIGNS = {
    ".dropbox.cache": "Dropbox",
    ".stfolder": "Syncthing",
    ".sync_*.db": "Nextcloud or ownCloud",
    "._sync_*.db": "Nextcloud or ownCloud",
    ".tmp.driveupload": "Google Drive",
    ".shortcut-targets-by-id": "Google Drive",
}


def refuse_synced(file: Path) -> None:
    """Raises `CannotOpen` if the file is in a synced folder."""
    for folder in Path(os.path.realpath(file)).parents:
        if service := _service_of(folder):
            raise CannotOpen(
                f"{file} is in {folder}, which {service} syncs, and that can lose moves or damage the file. "
                f"Give --store a file elsewhere. If you have rooms here, first move every {file.name}* there. "
                f"For copies in {service}, give --backups a folder in it. "
                "If this folder is not synced, add --unsafe-store."
            )


def _service_of(folder: Path) -> str | None:
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 - `Path.home` fails for a user who has none.
    icloud = home / "Library" / "Mobile Documents"
    if folder.parent == home / "Library" / "CloudStorage":
        return folder.name
    if folder == icloud:
        return "iCloud"
    # macOS makes this link when "Desktop & Documents Folders" is switched on.
    if folder in (home / "Desktop", home / "Documents") and os.path.lexists(
        icloud / "com~apple~CloudDocs" / folder.name
    ):
        return "iCloud"
    if folder.name == "My Drive":
        return "Google Drive"
    roots = filter(None, (os.environ.get(f"OneDrive{kind}") for kind in ("", "Consumer", "Commercial")))
    if folder in [Path(os.path.realpath(root)) for root in roots]:
        return "OneDrive"
    with suppress(OSError):
        return next((service for sign, service in _SIGNS.items() if any(folder.glob(sign))), None)
    return None
