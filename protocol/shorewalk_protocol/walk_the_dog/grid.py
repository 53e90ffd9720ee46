"""The park's cells, and the sizes and counts that the game's printed rules leave open."""

from functools import lru_cache

from ..cells import cell_name, cell_place
from .wire import Piece

SIZE = 5
# Steps from walker to dog. The loose dog has no leash.
LEASH_LENGTHS: dict[Piece, int] = {"blue": 1, "yellow": 2, "red": 3}
MOST_CATS = 2
MOST_TREES = 1

# Row by row, as a challenge is written.
CELLS = tuple(cell_name(column, row) for row in range(SIZE) for column in range(SIZE))


def steps_between(start: str, end: str) -> int:
    (column, row), (end_column, end_row) = cell_place(start), cell_place(end)
    return abs(end_column - column) + abs(end_row - row)


BESIDE = {cell: tuple(other for other in CELLS if steps_between(cell, other) == 1) for cell in CELLS}


def leash_path(walker: str, dog: str, tree: str | None) -> tuple[str, ...] | None:
    """The cells from `walker` to `dog`, straight or with one turn round the tree. None where there is no such way."""
    if straight := _line(walker, dog):
        return straight
    if tree and (first := _line(walker, tree)) and (second := _line(tree, dog)):
        return first + second[1:]
    return None


@lru_cache(maxsize=len(CELLS) ** 2)
def _line(start: str, end: str) -> tuple[str, ...] | None:
    (column, row), (end_column, end_row) = cell_place(start), cell_place(end)
    if column != end_column and row != end_row:
        return None
    across, down = (end_column > column) - (end_column < column), (end_row > row) - (end_row < row)
    return tuple(cell_name(column + across * step, row + down * step) for step in range(steps_between(start, end) + 1))


def picture(marks: dict[str, str]) -> str:
    """The park as text, with row numbers and column letters. A cell with no mark is a dot."""
    rows = [" ".join(marks.get(cell, ".") for cell in CELLS[start : start + SIZE]) for start in range(0, SIZE**2, SIZE)]
    lines = [f"{number} {row}" for number, row in enumerate(rows, 1)]
    return "\n".join([*lines, "  " + " ".join(cell[0] for cell in CELLS[:SIZE])])
