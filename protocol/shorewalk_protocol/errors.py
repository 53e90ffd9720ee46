"""The three kinds of error: malformed text, an illegal move, and a server's refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum


class ErrorCode(StrEnum):
    """Why a request failed. A later server may add codes, so the wire carries a plain string."""

    BAD_MESSAGE = "bad-message"
    HELLO_FIRST = "hello-first"
    UNKNOWN_CODE = "unknown-code"
    NOT_ALLOWED = "not-allowed"
    NOT_YOUR_TURN = "not-your-turn"
    ILLEGAL_MOVE = "illegal-move"
    STALE = "stale"
    BAD_OPTIONS = "bad-options"
    BAD_RECORD = "bad-record"
    NO_SOLUTION = "no-solution"
    MANY_SOLUTIONS = "many-solutions"
    SLOW_DOWN = "slow-down"
    UNAVAILABLE = "unavailable"


# After one of these refusals, a client sends the same request again, under the same id.
TRY_AGAIN = frozenset({ErrorCode.SLOW_DOWN, ErrorCode.UNAVAILABLE})


class ShorewalkError(Exception):
    """Base of every error that Shorewalk raises on purpose.

    `str(error)` is a sentence for a person. `reason` names the cause for a program or a translation.
    """

    def __init__(self, message: str, reason: str | None = None) -> None:
        super().__init__(message)
        self.reason = reason


class Malformed(ShorewalkError, ValueError):
    """Text that does not spell a cell, an area, a challenge, a record or a link."""


class Illegal(ShorewalkError, ValueError):
    """A well-formed move, or set of rules, that the game does not allow."""


class Refused(ShorewalkError):
    """A server's refusal. `code` is an `ErrorCode`, `reason` narrows it down, and `retry_after` is in seconds."""

    def __init__(self, code: str, message: str, reason: str | None = None, retry_after: float | None = None) -> None:
        super().__init__(message, reason)
        self.code = code
        self.retry_after = retry_after

    def __reduce__(self) -> tuple[type["Refused"], tuple[object, ...]]:
        return type(self), (self.code, str(self), self.reason, self.retry_after)


def not_allowed(reason: str, message: str) -> Refused:
    return Refused(ErrorCode.NOT_ALLOWED, message, reason)


@contextmanager
def refused_as(code: ErrorCode) -> Iterator[None]:
    """Turn a `Malformed` or an `Illegal` in the block into a server's refusal, with the same message and reason."""
    try:
        yield
    except (Malformed, Illegal) as error:
        raise Refused(code, str(error), error.reason) from None
