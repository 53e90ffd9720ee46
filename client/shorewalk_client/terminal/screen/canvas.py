"""Drawing with characters, and figures made of half-block pixels."""

from dataclasses import dataclass
from itertools import groupby

from rich.style import Style
from rich.text import Text

from shorewalk_protocol.text import for_reading

# Indexed by a character's upper pixel, plus twice its lower one.
_HALVES = " ▀▄█"


def text(line: str, style: str = "") -> Text:
    """All words reach the screen through this, so that no name is read as markup or as an escape sequence."""
    return Text(for_reading(line), style)


@dataclass(frozen=True, slots=True)
class Figure:
    """Three lines of seven characters, and a few letters for where there is no room for them."""

    lines: tuple[str, ...]
    small: str

    @classmethod
    def of(cls, pixels: str, small: str) -> "Figure":
        rows = pixels.split()
        lines = (
            "".join(_HALVES[(above == "#") + 2 * (below == "#")] for above, below in zip(upper, lower, strict=True))
            for upper, lower in zip(rows[::2], rows[1::2], strict=True)
        )
        return cls(tuple(lines), small)


class Canvas:
    """A grid of coloured characters. Whatever is drawn outside it is dropped."""

    def __init__(self, width: int, height: int, background: str) -> None:
        self.width, self.height = width, height
        self._rows = [[(" ", background, background)] * width for _ in range(height)]

    def fill(self, left: int, top: int, width: int, height: int, background: str) -> None:
        for y in range(top, top + height):
            self.write(left, y, " " * width, background, background)

    def write(self, left: int, y: int, letters: str, ink: str, background: str | None = None) -> None:
        """With no `background`, what is behind shows through the spaces."""
        for x, letter in enumerate(letters, left):
            if 0 <= x < self.width and 0 <= y < self.height and (background or letter != " "):
                self._rows[y][x] = letter, ink, background or self._rows[y][x][2]

    def centre(self, x: int, y: int, letters: str, ink: str, background: str | None = None) -> None:
        self.write(x - len(letters) // 2, y, letters, ink, background)

    def as_text(self) -> Text:
        lines = [
            Text.assemble(
                *(
                    ("".join(spot[0] for spot in run), Style(color=ink, bgcolor=background, bold=True))
                    for (ink, background), run in groupby(row, lambda spot: spot[1:])
                )
            )
            for row in self._rows
        ]
        return Text("\n", no_wrap=True).join(lines)
