"""The coach on the wire: what a person could have seen in a game, and the exercises."""

from typing import Literal

from ..wire import Value

MistakeKind = Literal["missed-win", "own-line", "missed-block", "missed-trap", "allowed-trap"]
MeritKind = Literal["trap", "block", "stopped-trap", "threat", "careful", "built", "safe"]
Reason = Literal["win", "trap", "block", "force", "prepare"]
# Each is the cells of one line, from end to end.
Lines = tuple[tuple[str, ...], ...]


class Mistake(Value, frozen=True):
    """A move that overlooked something within two moves of each side. `move` counts from 1.

    `better` has the cells without this kind of mistake or an earlier one. `key` is the cell that was overlooked. After
    `missed-block` and `allowed-trap` it is the other side's answer, and otherwise a move of this side's own.
    `lines` are what a piece there makes or threatens. Where a line loses, they are what it leaves the loser.
    """

    move: int
    cell: str
    kind: MistakeKind
    better: tuple[str, ...]
    key: str
    lines: Lines


class Merit(Value, frozen=True):
    """A move that was well played. `lines` are those that it threatened, built or stopped."""

    move: int
    cell: str
    kind: MeritKind
    lines: Lines = ()


class Exercise(Value, frozen=True):
    """The starfish wins within so many moves of its own, counted from the table's opening.

    `astray` is the number of the move after which it no longer could. A `takeback` returns to just before that.
    """

    number: int
    within: int
    astray: int | None = None
    solved: bool = False


class Clue(Value, frozen=True):
    """An exercise's first hint has the cells to `look` at. The second adds `why`, and the lines that show it.

    The move can `win`, sets a `trap`, has to `block`, can `force` a block, or has to `prepare` those lines.
    """

    look: tuple[str, ...]
    why: Reason | None = None
    lines: Lines = ()
