"""What the rest of the server needs of the automatic backups: their status, and a way to report a revocation."""

from contextlib import suppress

from ...runtime.documents.effects import Revoked
from ...runtime.documents.kind import Unreadable
from ...runtime.documents.snapshot import decode_document
from ...runtime.runner import Runner
from ...stores.interface import Store
from .state import BACKUP_STATE, FORMAT, ID, BackupState, NoteOutdated


async def backup_status(store: Store) -> BackupState:
    """The stored state of the backups. Its `last` and `failure` are both None if no backup was ever tried."""
    try:
        stored = await store.load(ID)
        return decode_document(BACKUP_STATE, ID, stored.document)[0] if stored else BackupState(FORMAT)
    except Unreadable:
        return BackupState(FORMAT)


async def note_revocation(runner: Runner, effect: Revoked, document: str, id: str) -> None:
    # A damaged state is made anew, and that begins with a backup.
    with suppress(Unreadable):
        await runner.run(BACKUP_STATE, ID, NoteOutdated())
