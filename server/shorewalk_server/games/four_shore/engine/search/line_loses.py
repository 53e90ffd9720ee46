"""The search for rules under which a line loses, with waves or without."""

from ....engines.budget import Budget
from ..beach import Beach, Pieces, each, win_score
from .table import Table


class LineLosesSearch:
    """Alpha-beta with a null window. A side loses when every open cell would make its line."""

    def __init__(self, beach: Beach, budget: Budget) -> None:
        self._beach = beach
        self._budget = budget
        self._table = Table()
        self._width = beach.sand.bit_length()

    def reaches(self, pieces: Pieces, target: int) -> bool:
        return self._reaches(pieces.mine, pieces.theirs, self._beach.free(pieces), target)

    def _reaches(self, mine: int, theirs: int, free: int, target: int) -> bool:
        self._budget.spend()
        beach, taken = self._beach, mine | theirs
        safe = beach.open_cells(taken) & ~beach.threats(mine)
        if not safe:
            return target <= -win_score(free - 1)
        if target <= -win_score(free - 3):
            return True
        if target > win_score(free - 2):
            return False
        key = mine << self._width | theirs
        if (known := self._table.recall(key, target)) is not None:
            return known
        useless_to_them = beach.threats(theirs)

        def harm(move: int) -> int:
            """A good move spoils few cells for its player, and uses up a cell that the other side could have used."""
            return (beach.threats(mine | move) & ~taken).bit_count() + bool(move & useless_to_them)

        reached = any(
            not self._reaches(theirs, mine | move, free - 1, 1 - target) for move in sorted(each(safe), key=harm)
        )
        return self._table.note(key, target, reached)
