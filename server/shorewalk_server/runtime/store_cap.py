"""The limit on the size of the whole store."""

import logging

from shorewalk_protocol.errors import not_allowed

from ..stores.interface import Store

log = logging.getLogger(__name__)

MEASURE_SECONDS = 2
_REMEDY = "raise --limit store-bytes=NUMBER, delete rooms, or let idle ones go with --expire-idle 1y"


class StoreCap:
    def __init__(self, store: Store, most_bytes: float) -> None:
        self._store = store
        self._most = most_bytes
        self.full = False

    async def measure(self) -> None:
        size = await self._store.size()
        was_full, self.full = self.full, size >= self._most
        if self.full and not was_full:
            log.error(
                "The store holds %s bytes, and is full. New games and imports are refused, and games under way go on. "
                "To make room, %s.",
                f"{size:,}",
                _REMEDY,
            )
        elif was_full and not self.full:
            log.info("The store has room again.")

    def check(self) -> None:
        if self.full:
            raise not_allowed(
                "store-full",
                "The server's storage is full. Games under way go on, but nothing new fits. "
                f"Whoever runs it can {_REMEDY}.",
            )
