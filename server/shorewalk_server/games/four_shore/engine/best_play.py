"""The best moves that the engine can find in its time, for the `perfect` bot and for hints."""

import math

from shorewalk_protocol.four_shore import WAVES, WINDLESS

from .beach import Pieces
from .books import windless as windless_book
from .prover import Bounds, Prover, best_moves, best_of

# A move counts among the best traps if it has this share of the best one's chance. The slack brings variety.
_NEARLY = 0.75


def best_play(prover: Prover, pieces: Pieces) -> list[int]:
    """One move or more, between which there is nothing to choose."""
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
