"""Messages that have been read, and not yet decoded."""

import asyncio
import logging

from shorewalk_protocol.codecs import Codec

from .session import Session

log = logging.getLogger(__name__)


class RequestQueue:
    """Passes messages to their sessions in one batch, after the event loop has read all sockets that are ready.

    Handling each between two reads costs more CPU: every system call cools the processor's caches, and lets the
    store's thread take the GIL.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: list[tuple[Session, bytes, Codec]] = []

    def add(self, session: Session, message: bytes, codec: Codec) -> None:
        if not self._waiting:
            self._loop.call_soon(self.dispatch)
        self._waiting.append((session, message, codec))

    def dispatch(self) -> None:
        waiting, self._waiting = self._waiting, []
        for session, message, codec in waiting:
            try:
                session.receive(message, codec)
            except Exception:
                log.exception("A message could not be handled.")
