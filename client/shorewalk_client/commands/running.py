"""What `shorewalk bot` does: take a bot to a room, or make one for it, and tell its author what happens there."""

import asyncio
import logging
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial

from click import echo

from shorewalk_protocol import Refused, ShorewalkError, View
from shorewalk_protocol.bots import Accepted
from shorewalk_protocol.pushes import Update
from shorewalk_protocol.text import for_reading

from ..bots.authors import create_room
from ..bots.bot_file import BotFile
from ..bots.games import with_budget
from ..bots.own_server import on_server
from ..bots.players import bot_name
from ..bots.playing import take_part
from ..bots.pool import BotPool
from ..bots.process import PROGRAM_SECONDS, BotProcess
from ..bots.standing import Standing
from ..client import Client, connect
from ..errors import Closed
from ..room import Connection, Room
from ..tasks import until_one_ends
from ..terminal.games import facts_of, game_of
from ..terminal.setups import Setup
from ..tokens import TokenFile

_CLEANUP_SECONDS = 10
_DEBUG_SECONDS = 86400


@dataclass(frozen=True, slots=True)
class Bot:
    """A bot, and how to run it. `seconds` is for each answer."""

    file: BotFile
    seconds: float | None = None
    ask_offers: bool = False
    debug: bool = False

    async def start(self) -> BotProcess:
        return await BotProcess.start(self.file, ask_offers=self.ask_offers, debug=self.debug)


async def run_bot(
    how: Bot, given: str | None, server: str | None, where: str | Setup, against: str | None, games: int | None
) -> None:
    """Run a bot in one room or club. With no `server`, one is started.

    `where` is a room's code, or the setup of a room to make, perhaps `against` a house level. `given` is the name from
    --name, if any.
    """
    # Bots have a token file of their own, so that a bot never becomes the person who has the same name.
    tokens = TokenFile(TokenFile().path.with_suffix(".bots.json"))
    # The bot is loaded first, so that a broken file takes no seat.
    bot = await how.start()
    if bot.note:
        echo(bot.note, err=True)

    async def work(address: str) -> None:
        name = bot_name(how.file, given, server, tokens)
        async with connect(address, name=name, tokens=tokens.path if server else False, bot=True) as client:
            if isinstance(where, str):
                room = await client.join(where)
            else:
                room = await create_room(client, address, where.game, where.options)
            try:
                if isinstance(where, Setup):
                    await _invite(room, against)
                if room.is_club:
                    await _play_in_club(client, address, room, bot, how, games)
                else:
                    await _play_and_report(client, room, bot, how.seconds, games)
            finally:
                if against and server is not None:
                    with suppress(TimeoutError, Refused, Closed):
                        await asyncio.wait_for(room.act("delete"), _CLEANUP_SECONDS)

    try:
        if isinstance(where, Setup):
            bot.check_rules(where.game, where.options)
        await on_server(server, work)
    finally:
        await bot.stop()


async def _invite(room: Room, against: str | None) -> None:
    links = await room.links()
    if against is None:
        echo(f"To play with the bot, open {links.play}\nin a browser, or with `shorewalk join`. Ctrl-C stops the bot.")
    else:
        echo(f"Watch at {links.watch}")
        await room.act("add-bot", level=against)


async def _play_and_report(
    client: Client, room: Room, bot: BotProcess, seconds: float | None, games: int | None
) -> None:
    said = None

    def tell(view: View) -> None:
        nonlocal said
        news = view.round, _progress(view, client)
        if news != said:
            said = news
            echo("\n".join(map(for_reading, news[1].split("\n"))))

    async def narrate() -> None:
        async for event in room.events():
            if isinstance(event, Update):
                tell(event.view)
            elif isinstance(event, Connection):
                echo("The connection is back." if event.up else "The connection is lost. Trying again...")

    consider = partial(bot.answer_offer, seconds=seconds) if bot.answers_offers else None
    await until_one_ends(
        take_part(room, lambda view: bot.choose(with_budget(view, seconds), seconds), games, consider), narrate()
    )
    tell(room.view)
    if room.left is not None:
        echo(f"{client.name} is no longer in the room ({room.left}).")


async def _play_in_club(client: Client, server: str, club: Room, bot: BotProcess, how: Bot, games: int | None) -> None:
    if not club.member:
        raise ShorewalkError("This link is only for watching. A bot needs the link to play.")
    if games:
        raise ShorewalkError("In a club, a bot plays every table that it gets. Leave --games out.")

    async def narrate() -> None:
        said = None
        async for view in club:
            if said != (said := status_of(view)):
                echo(for_reading(said or ""))
        echo(f"{client.name} is no longer in the club ({club.left}).")

    show_log()
    echo(f"{client.name} is in the club, and plays 4 Shore at every table that it gets. Ctrl-C stops it.")
    seconds = how.seconds or (_DEBUG_SECONDS if how.debug else PROGRAM_SECONDS)
    again = partial(connect, server, name=client.name, token=client.token, bot=True)
    async with aclosing(BotPool(bot, how.start)) as pool:
        await until_one_ends(
            Standing(client, again, pool, [Accepted("four-shore")], seconds, status_of, club.id, how.seconds).run(),
            narrate(),
        )


def status_of(view: View) -> str | None:
    return facts_of(view).status


def show_log() -> None:
    log = logging.getLogger("shorewalk_client.bots")
    log.setLevel(logging.INFO)
    log.addHandler(_Echo())


class _Echo(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # These lines hold players' names, which must not send escape sequences.
        echo("\n".join(map(for_reading, self.format(record).expandtabs().split("\n"))), err=True)


def _progress(view: View, client: Client) -> str:
    bot = next((each for each in view.members if each.player == client.player), None)
    if bot is None or bot.seat is None:
        return f"{client.name} has no seat. It waits to be given one."
    return game_of(view).bot_progress(view, bot)
