"""`shorewalk analyse` and `shorewalk grade`. Each imports the engine as it runs, so that no other command does."""

import asyncio
import json
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from random import Random
from typing import Any, cast

import click
import msgspec
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import WAVES, FourShoreOptions, Position
from shorewalk_protocol.four_shore.notation import split_area
from shorewalk_protocol.four_shore.wire import BotLevel
from shorewalk_protocol.text import fold_to_ascii

from ..bots.arena.entrants import read_entrants
from ..bots.grading import (
    MOST_FAULTS,
    MOST_POSITIONS,
    Attempt,
    Player,
    draw_problems,
    file_player,
    grade,
    solved_problems,
)
from ..tasks import run_until_stopped
from ..terminal.games.four_shore import FLOTSAM_FLAGS, OPTIONS
from ..terminal.options import seconds_option
from ..terminal.plain import say
from ..terminal.setups import Setup
from ..terminal.words import counted
from .analysis_report import grade_json, grade_lines, value_lines

# The time allowed for proving one position. Under some rules, a proof could take for ever.
_PROOF_SECONDS = 0.5


@click.command("analyse")
@click.argument("moves", nargs=-1)
@seconds_option(default=5, help="How long the engine may think.")
@click.option("--json", "in_json", is_flag=True, help="Print each cell's outcome and plies as JSON.")
def analyse_command(moves: tuple[str, ...], seconds: float, in_json: bool, **flags: Any) -> None:
    """Tell what each move of a 4 Shore position leads to. This needs no server.

    MOVES lead to the position: cells, column letters, or column digits from 1. "Wins in 5 moves" counts both sides'.

    \b
        shorewalk analyse c1 c2 d1
        shorewalk analyse 445566 --area 7x6
    """
    from shorewalk_server import engine

    area, typed = split_area(fold_to_ascii(" ".join(moves)))
    if area and flags["area"]:
        raise click.UsageError('Give "Area:" or --area, not both.')
    options = msgspec.convert(Setup.read((), **flags | {"area": area or flags["area"]}).options, FourShoreOptions)
    position = Position.start(options.to_rules(), typed.strip(), options.starts or "starfish")
    values = engine.analyse(position, seconds=seconds)
    say([json.dumps(msgspec.to_builtins(values))] if in_json else value_lines(position, values))


@click.command("grade")
@click.argument("bot")
@click.option(
    "--positions",
    type=click.IntRange(3, MOST_POSITIONS),
    default=300,
    show_default=True,
    metavar="N",
    help="How many to try.",
)
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same positions.")
@seconds_option(default=10, help="A bot that takes longer over a move fails that position.")
@click.option(
    "--mistakes", type=click.IntRange(0), default=3, show_default=True, metavar="N", help="Draw the N worst mistakes."
)
@click.option("--json", "in_json", is_flag=True, help="Print JSON, with every mistake, in place of the table.")
def grade_command(
    bot: str, positions: int, seed: int, seconds: float, mistakes: int, in_json: bool, **flags: Any
) -> None:
    """Try a 4 Shore bot on solved positions. This shows its worst mistakes, and needs no server.

    BOT is what `shorewalk bot` can run, or a level of the house. If it fails to give a move, the exit status is 1.
    """
    from shorewalk_server import engine

    if bot.lower() == "house":
        raise click.UsageError("Give one level of the house, such as medium.")
    options = Setup.read((), **flags).options
    rules = msgspec.convert(options, FourShoreOptions).to_rules()
    entrant = read_entrants([bot])[0]
    playing: AbstractAsyncContextManager[Player]
    if entrant.file:
        playing = file_player(entrant.file, options, seconds, lambda note: say([note], error=True))
    else:
        choose = partial(engine.choose, level=cast(BotLevel, entrant.level), random=Random(seed))
        playing = nullcontext(partial(asyncio.to_thread, choose))
    analyse = partial(engine.analyse, seconds=_PROOF_SECONDS)
    problems = solved_problems(positions, seed) if rules == WAVES else draw_problems(rules, positions, seed, analyse)
    notes = Console(stderr=True)
    columns = TextColumn("Positions"), BarColumn(), MofNCompleteColumn()
    progress = Progress(*columns, console=notes, transient=True, disable=not notes.is_terminal)
    bar = progress.add_task("positions", total=positions)
    attempts: list[Attempt] = []

    def made(attempt: Attempt) -> None:
        attempts.append(attempt)
        progress.advance(bar)

    async def try_all() -> None:
        async with playing as player:
            await grade(player, problems, made)

    try:
        with progress:
            run_until_stopped(try_all())
    finally:
        if attempts and in_json:
            say([json.dumps({"format": 1, "seed": seed, "options": options, **grade_json(rules, attempts)})])
        elif attempts:
            say(grade_lines(rules, attempts, mistakes))
    _explain_what_is_missing(attempts, positions)


def _explain_what_is_missing(attempts: list[Attempt], wanted: int) -> None:
    if faults := [each.fault for each in attempts if each.fault]:
        stopped = ", so the grading stopped" * (len(faults) == MOST_FAULTS)
        raise ShorewalkError(f"The bot failed in {counted(len(faults), 'position')}{stopped}. The first: {faults[0]}")
    found = "were found in which every move is proved, and the move matters"
    if not attempts:
        raise ShorewalkError(f"Under these rules no positions {found}. Try a smaller area.")
    if len(attempts) < wanted:
        say([f"Only {len(attempts)} of {wanted} positions {found}."], error=True)


analyse_command.params += [option for option in OPTIONS if option.name in {"rules", "starts", *FLOTSAM_FLAGS}]
grade_command.params += [option for option in OPTIONS if option.name in {"rules", *FLOTSAM_FLAGS}]
