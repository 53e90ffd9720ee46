"""Grading a bot: drawing positions whose moves are proved, and asking it for its move in each."""

import gzip
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from msgspec import convert

from shorewalk_protocol import Member
from shorewalk_protocol.four_shore import WAVES, FourShoreOptions, MoveValue, Position, Rules
from shorewalk_protocol.four_shore.position import CREATURES

from ..tasks import in_daemon_thread
from .arena.entrants import pool_of
from .arena.openings import is_quiet
from .bot_file import BotFile
from .calls import BotError
from .games import view_without_room, with_budget

Values = dict[str, MoveValue]

MOST_POSITIONS = 10_000
# Solved positions, written by `make book` in the order in which SOLVED_SEED draws them.
SOLVED, SOLVED_SEED = Path(__file__).with_name("solved.txt.gz"), 1
POINTS = {"win": 2, "draw": 1, "loss": 0}
# The search for a stage's positions stops after this many fruitless tries in a row, or this many unproved positions.
_TRIES = 1000
_UNPROVED = 30
# The share of positions whose last move may leave a win in one.
_CARELESS = 0.2

# A bot that fails so often is broken, and each failure may cost the whole time for a move.
MOST_FAULTS = 5

# A player returns a cell, or None to resign.
Player = Callable[[Position], Awaitable[str | None]]


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    pieces: range


@dataclass(frozen=True, slots=True)
class Problem:
    """A position in which every move's outcome is proved, and they are not all the same."""

    stage: Stage
    position: Position
    values: Values

    @property
    def best(self) -> list[str]:
        """The cells that keep the best outcome."""
        most = max(POINTS[value.outcome] for value in self.values.values())
        return [cell for cell, value in self.values.items() if POINTS[value.outcome] == most]


def stages(rules: Rules) -> list[Stage]:
    """Split a game into three stages, by how much of the area is filled."""
    cells, names = len(rules.cells), ("opening", "middle", "ending")
    return [Stage(name, range(cells * third // 3, cells * (third + 1) // 3)) for third, name in enumerate(names)]


def draw_problems(rules: Rules, count: int, seed: int, analyse: Callable[[Position], Values]) -> Iterator[Problem]:
    """A third of `count` from each stage, all different, or as many as can be found."""
    for number, stage in enumerate(stages(rules)):
        # Each stage has its own random generator, so that a larger count only adds positions.
        random, seen = Random(f"{seed} {stage.name}"), set[int]()
        wanted, tries, unproved = (count + number) // 3, 0, 0
        while wanted and tries < _TRIES and unproved < _UNPROVED:
            tries += 1
            position = _random_position(rules, random.choice(stage.pieces), random)
            if position is None or position.key in seen:
                continue
            seen.add(position.key)
            values = analyse(position)
            outcomes = {value.outcome for value in values.values()}
            if "unknown" in outcomes:
                unproved += 1
            elif len(outcomes) > 1:
                wanted, tries = wanted - 1, 0
                yield Problem(stage, position, values)


def solved_problems(count: int, seed: int) -> Iterator[Problem]:
    """As `draw_problems` on the beach with waves, but from those that were drawn and proved in advance."""
    lines = gzip.decompress(SOLVED.read_bytes()).decode().splitlines()
    for number, stage in enumerate(stages(WAVES)):
        its = [line for line in lines if line.index(" ") in stage.pieces]
        if seed != SOLVED_SEED:
            Random(f"{seed} {stage.name}").shuffle(its)
        for line in its[: (count + number) // 3]:
            columns, *plies = line.split(" ")
            position = Position.start(WAVES, list(columns))
            values = (MoveValue("win" if n > 0 else "loss" if n else "draw", abs(n) or None) for n in map(int, plies))
            yield Problem(stage, position, dict(zip(position.legal, values, strict=True)))


def solved_line(problem: Problem) -> str:
    """The moves' columns, and then for each legal cell in how many moves it wins or, below zero, loses."""
    plies = ((value.plies or 0) * (POINTS[value.outcome] - 1) for value in problem.values.values())
    return " ".join(["".join(cell[0] for cell in problem.position.moves), *map(str, plies)])


def _random_position(rules: Rules, pieces: int, random: Random) -> Position | None:
    """Random moves that leave no win in one, since otherwise few games would last. None at a dead end."""
    position: Position | None = Position.start(rules)
    while position and len(position.moves) < pieces:
        is_careless = len(position.moves) == pieces - 1 and random.random() < _CARELESS
        after = map(position.play, random.sample(position.legal, len(position.legal)))
        position = next((each for each in after if each.result is None and (is_careless or is_quiet(each))), None)
    return position


@dataclass(frozen=True, slots=True)
class Attempt:
    """`cell` is None if the bot resigned, or made a `fault`. Either loses the game."""

    problem: Problem
    cell: str | None
    fault: BotError | None = None

    @property
    def cost(self) -> int:
        """0 if the best outcome was kept, 2 if a win became a loss, and otherwise 1."""
        values = self.problem.values
        return POINTS[values[self.problem.best[0]].outcome] - (POINTS[values[self.cell].outcome] if self.cell else 0)


async def grade(player: Player, problems: Iterator[Problem], made: Callable[[Attempt], None]) -> None:
    """Hand each attempt to `made`. It stops early at `MOST_FAULTS`."""
    faults = 0
    # The next problem is found in a thread, so that Ctrl-C need not wait for that search.
    while problem := await in_daemon_thread(partial(next, problems, None)):
        try:
            made(Attempt(problem, await player(problem.position)))
        except BotError as error:
            made(Attempt(problem, None, error))
            faults += 1
            if faults == MOST_FAULTS:
                return


@asynccontextmanager
async def file_player(
    file: BotFile, options: dict[str, Any], seconds: float, say: Callable[[str], None]
) -> AsyncIterator[Player]:
    """A bot's file, run as the arena runs it. Each position is a new round of one room."""
    rounds, game = count(1), convert(options, FourShoreOptions).of_the_game()
    members = tuple(Member(creature, creature.title(), creature, bot=True) for creature in CREATURES)

    async def choose(position: Position) -> str | None:
        view = view_without_room(game, position, position.moves, members, next(rounds))
        async with pool.lend() as process:
            move = await process.choose(with_budget(view, seconds), seconds)
        return move.get("cell") if move else None

    async with pool_of(file, options) as pool:
        if pool.first.note:
            say(pool.first.note)
        yield choose
