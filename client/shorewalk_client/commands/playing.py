"""`shorewalk new`, `club`, `join` and `watch`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import click

from shorewalk_protocol import Link, Refused, ShorewalkError
from shorewalk_protocol.bots import Accepted
from shorewalk_protocol.errors import ErrorCode
from shorewalk_protocol.links import DEFAULT_SERVER, server_address
from shorewalk_protocol.pushes import Left
from shorewalk_protocol.replies import NumberedRecord

from ..bots.own_server import on_server
from ..client import Client
from ..errors import Unreachable
from ..room import Room
from ..tasks import until_all_end
from ..terminal.commands.hosting import if_asleep, recovery
from ..terminal.commands.seats import invite
from ..terminal.controller import Controller, connect_as, enter_room
from ..terminal.dialog import Choice, Dialog
from ..terminal.games import GAMES
from ..terminal.options import is_plain, link_argument, name_option, plain_option, read_link, server_option
from ..terminal.plain import Plain, dialog_lines, is_typed, say
from ..terminal.setups import GAME_ARGUMENT, HOUSE_GAMES, HOUSE_LEVELS, SETUP_OPTIONS, Setup
from ..terminal.words import listed, rejoin_command, shell_word
from .names import ask_whose_place, choose, last_name, opened_by_a_stranger, player_name, remember_name, who_opens
from .progress import carry_on_with
from .records import record_as_json, say_json
from .redeeming import accept_invitation, add_this_device

# The refusals after which someone who has played in the room can knock.
_SHUT = ("locked", "code-replaced")
_with_option = click.option(
    "--with",
    "others",
    multiple=True,
    metavar="NAME",
    help="Another player at this device. Whoever is on turn has the keys.",
)


@click.command(
    "new",
    help=f"""Make a room, and get the link to invite others with.

    GAME is {listed(GAMES, "or")}. Left out, the options tell, and with none it is {next(iter(GAMES))}.

    It prints the play, watch and recovery links. For a puzzle, give one of --level, --number and --challenge.
    """,
)
@name_option
@_with_option
@click.option(
    "--bot",
    type=click.Choice(HOUSE_LEVELS, case_sensitive=False),
    help=f"Play {HOUSE_GAMES} against a house bot. This needs no server.",
)
@server_option
@plain_option
def new_command(
    name: str | None, others: Sequence[str], bot: str | None, server: str | None, plain: bool, **flags: Any
) -> None:
    setup = Setup.read(**flags)
    game, is_exercise = GAMES[setup.game], "exercise" in setup.options
    if bot and is_exercise:
        raise ShorewalkError("In an exercise the house defends as long as it can. Leave --bot out.")
    if bot and bot not in game.house_levels:
        raise ShorewalkError(f"House bots play only {HOUSE_GAMES}.{' In a puzzle, ask for a hint.' * (not game.sides)}")

    async def create(client: Client) -> Room:
        room = await client.create(setup.game, bot=bot, **await setup.options_for(client))
        say(filter(None, [await setup.keep_drawing(client)]), error=True)
        return room

    session = _Session(server or DEFAULT_SERVER, player_name(name), is_plain(plain), others, is_new=True)
    try:
        session.run(create)
    except Unreachable:
        if server or not (bot or is_exercise):
            raise
        say(["No server is running on this machine, so this room lasts only until you leave."])
        replace(session, is_temporary=True).run(create)


# Before --server and --plain in the help.
new_command.params[-2:-2] = [GAME_ARGUMENT, *SETUP_OPTIONS]


@click.command("club")
@click.argument("title", nargs=-1)
@name_option
@server_option
@plain_option
def club_command(title: tuple[str, ...], name: str | None, server: str | None, plain: bool) -> None:
    """Make a club, for a class or a contest of bots.

    TITLE is what the club is called. Its members come in with `shorewalk join`, and `shorewalk rooms` lists it.
    """
    session = _Session(server or DEFAULT_SERVER, player_name(name), is_plain(plain), is_new=True)
    session.run(lambda client: client.create("club", name=" ".join(title)))


@click.command("join")
@link_argument
@name_option
@_with_option
@click.option("--knock", is_flag=True, help="If the link no longer lets you in, ask for your old place, and wait.")
@click.option("--carry-on", metavar="WHICH", help='Switch back to a challenge that "shorewalk progress" lists.')
@server_option
@plain_option
def join_command(
    link: tuple[str, ...],
    name: str | None,
    others: Sequence[str],
    knock: bool,
    carry_on: str | None,
    server: str | None,
    plain: bool,
) -> None:
    """Play in a room, or come back to it.

    LINK is the room's link as you got it, or its code alone. It opens as whoever at this terminal is in that room. If
    that is unclear, it asks, and a pipe needs --name.

    Your key or a device link makes this terminal you. At a server's new address, give the key's code and --server. A
    standing bot's link makes a room with that bot. A recovery link and an invitation open here too.

    In the room, "help" lists the commands. Lines that are piped in are a script, and each waits for its turn.
    """
    found, plain = read_link(link, server), is_plain(plain)
    opened = opened_by_a_stranger(found)
    kind = None if isinstance(opened, Refused) else opened.kind
    if kind in ("device", "key"):
        asyncio.run(add_this_device(found, name))
    elif kind in ("invitation", "owner"):
        asyncio.run(accept_invitation(found, player_name(name)))
    elif kind == "bot":
        _Session(str(found.server), player_name(name), plain, others).run(partial(_new_room_with_bot, code=found.code))
    else:
        name = who_opens(found, opened, plain, others) if name is None else name
        is_guess = name is None and last_name() is not None
        session = _Session(str(found.server), player_name(name), plain, others, carry_on=carry_on)
        try:
            # An old link can still lead a member back in, or to a knock.
            _join(found.code, session, knock, is_guess)
        except Refused as refusal:
            if isinstance(opened, Refused) and refusal.code == ErrorCode.UNKNOWN_CODE:
                if opened.reason:
                    raise opened from None
                # The server cannot tell a key that has ended from a room's code that it never had.
                raise ShorewalkError(f"{opened} A key no longer works once it is replaced or ended.") from None
            raise


def _join(code: str, session: "_Session", may_knock: bool, is_guess: bool) -> None:
    """Join, and offer a way on if that is refused. `is_guess` says that the name is only the one that was used last."""
    mine, name, knock = session, str(session.name), False
    while True:
        try:
            session.run(partial(_enter, code=code, knock=knock))
            return
        except Refused as refusal:
            if refusal.reason in _SHUT and not knock:
                choice = "knock" if may_knock else _ask_about_knocking(refusal, session.plain)
            elif refusal.reason == "would-merge":
                choice = _ask_whose_link(str(session.name), session.plain)
            else:
                raise
        choice, _, owner = choice.partition(" ")
        if not choice:
            say(["Nothing was changed."])
            return
        knock = choice == "knock"
        if knock and is_guess:
            session = replace(session, name=ask_whose_place(session.server, session.plain))
        if owner:
            session = replace(mine, name=owner, others=[name, *mine.others], usual_name=name)


async def _enter(client: Client, *, code: str, knock: bool) -> Room:
    try:
        return await client.join(code)
    except Refused as refusal:
        if not knock or refusal.reason not in _SHUT:
            raise
    knocked = await client.knock(code)
    if knocked.number:
        say([f"Tell these digits to someone who plays in that room: {knocked.number}"])
        say(["Waiting until they let you in. Or press Ctrl-C, and open the same link later."])
        await client.until_admitted(knocked.room)
    return await client.join(code)


async def _new_room_with_bot(client: Client, code: str) -> Room:
    bot = await client.bot(code)
    first = next((each for each in bot.accepts if each.game in GAMES), Accepted(next(iter(GAMES))))
    room = await client.create(first.game, bot=code, **({"rules": first.rules} if first.rules else {}))
    say(filter(None, [if_asleep(bot)]))
    return room


def _ask_about_knocking(refusal: Refused, plain: bool) -> str:
    """Ask whether to knock. Returns "knock", or an empty string."""
    if not is_typed():
        raise ShorewalkError(f"{refusal} If you have played there before, add --knock.", refusal.reason)
    choices = [Choice("Yes: ask to come back in", "knock"), Choice("No", "")]
    return choose(Dialog("Have you played in this room before?", [str(refusal)], choices), plain)


def _ask_whose_link(name: str, plain: bool) -> str:
    """Ask whose recovery link this is. Returns "with NAME", or an empty string."""
    fact = f"{name} has played in this room, and this link is for the host's place."
    if not is_typed():
        raise ShorewalkError(f"{fact} Add --name THEIR_NAME --with {shell_word(name)}.", "would-merge")
    choices = [
        Choice("Add the host as a second player on this device…", "with", "Their name?"),
        Choice("Stop, and change nothing", ""),
    ]
    return choose(Dialog("Whose link is this?", [fact], choices), plain)


@click.command("watch")
@link_argument
@click.option("--name", help="Watch as this member, whose old links still work. [default: as a stranger]")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each view, and for each finished game.")
@server_option
@plain_option
def watch_command(link: tuple[str, ...], name: str | None, as_json: bool, server: str | None, plain: bool) -> None:
    """Look on, without taking a seat.

    The play link works too, and no name is needed. With --json, each line has the type update, finished (exactly once
    for each game) or, at the end, left.
    """
    found = read_link(link, server)
    if as_json:
        asyncio.run(_watch_as_json(found, name))
        return
    session = _Session(str(found.server), name, is_plain(plain))
    session.run(lambda client: client.join(found.code, watch=True))


async def _watch_as_json(link: Link, name: str | None) -> None:
    async def views(room: Room) -> None:
        async for view in room:
            say_json({"type": "update", "room": room.id, "version": room.version, "view": view})

    async def games(finished: AsyncIterator[NumberedRecord]) -> None:
        async for game in finished:
            say_json({"type": "finished", **record_as_json(game)})

    async with connect_as(str(link.server), name) as client:
        room = await client.join(link.code, watch=True)
        await until_all_end(views(room), games(room.finished()))
        say_json(Left(room.id, str(room.left)))


@dataclass(frozen=True, slots=True)
class _Session:
    server: str
    name: str | None
    plain: bool
    others: Sequence[str] = ()
    is_new: bool = False
    # The default name from now on, if it is not `name`.
    usual_name: str | None = None
    # Whether to play on a server that is started for this session, in place of `server`.
    is_temporary: bool = False
    carry_on: str | None = None

    def run(self, enter: Callable[[Client], Awaitable[Room]]) -> None:
        asyncio.run(on_server(None if self.is_temporary else self.server, partial(self._run, enter)))

    async def _run(self, enter: Callable[[Client], Awaitable[Room]], server: str) -> None:
        async with enter_room(server, self.name, enter, self.is_temporary) as controller:
            if controller.mine:
                remember_name(self.usual_name or controller.me.client.name)
            shows_links = self.is_new and not self.is_temporary
            links = [await invite(controller, ""), await recovery(controller, "")] if shows_links else []
            for name in self.others:
                await controller.add_player(name)
            if self.carry_on:
                await carry_on_with(controller, self.carry_on)
            try:
                refused = await self._play(controller, links)
            except asyncio.CancelledError:
                await _say_goodbye(controller, self.is_temporary)
                raise
            await _say_goodbye(controller, self.is_temporary)
        if refused:
            raise click.exceptions.Exit(1)

    async def _play(self, controller: Controller, links: Sequence[Dialog]) -> int:
        """Run a front end, and return how many piped lines were refused."""
        opening = [line for dialog in links for line in dialog_lines(dialog)[1:]]
        if self.plain:
            return await Plain(controller).play(opening)
        from ..terminal.screen.app import play  # Textual takes longer to import than most commands take to run.

        # Printed first, so that the links are still in the terminal after the full screen closes.
        say(opening)
        await play(controller)
        return 0


async def _say_goodbye(controller: Controller, is_temporary: bool) -> None:
    if controller.ended.done():
        say([controller.ended.result()])
    elif is_temporary:
        say(["This room was not kept. To keep your games, start shorewalk-server first."])
    elif (room := controller.club or controller.me.room).member:
        # Ask for the link again, because the one that came here may have been for one use, or have been replaced.
        command = "shorewalk rooms"
        with suppress(TimeoutError, ShorewalkError):
            async with asyncio.timeout(2 * controller.connected):
                link = Link.parse((await room.links()).play)
                names = [each.client.name for each in controller.players]
                command = rejoin_command(Link(link.code, server_address(controller.server)), names)
        if controller.unanswered:
            say(["The server had not yet answered what you did last, so that may not have happened."])
        say([f"Your place is kept. To come back: {command}"])
