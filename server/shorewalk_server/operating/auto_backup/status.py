"""The last automatic backup and the last failure, for whoever shows the server's status."""

from ...runtime.documents.kind import Unreadable
from ...runtime.documents.snapshot import decode_document
from ...stores.interface import Store
from .state import BACKUP_STATE, FORMAT, ID, BackupState


async def backup_status(store: Store) -> BackupState:
    """Its `last` and `failure` are both None where no backup was ever tried."""
    try:
        stored = await store.load(ID)
        return decode_document(BACKUP_STATE, ID, stored.document)[0] if stored else BackupState(FORMAT)
    except Unreadable:
        return BackupState(FORMAT)
