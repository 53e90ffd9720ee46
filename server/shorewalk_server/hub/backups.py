"""Telling the automatic backups of a revocation."""

from ..documents.effects import Revoked
from ..server_settings.backups import BACKUP_STATE, ID, NoteRevocation
from .runner import Runner


async def note_revocation(runner: Runner, effect: Revoked, document: str, id: str) -> None:
    await runner.run(BACKUP_STATE, ID, NoteRevocation())
