"""The kinds of document that a server keeps. The runner and the backups serve whatever is listed here."""

from typing import Any

from .operating.auto_backup.state import BACKUP_STATE
from .owner.invitations import INVITATIONS, OWNER_LINK
from .owner.settings import SERVER_SETTINGS
from .people.kind import PEOPLE
from .rooms.kind import ROOMS
from .runtime.documents.kind import Kind

KINDS: tuple[Kind[Any], ...] = (ROOMS, PEOPLE, SERVER_SETTINGS, BACKUP_STATE, INVITATIONS, OWNER_LINK)
