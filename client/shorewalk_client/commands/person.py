"""`shorewalk key`, `add-device`, `devices`, `sign-out`, `rename` and `forget`."""

import asyncio
import io
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import click

from shorewalk_protocol import Link, ShorewalkError
from shorewalk_protocol.links import server_address
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.people import Device
from shorewalk_protocol.text import quoted

from ..client import Client
from ..sockets import is_this_machine
from ..terminal.cards import KeyCard, save_cards
from ..terminal.commands.seats import ONLY_HERE
from ..terminal.controller import connect_as
from ..terminal.options import any_server_option, is_plain, name_option, plain_option
from ..terminal.plain import is_typed, say
from ..terminal.words import moment, shell_word
from ..tokens import Known, TokenFile
from .names import forget_name, last_name, remember_name

T = TypeVar("T")

own_server_option = any_server_option(help="The server. [default: the one that this name used last]")
yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")
_ID_SHOWN = 6


def known_player(name: str | None, server: str | None) -> Known:
    """Find a player in the token file. An unknown name is an error, because a new player would hide a typo."""
    name, file = name or last_name(), TokenFile()
    found = file.players(name, server)
    if found:
        # A server on this machine is also listed under its public address, which may be a tunnel's that has ended.
        same = (each for each in found if each.token == found[0].token and is_this_machine(each.server))
        return next(same, found[0])
    who = "Nobody" if name is None else f"Nobody called {quoted(name)}"
    raise ShorewalkError(f"{who} has played from this terminal{f' on {server_address(server)}' if server else ''}.")


def ask_as(known: Known, server: str | None, request: Callable[[Client], Awaitable[T]]) -> T:
    async def run() -> T:
        async with connect_as(server or known.server, known.name) as client:
            return await request(client)

    return asyncio.run(run())


async def _has_key(client: Client) -> bool:
    return client.has_key


def confirm(cost: str, yes: bool) -> None:
    """Ends the command, unless the answer is yes."""
    if yes:
        return
    if not is_typed():
        raise ShorewalkError(f"{cost} To go on, add --yes.")
    say([cost])
    if not click.confirm("Go on?"):
        say(["Nothing was changed."])
        raise click.exceptions.Exit


@click.command("key")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Save it: as text, or to print as FILE.html.",
)
@yes_option
@name_option
@own_server_option
@plain_option
def key_command(output: Path | None, yes: bool, name: str | None, server: str | None, plain: bool) -> None:
    """Make a key that brings back all that is yours, on any device.

    It prints the key's link, its code and a QR code. A key cannot be shown again. A new one ends the old, so that asks
    first.
    """
    known = known_player(name, server)

    async def make(client: Client) -> list[KeyCard]:
        return [KeyCard(client._chosen_name or known.called or known.name, Link.parse(await client.make_key()))]

    if ask_as(known, server, _has_key):
        confirm(f"{known.name} has a key, which cannot be shown again. A new one ends it.", yes)
    if output and str(output) != "-":
        ask_as(known, server, lambda client: save_cards(output, lambda: make(client)))
        say([f"The key of {known.name} is saved in {output.absolute()}"])
    else:
        (card,) = ask_as(known, server, make)
        _draw_qr_code(str(card.link), plain)
        say([*card.lines(), "It cannot be shown again: write the code down."])


@click.command("add-device")
@name_option
@own_server_option
@plain_option
def add_device_command(name: str | None, server: str | None, plain: bool) -> None:
    """Get a link and a QR code that make another device you too.

    The link works once, for ten minutes. Open it in a browser, or with "shorewalk join".
    """
    known = known_player(name, server)
    link = ask_as(known, server, Client.device_link)
    _draw_qr_code(link, plain)
    say([f"To be {known.name} too: {link}"])
    say(['Open it in a browser, or with "shorewalk join". It works once, within ten minutes.'])
    say(["Whoever opens it has all your rooms, so keep it to yourself."])


def _draw_qr_code(link: str, plain: bool) -> None:
    if is_this_machine(link):
        say([ONLY_HERE])
        return
    if is_plain(plain) or not sys.stdout.encoding.lower().startswith("utf"):
        return
    import segno

    segno.make_qr(link).terminal(drawing := io.StringIO(), border=2, compact=True)
    for line in drawing.getvalue().splitlines():
        # A scanner needs dark on light, whatever the terminal's own colours are.
        click.secho(line, fg="bright_white", bg="black")


