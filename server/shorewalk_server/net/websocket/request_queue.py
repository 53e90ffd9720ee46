"""Messages that have been read, and not yet looked at."""

import asyncio
import logging

from shorewalk_protocol.codecs import Codec

from .session import Session

log = logging.getLogger(__name__)


class RequestQueue:
    """Hands each turn's messages to their sessions once all sockets are read.

    Work that is done between reads finds the processor's caches cold, and keeps trading the interpreter's lock with
    the store's thread.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: list[tuple[Session, bytes, Codec]] = []

    def add(self, session: Session, message: bytes, codec: Codec) -> None:
        if not self._waiting:
            self._loop.call_soon(self.hand_on)
        self._waiting.append((session, message, codec))

    def hand_on(self) -> None:
        waiting, self._waiting = self._waiting, []
        for session, message, codec in waiting:
            try:
                session.receive(message, codec)
            except Exception:
                log.exception("A message could not be taken in.")
