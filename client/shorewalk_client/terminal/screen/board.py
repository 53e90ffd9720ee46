"""What every game's board shares: a grid that fits the screen, a cursor, and marks beside the cells."""

from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from shorewalk_protocol.cells import cell_name, cell_place
from shorewalk_protocol.text import fold_to_ascii

from .canvas import Canvas, Figure

# A cell's width, which includes the gutter on its left, and its height. The largest that fits is used.
_CELL_SIZES = ((8, 3), (6, 2), (4, 2), (4, 1))
_FOR_ROW_NUMBERS = 3
# Under the cells: a line of column letters, and then three lines for the game to use.
_BELOW = 4
_RIGHT_BUTTON = 3


@dataclass(frozen=True, slots=True)
class Mark:
    """A character on each side of a cell, so that no mark depends on colour alone."""

    sides: str
    background: str | None = None


class RunCommand(Message):
    """Asks the screen to run a line, as if it had been typed."""

    def __init__(self, line: str) -> None:
        super().__init__()
        self.line = line


class Board(Widget, can_focus=True):
    """A game's subclass is made from its `Facts.board`, and implements `show` and `draw`.

    While it is not `active`, its cursor is only for pointing.
    """

    ALLOW_SELECT = False
    # Not Textual's bindings, which run after `on_key`: a cell's name typed just after Enter would overtake it.
    KEYS: ClassVar[dict[str, str]] = {
        "left": "step(-1, 0)",
        "right": "step(1, 0)",
        "up": "step(0, -1)",
        "down": "step(0, 1)",
        "enter": "choose",
        "space": "choose",
        "p": "point",
    }
    GROUND: ClassVar[str]
    INK: ClassVar[str]
    HINTED: ClassVar[Mark] = Mark("??")
    # Its share of the screen's width.
    WIDTH: ClassVar[str] = "65%"
    # Keys of its own for the bottom line, with their labels.
    LABELS: ClassVar[dict[str, str]] = {}
    # Each side's small figure and colour in the panel. The default is its initial.
    BADGES: ClassVar[dict[str, tuple[str, str]]] = {}

    class Changed(Message):
        """Sent when `guide` changes."""

    def __init__(self, columns: int, rows: int) -> None:
        super().__init__()
        self.columns, self.rows = columns, rows
        self.column, self.row = (columns - 1) // 2, (rows - 1) // 2
        self.marks: dict[str, Mark] = {}
        self.active = False
        # Whether the others have been told that a piece is in hand.
        self.holding = False
        self._typed = ""

    @property
    def cursor(self) -> str:
        return cell_name(self.column, self.row)

    @property
    def guide(self) -> str:
        """What the keys and the mouse do just now."""
        return "Click a cell, or choose it with the arrows or its name and press Enter."

    def show(self, board: Any, marks: dict[str, Mark] | None = None) -> None:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def action_choose(self) -> None:
        self.post_message(RunCommand(self.cursor))

    def clicked_below(self, x: int) -> None:
        pass

    def takes(self, key: str) -> bool:
        """Whether this letter names a column. If so, it is not a command's key."""
        return len(key) == 1 and key in ascii_lowercase[: self.columns]

    @property
    def cell_size(self) -> tuple[int, int]:
        across, down = self.size.width - _FOR_ROW_NUMBERS - 1, self.size.height - _BELOW
        fitting = (size for size in _CELL_SIZES if size[0] * self.columns <= across and size[1] * self.rows <= down)
        return next(fitting, _CELL_SIZES[-1])

    @property
    def roomy(self) -> bool:
        return self.cell_size == _CELL_SIZES[0]

    @property
    def origin(self) -> tuple[int, int]:
        """Where a1's gutter begins."""
        width, height = self.cell_size
        spare_across = self.size.width - _FOR_ROW_NUMBERS - 1 - width * self.columns
        spare_down = self.size.height - _BELOW - height * self.rows
        return _FOR_ROW_NUMBERS + max(0, spare_across // 2 - 1), max(0, (spare_down + 1) // 2)

    @property
    def below(self) -> int:
        """The first line under the column letters."""
        return self.origin[1] + self.cell_size[1] * self.rows + 1

    def middle(self, cell: str) -> tuple[int, int]:
        (left, top), (width, height), (column, row) = self.origin, self.cell_size, cell_place(cell)
        return left + column * width + width // 2, top + row * height + (height - 1) // 2

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        (left, top), (width, height) = self.origin, self.cell_size
        column, row = (x - left) // width, (y - top) // height
        return (column, row) if 0 <= column < self.columns and 0 <= row < self.rows else None

    def paint(self, canvas: Canvas, cell: str, background: str) -> None:
        (x, y), (width, height) = self.middle(cell), self.cell_size
        canvas.fill(x - width // 2 + 1, y - (height - 1) // 2, width - 1, height, background)

    def stamp(self, canvas: Canvas, x: int, y: int, figure: Figure, ink: str) -> None:
        for down, line in enumerate(figure.lines, -1) if self.roomy else [(0, figure.small)]:
            canvas.centre(x, y + down, line, ink)

    def render(self) -> Text:
        canvas = Canvas(self.size.width, self.size.height, self.GROUND)
        for row in range(self.rows):
            canvas.write(self.origin[0] - 3, self.middle(cell_name(0, row))[1], f"{row + 1:2}", self.INK)
        for column in range(self.columns):
            canvas.write(self.middle(cell_name(column, 0))[0], self.below - 1, ascii_lowercase[column], self.INK)
        self.draw(canvas)
        reach = self.cell_size[0] // 2
        for cell, mark in self.marks.items():
            x, y = self.middle(cell)
            canvas.write(x - reach, y, mark.sides[0] + " " * (2 * reach - 1) + mark.sides[1], self.INK)
        if self.can_focus:
            x, y = self.middle(self.cursor)
            corners = ("┏┓", "┗┛") if self.active else ("┌┐", "└┘")
            for down, sides in zip((-1, 1), corners, strict=True) if self.roomy else [(0, "[]")]:
                canvas.write(x - reach, y + down, sides[0] + " " * (2 * reach - 1) + sides[1], self.INK)
        return canvas.as_text()

    def move_to(self, column: int, row: int) -> None:
        column, row = min(max(column, 0), self.columns - 1), min(max(row, 0), self.rows - 1)
        if (column, row) != (self.column, self.row):
            self.column, self.row = column, row
            self.refresh()

    def hover(self, column: int, row: int) -> None:
        self.move_to(column, row)

    def action_step(self, across: int, down: int) -> None:
        self.move_to(self.column + across, self.row + down)

    def action_point(self) -> None:
        self.post_message(RunCommand(f"point {self.cursor}"))

    async def on_key(self, event: events.Key) -> None:
        """Typing a cell's name moves the cursor there."""
        key, before = fold_to_ascii(event.character or "").lower(), self._typed
        self._typed = key
        if self.takes(key):
            self.move_to(ascii_lowercase.index(key), self.row)
        elif len(key) == 1 and key in "123456789":
            self.move_to(self.column, int(key) - 1)
        elif key == "0" and before == "1":
            self.move_to(self.column, 9)
        elif event.key in self.KEYS:
            await self.run_action(self.KEYS[event.key])
        else:
            return
        event.stop()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if place := self.cell_at(event.x, event.y):
            self.hover(*place)

    def on_click(self, event: events.Click) -> None:
        if not self.can_focus:
            return
        if place := self.cell_at(event.x, event.y):
            self.hover(*place)
            if event.button == _RIGHT_BUTTON:
                self.post_message(RunCommand(f"point {cell_name(*place)}"))
            else:
                self.action_choose()
        elif event.y >= self.below - 1:
            self.clicked_below(event.x)
