"""What the server's commands share: flags, their types, progress, and one line for each failure."""

import asyncio
import ipaddress
import math
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import click

from shorewalk_protocol.errors import ShorewalkError
from shorewalk_protocol.text import printable

from ...runtime.documents.kind import Unreadable
from ...stores import default_place
from ...stores.interface import CannotOpen, Unavailable

P = ParamSpec("P")
T = TypeVar("T")
Decorated = TypeVar("Decorated", bound=Callable[..., Any])

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "y": 365 * 86400}


def flag(name: str, *names: str, **settings: Any) -> Callable[[Decorated], Decorated]:
    """An option that can also be set by its SHOREWALK_ variable."""
    variable = "SHOREWALK_" + name.removeprefix("--").replace("-", "_").upper()
    return click.option(name, *names, envvar=variable, show_envvar=True, **settings)


store_flag = flag(
    "--store",
    metavar="PATH|URL",
    help="A SQLite file, or redis://… for many nodes. [default: rooms.sqlite in your data folder]",
)


def chosen_store(store: str | None) -> str:
    """The store that was named after the command, or before it, or else the default."""
    return store or click.get_current_context().find_root().params.get("store") or default_place()


def unsafe_allowed() -> bool:
    """Whether --unsafe-store was given before the command, or by its variable."""
    return bool(click.get_current_context().find_root().params.get("unsafe_store"))


def duration(text: str) -> float:
    """Read a time such as `90s`, `12h`, `7d` or `never` as seconds."""
    if text.strip().lower() == "never":
        return float("inf")
    found = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([smhdwy])", text.strip().lower())
    if not found or not float(found[1]):
        raise ValueError(f"{text!r} is not a time such as 90s, 30m, 12h, 7d, 2w, 1y or never.")
    return float(found[1]) * _UNITS[found[2]]


def network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    return ipaddress.ip_network(text.strip(), strict=False)


def run(work: Coroutine[Any, Any, T]) -> T:
    with one_line_errors():
        if sys.platform == "win32":
            return asyncio.run(work)
        import uvloop

        return uvloop.run(work)


def blocking(command: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """Lets a command be a coroutine."""
    return wraps(command)(lambda *given, **named: run(command(*given, **named)))


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (CannotOpen, ShorewalkError) as error:
        raise click.ClickException(str(error)) from None
    except Unavailable as error:
        raise click.ClickException(f"The store does not answer: {error}") from None
    except Unreadable as error:
        raise click.ClickException(f"A room cannot be read: {error}.") from None


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def counted_by_kind(counts: Counter[str]) -> str:
    return printable(" and ".join(counted(count, kind) for kind, count in counts.most_common() if count))


class Progress:
    """How far a job has come, on standard error: in a terminal one line that changes, and in a log one now and then."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._terminal = sys.stderr.isatty()
        self._shown_at = -math.inf

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if done < total and now - self._shown_at < (0.1 if self._terminal else 3):
            return
        self._shown_at = now
        line = f"{self._label}: {done:,} of {counted(total, 'item')}"
        click.echo("\r" * self._terminal + line, err=True, nl=done == total or not self._terminal)
