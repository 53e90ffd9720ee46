"""The search for waves, where a line wins."""

from ....engines.budget import Budget
from ..beach import Beach, Pieces, win_score
from .table import Table


class WavesSearch:
    """Alpha-beta with a null window. It never tries a move that loses at once, and tries threats first."""

    def __init__(self, beach: Beach, budget: Budget) -> None:
        self._beach = beach
        self._budget = budget
        self._table = Table()
        self._lines_through = {cell: len(lines) for cell, lines in beach.grid.lines_through.items()}

    def reaches(self, pieces: Pieces, target: int) -> bool:
        beach = self._beach
        free = beach.free(pieces)
        if beach.threats(pieces.mine) & beach.open_cells(pieces.taken):
            return target <= win_score(free - 1)
        return self._reaches(pieces.mine, pieces.theirs, free, target)

    def _reaches(self, mine: int, theirs: int, free: int, target: int) -> bool:
        """As `reaches`, for a side that cannot win at once."""
        taken = mine | theirs
        # With waves the sum tells positions apart: a column's next cell outweighs all that lies before it.
        key = mine + taken
        if (known := self._table.recall(key, target)) is not None:
            return known
        self._budget.spend()
        moves = self._safe_moves(taken, self._beach.threats(theirs))
        if not moves:
            return target <= -win_score(free - 2)
        if target <= -win_score(free - 4):
            return True
        if target > win_score(free - 3):
            return False
        if len(moves) > 1:
            threats, untaken, lines_through = self._beach.threats, ~taken, self._lines_through
            moves.sort(key=lambda move: (threats(mine | move) & untaken).bit_count() * 32 + lines_through[move])
        for move in reversed(moves):
            if not self._reaches(theirs, mine | move, free - 1, 1 - target):
                return self._table.note(key, target, True)
        return self._table.note(key, target, False)

    def _safe_moves(self, taken: int, danger: int) -> list[int]:
        open_cells = self._beach.open_cells
        cells = open_cells(taken)
        cells = cells & danger or cells
        danger &= ~taken
        moves = []
        while cells:
            move = cells & -cells
            cells ^= move
            if not (danger and danger & open_cells(taken | move)):
                moves.append(move)
        return moves
