"""Erasing what Redis's files still hold of earlier revisions, by having it write them anew."""

import asyncio
import logging
from contextlib import aclosing
from functools import partial

from ..interface import Unavailable
from .address import Address, Host
from .connection import Connection, ErrorReply
from .primary import connect
from .startup_checks import read_info, read_settings

log = logging.getLogger(__name__)

# How often to ask whether a rewrite has ended, in seconds.
ASK_EVERY = 0.05
_BUSY = "aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress"


async def erase(address: Address) -> None:
    """Erase on every host of the URL, since a replica has files of its own."""
    outcomes = await asyncio.gather(*(_erase(address, host) for host in address.hosts), return_exceptions=True)
    for failure in filter(None, outcomes):
        raise failure


async def _erase(address: Address, host: Host) -> None:
    async with aclosing(Connection(address, partial(connect, address, host))) as connection:
        if (await read_info(connection.call, b"persistence")).get("aof_enabled") != "0":
            await _rewrite(connection, host, "BGREWRITEAOF", "aof_last_bgrewrite_status")
        if (await read_settings(connection.call, "save")).get("save"):
            await _rewrite(connection, host, "BGSAVE", "rdb_last_bgsave_status")


async def _rewrite(connection: Connection, host: Host, command: str, status: str) -> None:
    while True:
        # A rewrite that is already under way has the data as they were when it began, and so does not count.
        await _at_rest(connection)
        try:
            await connection.call(command)
            break
        except ErrorReply as error:
            if "no permissions" in str(error) or "unknown command" in str(error):
                log.warning("%s keeps deleted data in its files: give the user +%s.", host.shown, command.lower())
                return
            # Another node may have begun one just now.
            if "in progress" not in str(error) and "child process is active" not in str(error):
                raise
            await asyncio.sleep(ASK_EVERY)
    if (await _at_rest(connection)).get(status) == "err":
        raise Unavailable(f"{command} failed on {host.shown}, whose log says why")


async def _at_rest(connection: Connection) -> dict[str, str]:
    while True:
        info = await read_info(connection.call, b"persistence")
        if "1" not in map(info.get, _BUSY):
            return info
        await asyncio.sleep(ASK_EVERY)
