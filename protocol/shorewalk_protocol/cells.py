"""A cell is a column letter and a row number, such as `c1`. Both games name them so."""

import re
from string import ascii_lowercase

from .errors import Malformed
from .text import fold_to_ascii, quoted

_CELL = re.compile(r"([a-z])([0-9]{1,2})")


def cell_name(column: int, row: int) -> str:
    """The name of a cell, with `a1` at (0, 0)."""
    return f"{ascii_lowercase[column]}{row + 1}"


def cell_place(cell: str) -> tuple[int, int]:
    """The column and the row of a cell, with `a1` at (0, 0). The cell may be off the board."""
    found = _CELL.fullmatch(fold_to_ascii(cell).strip().lower())
    if not found:
        letter = "column letter" if cell.isascii() else "Latin column letter"
        raise Malformed(f"{quoted(cell)} is not a cell. Write a {letter} and a row number, such as c1.", "not-a-cell")
    return ascii_lowercase.index(found[1]), int(found[2]) - 1
