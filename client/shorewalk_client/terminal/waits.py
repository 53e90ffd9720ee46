"""Telling the person why the server keeps a request waiting."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from ..errors import WAITS_LOG

# The least time between two messages, since many requests can be waiting for the same reason.
_SECONDS_BETWEEN = 10


class _Handler(logging.Handler):
    def __init__(self, show: Callable[[str], object]) -> None:
        super().__init__()
        self._show = show
        self._quiet_until = monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        if monotonic() >= self._quiet_until:
            self._quiet_until = monotonic() + _SECONDS_BETWEEN
            self._show(record.getMessage())


@contextmanager
def showing_waits(show: Callable[[str], object]) -> Iterator[None]:
    """Pass each reason for a wait to `show`. If such blocks are nested, only the innermost is told."""
    handlers, level = WAITS_LOG.handlers, WAITS_LOG.level
    WAITS_LOG.handlers = [_Handler(show)]
    WAITS_LOG.setLevel(logging.INFO)
    try:
        yield
    finally:
        WAITS_LOG.handlers = handlers
        WAITS_LOG.setLevel(level)
