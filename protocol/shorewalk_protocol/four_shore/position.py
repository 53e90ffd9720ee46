"""A game of 4 Shore at one moment."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from ..cells import cell_name, cell_place
from ..errors import Illegal, Malformed
from ..svg import INK, board, disc, label
from ..text import fold_to_ascii, quoted
from ..wire import Value
from .notation import Notation
from .rules import SAND, WAVES, Rules

Creature = Literal["starfish", "crab"]
CREATURES: tuple[Creature, Creature] = ("starfish", "crab")
_MARKS = {0: ".", 1: "S", 2: "C", -1: " "}
_COLOURS = "#ffb100", "#c9302c"


def other(creature: Creature) -> Creature:
    """Return the opponent of a creature.

    >>> other("starfish")
    'crab'
    """
    return "crab" if creature == "starfish" else "starfish"


class Result(Value, frozen=True):
    """How a game ended: by a `line`, a `full` beach, `resignation`, `agreement` or `time`.

    A club can also end one by `forfeit`, `decision` or as `cancelled`. With no winner, only a `decision` is a draw.
    """

    winner: Creature | None
    reason: str


class Position(Struct, frozen=True):
    """An immutable position. Begin with `Position.start()`, and go on with `play`.

    `legal` lists the cells on which the side on `turn` may play. Once the game has a `result`, `turn` is None, and
    `line` holds the cells of the line that ended it, if one did.
    """

    rules: Rules
    first: Creature
    moves: tuple[str, ...]
    turn: Creature | None
    legal: tuple[str, ...]
    result: Result | None
    line: tuple[str, ...]
    _last_mover: int
    _taken: int

    @classmethod
    def start(cls, rules: Rules = WAVES, moves: Iterable[str] = (), first: Creature = "starfish") -> "Position":
        """Return the empty beach, or the position after `moves`. The moves may be one text, such as "c1 c2" or "4545".

        >>> Position.start(moves="ccd").moves
        ('c1', 'c2', 'd1')
        >>> len(Position.start(Rules("7x6")).legal)
        7
        """
        cells = rules.cells
        if rules.waves:
            grid = rules._grid
            cells = tuple(grid.cells[mask & -mask] for mask in grid.column_masks.values() if mask)
        position = cls(rules, first, (), first, cells, None, (), 0, 0)
        if isinstance(moves, str) and not moves.isalpha():
            return played_through(position, moves)
        for move in moves:
            position = position.play(move)
        return position

    def play(self, move: str) -> "Position":
        """Return the position after a piece goes to the cell `move`. With waves, a column letter will do.

        Raises `Illegal` for a move that the rules forbid, and `Malformed` for text that is not a move.

        >>> Position.start(moves="cdcdcd").play("c").result
        Result(winner='starfish', reason='line')
        """
        mover = self.turn
        if mover is None:
            raise Illegal("The game is over.", "game-over")
        legal, rules = list(self.legal), self.rules
        place = legal.index(move if move in legal else self._legal_cell(move))
        # Keep the grid's string for the cell, not the caller's, so that all games share one copy in memory.
        cell = legal[place]
        moves = self.moves + (cell,)  # noqa: RUF005
        grid = rules._grid
        bit = grid.bits[cell]
        mine, taken = (self._taken ^ self._last_mover) | bit, self._taken | bit

        made = 0
        for run in grid.lines_through[bit]:
            if mine & run == run:
                made |= run
        if made:
            result = Result(other(mover) if rules.line_loses else mover, "line")
            line = tuple(name for name, its_bit in grid.bits.items() if its_bit & made)
            return Position(rules, self.first, moves, None, (), result, line, mine, taken)
        if taken == grid.sand:
            return Position(rules, self.first, moves, None, (), Result(None, "full"), (), mine, taken)

        if rules.waves and (free := grid.column_masks[cell[0]] & ~taken):
            legal[place] = grid.cells[free & -free]
        else:
            del legal[place]
        return Position(rules, self.first, moves, other(mover), tuple(legal), None, (), mine, taken)

    def at(self, cell: str) -> Creature | None:
        """Return the creature on a cell, or None.

        >>> Position.start(moves="cc").at("c2")
        'crab'
        """
        name = cell_name(*cell_place(cell))
        if name not in self.moves:
            return None
        return other(self.first) if self.moves.index(name) % 2 else self.first

    @property
    def key(self) -> int:
        """A number for a transposition table. Under the same rules, it depends only on the pieces and the turn."""
        crab_moved_last = (self.first == "crab") == (len(self.moves) % 2 == 1)
        return (self._taken << self.rules._grid.sand.bit_length() | self._last_mover) << 1 | crab_moved_last

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """The cells, row 1 first and column a first: 0 is free, 1 a starfish, 2 a crab, and -1 outside the area."""
        rows = [[0 if mark == SAND else -1 for mark in row] for row in self.rules.area.split("/")]
        grid = self.rules._grid
        for number, cell in enumerate(self.moves, CREATURES.index(self.first)):
            column, row = divmod(grid.bits[cell].bit_length() - 1, grid.stride)
            rows[row][column] = 1 + number % 2
        return tuple(map(tuple, rows))

    def _legal_cell(self, move: str) -> str:
        grid, letter = self.rules._grid, fold_to_ascii(move).strip().lower()
        if len(letter) == 1 and "a" <= letter <= "z":
            if not self.rules.waves:
                raise Illegal(f"With no waves a piece needs a whole cell, such as {self.legal[0]}.", "needs-row")
            return self._washed_to(letter)
        cell = cell_name(*cell_place(move))
        if cell in self.legal:
            return cell
        if cell not in grid.bits:
            raise Illegal(f"There is no cell {cell} on this beach.", "off-board")
        if cell in self.moves:
            raise Illegal(f"There is already a {self.at(cell)} on {cell}.", "cell-taken")
        raise Illegal(f"The wave would carry that piece past {cell}, to {self._washed_to(cell[0])}.", "wave-carries")

    def _washed_to(self, column: str) -> str:
        if not self.rules._grid.column_masks.get(column):
            raise Illegal(f"There is no column {column} on this beach.", "off-board")
        for cell in self.legal:
            if cell[0] == column:
                return cell
        raise Illegal(f"Column {column} is full.", "column-full")

    def __str__(self) -> str:
        """The beach as text, with row 1 on top and the sea below: `S` is a starfish, and `C` a crab."""
        rows = [[_MARKS[cell] for cell in row] for row in self.rows]
        lines = [f"{number:2} {' '.join(row)}".rstrip() for number, row in enumerate(rows, 1)]
        return "\n".join([*lines, "   " + " ".join(self.rules._grid.column_masks)])

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows. A ring marks the line that ended the game, or else the last move."""
        shapes = [disc(cell, INK, 0.45) for cell in self.line or self.moves[-1:]]
        for number, cell in enumerate(self.moves, CREATURES.index(self.first)):
            shapes += disc(cell, _COLOURS[number % 2]), label(cell, _MARKS[1 + number % 2], (INK, "#fff")[number % 2])
        return board(f"4 Shore: {' '.join(self.moves) or 'the empty beach'}", self.rules.cells, "#f3e2b8", shapes)


def played_through(position: Position, moves: str | Sequence[str]) -> Position:
    """The position after moves that someone typed or sent. An error names the move at fault."""
    text = fold_to_ascii(moves if isinstance(moves, str) else " ".join(moves))
    notation = Notation(text)
    for number, move in enumerate(notation.split(text) if isinstance(moves, str) or notation.in_digits else moves, 1):
        try:
            position = position.play(notation.playable(move, position.rules))
        except (Malformed, Illegal) as error:
            raise type(error)(f"Move {number} ({quoted(move, 10)}): {error}", error.reason) from None
    return position
