"""Telling the automatic backups of a revocation."""

from contextlib import suppress

from ..documents.effects import Revoked
from ..documents.kind import Unreadable
from ..server_settings.backups import BACKUP_STATE, ID, NoteOutdated
from .runner import Runner


async def note_revocation(runner: Runner, effect: Revoked, document: str, id: str) -> None:
    # A damaged state is made anew, and that begins with a backup.
    with suppress(Unreadable):
        await runner.run(BACKUP_STATE, ID, NoteOutdated())
