"""Flags and arguments that several commands take.

The protocol is imported where it is used, since `shorewalk --help` needs this file and should not wait for that.
"""

import math
import os
import sys
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from shorewalk_protocol import Link


def _address(text: str) -> str:
    from shorewalk_protocol.links import address_with_credentials

    return address_with_credentials(text)


any_server_option = partial(
    click.option, "--server", type=_address, metavar="URL", envvar="SHOREWALK_SERVER", show_envvar=True
)
server_option = any_server_option(help="The server, where no link names one. [default: the one on this machine]")
bots_server_option = any_server_option(help="The server to make rooms on. [default: a temporary one]")
name_option = click.option(
    "--name",
    envvar="SHOREWALK_NAME",
    show_envvar=True,
    help="Who you are. Each name on this machine is a player of its own. [default: the last one used]",
)
plain_option = click.option(
    "--plain",
    is_flag=True,
    envvar="SHOREWALK_PLAIN",
    show_envvar=True,
    help="Go line by line, for a screen reader. Pipes get this without asking.",
)
# A link that is pasted with spaces in it and no quotes arrives as several arguments.
link_argument = click.argument("link", nargs=-1, required=True, metavar="LINK")


def _finite(_context: click.Context, _option: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and not math.isfinite(seconds):
        raise click.BadParameter(f"{seconds} is not a number of seconds.")
    return seconds


seconds_option = partial(
    click.option, "--seconds", type=click.FloatRange(0, min_open=True), callback=_finite, show_default=True, metavar="N"
)


def read_link(words: tuple[str, ...], server: str | None) -> "Link":
    """Read a link, and fill in its server if the code came alone. The result may hold a password, so never show it."""
    from shorewalk_protocol.links import DEFAULT_SERVER, Link, find_link, many_links

    code, address = find_link(" ".join(words))
    # A second link that is cut short would pass for the rest of a sentence.
    addresses = [word for word in words if "://" in word]
    if len(addresses) > 1 and not all(_has_code(word) for word in addresses):
        raise many_links()
    return Link(code, with_credentials(address, server) if address else server or DEFAULT_SERVER)


def _has_code(word: str) -> bool:
    from shorewalk_protocol import Malformed
    from shorewalk_protocol.links import find_link

    with suppress(Malformed):
        return bool(find_link(word))
    return False


def with_credentials(address: str, server: str | None) -> str:
    """Use --server in place of `address` if it is the same server, since only it can hold a proxy's password."""
    from shorewalk_protocol.links import server_address

    return server if server and server_address(server) == address else address


def is_plain(asked: bool) -> bool:
    terminals = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
    return asked or not terminals or os.environ.get("TERM") == "dumb"
