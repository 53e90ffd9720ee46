"""The `shorewalk-server` command."""

from .autostart import autostart
from .backup import backup
from .invite import invite
from .owner import owner, shut_out, status
from .restore import restore
from .rooms import delete, recover, rooms
from .serve import main

for command in backup, restore, status, rooms, recover, delete, invite, shut_out, owner:
    main.add_command(command)
main.add_command(autostart)

__all__ = ["main"]
