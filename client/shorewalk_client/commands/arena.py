"""`shorewalk arena`."""

import os
import random
import time
from pathlib import Path
from typing import Any

import click
import msgspec

from shorewalk_protocol.four_shore import FourShoreOptions

from ..bots.arena.entrants import read_entrants
from ..bots.arena.games import Plan
from ..bots.arena.openings import usual_length
from ..bots.arena.show import show_arena
from ..terminal.games.four_shore import FLOTSAM_FLAGS, OPTIONS
from ..terminal.options import bots_server_option, seconds_option
from ..terminal.setups import Setup


@click.command("arena")
@click.argument("bots", nargs=-1, required=True)
@click.option(
    "--games", type=click.IntRange(2), metavar="N", help="For each pair. [default: 20, or 1000 with --until-decided]"
)
@click.option("--until-decided", is_flag=True, help="Stop as soon as one of two bots is shown to be stronger.")
@click.option("--watch", is_flag=True, help="Wait until the link is opened, and play every game at that table.")
@seconds_option(default=10, help="A bot that takes longer over a move forfeits the game.")
@click.option(
    "--at-once",
    type=click.IntRange(1, 200),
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
    games: int | None,
    until_decided: bool,
    watch: bool,
    seconds: float,
    at_once: int | None,
    opening: int | None,
    seed: int | None,
    records: Path | None,
    no_records: bool,
    in_json: bool,
    server: str | None,
    **flags: Any,
) -> None:
    """Play 4 Shore bots against one another, and rate them.

    Each of BOTS is a file that `shorewalk bot` can run, or a level of the house: beginner, easy, medium, hard or
    perfect. `house` means every level, and one bot alone meets them all.

    \b
        shorewalk arena my_bot.py
        shorewalk arena new.py old.py medium --games 100
        shorewalk arena new.py old.py --until-decided
    """
    games = games or (1000 if until_decided else 20)
    at_once = at_once or (1 if watch else max(4, os.cpu_count() or 1))
    if games % 2:
        raise click.BadParameter(f"each opening is played from both sides: try {games + 1}.", param_hint="--games")
    if records and no_records:
        raise click.UsageError("Give --records or --no-records, not both.")
    options = Setup.read((), **flags).options
    usual = usual_length(msgspec.convert(options, FourShoreOptions).to_rules())
    seed = random.randrange(10**6) if seed is None else seed
    entrants, opening = read_entrants(bots), usual if opening is None else opening
    if until_decided and len(entrants) != 2:
        raise click.UsageError(f"--until-decided compares two bots, not {len(entrants)}.")
    plan = Plan(entrants, options, games, opening, seed, seconds, at_once, until_decided, watch)
    folder = None if no_records else records or Path(time.strftime("arena-%Y%m%d-%H%M%S"))
    show_arena(plan, server, folder, in_json)


arena_command.params += [option for option in OPTIONS if option.name in {"rules", *FLOTSAM_FLAGS}]
