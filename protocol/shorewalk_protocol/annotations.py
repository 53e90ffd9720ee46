"""What chess players add to a game's moves: remarks, variations and marks. None of it changes the game."""

import re

from .errors import Malformed

# A ";" usually begins a remark. If only moves follow, it may be a separator, so the game's own reader decides.
_MOVE_WORD = r"(?:[a-z]?[0-9]++|[a-z]|blue|yellow|red|loose|lift)\b"
_ONLY_MOVES = rf"[\s,:.)-]*+(?:{_MOVE_WORD}[\s,:.)-]*+)++(?:$|[;{{(])"
_PARTS = re.compile(rf"(?P<remark>;(?!{_ONLY_MOVES}))|[{{}}();]|[^{{}}();]+", re.IGNORECASE)
_SCORE = r"(?<![a-z0-9])(?:1-0|0-1|1[/⁄]2-1[/⁄]2)(?![0-9])"
_MARKS = re.compile(rf"{_SCORE}|\$[0-9]+|\+/?-|-/?\+|[+=]/[+=]|[!?+#=*±∓∞⩲⩱]", re.IGNORECASE)


class Annotations:
    """Strips annotations from a record's lines, given in order. A `{remark}` or a `(variation)` may span lines."""

    def __init__(self) -> None:
        # Each bracket that is still open, with its line number. The innermost is last.
        self._open: list[tuple[str, int]] = []

    @property
    def is_open(self) -> bool:
        return bool(self._open)

    def strip(self, number: int, line: str) -> str:
        kept = []
        for found in _PARTS.finditer(line):
            part, inside = found[0], self._open[-1][0] if self._open else ""
            if inside + part in ("{}", "()"):
                self._open.pop()
            elif part in ("{", "(") and inside != "{":
                self._open.append((part, number))
                kept.append(" ")
            elif not inside:
                if found["remark"]:
                    break
                kept.append(part)
        return _MARKS.sub(" ", "".join(kept)).strip()

    def check_closed(self) -> None:
        if self._open:
            bracket, number = self._open[-1]
            raise Malformed(f'Line {number}: the remark that begins with "{bracket}" is never closed.', "record-line")
