"""Detecting that Redis has lost data, with every command and script.

Redis counts its writes in `meta`. A lower count than before means that it came back from an old snapshot, or empty.
Going on would report documents as gone, and new writes would be lost when the right data is put back.
So from then on every call fails, until the process is started again.
"""

import asyncio
import logging
from typing import Any, NoReturn

from ..interface import Unavailable
from .address import Argument
from .connection import Connection, ErrorReply
from .primary import Primary
from .scripts import FORMAT, META, Script

log = logging.getLogger(__name__)

# The error that common.lua raises.
_LOST = "writes were lost"
_REFUSAL = "Redis has lost data, and this process has to be started again"


class CheckedConnection:
    def __init__(self, connection: Connection, primary: Primary) -> None:
        self.primary = primary
        self._connection = connection
        # -1 until Redis is known to hold a store.
        self._writes = -1
        self._lost = False

    async def read(self, *command: Argument) -> Any:
        self._check()
        seen, changes = self._writes, self.primary.changes
        # Both go over one connection in this order, so the count is never older than the reply.
        reply, (format, writes, replicas) = await asyncio.gather(
            self._connection.call(*command), self._connection.call(b"HMGET", META, b"format", b"writes", b"replicas")
        )
        if format is not None and int(format) > FORMAT:
            raise Unavailable(f"the database now has format {int(format)}, and this Shorewalk reads up to {FORMAT}")
        count = -1 if format is None else int(writes or 0)
        if count < seen:
            self._report_loss()
        self._check()
        self._writes = max(self._writes, count)
        await self._follow(int(replicas or 0), changes)
        return reply

    async def run(self, script: Script, *arguments: Argument) -> Any:
        self._check()
        changes, counting = self.primary.changes, int(self.primary.counting)
        try:
            count, replicas, *reply = await script.run(self._connection, *arguments, counting, self._writes)
        except ErrorReply as error:
            if _LOST in str(error):
                self._report_loss()
            raise
        self._writes = max(self._writes, count)
        await self._follow(replicas, changes)
        return reply[0] if reply else None

    async def _follow(self, replicas: int, changes: int) -> None:
        """Note the number of replicas. If it has changed, a ping waits until the new number has the reply's data."""
        self.primary.follow(replicas)
        if self.primary.changes != changes:
            await self.read(b"PING")

    def vouches_for(self, count: int) -> bool:
        """Whether a write from the feed may be shown. Its count is noted, so that its loss would be detected."""
        self._writes = max(self._writes, count)
        return not self._lost

    def _check(self) -> None:
        if self._lost:
            raise Unavailable(_REFUSAL)

    def _report_loss(self) -> NoReturn:
        if not self._lost:
            self._lost = True
            log.error(
                "Redis has come back empty or older: rooms or moves that it had acknowledged are missing. This node "
                "now serves no room and writes nothing. Give Redis its own data folder back or restore a backup, "
                "and then restart every node. To go on with what Redis has now, only restart them."
            )
        raise Unavailable(_REFUSAL)
