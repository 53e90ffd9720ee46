"""The house bots' moves, and hints."""

import math
import random
from dataclasses import dataclass
from functools import partial

from shorewalk_protocol.four_shore import WAVES, WINDLESS, Position
from shorewalk_protocol.four_shore.wire import BotLevel

from .beach import Pieces
from .books import windless as windless_book
from .heuristic import heuristic_value
from .prover import Bounds, Prover, best_moves, best_of

# The most nodes for each ply of looking ahead. This keeps the lower levels cheap on a large area.
_NODES = 1500
_PERFECT_FOCUS = 8

# A move counts among the best traps if it has this share of the best one's chance. The slack brings variety.
_NEARLY = 0.75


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
        moves, focus = _best_play(prover, pieces), float(_PERFECT_FOCUS)
    else:
        strength = _STRENGTHS[level]
        moves, focus = _best_within(prover, pieces, rng.choice(strength.depths)), strength.focus
    (move,) = rng.choices(moves, [heuristic_value(prover.beach, pieces, move) ** focus for move in moves])
    return prover.beach.grid.cells[move]


def advise(position: Position, seconds: float) -> str:
    """The cell to hint in an unfinished game."""
    prover, pieces = Prover(position.rules, seconds), Pieces.of(position)
    return prover.beach.grid.cells[max(_best_play(prover, pieces), key=partial(heuristic_value, prover.beach, pieces))]


def _best_within(prover: Prover, pieces: Pieces, depth: int) -> list[int]:
    move_bounds = prover.initial_bounds(pieces)
    if depth == 0:
        return list(move_bounds)
    # A low clock shortens the look ahead, but never so far that a bot forgets to block.
    with prover.budget.limited_to(math.inf):
        prover.look_ahead(pieces, move_bounds, min(depth, 2))
    prover.look_ahead(pieces, move_bounds, depth, _NODES)
    return best_moves(move_bounds)


def _best_play(prover: Prover, pieces: Pieces) -> list[int]:
    """The best that the engine can find in its time: one move or more, between which there is nothing to choose."""
    rules, budget = prover.beach.rules, prover.budget
    if rules == WINDLESS and (moves := windless_book.winning_moves(pieces)):
        return moves
    move_bounds = prover.book_bounds(pieces)

    def open_question(bounds: Bounds) -> bool:
        """Whether to go on with a move: not once a win is found, nor when all the others lose."""
        if best_of(move_bounds.values()).low > 0:
            return False
        return any(other.high >= 0 for other in move_bounds.values() if other is not bounds)

    def hurry_or_delay(bounds: Bounds) -> int | None:
        best = best_of(move_bounds.values())
        contends = best.outcome in ("win", "loss") and bounds.high >= best.low
        return prover.soonest_end(pieces, bounds) if contends else None

    # The guarantees in docs/engine.md must hold on a low clock too, so this short part has no deadline.
    with budget.limited_to(math.inf):
        prover.look_ahead(pieces, move_bounds, windless_book.LAST_PLIES if rules == WINDLESS else 2)
        if rules == WAVES:
            prover.settle(pieces, move_bounds, open_question)
    with budget.limited_to(budget.seconds * 2 / 3):
        prover.settle(pieces, move_bounds, open_question)
    prover.narrow(pieces, move_bounds, hurry_or_delay)
    moves = best_moves(move_bounds)
    if len(moves) > 1 and move_bounds[moves[0]].outcome == "draw":
        chances = {move: _trap_chance(prover, pieces.after(move)) for move in moves}
        return [move for move in moves if chances[move] >= _NEARLY * max(chances.values())]
    return moves


def _trap_chance(prover: Prover, pieces: Pieces) -> float:
    """The share of the side on turn's moves that are proved to lose, among those that do not plainly lose."""
    move_bounds = prover.initial_bounds(pieces)
    prover.look_ahead(pieces, move_bounds, 2)
    plausible = {move: bounds for move, bounds in prover.book_bounds(pieces).items() if move_bounds[move].high >= 0}
    prover.settle(pieces, plausible)
    return sum(bounds.outcome == "loss" for bounds in plausible.values()) / (len(plausible) or 1)
