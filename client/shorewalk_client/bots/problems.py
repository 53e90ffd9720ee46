"""The positions that a bot is graded on."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from random import Random

from shorewalk_protocol.four_shore import MoveValue, Position, Rules

from .arena.openings import is_quiet

Values = dict[str, MoveValue]

POINTS = {"win": 2, "draw": 1, "loss": 0}
# A stage is left short after so many tries in a row that bring nothing, or so many positions without a proof.
_TRIES = 1000
_UNPROVED = 30
# The share of positions whose last move may leave a win in one.
_CARELESS = 0.2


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
