"""Moves as people write them: cells, such as `1. c1 c2`, or as in Connect Four, column digits such as `4545454`."""

import re
from collections.abc import Iterator

from ..cells import cell_name
from ..errors import Illegal
from .rules import SIZE, Rules

_MOVE_NUMBER = re.compile(r"(?<![a-z0-9])[0-9]++ ?[.)]", re.IGNORECASE)
_ONLY_DIGITS = re.compile(r"[\s,.)]*+[0-9][0-9\s,.)]*+")
_FIRST_MOVE_NUMBER = re.compile(r"\s*+1 ?[.)]")
_AREA = re.compile(rf"\s*+area\s*+:\s*+({SIZE}(?!\w)|[^\s,]++)", re.IGNORECASE)


class Notation:
    """The notation of one game, detected from the text of all its moves. That text must be folded to ASCII.

    Digits are columns only where there is nothing else. Among cells, a digit is more likely a move's number.
    """

    def __init__(self, moves: str) -> None:
        self.in_digits = bool(_ONLY_DIGITS.fullmatch(moves))
        # Column digits count as numbered only if they begin with "1.". In "4545454." the digits are no move number.
        self._is_numbered = not self.in_digits or bool(_FIRST_MOVE_NUMBER.match(moves))

    def split(self, line: str) -> Iterator[str]:
        """Each move, as it was written."""
        unnumbered = _MOVE_NUMBER.sub(" ", line) if self._is_numbered else line
        return (found[0] for found in re.finditer(r"[0-9]" if self.in_digits else r"[^\s,.]+", unnumbered))

    def playable(self, move: str, rules: Rules) -> str:
        """A move as `Position.play` takes it."""
        if not self.in_digits:
            return move
        column = int(move)
        if column == 0:
            tenth = " To reach the tenth, write letters." * (rules.columns > 9)
            raise Illegal(f"There is no column 0: each digit is a column, counted from 1.{tenth}", "off-board")
        if column > rules.columns:
            area = " Connect Four needs the area 7x6." * (column == 7)
            raise Illegal(f"There is no column {column} on this beach, which has {rules.columns}.{area}", "off-board")
        return cell_name(column - 1, 0)[0]


def split_area(text: str) -> tuple[str | None, str]:
    """The area of a text that begins with `Area: 7x6`, or else None, and the rest of the text."""
    found = _AREA.match(text)
    return (found[1], text[found.end() :]) if found else (None, text)
