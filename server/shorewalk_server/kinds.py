"""The kinds of document that a server keeps. The runner and the backups serve whatever is listed here."""

from typing import Any

from .documents.kind import Kind
from .invitations.kind import INVITATIONS, OWNER_LINK
from .people.kind import PEOPLE
from .rooms.kind import ROOMS
from .server_settings.backups import BACKUP_STATE
from .server_settings.kind import SERVER_SETTINGS

KINDS: tuple[Kind[Any], ...] = (ROOMS, PEOPLE, SERVER_SETTINGS, BACKUP_STATE, INVITATIONS, OWNER_LINK)
