"""`shorewalk new`, `join` and `watch`."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import click

from shorewalk_protocol import Link, Refused, ShorewalkError
from shorewalk_protocol.four_shore import BOT_LEVELS
from shorewalk_protocol.four_shore.wire import GAME as FOUR_SHORE
from shorewalk_protocol.links import DEFAULT_SERVER, server_address

from ..client import Client
from ..room import Room
from ..terminal.plain import Plain, is_typed, pick, say, sheet_lines
from ..terminal.setups import Setup, setup_parameters
from ..terminal.sheets import Choice, Sheet
from ..terminal.sitting import Sitting, sit_down
from ..terminal.verbs.hosting import recovery
from ..terminal.verbs.seats import invite
from ..terminal.words import come_back
from .names import player_name, remember_name
from .options import is_plain, link_argument, name_option, plain_option, read_link, server_option

_with_option = click.option(
    "--with", "others", multiple=True, metavar="NAME", help="Another player, who shares this device with you."
)


@click.command("new")
@name_option
@_with_option
@click.option("--bot", type=click.Choice(BOT_LEVELS, case_sensitive=False), help="Play 4 Shore against a house bot.")
@setup_parameters
@server_option
@plain_option
def new_command(
    name: str | None, others: Sequence[str], bot: str | None, server: str | None, plain: bool, **flags: Any
) -> None:
    """Make a room, and get the link to invite others with.

    GAME is four-shore or walk-the-dog. Left out, the options tell, and with none it is four-shore.
    """
    setup = Setup.read(**flags)
    if bot and setup.game != FOUR_SHORE:
        raise ShorewalkError("House bots play only 4 Shore. In a puzzle, ask for a hint.")

    async def create(client: Client) -> Room:
        room = await client.create(setup.game, **setup.options)
        if bot:
            await room.act("add-bot", level=bot)
        return room

    _Visit(server or DEFAULT_SERVER, player_name(name), is_plain(plain), others, is_new=True).run(create)


@click.command("join")
@link_argument
@name_option
@_with_option
@click.option("--merge", is_flag=True, help="Become one player with the member whose seat or recovery link this is.")
@server_option
@plain_option
def join_command(
    link: tuple[str, ...], name: str | None, others: Sequence[str], merge: bool, server: str | None, plain: bool
) -> None:
    """Play in a room, or come back to it.

    LINK is the room's link as you got it, or its code alone. A seat link and a recovery link open here too.
    """
    found = read_link(link, server)
    name = player_name(name)
    visit = mine = _Visit(str(found.server), name, is_plain(plain), others)
    while True:
        try:
            visit.run(partial(Client.join, link=found.code, merge=merge))
            return
        except Refused as refusal:
            if refusal.reason != "would-merge":
                raise
        choice, _, owner = _ask_about_merging(str(visit.name), visit.plain).partition(" ")
        if not choice:
            say(["Nothing was changed."])
            return
        merge = choice == "merge"
        if owner:
            visit = replace(mine, name=owner, others=[name, *others], usual_name=name)


def _ask_about_merging(name: str, plain: bool) -> str:
    """The answer is "with NAME", "merge", or empty."""
    facts = [
        f"{name} has played in this room, and this link is for another member's place.",
        "Merging makes the two one player for good, wins and all.",
    ]
    if not is_typed():
        flags = f"To play beside them here, add --name THEIR_NAME --with {shlex.quote(name)}. To merge, add --merge."
        raise ShorewalkError(" ".join([*facts, flags]), "would-merge")
    choices = [
        Choice("Someone else's: add them as a second player on this device…", "with", "Their name?"),
        Choice(f"{name}'s own: merge the two players", "merge"),
        Choice("Stop, and change nothing", ""),
    ]
    sheet = Sheet("Whose link is this?", facts, choices)
    if plain:
        return pick(sheet) or ""
    from ..terminal.screen import app

    return app.pick(sheet) or ""


@click.command("watch")
@link_argument
@click.option("--name", help="Watch as this member, whose old links still work. [default: as a stranger]")
@server_option
@plain_option
def watch_command(link: tuple[str, ...], name: str | None, server: str | None, plain: bool) -> None:
    """Look on, without taking a seat."""
    found = read_link(link, server)
    visit = _Visit(str(found.server), name, is_plain(plain))
    visit.run(lambda client: client.join(found.code, watch=True))


@dataclass(frozen=True, slots=True)
class _Visit:
    server: str
    name: str | None
    plain: bool
    others: Sequence[str] = ()
    is_new: bool = False
    # The default name from now on, if it is not `name`.
    usual_name: str | None = None

    def run(self, enter: Callable[[Client], Awaitable[Room]]) -> None:
        if asyncio.run(self._stay(enter)):
            raise click.exceptions.Exit(1)

    async def _stay(self, enter: Callable[[Client], Awaitable[Room]]) -> int:
        """How many piped lines were refused."""
        async with sit_down(self.server, self.name, enter) as sitting:
            if sitting.mine:
                remember_name(self.usual_name or sitting.me.client.name)
            links = [await invite(sitting, ""), await recovery(sitting, "")] if self.is_new else []
            for name in self.others:
                await sitting.add_player(name)
            try:
                refused = await self._play(sitting, links)
            except asyncio.CancelledError:
                await _say_goodbye(sitting)
                raise
            await _say_goodbye(sitting)
            return refused

    async def _play(self, sitting: Sitting, links: Sequence[Sheet]) -> int:
        opening = [line for sheet in links for line in sheet_lines(sheet)[1:]]
        if self.plain:
            return await Plain(sitting).play(opening)
        from ..terminal.screen.app import play  # Textual takes longer to import than most commands take to run.

        # Said first, they are still there when the full screen has gone.
        say(opening)
        await play(sitting)
        return 0


async def _say_goodbye(sitting: Sitting) -> None:
    if sitting.ended.done():
        say([sitting.ended.result()])
    elif sitting.mine:
        # Asked afresh, because the link that came here may have been for one use, or have been replaced.
        command = "shorewalk rooms"
        with suppress(TimeoutError, ShorewalkError):
            async with asyncio.timeout(2 * sitting.connected):
                link = Link.parse((await sitting.me.room.links()).play)
                names = [each.client.name for each in sitting.players]
                command = come_back(Link(link.code, server_address(sitting.server)), names)
        if sitting.unanswered:
            say(["The server had not yet answered what you did last, so that may not have happened."])
        say([f"Your place is kept. To come back: {command}"])


COMMANDS: tuple[click.Command, ...] = (new_command, join_command, watch_command)
