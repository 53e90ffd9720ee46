"""How good a move looks, without looking ahead. It only ever picks among moves that no proof tells apart."""

from .beach import Beach, Pieces

# How much more a line matters for each piece that is already in it.
_GROWTH = 3.0
_BLOCKING = 0.8


def heuristic_value(beach: Beach, pieces: Pieces, move: int) -> float:
    """Higher is better. It counts the lines that a move builds and blocks, unless lines lose."""
    building, blocking = (
        _line_potential(beach, pieces.mine, pieces.theirs, move),
        _line_potential(beach, *pieces[::-1], move),
    )
    if beach.rules.line_loses:
        return 1 / (1 + building + blocking / 2)
    return 1 + building + _BLOCKING * blocking


def _line_potential(beach: Beach, own: int, others: int, cell: int) -> float:
    return sum(_GROWTH ** (line & own).bit_count() for line in beach.grid.lines_through[cell] if not line & others)
