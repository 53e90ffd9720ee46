"""The coach on the wire: what a person could have seen in a game, and the exercises."""

from typing import Literal

from ..wire import Value

MistakeKind = Literal["missed-win", "own-line", "missed-block", "missed-trap", "allowed-trap"]
MeritKind = Literal["trap", "block", "stopped-trap", "threat", "careful", "built", "safe"]
Reason = Literal["win", "trap", "block", "force", "prepare"]
# Each line lists its cells from end to end.
Lines = tuple[tuple[str, ...], ...]


class Mistake(Value, frozen=True):
    """A move that overlooked something within two moves of each side. `move` counts from 1.

    `better` lists the cells that avoid this kind of mistake and every earlier kind. `key` is the cell that was
    overlooked: the other side's answer after `missed-block` and `allowed-trap`, and otherwise a move of this side's
    own. `lines` are those that a piece on `key` makes or threatens. Under rules where a line loses, they are the lines
    that it leaves to the loser.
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
    """A position that the starfish must win `within` so many of its own moves, counted from the table's opening.

    `astray` is the number of the move that threw the win away. A `takeback` returns to just before that move.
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