def _describe(device: Device) -> str:
    facts = {
        device.label or "A device": True,
        f"added {moment(device.added or 0)}": device.added,
        f"last used {moment(device.used or 0)}": device.used,
        "gets notifications": device.subscribed,
        "made your key": device.made_key,
        "this one": device.current,
    }
    return ", ".join(fact for fact, true in facts.items() if true)


def _short_id(device: Device) -> str:
    """A short, stable id for a device. With a position in the list, a repeated `sign-out` would hit the next device."""
    return "".join(filter(str.isalnum, device.device))[:_ID_SHOWN].lower()


@click.command("devices")
@name_option
@own_server_option
def devices_command(name: str | None, server: str | None) -> None:
    """List the devices that are you, each with its ID for "shorewalk sign-out"."""
    known = known_player(name, server)
    devices = ask_as(known, server, Client.devices)
    say([f"{known.name} on {known.server}", *(f"  {_short_id(each)}  {_describe(each)}" for each in devices)])
    say(['"shorewalk add-device" adds one.' + ' "shorewalk sign-out ID" signs one out.' * (len(devices) > 1)])


@click.command("sign-out")
@click.argument("id", required=False)
@yes_option
@name_option
@own_server_option
def sign_out_command(id: str | None, yes: bool, name: str | None, server: str | None) -> None:
    """Sign one of your devices out, for good.

    ID is the first word of its line in "shorewalk devices". Without one, it is this terminal.

    Signing out another device that made your key ends the key too. To sign out your only device, you need a key. Both
    ask first.
    """
    known = known_player(name, server)
    devices = ask_as(known, server, Client.devices)
    device = next((d for d in devices if (d.current if id is None else _short_id(d) == id.strip().lower())), None)
    if device is None:
        raise ShorewalkError(f'{known.name} has no device {quoted(id or "")}. "shorewalk devices" lists them.')
    ends_key = device.made_key and not device.current
    if ends_key:
        confirm(f"That device made the key of {known.name}, so signing it out ends the key too.", yes)
    elif len(devices) == 1:
        if not ask_as(known, server, _has_key):
            raise ShorewalkError(f'This is the only device of {known.name}. First make a key, with "shorewalk key".')
        confirm(f"This is the only device of {known.name}. Afterwards, only their key brings them back.", yes)
    names = _names_of(known)
    ask_as(known, server, lambda client: client.sign_out(device.device))
    if device.current:
        TokenFile().drop(known.token)
        forget_name(names)
    say([f"Signed out: {_describe(device)}.", *['"shorewalk key" makes a new key.'] * ends_key])


def _names_of(known: Known) -> list[str]:
    same = (each for each in TokenFile().players() if each.token == known.token)
    return [name for each in same for name in (each.name, each.called or each.name)]


@click.command("rename")
@click.argument("words", nargs=-1, required=True, metavar="NEW_NAME")
@name_option
@own_server_option
def rename_command(words: tuple[str, ...], name: str | None, server: str | None) -> None:
    """Change the name that all your rooms show.

    Afterwards, --name takes both the old name and the new one.
    """
    known, new = known_player(name, server), clean_name(" ".join(words))
    ask_as(known, server, lambda client: client.rename(new))
    say([f"{known.name} is now called {new}, in every room on {known.server}"])
    if (entry := TokenFile().find(known.server, new)) is None or entry.token != known.token:
        say([f"Another player here has that name, so you are still --name {shell_word(known.name)}."])
    elif all(each.token == known.token for each in TokenFile().players(known.name)):
        # On any other server the new name would be a new player.
        remember_name(new)


@click.command("forget")
@yes_option
@name_option
@own_server_option
def forget_command(yes: bool, name: str | None, server: str | None) -> None:
    """Have a server forget your name and devices, for good.

    It asks first. Every device is signed out, and your rooms and records show "?" in place of your name.
    """
    known = known_player(name, server)
    cost = (
        f"This signs out every device of {known.name} on {known.server} "
        'and leaves "?" in their rooms, clubs and records, for good.'
    )
    confirm(cost, yes)
    names = _names_of(known)
    ask_as(known, server, Client.forget)
    forget_name(names)
    say([f"{known.name} is forgotten. A record that was imported from a text keeps the names in it."])
