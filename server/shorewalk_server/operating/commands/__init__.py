"""The `shorewalk-server` command."""

from .autostart import autostart
from .backup import backup
from .invite import invite
from .links import links
from .owner import owner, shut_out, status
from .people import device_link, people
from .restore import restore
from .rooms import delete, recover, rooms
from .serve import main

for command in (
    backup,
    restore,
    status,
    rooms,
    people,
    device_link,
    links,
    recover,
    delete,
    invite,
    shut_out,
    owner,
    autostart,
):
    main.add_command(command)

__all__ = ["main"]
