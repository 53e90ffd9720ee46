"""Asking a bot for its move in each position."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import convert
from msgspec.structs import replace

from shorewalk_protocol import Member
from shorewalk_protocol.four_shore import FourShoreOptions, FourShoreView, Position
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.wire import Score

from .arena.entrants import pool_of
from .calls import BotError
from .problems import POINTS, Problem

# A bot that fails so often is broken, and each failure may cost the whole time for a move.
MOST_FAULTS = 5

# It gives a cell, or None to resign.
Player = Callable[[Position], Awaitable[str | None]]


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
async def house_player(choose: Callable[[Position], str]) -> AsyncIterator[Player]:
    yield lambda position: asyncio.to_thread(choose, position)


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
