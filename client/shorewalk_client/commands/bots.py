"""`shorewalk bot`."""

from dataclasses import astuple
from typing import Any

import click

from ..bots.bot_file import BotFile
from ..bots.process import PROGRAM_SECONDS
from ..tasks import run_until_stopped
from ..terminal.games import GAMES
from ..terminal.options import bots_server_option, read_link, seconds_option
from ..terminal.setups import HOUSE_GAMES, HOUSE_LEVELS, SETUP_OPTIONS, Setup
from .running import Bot, run_bot
from .standing import STANDING_OPTIONS, StandingSettings, run_standing


@click.command("bot")
@click.argument("file")
@click.argument("link", nargs=-1, metavar="[LINK]")
@click.option("--against", type=click.Choice(HOUSE_LEVELS, case_sensitive=False), help="Play this level of the house.")
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Ask for rematches, and stop after N games. [default: 1 against the house, or else no end]",
)
@click.option(
    "--name", help="The bot's name. The same name gets its seat back. [default: the file's, numbered if it is taken]"
)
@seconds_option(
    help=f"Give up if an answer takes longer. [default: {PROGRAM_SECONDS} for a program or when standing, else none]",
)
@click.option("--ask-offers", is_flag=True, help="Send offers to a program too, which answers yes or no.")
@click.option("--debug", is_flag=True, help="Give a Python bot the keyboard, so that breakpoint() works.")
@bots_server_option
def bot_command(
    file: str,
    link: tuple[str, ...],
    against: str | None,
    games: int | None,
    name: str | None,
    seconds: float | None,
    ask_offers: bool,
    debug: bool,
    server: str | None,
    standing: bool,
    **flags: Any,
) -> None:
    """Run a bot.

    FILE is Python with a function choose(view), a ConnectX agent, or a program in any language. FILE.py:NAME names
    the function, and "./bot --depth 3" gives the bot arguments, which a Python bot finds in sys.argv.

    \b
        shorewalk bot my_bot.py --against easy   play the house
        shorewalk bot my_bot.py                  print a link, to play it yourself
        shorewalk bot my_bot.py LINK             join a room, or a club
        shorewalk bot my_bot.py --standing       stay, and play all who open its link

    A room that it makes takes the options of `shorewalk new`: --level starter makes a puzzle.

    A bot that raises an exception or makes an illegal move ends with exit status 1.
    In a game with no clock, a bot sees the --seconds that you give as a clock that is full again at each turn.
    """
    settings = StandingSettings(*map(flags.pop, ("accept", "shortest_clock", "processes", "new_link")))
    bot = Bot(BotFile.read(file), seconds, ask_offers, debug)
    setup = Setup.read((), **flags)
    where: str | Setup = setup
    if any(word.lower().endswith(".py") for word in link):
        raise click.UsageError("Give one FILE. `shorewalk arena` plays bots against one another.")
    if standing:
        if against or games or debug or setup.options:
            message = "--against, --games, --debug and a game's options are for one room. A standing bot has --accept."
            raise click.UsageError(message)
        invitation = read_link(link, server) if link else None
        server = invitation.server if invitation else server
        run_until_stopped(run_standing(bot, name, server, invitation.code if invitation else None, settings))
        return
    if any(astuple(settings)):
        raise click.UsageError("--accept, --shortest-clock, --processes and --new-link need --standing.")
    if link:
        if against or setup.options:
            raise click.UsageError("--against and a game's options are for a new room. Leave them out, or the LINK.")
        found = read_link(link, server)
        where, server = found.code, found.server
    elif against and against not in GAMES[setup.game].house_levels:
        raise click.UsageError(f"The house plays only {HOUSE_GAMES}.")
    if against and games is None:
        games = 1
    run_until_stopped(run_bot(bot, name, server, where, against, games))


bot_command.params += [*STANDING_OPTIONS, *(each for each in SETUP_OPTIONS if each.name != "exercise")]
