"""Rules and positions as bit sets, and the score that every search uses.

A score belongs to one side. It is 0 for a draw, above 0 for a win and below 0 for a loss. The sooner the game ends,
the further it lies from 0.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from shorewalk_protocol.four_shore import Position, Rules
from shorewalk_protocol.four_shore.rules import Grid, grid_of

_REMEMBERED_THREATS = 1 << 16


class Pieces(NamedTuple):
    """The cells of the side on turn, and those of the other side."""

    mine: int
    theirs: int

    @classmethod
    def of(cls, position: Position) -> "Pieces":
        bits, latest_first = grid_of(position.rules).bits, position.moves[::-1]
        return cls(sum(bits[cell] for cell in latest_first[1::2]), sum(bits[cell] for cell in latest_first[::2]))

    @property
    def taken(self) -> int:
        return self.mine | self.theirs

    def after(self, move: int) -> "Pieces":
        return Pieces(self.theirs, self.mine | move)


class Beach:
    """One set of rules, ready to be searched.

    `threats(pieces)` gives the cells, free or not, on which one more piece would make a line with `pieces`.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.grid = grid = grid_of(rules)
        self.sand = grid.sand
        self.threats = lru_cache(_REMEMBERED_THREATS)(partial(_threats, grid, rules.line))
        row_one = sum(1 << column * grid.stride for column in range(grid.columns))
        self._row_one = row_one
        self._outside = row_one * ((1 << grid.rows) - 1) & ~grid.sand

    def open_cells(self, taken: int) -> int:
        """Where the next piece may go."""
        if self.rules.waves:
            # The carry runs along each column, over pieces and gaps in the area, and stops on the first free cell.
            return ((taken | self._outside) + self._row_one) & self.sand
        return self.sand ^ taken

    def free(self, pieces: Pieces) -> int:
        return (self.sand ^ pieces.taken).bit_count()

    def plies(self, pieces: Pieces, score: int) -> int:
        """How many moves are left in a game that the side on turn wins or loses with `score`."""
        makes_the_line = (score > 0) != self.rules.line_loses
        soonest = 1 if makes_the_line else 2
        return soonest + 2 * (win_score(self.free(pieces) - soonest) - abs(score))


def win_score(free: int) -> int:
    """The winner's score if the game ends with `free` cells left. It is 0 if the beach would be full before then."""
    return free // 2 + 1 if free >= 0 else 0


def each(cells: int) -> Iterator[int]:
    while cells:
        cell = cells & -cells
        yield cell
        cells ^= cell


def _threats(grid: Grid, line: int, pieces: int) -> int:
    found = 0
    for step in grid.steps:
        # behind[n] holds the cells with n pieces in a row behind them, and `ahead` likewise looks the other way.
        behind = [grid.sand]
        for distance in range(step, line * step, step):
            behind.append(behind[-1] & pieces << distance)
        ahead = -1
        for cells in reversed(behind):
            found |= cells & ahead
            ahead = (ahead & pieces) >> step
    return found
