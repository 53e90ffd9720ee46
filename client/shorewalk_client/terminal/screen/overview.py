"""A club on the full screen: a list with a cursor, in the place of a board."""

from rich.text import Text

from ..games.club import Overview
from .board import Board, Mark, RunCommand
from .canvas import text


class OverviewBoard(Board):
    WIDTH = "62%"

    def __init__(self, overview: Overview) -> None:
        super().__init__(0, 1)
        self._top = 0
        self.show(overview)

    @property
    def guide(self) -> str:
        return "Click a table to watch it, or choose it with the arrows and press Enter." * (self.rows > 1)

    def show(self, board: Overview, marks: dict[str, Mark] | None = None) -> None:
        self._rows, self.rows = board.rows, len(board.rows)
        self.row = min(self.row, self.rows - 1)
        self.refresh()

    def render(self) -> Text:
        # The first line is a margin, and the last says what does not fit.
        height = max(1, self.size.height - 2)
        self._top = max(0, min(max(self._top, self.row - height + 1), self.row, self.rows - height))
        lines = [Text()]
        for number, row in enumerate(self._rows[self._top : self._top + height], self._top):
            cursor = "▸" if number == self.row and self.rows > 1 else " "
            lines.append(text(cursor + row.label, "" if row.label.startswith(" ") else "bold #a8dcf5"))
            lines[-1].truncate(self.size.width, overflow="ellipsis")
        if (below := self.rows - self._top - height) > 0:
            lines.append(text(f"   ↓ {below} more", "dim"))
        return Text("\n").join(lines)

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        row = self._top + y - 1
        return (0, row) if 0 < y < self.size.height - 1 and row < self.rows else None

    def action_choose(self) -> None:
        self.post_message(RunCommand(self._rows[self.row].line))

    def action_point(self) -> None:
        """There are no cells to point at."""

    def on_mouse_scroll_down(self) -> None:
        self.action_step(0, 3)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(0, -3)
