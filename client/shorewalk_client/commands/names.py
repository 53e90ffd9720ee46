"""Which player a command acts as."""

import getpass
from contextlib import suppress
from pathlib import Path

import click

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.text import decode_saved

from ..terminal.plain import is_typed
from ..tokens import TokenFile


def _last_name_file() -> Path:
    # The token file's latest entry will not do: it may be a program's, or a second player's at this device.
    path = TokenFile().path
    return path.with_name(f"{path.name}.name")


def last_name() -> str | None:
    with suppress(OSError, Malformed):
        return clean_name(decode_saved(_last_name_file().read_bytes()))
    return None


def remember_name(name: str) -> None:
    # Without the file, the name is asked for again, which is no reason to stop a game.
    with suppress(OSError):
        _last_name_file().write_text(f"{name}\n", encoding="utf-8")


def player_name(given: str | None) -> str:
    """The name given, or the last one used. The first time it is asked for or, in a pipe, is the login's."""
    if given is not None:
        return given
    if name := last_name():
        return name
    if is_typed():
        return str(click.prompt("What is your name?", prompt_suffix=" ", err=True))
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return "Player"
