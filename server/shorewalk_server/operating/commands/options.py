"""What the server's commands share: flags, their types, and one line for each failure."""

import asyncio
import ipaddress
import re
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from shorewalk_protocol.errors import ShorewalkError

from ...runtime.documents.kind import Unreadable
from ...stores import default_place
from ...stores.interface import CannotOpen, Unavailable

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
    """Seconds, from such as `90s`, `12h`, `7d` or `never`."""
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
