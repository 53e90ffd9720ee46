"""Commands and scripts that are believed only if Redis still has all that this process has seen in it.

Redis counts its writes in `meta`. A lower count than before means that it came back from an old snapshot, or empty.
Going on would tell people that their rooms are gone, and would put new moves where the right data could no longer
take their place. So from then on every call fails, until the process is started again.
"""

import asyncio
import logging
from typing import Any, NoReturn

from ..interface import Unavailable
from .link import Denied, Link, Word
from .scripts import META, Script

log = logging.getLogger(__name__)

# What common.lua refuses with.
_LOST = "writes were lost"
_REFUSAL = "Redis has lost data, and this process has to be started again"


class CheckedLink:
    def __init__(self, link: Link) -> None:
        self._link = link
        # -1 until Redis is known to hold a store.
        self._writes = -1
        self._lost = False

    async def read(self, *command: Word) -> Any:
        self._check()
        seen = self._writes
        # One after the other on the one connection, so the count is never older than the reply.
        reply, (format, writes) = await asyncio.gather(
            self._link.call(*command), self._link.call(b"HMGET", META, b"format", b"writes")
        )
        count = -1 if format is None else int(writes or 0)
        if count < seen:
            self._lose()
        self._check()
        self._writes = max(self._writes, count)
        return reply

    async def run(self, script: Script, *arguments: Word) -> Any:
        self._check()
        try:
            count, *reply = await script.run(self._link, *arguments, self._writes)
        except Denied as error:
            if _LOST in str(error):
                self._lose()
            raise
        self._writes = max(self._writes, count)
        return reply[0] if reply else None

    def _check(self) -> None:
        if self._lost:
            raise Unavailable(_REFUSAL)

    def _lose(self) -> NoReturn:
        if not self._lost:
            self._lost = True
            log.error(
                "Redis has come back empty or older: rooms or moves that it had acknowledged are missing. This node "
                "now serves no room and writes nothing. Give Redis its own data folder back or restore a backup, "
                "and then restart every node. To go on with what Redis has now, only restart them."
            )
        raise Unavailable(_REFUSAL)
