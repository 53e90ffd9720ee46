"""`shorewalk add-device`, `devices`, `sign-out`, `rename` and `forget`."""

import asyncio
import io
import sys
from collections.abc import Awaitable, Callable
from typing import TypeVar

import click

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.links import server_address
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.people import Device
from shorewalk_protocol.text import quoted

from ..client import Client
from ..sockets import is_this_machine
from ..terminal.commands.seats import ONLY_HERE
from ..terminal.controller import connect_as
from ..terminal.options import any_server_option, is_plain, name_option, plain_option
from ..terminal.plain import is_typed, say
from ..terminal.words import moment, shell_word
from ..tokens import Known, TokenFile
from .names import last_name, remember_name

T = TypeVar("T")

_server_option = any_server_option(help="The server. [default: the one that this name used last]")
_ID_SHOWN = 6


def _who(name: str | None, server: str | None) -> Known:
    """These commands make no new player, which would hide a mistyped name."""
    name, file = name or last_name(), TokenFile()
    found = [each for each in file.players(name) if server is None or file.find(server, each.name) == each]
    if found:
        # A server on this machine is also listed under its public address, which may be a tunnel's that has ended.
        same = (each for each in found if each.token == found[0].token and is_this_machine(each.server))
        return next(same, found[0])
    who = "Nobody" if name is None else f"Nobody called {quoted(name)}"
    raise ShorewalkError(f"{who} has played from this terminal{f' on {server_address(server)}' if server else ''}.")


def _ask(known: Known, server: str | None, request: Callable[[Client], Awaitable[T]]) -> T:
    async def run() -> T:
        async with connect_as(server or known.server, known.name) as client:
            return await request(client)

    return asyncio.run(run())


@click.command("add-device")
@name_option
@_server_option
@plain_option
def add_device_command(name: str | None, server: str | None, plain: bool) -> None:
    """Get a link and a QR code that make another device you too."""
    known = _who(name, server)
    link = _ask(known, server, Client.device_link)
    if is_this_machine(link):
        say([ONLY_HERE])
    elif not is_plain(plain) and sys.stdout.encoding.lower().startswith("utf"):
        _draw_qr_code(link)
    say([f"To be {known.name} too: {link}"])
    say(['Open it in a browser, or with "shorewalk join". It works once, within ten minutes.'])
    say(["Whoever opens it has all your rooms, so keep it to yourself."])


def _draw_qr_code(link: str) -> None:
    import segno

    segno.make_qr(link).terminal(drawing := io.StringIO(), border=2, compact=True)
    for line in drawing.getvalue().splitlines():
        # A scanner needs dark on light, whatever the terminal's own colours are.
        click.secho(line, fg="bright_white", bg="black")


def _describe(device: Device) -> str:
    facts = {
        device.label or "A device": True,
        f"added {moment(device.added or 0)}": device.added,
        "gets notifications": device.subscribed,
        "this one": device.current,
    }
    return ", ".join(fact for fact, true in facts.items() if true)


def _short_id(device: Device) -> str:
    """Not a position in the list: with that, a repeated `sign-out` would hit the next device."""
    return "".join(filter(str.isalnum, device.device))[:_ID_SHOWN].lower()


@click.command("devices")
@name_option
@_server_option
def devices_command(name: str | None, server: str | None) -> None:
    """List the devices that are you."""
    known = _who(name, server)
    devices = _ask(known, server, Client.devices)
    say([f"{known.name} on {known.server}", *(f"  {_short_id(each)}  {_describe(each)}" for each in devices)])
    say(['"shorewalk add-device" adds one.' + ' "shorewalk sign-out ID" signs one out.' * (len(devices) > 1)])


@click.command("sign-out")
@click.argument("id")
@name_option
@_server_option
def sign_out_command(id: str, name: str | None, server: str | None) -> None:
    """Sign one of your devices out, for good.

    ID is the first word of its line in "shorewalk devices".
    """

    async def sign_out(client: Client) -> Device:
        for device in await client.devices():
            if _short_id(device) == id.strip().lower():
                await client.sign_out(device.device)
                if device.current:
                    TokenFile().drop(client.token)
                return device
        raise ShorewalkError(f'{client.name} has no device {quoted(id)}. "shorewalk devices" lists them.')

    say([f"Signed out: {_describe(_ask(_who(name, server), server, sign_out))}."])


@click.command("rename")
@click.argument("words", nargs=-1, required=True, metavar="NEW_NAME")
@name_option
@_server_option
def rename_command(words: tuple[str, ...], name: str | None, server: str | None) -> None:
    """Change the name that all your rooms show."""
    known, new = _who(name, server), clean_name(" ".join(words))
    _ask(known, server, lambda client: client.rename(new))
    say([f"{known.name} is now called {new}, in every room on {known.server}"])
    if (entry := TokenFile().find(known.server, new)) is None or entry.token != known.token:
        say([f"Another player here has that name, so you are still --name {shell_word(known.name)}."])
    elif all(each.token == known.token for each in TokenFile().players(known.name)):
        # On any other server the new name would be a new player.
        remember_name(new)


@click.command("forget")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@name_option
@_server_option
def forget_command(yes: bool, name: str | None, server: str | None) -> None:
    """Have a server forget your name and devices, for good."""
    known = _who(name, server)
    cost = (
        f"This signs out every device of {known.name} on {known.server} "
        'and leaves "?" in their rooms, clubs and records, for good.'
    )
    if not yes:
        if not is_typed():
            raise ShorewalkError(f"{cost} To go on, add --yes.")
        say([cost])
        if not click.confirm("Go on?"):
            say(["Nothing was changed."])
            return
    _ask(known, server, Client.forget)
    say([f"{known.name} is forgotten. A record that was imported from a text keeps the names in it."])
