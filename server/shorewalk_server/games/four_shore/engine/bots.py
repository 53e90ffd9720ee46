"""The house bots' moves, and hints."""

import math
import random
from dataclasses import dataclass
from functools import partial

from shorewalk_protocol.four_shore import Position
from shorewalk_protocol.four_shore.wire import BotLevel

from .beach import Pieces
from .best_play import best_play
from .heuristic import heuristic_value
from .prover import Prover, best_moves

# For each step of looking ahead. It keeps the lower levels cheap on a large area.
_NODES = 1500
_PERFECT_FOCUS = 8


@dataclass(frozen=True, slots=True)
class _Strength:
    """How a fallible bot plays.

    For each move it draws one of its `depths`: how many moves it looks ahead, its own included. With 0 it can miss its
    own line, and with 1 it forgets to block. `focus` is how strongly it prefers moves that look good.
    """

    depths: tuple[int, ...]
    focus: float


_STRENGTHS: dict[BotLevel, _Strength] = {
    "beginner": _Strength((0, 0, 1, 1, 2), focus=0),
    "easy": _Strength((1, 2, 2, 2), focus=0.7),
    "medium": _Strength((2, 3, 4), focus=1.5),
    "hard": _Strength((5, 6, 8), focus=3),
}


def choose(position: Position, level: BotLevel, seconds: float, rng: random.Random) -> str:
    """The cell that a house bot plays in an unfinished game."""
    prover, pieces = Prover(position.rules, seconds), Pieces.of(position)
    if level == "perfect":
        moves, focus = best_play(prover, pieces), float(_PERFECT_FOCUS)
    else:
        strength = _STRENGTHS[level]
        moves, focus = _best_within(prover, pieces, rng.choice(strength.depths)), strength.focus
    (move,) = rng.choices(moves, [heuristic_value(prover.beach, pieces, move) ** focus for move in moves])
    return prover.beach.grid.cells[move]


def advise(position: Position, seconds: float) -> str:
    """The cell to hint in an unfinished game."""
    prover, pieces = Prover(position.rules, seconds), Pieces.of(position)
    return prover.beach.grid.cells[max(best_play(prover, pieces), key=partial(heuristic_value, prover.beach, pieces))]


def _best_within(prover: Prover, pieces: Pieces, depth: int) -> list[int]:
    move_bounds = prover.initial_bounds(pieces)
    if depth == 0:
        return list(move_bounds)
    # A low clock shortens the look ahead, but never so far that a bot forgets to block.
    with prover.budget.limited_to(math.inf):
        prover.look_ahead(pieces, move_bounds, min(depth, 2))
    prover.look_ahead(pieces, move_bounds, depth, _NODES)
    return best_moves(move_bounds)
