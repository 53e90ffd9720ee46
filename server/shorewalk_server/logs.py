"""The log, readable or as JSON. It holds no token, code or password."""

import asyncio
import json
import logging
import math
import time
import traceback
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from shorewalk_protocol.text import printable

log = logging.getLogger(__name__)

# A failure that goes on is mentioned again after an hour. One that comes back after it had ended, after ten minutes.
REMIND_SECONDS, RELAPSE_SECONDS = 3600, 600
# How often the very same warning or error is written in `REMIND_SECONDS`, and how many different ones are counted.
MOST_REPEATS, MOST_COUNTED = 10, 1000


@dataclass(slots=True)
class _Outage:
    told_at: float = -math.inf
    # Whether the failure has been logged, and the recovery not yet.
    is_open: bool = False
    untold: int = 0


class Outages:
    """Logs that something fails, and that it works again, in a few lines however often either happens.

    `what` names the thing. It is kept for ever, so it must come from a small set.
    """

    def __init__(self, log: logging.Logger, level: int = logging.WARNING) -> None:
        self._log, self._level = log, level
        self._outages: dict[Hashable, _Outage] = {}

    def failed(self, what: Hashable, message: str) -> None:
        outage, now = self._outages.setdefault(what, _Outage()), time.monotonic()
        if now - outage.told_at < (REMIND_SECONDS if outage.is_open else RELAPSE_SECONDS):
            outage.untold += 1
        else:
            self._log.log(self._level, "%s%s", message, _left_out(outage.untold))
            self._outages[what] = _Outage(now, is_open=True)

    def worked(self, what: Hashable, message: str) -> None:
        if (outage := self._outages.get(what)) and outage.is_open:
            self._log.info("%s%s", message, _left_out(outage.untold))
            outage.is_open, outage.untold = False, 0


def _left_out(failures: int) -> str:
    return f" Failures since the last such line: {failures}." if failures else ""


class _FewRepeats(logging.Filter):
    """Limits repeats of a failure that no `Outages` tracks, such as an engine that cannot start."""

    def __init__(self) -> None:
        super().__init__()
        self._counts: dict[tuple[str, str], int] = {}
        self._until = -math.inf

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        if time.monotonic() >= self._until or len(self._counts) > MOST_COUNTED:
            self._counts, self._until = {}, time.monotonic() + REMIND_SECONDS
        line = record.getMessage(), _trace(record)
        count = self._counts[line] = self._counts.get(line, 0) + 1
        if count == MOST_REPEATS:
            record.msg, record.args = f"{line[0]} Repeats of this line are left out for up to an hour.", None
        return count <= MOST_REPEATS


class _Readable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {printable(record.getMessage())}"
        return f"{line}\n{trace}" if (trace := _trace(record)) else line


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        return json.dumps(fields | {"exception": trace} if (trace := _trace(record)) else fields)


FORMATS = {"text": _Readable, "json": _Json}


def start_logging(format: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(FORMATS[format]())
    handler.addFilter(_FewRepeats())
    # Below WARNING, libraries log what they send and receive.
    logging.basicConfig(level=max(logging.WARNING, getattr(logging, level.upper())), handlers=[handler], force=True)
    logging.getLogger("shorewalk_server").setLevel(level.upper())
    logging.captureWarnings(True)


def log_loop_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Replaces asyncio's own handler, which would log a callback's arguments, and so perhaps a token."""
    log.error("%s", context["message"].partition("(")[0].strip(), exc_info=context.get("exception"))


def _trace(record: logging.LogRecord) -> str:
    """An exception's traceback and type. Its text is left out, because that may quote whatever a client sent."""
    error = record.exc_info[1] if record.exc_info else None
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = inner or error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "\nwhich led to\n".join(map(_one_trace, reversed(chain)))


def _one_trace(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    cause = f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}{cause}"
