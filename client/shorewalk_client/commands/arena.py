"""`shorewalk arena`."""

import math
import os
import random
import time
from contextlib import nullcontext
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import click
import msgspec

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import FourShoreOptions

from ..bots.arena.entrants import read_entrants
from ..bots.arena.folder import Folder
from ..bots.arena.openings import draw_openings, read_openings, usual_length
from ..bots.arena.plan import Plan
from ..bots.arena.show import Arena
from ..terminal.files import read_saved
from ..terminal.games.four_shore import FLOTSAM_FLAGS, OPTIONS
from ..terminal.options import any_server_option, seconds_option
from ..terminal.setups import Setup

_FOLDER = click.Path(file_okay=False, path_type=Path)
_USUAL_SECONDS = 10


@click.command("arena")
@click.argument("bots", nargs=-1)
@click.option(
    "--games",
    type=click.IntRange(2),
    metavar="N",
    help="For each pair, and even. [default: 20, or 1000 with --until-decided, or two for each of --openings]",
)
@click.option("--until-decided", is_flag=True, default=None, help="Stop once one of two bots is shown to be stronger.")
@click.option("--watch", is_flag=True, help="Print a link, wait until it is opened, and show every game there.")
@seconds_option(help=f"A bot that takes longer over a move forfeits. [default: {_USUAL_SECONDS}, or none with --clock]")
@click.option("--at-once", type=click.IntRange(1, 200), metavar="N", help="Games at a time. [default: one a core]")
@click.option(
    "--opening",
    type=click.IntRange(0, 20),
    metavar="N",
    help="Begin each game after N random moves. [default: 4 on the beach with waves, or else 2]",
)
@click.option("--openings", type=Path, metavar="FILE", help="Play the openings in this file, one on each line.")
@click.option("--seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", help="Gives the same openings again.")
@click.option(
    "--records", type=_FOLDER, metavar="FOLDER", help="For records, and what the bots print. [default: arena-DATE-TIME]"
)
@click.option("--no-records", is_flag=True, default=None, help="Write no files.")
@click.option("--resume", type=_FOLDER, metavar="FOLDER", help="Go on with the arena whose records are in this folder.")
@click.option("--json", "in_json", is_flag=True, help="Print JSON, with every game, in place of the tables.")
@any_server_option(help="Show the first table's games on this server.")
def arena_command(
    bots: tuple[str, ...],
    resume: Path | None,
    watch: bool,
    at_once: int | None,
    in_json: bool,
    server: str | None,
    **flags: Any,
) -> None:
    """Play 4 Shore bots against one another, and rate them.

    Each of BOTS is what `shorewalk bot` can run, or a level of the house: beginner, easy, medium, hard or perfect.
    `house` means every level, and one bot alone meets them all.

    
        shorewalk arena my_bot.py
        shorewalk arena new.py old.py medium --games 100
        shorewalk arena "bot.py --depth 3" "bot.py --depth 5" --clock 10+0.1 --until-decided

    Each opening is played from both sides. With --until-decided, --games is the most to play. Each side of a game has a
    process of its own, so lower --at-once for bots with threads. --seed is random unless given, and is printed. It does
    not seed the bots themselves.
    """
    at_once = at_once or (1 if watch else None)
    if resume:
        if bots or any(value is not None for value in flags.values()):
            raise click.UsageError("--resume goes on with the same bots and options. Leave them out.")
        with Folder.existing(resume) as kept:
            plan, games = kept.read()
            plan = msgspec.structs.replace(plan, at_once=at_once or plan.at_once)
            Arena(plan, games, kept).run(server, watch, in_json)
        return
    records, no_records = flags.pop("records"), flags.pop("no_records")
    if records and no_records:
        raise click.UsageError("Give --records or --no-records, not both.")
    # A container may be allowed only a few of its machine's cores.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    plan = _plan(bots, at_once or cores, **flags)
    with nullcontext() if no_records else Folder.new(records or _unused_folder()) as folder:
        try:
            Arena(plan, [], folder).run(server, watch, in_json)
        except ShorewalkError:
            if folder:
                folder.drop_if_unplayed()
            raise


def _unused_folder() -> Path:
    """Name a folder by the time, with a number if needed: two short arenas can begin within one second."""
    name = time.strftime("arena-%Y%m%d-%H%M%S")
    paths = (Path(f"{name}-{number}" if number > 1 else name) for number in count(1))
    return next(path for path in paths if not path.exists())


def _plan(
    bots: tuple[str, ...],
    at_once: int,
    games: int | None,
    until_decided: bool | None,
    seconds: float | None,
    opening: int | None,
    openings: Path | None,
    seed: int | None,
    **flags: Any,
) -> Plan:
    from shorewalk_server import engine

    if not bots:
        raise click.UsageError("Give the BOTS that are to play, or --resume FOLDER.")
    if games and games % 2:
        raise click.BadParameter(f"each opening is played from both sides: try {games + 1}.", param_hint="--games")
    if openings and opening is not None:
        raise click.UsageError("Give --opening or --openings, not both.")
    options, entrants = Setup.read((), **flags).options, read_entrants(bots)
    if until_decided and len(entrants) != 2:
        raise click.UsageError(f"--until-decided compares two bots, not {len(entrants)}.")
    try:
        rules = msgspec.convert(options, FourShoreOptions).to_rules()
    except msgspec.ValidationError:
        raise click.BadParameter("a clock has from one second to a year.", param_hint="--clock") from None
    seed = random.randrange(10**6) if seed is None else seed
    if openings:
        begun = read_openings(read_saved(openings), rules)
        games = games or 2 * len(begun)
    else:
        games, length = games or (1000 if until_decided else 20), usual_length(rules) if opening is None else opening
        begun = draw_openings(rules, length, games // 2, random.Random(seed), partial(engine.analyse, seconds=math.inf))
    seconds = seconds or (None if "clock" in options else _USUAL_SECONDS)
    return Plan(
        entrants, options, games, begun[: games // 2], seed, seconds, at_once, bool(until_decided), str(Path.cwd())
    )


arena_command.params += [option for option in OPTIONS if option.name in {"rules", "clock", *FLOTSAM_FLAGS}]
