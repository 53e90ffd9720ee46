"""`shorewalk bot` and `shorewalk arena`."""

import asyncio
import math
import os
import random
import signal
import time
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import msgspec

from shorewalk_protocol.four_shore import BOT_LEVELS, FourShoreOptions
from shorewalk_protocol.four_shore.wire import GAME as FOUR_SHORE

from ..bots.arena.entrants import name_of, read_entrants
from ..bots.arena.games import Plan
from ..bots.arena.openings import usual_length
from ..bots.arena.show import show_arena
from ..bots.running import NewRoom, run_bot
from ..terminal.setups import Setup, setup_parameters
from .options import bots_server_option, read_link

_RULES = "rules", "area", "line", "waves", "diagonals", "line_loses"


@click.command("bot")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("link", nargs=-1, metavar="[LINK]")
@click.option("--against", type=click.Choice(BOT_LEVELS, case_sensitive=False), help="Play this level of the house.")
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Ask for rematches, and stop after N games. [default: 1 against the house, or else no end]",
)
@click.option("--name", help="The bot's name. The same name gets its seat back. [default: the file's]")
@bots_server_option
def bot_command(
    file: Path,
    link: tuple[str, ...],
    against: str | None,
    games: int | None,
    name: str | None,
    server: str | None,
    **flags: Any,
) -> None:
    """Run a bot: a Python FILE with a function choose(view).

    \b
        shorewalk bot my_bot.py --against easy   play the house
        shorewalk bot my_bot.py                  print a link, to play it yourself
        shorewalk bot my_bot.py LINK             join a room

    A room that it makes takes the options of `shorewalk new`: --level starter makes a puzzle.

    A bot that raises an exception or makes an illegal move ends with exit status 1.
    """
    setup = Setup.read((), **flags)
    where: str | NewRoom
    if any(word.lower().endswith(".py") for word in link):
        raise click.UsageError("Give one FILE. `shorewalk arena` plays bots against one another.")
    if link:
        if against or setup.options:
            raise click.UsageError("--against and a game's options are for a new room. Leave them out, or the LINK.")
        found = read_link(link, server)
        where, server = found.code, found.server
    elif against and setup.game != FOUR_SHORE:
        raise click.UsageError("The house plays only 4 Shore.")
    else:
        where = NewRoom(setup.game, setup.options, against)
    if against and games is None:
        games = 1
    _run(run_bot(file, name_of(file) if name is None else name, server, where, games, click.echo))


@click.command("arena")
@click.argument("bots", nargs=-1, required=True)
@click.option("--games", type=click.IntRange(2), default=20, show_default=True, metavar="N", help="For each pair.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, min_open=True),
    default=10,
    show_default=True,
    metavar="N",
    help="A bot that takes longer over a move forfeits the game.",
)
@click.option(
    "--at-once",
    type=click.IntRange(1, 200),
    default=max(4, os.cpu_count() or 1),
    metavar="N",
    help="Games at the same time. [default: one a core, and at least 4]",
)
@click.option(
    "--opening",
    type=click.IntRange(0, 20),
    metavar="N",
    help="Begin each game after N random moves. [default: 4 on the beach with waves, or else 2]",
)
@click.option("--seed", type=int, help="The same seed gives the same openings.")
@click.option(
    "--records",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="For the records, and what the bots print. [default: arena-DATE-TIME]",
)
@click.option("--no-records", is_flag=True, help="Write no files.")
@click.option("--json", "in_json", is_flag=True, help="Print JSON, with every game, in place of the tables.")
@bots_server_option
def arena_command(
    bots: tuple[str, ...],
    games: int,
    seconds: float,
    at_once: int,
    opening: int | None,
    seed: int | None,
    records: Path | None,
    no_records: bool,
    in_json: bool,
    server: str | None,
    **flags: Any,
) -> None:
    """Play 4 Shore bots against one another, and rate them.

    Each of BOTS is a Python file with a function choose(view), or a level of the house: beginner, easy, medium, hard or
    perfect. `house` means every level, and one bot alone meets them all.

    \b
        shorewalk arena my_bot.py
        shorewalk arena new.py old.py medium --games 100
    """
    if games % 2:
        raise click.BadParameter(f"each opening is played from both sides: try {games + 1}.", param_hint="--games")
    if not math.isfinite(seconds):
        raise click.BadParameter(f"{seconds} is not a number of seconds.", param_hint="--seconds")
    if records and no_records:
        raise click.UsageError("Give --records or --no-records, not both.")
    options = Setup.read((), **flags).options
    usual = usual_length(msgspec.convert(options, FourShoreOptions).to_rules())
    seed = random.randrange(10**6) if seed is None else seed
    plan = Plan(read_entrants(bots), options, games, usual if opening is None else opening, seed, seconds, at_once)
    folder = None if no_records else records or Path(time.strftime("arena-%Y%m%d-%H%M%S"))
    show_arena(plan, server, folder, in_json, _run)


def _run(work: Coroutine[Any, Any, None]) -> None:
    """Being told to stop is like Ctrl-C: the work unwinds, and takes its processes and its rooms with it."""

    async def stoppable() -> None:
        task = asyncio.create_task(work)
        # Windows has no such handlers.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    try:
        asyncio.run(stoppable())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


@click.command()
@setup_parameters
def _setup() -> None:
    """Holds the options with which `shorewalk new` sets up a game."""


bot_command.params += [option for option in _setup.params if isinstance(option, click.Option)]
arena_command.params += [option for option in _setup.params if option.name in _RULES]

COMMANDS: tuple[click.Command, ...] = (bot_command, arena_command)
