"""Telling the automatic backups of a revocation."""

from contextlib import suppress

from ...runtime.documents.effects import Revoked
from ...runtime.documents.kind import Unreadable
from ...runtime.runner import Runner
from .state import BACKUP_STATE, ID, NoteOutdated


async def note_revocation(runner: Runner, effect: Revoked, document: str, id: str) -> None:
    # A damaged state is made anew, and that begins with a backup.
    with suppress(Unreadable):
        await runner.run(BACKUP_STATE, ID, NoteOutdated())
