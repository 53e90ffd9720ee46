"""What a command hands to a front end to show."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from shorewalk_protocol.cells import cell_name
from shorewalk_protocol.four_shore import Position

_PIECES = {0: ".", 1: "S", 2: "C", -1: " "}


@dataclass(frozen=True, slots=True)
class Choice:
    """Something to pick, and the line that it stands for. With `ask`, the answer to that question ends the line."""

    label: str
    line: str
    ask: str | None = None


@dataclass(frozen=True, slots=True)
class Picture:
    """A beach under a caption. `marks` has a character for each side of a cell, and `legend` explains them.

    With `plays`, the player can choose a cell, which is appended to that command line.
    """

    caption: Sequence[str]
    board: Position
    marks: Mapping[str, str]
    legend: Sequence[str] = ()
    plays: str | None = None

    def in_letters(self) -> Iterator[str]:
        yield from self.caption
        for row, pieces in enumerate(self.board.rows):
            line = f"{row + 1:2}"
            for column, piece in enumerate(pieces):
                sides = self.marks.get(cell_name(column, row), "  ")
                line += f" {sides[0]}{_PIECES[piece]}{sides[1]}"
            yield line.rstrip()
        yield "    " + "   ".join(cell_name(column, 0)[0] for column in range(self.board.rules.columns))
        yield "S starfish, C crab. The sea is below."
        yield from self.legend


@dataclass(frozen=True, slots=True)
class Dialog:
    """A picture, lines to read, links to pass on (by what they are for) and choices to pick from.

    `later` gives further lines that take a while. The rest is shown meanwhile.
    """

    title: str
    lines: Sequence[str] = ()
    choices: Sequence[Choice] = ()
    links: Mapping[str, str] = field(default_factory=dict)
    picture: Picture | None = None
    later: Callable[[], Awaitable[Sequence[str]]] | None = None
