"""Where a game of 4 Shore is played, and what wins it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from ..cells import cell_name
from ..errors import Illegal, Malformed
from ..text import fold_to_ascii, quoted

SAND, OUTSIDE = ".", "#"
# The booklet gives 6 columns and 30 pieces. The 5 rows are our reading.
BEACH = "/".join([SAND * 6] * 5)
LARGEST_AREA = 10
LINES = range(3, 7)
# Columns by rows, as in 7x6.
SIZE = r"([0-9]{1,9})\s*+(?:[x×*]|by)\s*+([0-9]{1,9})"


@dataclass(frozen=True, slots=True)
class Grid:
    """An area as bit sets. A cell's bit is `column * stride + row`.

    Each column ends in one spare bit, so that shifting along a line cannot wrap into the next column.
    """

    columns: int
    rows: int
    stride: int
    sand: int
    bits: dict[str, int]
    cells: dict[int, str]
    column_masks: dict[str, int]
    steps: tuple[int, ...]
    lines_through: dict[int, tuple[int, ...]]


@dataclass(frozen=True, slots=True)
class Rules:
    """An area and its house rules. The defaults are the standard game, with waves."""

    area: str = BEACH
    line: int = 4
    waves: bool = True
    diagonals: bool = True
    line_loses: bool = False
    _grid: Grid = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "area", _read_area(self.area))
        if self.line not in LINES:
            raise Illegal(f"A line is {LINES[0]} to {LINES[-1]} pieces long, not {self.line}.", "line-length")
        object.__setattr__(self, "_grid", _lay_grid(self.area, self.line, self.diagonals))
        if not any(self._grid.lines_through.values()):
            raise Illegal(f"No line of {self.line} fits in this area.", "no-line-fits")

    def __reduce__(self) -> tuple[type["Rules"], tuple[object, ...]]:
        return type(self), (self.area, self.line, self.waves, self.diagonals, self.line_loses)

    @property
    def columns(self) -> int:
        """The width of the area."""
        return self._grid.columns

    @property
    def rows(self) -> int:
        """The height of the area."""
        return self._grid.rows

    @property
    def cells(self) -> tuple[str, ...]:
        """Every cell of sand, by column and then by row."""
        return tuple(self._grid.bits)

    @property
    def pieces(self) -> int:
        """How many pieces each player has."""
        return (len(self._grid.bits) + 1) // 2


def grid_of(rules: Rules) -> Grid:
    """Give the engines the rules' bit sets, which are not public."""
    return rules._grid


def read_rectangle(text: str) -> str | None:
    """The area of a size such as `7x6`, which is columns by rows. None if the text is no size."""
    size = re.fullmatch(SIZE, fold_to_ascii(text).strip().lower())
    if size is None:
        return None
    columns, rows = map(int, size.groups())
    if not columns or not rows:
        raise Malformed(f"An area of {columns} by {rows} is empty.", "area")
    _check_size(columns, rows)
    return "/".join([SAND * columns] * rows)


def _read_area(text: str) -> str:
    if rectangle := read_rectangle(text):
        return rectangle
    lines = fold_to_ascii(text).replace("/", "\n").splitlines()
    rows = [row for line in lines if (row := "".join(line.split()))]
    if not rows:
        raise Malformed('The area is empty. Write rows of "." for sand and "#" for outside, joined by "/".', "area")
    for number, row in enumerate(rows, 1):
        if strange := row.replace(SAND, "").replace(OUTSIDE, ""):
            raise Malformed(
                f'Row {number} of the area has {quoted(strange[0])}. Use "." for sand and "#" for outside, '
                "or give a size such as 7x6.",
                "area",
            )
        if len(row) != len(rows[0]):
            raise Malformed(f"Row {number} of the area has {len(row)} cells, and row 1 has {len(rows[0])}.", "area")
    _check_size(len(rows[0]), len(rows))
    return "/".join(rows)


def _check_size(columns: int, rows: int) -> None:
    if max(columns, rows) > LARGEST_AREA:
        raise Illegal(
            f"An area is at most {LARGEST_AREA} by {LARGEST_AREA}, and this one is {columns} by {rows}.",
            "area-too-large",
        )


@lru_cache(maxsize=256)
def _lay_grid(area: str, line: int, diagonals: bool) -> Grid:
    rows = area.split("/")
    stride = len(rows) + 1
    bits = {
        cell_name(column, row): 1 << column * stride + row
        for column in range(len(rows[0]))
        for row in range(len(rows))
        if rows[row][column] == SAND
    }
    sand = sum(bits.values())
    steps = (1, stride, stride - 1, stride + 1) if diagonals else (1, stride)
    runs = (sum(bit << step * along for along in range(line)) for bit in bits.values() for step in steps)
    lines = [run for run in runs if run & sand == run]
    return Grid(
        columns=len(rows[0]),
        rows=len(rows),
        stride=stride,
        sand=sand,
        bits=bits,
        cells={bit: cell for cell, bit in bits.items()},
        column_masks={
            cell_name(column, 0)[0]: sand & ((1 << stride) - 1) << column * stride for column in range(len(rows[0]))
        },
        steps=steps,
        lines_through={bit: tuple(run for run in lines if run & bit) for bit in bits.values()},
    )


WAVES = Rules()
WINDLESS = Rules(waves=False)
