"""Grading a bot: drawing positions whose moves are proved, and asking it for its move in each."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from msgspec import convert
from msgspec.structs import replace

from shorewalk_protocol import Member
from shorewalk_protocol.four_shore import FourShoreOptions, FourShoreView, MoveValue, Position, Rules
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.wire import Score

from .arena.entrants import pool_of
from .arena.openings import is_quiet
from .calls import BotError

Values = dict[str, MoveValue]

POINTS = {"win": 2, "draw": 1, "loss": 0}
# A stage is left short after so many tries in a row that bring nothing, or so many positions without a proof.
_TRIES = 1000
_UNPROVED = 30
# The share of positions whose last move may leave a win in one.
_CARELESS = 0.2

# A bot that fails so often is broken, and each failure may cost the whole time for a move.
MOST_FAULTS = 5

# It gives a cell, or None to resign.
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
    """By thirds of the area."""
    cells, names = len(rules.cells), ("opening", "middle", "ending")
    return [Stage(name, range(cells * third // 3, cells * (third + 1) // 3)) for third, name in enumerate(names)]


async def draw_problems(
    rules: Rules, count: int, seed: int, analyse: Callable[[Position], Values]
) -> AsyncIterator[Problem]:
    """A third of `count` from each stage, all different, or as many as can be found."""
    for number, stage in enumerate(stages(rules)):
        # Each stage has its own dice, so that a larger count only adds positions.
        random, seen = Random(f"{seed} {stage.name}"), set[int]()
        wanted, tries, unproved = (count + number) // 3, 0, 0
        while wanted and tries < _TRIES and unproved < _UNPROVED:
            tries += 1
            position = await asyncio.to_thread(_random_position, rules, random.choice(stage.pieces), random)
            if position is None or position.key in seen:
                continue
            seen.add(position.key)
            values = await asyncio.to_thread(analyse, position)
            outcomes = {value.outcome for value in values.values()}
            if "unknown" in outcomes:
                unproved += 1
            elif len(outcomes) > 1:
                wanted, tries = wanted - 1, 0
                yield Problem(stage, position, values)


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


async def grade(player: Player, problems: AsyncIterator[Problem], made: Callable[[Attempt], None]) -> None:
    """Hand each attempt to `made`. It stops early at `MOST_FAULTS`."""
    faults = 0
    async for problem in problems:
        try:
            made(Attempt(problem, await player(problem.position)))
        except BotError as error:
            made(Attempt(problem, None, error))
            faults += 1
            if faults == MOST_FAULTS:
                return


@asynccontextmanager
async def file_player(file: Path, options: dict[str, Any], seconds: float) -> AsyncIterator[Player]:
    """A bot's file, run as the arena runs it. Each position is a new round of one room."""
    rounds, game = count(1), convert(options, FourShoreOptions).of_the_game()

    async def choose(position: Position) -> str | None:
        async with pool.lend() as process:
            move = await process.choose(_view(game, position, next(rounds)), seconds)
        return move.get("cell") if move else None

    async with pool_of(file, options) as pool:
        yield choose


def _view(options: FourShoreOptions, position: Position, round: int) -> FourShoreView:
    return FourShoreView(
        phase="playing",
        members=tuple(Member(creature, creature.title(), creature, bot=True) for creature in CREATURES),
        host=position.first,
        locked=False,
        claims=(),
        score=Score({}, 0, ()),
        round=round,
        records=0,
        options=replace(options, opening=position.moves),
        area=position.rules.area,
        first=position.first,
        turn=position.turn,
        moves=position.moves,
        legal=position.legal,
        result=None,
        line=(),
        offer=None,
        clock=None,
        hint=None,
    )
