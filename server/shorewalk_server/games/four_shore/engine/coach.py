"""A game's mistakes and merits, as a person could have seen them. It looks two moves ahead, and proves nothing more."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import get_args

from shorewalk_protocol.four_shore import Merit, Mistake, Position
from shorewalk_protocol.four_shore.coach import Lines, MeritKind, MistakeKind

from .beach import Beach, Pieces, each
from .heuristic import heuristic_value
from .sight import line_cells, lines_at, names, passed, trap_lines, traps

# In both lists, a move gets the first kind that fits it.
_MISTAKES: tuple[MistakeKind, ...] = get_args(MistakeKind)
_MERITS: tuple[MeritKind, ...] = get_args(MeritKind)


def coach(position: Position) -> tuple[tuple[Mistake, ...], tuple[Merit, ...]]:
    """The game's mistakes, and each side's best move. Of two equally good ones that is the later."""
    mistakes, merits = list[Mistake](), (list[Merit](), list[Merit]())
    for turn, move in _turns(position):
        if mistake := turn.mistake(move):
            mistakes.append(mistake)
        elif merit := turn.merit(move):
            merits[turn.number % 2].append(merit)
    best = (min(reversed(side), key=lambda merit: _MERITS.index(merit.kind)) for side in merits if side)
    return tuple(mistakes), tuple(sorted(best, key=lambda merit: merit.move))


def last_mistake(position: Position) -> Mistake | None:
    """The mistake that the last move was."""
    *_, (turn, move) = _turns(position)
    return turn.mistake(move)


def _turns(position: Position) -> Iterator[tuple["_Turn", int]]:
    beach, pieces = Beach(position.rules), Pieces(0, 0)
    for number, cell in enumerate(position.moves, 1):
        move = beach.grid.bits[cell]
        yield _Turn(beach, pieces, number), move
        pieces = pieces.after(move)


class _Turn:
    """The position before the move with this number."""

    def __init__(self, beach: Beach, pieces: Pieces, number: int) -> None:
        self.beach, self.pieces, self.number = beach, pieces, number
        self.moves = beach.open_cells(pieces.taken)
        self.lines = line_cells(beach, pieces)

    @cached_property
    def traps(self) -> int:
        return traps(self.beach, self.pieces)

    def kind(self, move: int, down_to: MistakeKind = "allowed-trap") -> MistakeKind | None:
        """The first kind that fits this move, whether or not there is a better one."""
        beach, after = self.beach, self.pieces.after(move)
        if beach.rules.line_loses:
            if move & self.lines:
                return "own-line"
        elif self.lines:
            return None if move & self.lines else "missed-win"
        elif line_cells(beach, after):
            return "missed-block"
        if _MISTAKES.index(down_to) < _MISTAKES.index("missed-trap"):
            return None
        if self.traps:
            return None if move & self.traps else "missed-trap"
        return "allowed-trap" if down_to == "allowed-trap" and traps(beach, after) else None

    def mistake(self, move: int) -> Mistake | None:
        if (kind := self.kind(move)) is None:
            return None
        if not (better := sum(other for other in each(self.moves) if self.kind(other, kind) is None)):
            return None
        beach, after = self.beach, self.pieces.after(move)
        if kind == "missed-block":
            pieces, keys = after, line_cells(beach, after)
        elif kind == "allowed-trap":
            pieces, keys = after, traps(beach, after)
        else:
            pieces, keys = self.pieces, move if kind == "own-line" else better
        key = max(each(keys), key=partial(heuristic_value, beach, pieces))
        lines = trap_lines(beach, pieces, key) if kind.endswith("trap") else lines_at(beach, pieces.mine, key)
        cells = beach.grid.cells
        return Mistake(self.number, cells[move], kind, names(beach, better), cells[key], lines)

    def merit(self, move: int) -> Merit | None:
        """What is good about a move. None if it ends the game by a line, or misses a win or a block."""
        if move & self.lines or self.kind(move, "missed-block"):
            return None
        return Merit(self.number, self.beach.grid.cells[move], *self._merit(move))

    def _merit(self, move: int) -> tuple[MeritKind, Lines]:
        beach, pieces, after = self.beach, self.pieces, self.pieces.after(move)
        if move & self.traps:
            return "trap", trap_lines(beach, pieces, move)
        if beach.rules.line_loses:
            return "careful" if self.lines else "safe", lines_at(beach, pieces.mine, self.lines)
        if move & line_cells(beach, passed(pieces)):
            return "block", lines_at(beach, pieces.theirs, move)
        if move & traps(beach, passed(pieces)) and not traps(beach, after):
            return "stopped-trap", trap_lines(beach, passed(pieces), move)
        if threats := line_cells(beach, passed(after)):
            return "threat", lines_at(beach, after.theirs, threats)
        # With waves, there can be a column in which the other side would win just beyond this side's piece.
        if beach.rules.waves and (beyond := sum(line_cells(beach, pieces.after(other)) for other in each(self.moves))):
            return "careful", lines_at(beach, pieces.theirs, beyond)
        built = [line for line in beach.grid.lines_through[move] if line & pieces.mine and not line & pieces.theirs]
        if built:
            return "built", (names(beach, max(built, key=lambda line: (line & pieces.mine).bit_count())),)
        return "safe", ()
