"""What each move of a position is worth, and where a game turned. Only what is proved is reported."""

from functools import partial

from shorewalk_protocol.four_shore import MoveValue, Position, Turning
from shorewalk_protocol.four_shore.wire import Outcome

from .beach import Pieces
from .prover import Bounds, Prover, best_of

# The share of the time for telling wins from draws and losses. The rest is for finding how many moves they take.
_FOR_OUTCOMES = 0.9
_FOR_THE_OTHER: dict[Outcome, Outcome] = {"win": "loss", "loss": "win"}


def analyse(position: Position, seconds: float) -> dict[str, MoveValue]:
    """The value of each legal cell."""
    if position.result:
        return {}
    prover, pieces = Prover(position.rules, seconds), Pieces.of(position)
    move_bounds = prover.book_bounds(pieces)
    with prover.budget.limited_to(seconds * _FOR_OUTCOMES):
        prover.settle(pieces, move_bounds)
    prover.narrow(pieces, move_bounds, partial(prover.soonest_end, pieces))
    beach, values = prover.beach, {}
    for cell in position.legal:
        bounds = move_bounds[beach.grid.bits[cell]]
        values[cell] = MoveValue(
            bounds.outcome, beach.plies(pieces, bounds.low) if bounds.exact and bounds.low else None
        )
    return values


def judge_game(position: Position, seconds: float) -> tuple[tuple[Turning, ...], int, Outcome, Outcome]:
    """The moves that gave something away, how many of the first moves could not be judged, and the first side's
    outcome with best play before the moves that were judged, and after them.

    It works from the last move back, since late positions are the easiest and their proofs help with earlier ones.
    """
    prover, pieces = Prover(position.rules, seconds), Pieces.of(position)
    grid = prover.beach.grid
    turnings: list[Turning] = []
    start: Outcome = "unknown"
    end: Outcome = "unknown"
    for number in range(len(position.moves), 0, -1):
        cell = position.moves[number - 1]
        played = grid.bits[cell]
        pieces = Pieces(pieces.theirs ^ played, pieces.mine)
        move_bounds = _judge(prover, pieces, played)
        had, left = best_of(move_bounds.values()).outcome, move_bounds[played].outcome
        if "unknown" in (had, left):
            return tuple(reversed(turnings)), number, start, end
        start = _for_first_side(had, number)
        if number == len(position.moves):
            end = _for_first_side(left, number)
        if had != left:
            held = tuple(grid.cells[move] for move, bounds in move_bounds.items() if bounds.outcome == had)
            turnings.append(Turning(number, cell, had, left, held))
    return tuple(reversed(turnings)), 0, start, end


def _for_first_side(outcome: Outcome, move: int) -> Outcome:
    """Turn the outcome for the side that makes this move into the outcome for the side that began."""
    return outcome if move % 2 else _FOR_THE_OTHER.get(outcome, outcome)


def _judge(prover: Prover, pieces: Pieces, played: int) -> dict[int, Bounds]:
    move_bounds = prover.book_bounds(pieces)
    prover.settle(pieces, {played: move_bounds[played]})
    left = move_bounds[played].outcome
    if left in ("win", "unknown"):
        return move_bounds
    better = 1 if left == "draw" else 0
    prover.settle(
        pieces, move_bounds, lambda bounds: bounds.high >= better and best_of(move_bounds.values()).outcome == "unknown"
    )
    # The full list of cells that held must not cost the earlier moves all their time.
    least = min(best_of(move_bounds.values()).low, 1)
    with prover.budget.limited_to(prover.budget.seconds / 2):
        prover.settle(pieces, move_bounds, lambda bounds: bounds.high >= least >= better)
    return move_bounds
