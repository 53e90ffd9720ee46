"""The search for free placement, where a line wins.

With no waves a position is no more than its gaps. A gap is what a line still lacks, for the one side that can still
make it. Cells in no gap do not matter, and an extra piece never harms its owner.

One side attacks, and has so many turns to make a line. The other defends: it only has to stop that, or be quicker.
"""

from functools import lru_cache

from ....engines.budget import Budget
from ..beach import Beach, Pieces, each
from .table import Table

Gaps = tuple[int, ...]

# A gap's weight doubles with each piece that goes into it. A made line would weigh `_LINE`.
_LINE = 64


class WindlessSearch:
    """Proves or refutes an attack. An entry of its table holds gaps, and so weighs more on a large area."""

    def __init__(self, beach: Beach, budget: Budget) -> None:
        self._beach = beach
        self._budget = budget
        self._lines = sorted({line for lines in beach.grid.lines_through.values() for line in lines})
        self._table = Table(entry_weight=2 + len(self._lines) // 16)

    def reaches(self, pieces: Pieces, target: int) -> bool:
        mine, theirs = self._gaps(pieces)
        free = self._beach.free(pieces)
        if target > 0:
            turns = (free + 1) // 2 + 1 - target
            return self._attack(_within(mine, turns), _within(theirs, turns - 1), turns)
        turns = free // 2 + target
        return not self._overrun(_within(theirs, turns), _within(mine, turns), turns)

    def _gaps(self, pieces: Pieces) -> tuple[Gaps, Gaps]:
        """The gaps of the side on turn, and those of the other side."""
        mine, theirs = pieces
        return (
            tuple(line & ~mine for line in self._lines if not line & theirs),
            tuple(line & ~theirs for line in self._lines if not line & mine),
        )

    def _attack(self, attack: Gaps, defence: Gaps, turns: int) -> bool:
        """Whether the attacker, who is on turn, makes a line within `turns`."""
        # In the table a higher score is harder to reach. Here fewer turns are harder, so they are stored negated.
        key = attack, defence
        if (known := self._table.recall(key, -turns)) is not None:
            return known
        self._budget.spend()
        if _last_cells(attack):
            return True
        blocks = _last_cells(defence)
        if blocks & blocks - 1:
            return False
        if any(not blocks or cell == blocks for cell in _forks(attack)):
            return True
        if turns <= 2 or _weight_unpaired(attack) < _LINE // 2:
            return False
        for move in (blocks,) if blocks else _worthwhile(attack, defence, -1):
            if self._overrun(_filled(attack, move, turns - 1), _blocked(defence, move, turns - 1), turns - 1):
                return self._table.note(key, -turns, True)
        return self._table.note(key, -turns, False)

    def _overrun(self, attack: Gaps, defence: Gaps, turns: int) -> bool:
        """Whether the attacker makes a line within `turns`, whatever the defender does now."""
        self._budget.spend()
        if _last_cells(defence):
            return False
        if blocks := _last_cells(attack):
            if blocks & blocks - 1:
                return True
            moves = [blocks]
        elif turns <= 1 or _weight_unpaired(attack) < _LINE:
            return False
        else:
            moves = _worthwhile(attack, defence, _answers_to_forks(attack, defence))
        for move in moves:
            if not self._attack(_blocked(attack, move, turns), _filled(defence, move, turns - 1), turns):
                return False
        return True


@lru_cache(1 << 14)
def _cells(gap: int) -> tuple[int, ...]:
    return tuple(each(gap))


def _within(gaps: Gaps, turns: int) -> Gaps:
    return tuple([gap for gap in gaps if gap.bit_count() <= turns])


def _blocked(gaps: Gaps, move: int, turns: int) -> Gaps:
    return tuple([gap for gap in gaps if not gap & move and gap.bit_count() <= turns])


def _filled(gaps: Gaps, move: int, turns: int) -> Gaps:
    """The gaps after their owner's move. One that now contains another is dropped: it can never be made first."""
    smaller = [gap ^ move for gap in gaps if gap & move and gap.bit_count() <= turns + 1]
    rest = [gap for gap in gaps if not gap & move and gap.bit_count() <= turns]
    for inner in smaller:
        rest = [gap for gap in rest if gap & inner != inner]
    return tuple(sorted(smaller + rest))


def _last_cells(gaps: Gaps) -> int:
    cells = 0
    for gap in gaps:
        if gap.bit_count() == 1:
            cells |= gap
    return cells


def _forks(gaps: Gaps) -> dict[int, int]:
    """The cells that make two threats at once, each with itself and the cells that it threatens."""
    reach: dict[int, int] = {}
    for gap in gaps:
        if gap.bit_count() == 2:
            for cell in _cells(gap):
                reach[cell] = reach.get(cell, 0) | gap
    return {cell: cells for cell, cells in reach.items() if cells.bit_count() > 2}


def _answers_to_forks(attack: Gaps, defence: Gaps) -> int:
    """The cells that spoil every fork, or put it off with a threat."""
    answers = -1
    for cell, cells in _forks(attack).items():
        answers &= cells if cells.bit_count() == 3 else cell
    for gap in defence:
        if gap.bit_count() == 2:
            answers |= gap
    return answers


def _weight_unpaired(gaps: Gaps) -> int:
    """The weight of the gaps that the defender has to think about.

    A gap with two cells of its own is harmless, since the defender answers one with the other. If the rest weigh less
    than a made line, a defender on turn can keep it so for ever (the theorem of Erdős and Selfridge).
    """
    while True:
        seen = shared = 0
        for gap in gaps:
            shared |= seen & gap
            seen |= gap
        own = seen ^ shared
        rest = [gap for gap in gaps if (gap & own).bit_count() < 2]
        if len(rest) == len(gaps):
            return sum([_LINE >> gap.bit_count() for gap in gaps])
        gaps = tuple(rest)


def _worthwhile(attack: Gaps, defence: Gaps, among: int) -> list[int]:
    """The moves to try, heaviest first. A cell is left out if all its gaps also hold a cell that is tried."""
    weights: dict[int, int] = {}
    companions: dict[int, int] = {}
    for gap in attack + defence:
        weight = _LINE >> gap.bit_count()
        for cell in _cells(gap & among):
            if cell in weights:
                weights[cell] += weight
                companions[cell] &= gap
            else:
                weights[cell] = weight
                companions[cell] = gap
    moves, tried = [], 0
    for cell in sorted(weights, key=weights.__getitem__, reverse=True):
        if not companions[cell] & tried:
            moves.append(cell)
            tried |= cell
    return moves
