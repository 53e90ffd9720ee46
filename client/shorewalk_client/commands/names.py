"""Which player a command acts as."""

import asyncio
import getpass
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from shorewalk_protocol import Link, Refused, ShorewalkError
from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.replies import Opened
from shorewalk_protocol.text import decode_saved

from ..client import connect
from ..errors import Closed
from ..terminal.controller import connect_as
from ..terminal.dialog import Choice, Dialog
from ..terminal.plain import is_typed, pick
from ..terminal.words import are_alike, listed
from ..tokens import Known, TokenFile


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


def forget_name(names: Iterable[str]) -> None:
    """Forget the last name used if it is one of `names`, so that whoever comes next is asked for theirs."""
    last = last_name()
    if last and any(are_alike(last, name) for name in names):
        with suppress(OSError):
            _last_name_file().unlink()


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


def choose(dialog: Dialog, plain: bool) -> str:
    if plain:
        return pick(dialog) or ""
    from ..terminal.screen import app

    return app.pick(dialog) or ""


def ask_who(question: str, names: Iterable[str], plain: bool) -> str:
    """Ask for one of `names`, or for another name. In a pipe, raise an error that asks for --name."""
    names = [*dict.fromkeys(names)]
    if not is_typed():
        raise ShorewalkError(f"{question} Add --name, with {listed([*names, 'a new name'], 'or')}.")
    choices = [*(Choice(name, f"as {name}") for name in names), Choice("Someone else…", "as", "What is your name?")]
    if name := choose(Dialog(question, choices=choices), plain).partition(" ")[2]:
        return name
    raise click.Abort


def ask_whose_place(server: str, plain: bool) -> str:
    """Ask who is taking a place back. The last name used may be that of anyone who shares this terminal."""
    names = [each.name for each in TokenFile().people(server)] or [*filter(None, [last_name()])]
    return ask_who("Who is taking their place back?", names, plain) if names else player_name(None)


def opened_by_a_stranger(link: Link) -> Opened | Refused:
    """Find out a link's kind as a throwaway player. No name is asked for first, because a key needs none."""

    async def run() -> Opened:
        async with connect_as(str(link.server), None) as stranger:
            return await stranger.open(link.code)

    try:
        return asyncio.run(run())
    except Refused as refusal:
        return refusal


def who_opens(link: Link, opened: Opened | Refused, plain: bool, beside: Sequence[str] = ()) -> str | None:
    """The name at this terminal that a room's link is for, other than those `beside` it. None means the usual one."""
    file, server = TokenFile(), str(link.server)
    others = [file.find(server, name) for name in beside]
    people = [each for each in file.people(server) if all(not other or other.token != each.token for other in others)]
    is_recovery = isinstance(opened, Opened) and opened.kind == "recovery"
    # Do not try a wrong code as each person: the server would count every try as a guess.
    if isinstance(opened, Refused) and opened.reason != "code-replaced":
        return None

    async def belongs(known: Known) -> bool:
        with suppress(Refused, Closed):
            async with connect(server, name=known.name, token=known.token) as client:
                room = (opened if isinstance(opened, Opened) else await client.open(link.code)).room
                summary = await client.summary(str(room))
                return summary is not None and (summary.host == client.player or not is_recovery)
        return False

    members = [each for each in people if asyncio.run(belongs(each))]
    if len(members) == 1:
        return members[0].name
    if is_recovery:
        return ask_whose_place(server, plain)
    usual = file.find(server, last_name() or "")
    if is_typed():
        must_ask = len(people) > 1
    else:
        must_ask = bool(members) and all(not usual or usual.token != each.token for each in members)
    return ask_who("Who is playing?", (each.name for each in members + people), plain) if must_ask else None
