"""Playing an exercise: the house's defence, and the hints. The win is near, so nothing needs a deadline."""

import math
from functools import partial

from shorewalk_protocol.four_shore import Clue, Position
from shorewalk_protocol.four_shore.coach import Lines, Reason

from .beach import Pieces
from .heuristic import heuristic_value
from .prover import Prover, best_moves, best_of
from .sight import line_cells, lines_at, passed, trap_lines, traps

# The house looks at least this far ahead, so that it answers a wrong try with a win or a trap if there is one.
_LEAST_PLIES = 4


def best_within(prover: Prover, pieces: Pieces, plies: int) -> tuple[list[int], int | None]:
    """The quickest wins or the slowest losses, the likeliest first, and the moves left. None if the end is further."""
    move_bounds = prover.initial_bounds(pieces)
    prover.look_ahead(pieces, move_bounds, plies)
    best = best_of(move_bounds.values())
    moves = sorted(best_moves(move_bounds), key=partial(heuristic_value, prover.beach, pieces), reverse=True)
    score = best.low if best.outcome == "win" else best.high
    return moves, prover.beach.plies(pieces, score) if best.outcome in ("win", "loss") else None


def defend(position: Position, moves_left: int) -> tuple[str, bool]:
    """The house's cell, and whether the other side still wins within so many moves of its own."""
    prover, pieces = Prover(position.rules, math.inf), Pieces.of(position)
    moves, plies = best_within(prover, pieces, max(2 * moves_left, _LEAST_PLIES))
    return prover.beach.grid.cells[moves[0]], plies in range(2, 2 * moves_left + 1, 2)


def main_line(prover: Prover, pieces: Pieces, moves_left: int) -> list[tuple[Pieces, int]]:
    """The winner's turns against the longest defence: each position, with the move that is played in it."""
    turns = []
    for plies in range(2 * moves_left - 1, 0, -2):
        turns.append((pieces, move := best_within(prover, pieces, plies)[0][0]))
        if move & line_cells(prover.beach, pieces):
            break
        pieces = pieces.after(move)
        pieces = pieces.after(best_within(prover, pieces, plies - 1)[0][0])
    return turns


def solve(position: Position, moves_left: int) -> tuple[str, ...]:
    """Both sides' moves, in a win within so many of the winner's against the longest defence."""
    prover, cells, taken = Prover(position.rules, math.inf), list[str](), Pieces.of(position).taken
    for pieces, move in main_line(prover, Pieces.of(position), moves_left):
        cells += [prover.beach.grid.cells[each] for each in (pieces.taken & ~taken, move) if each]
        taken = pieces.taken | move
    return tuple(cells)


def reason(prover: Prover, turns: list[tuple[Pieces, int]]) -> tuple[Reason, Lines]:
    """Why the first move of a main line is played."""
    beach, (pieces, move) = prover.beach, turns[0]
    if move & line_cells(beach, pieces):
        return "win", lines_at(beach, pieces.mine, move)
    if move & traps(beach, pieces):
        return "trap", trap_lines(beach, pieces, move)
    if move & line_cells(beach, passed(pieces)):
        return "block", lines_at(beach, pieces.theirs, move)
    if threats := line_cells(beach, passed(pieces.after(move))):
        return "force", lines_at(beach, pieces.mine | move, threats)
    return "prepare", trap_lines(beach, *turns[-2])


def explain(position: Position, moves_left: int) -> tuple[str, Clue]:
    """The cell that wins soonest, and all that the hints say before they give it."""
    prover = Prover(position.rules, math.inf)
    turns = main_line(prover, Pieces.of(position), moves_left)
    why, lines = reason(prover, turns)
    cells = dict.fromkeys(cell for line in lines for cell in line)
    look = tuple(cell for cell in cells if cell in position.moves) or tuple(cells)
    return prover.beach.grid.cells[turns[0][1]], Clue(look, why, lines)
