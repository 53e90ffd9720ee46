"""4 Shore's beach, with row 1 on top and the sea below."""

from typing import ClassVar

from shorewalk_protocol.cells import cell_name, cell_place
from shorewalk_protocol.four_shore import Position

from .board import Board, Mark, RunCommand
from .canvas import Canvas, Figure

STARFISH = Figure.of("...#... ..###.. ####### .#####. .##.##. .#...#.", "★")
CRAB = Figure.of("##...## #.#.#.# .#####. ####### .#...#. .......", "}o{")

FIGURES = {"starfish": STARFISH, "crab": CRAB}
_ON_SAND = {"starfish": "#5b2a9d", "crab": "#b3261e"}
ON_DARK = {"starfish": "#d9bfff", "crab": "#ffab9b"}
_SAND = ("#f6e3b4", "#efd79f")
_SEA, _RIPPLE = "#14608f", "#7cc4e8"
_LAST, _LINE = Mark("()", "#fffaf0"), Mark("==", "#ffd23f")
MARKS = {each.sides: each for each in (_LAST, _LINE, Mark("!!", "#ff9d5c"))}


class Beach(Board):
    GROUND = "#e4c98b"
    INK = "#3d2c0e"
    HINTED = Mark("??", "#bfeaff")
    BADGES: ClassVar[dict[str, tuple[str, str]]] = {each: (FIGURES[each].small, ON_DARK[each]) for each in FIGURES}

    def __init__(self, position: Position) -> None:
        super().__init__(position.rules.columns, position.rules.rows)
        self.position = position
        self.show(position)

    def show(self, position: Position, marks: dict[str, Mark] | None = None) -> None:
        played = position.moves != self.position.moves or not position.moves
        self.position = position
        self.marks = dict.fromkeys(position.moves[-1:], _LAST) | dict.fromkeys(position.line, _LINE) | (marks or {})
        if played:
            self._follow_the_wave()
        self.refresh()

    @property
    def guide(self) -> str:
        if self.position.rules.waves:
            return "Click a column, or choose it with ← → or its letter and press Enter."
        return super().guide

    def move_to(self, column: int, row: int) -> None:
        # With waves, another column means the cell where a piece would land. Up and down are for pointing.
        moved_across = column != self.column
        super().move_to(column, row)
        if moved_across:
            self._follow_the_wave()

    def _follow_the_wave(self) -> None:
        if self.position.rules.waves:
            landing = next((cell for cell in self.position.legal if cell[0] == self.cursor[0]), self.cursor)
            self.column, self.row = cell_place(landing)

    def hover(self, column: int, row: int) -> None:
        self.move_to(column, self.row if self.position.rules.waves else row)

    def action_choose(self) -> None:
        self.post_message(RunCommand(f"place {self.cursor[0] if self.position.rules.waves else self.cursor}"))

    def clicked_below(self, x: int) -> None:
        if self.position.rules.waves and (place := self.cell_at(x, self.origin[1])):
            self.move_to(*place)
            self.action_choose()

    def draw(self, canvas: Canvas) -> None:
        position = self.position
        for cell in position.rules.cells:
            mark = self.marks.get(cell)
            self.paint(canvas, cell, (mark and mark.background) or _SAND[sum(cell_place(cell)) % 2])
            creature = position.at(cell)
            if creature is None:
                canvas.write(*self.middle(cell), "·", "#8a7340")
            elif self.roomy:
                self.stamp(canvas, *self.middle(cell), FIGURES[creature], _ON_SAND[creature])
            else:
                canvas.centre(*self.middle(cell), f"{FIGURES[creature].small:^3}", "#ffffff", _ON_SAND[creature])
        self._draw_sea(canvas)

    def _draw_sea(self, canvas: Canvas) -> None:
        shore = self.below
        canvas.fill(0, shore, canvas.width, canvas.height - shore, _SEA)
        for y in range(shore, canvas.height):
            for x in range(y * 5 % 11 - 3, canvas.width, 11):
                canvas.write(x, y, "~~~" if y == shore else "~~", _RIPPLE)
        if self.active and (creature := self.position.turn):
            # The next piece waits in the sea.
            x, _ = self.middle(cell_name(self.column, 0))
            canvas.fill(x - 4, shore, 9, 3, _SEA)
            self.stamp(canvas, x, shore + self.roomy, FIGURES[creature], ON_DARK[creature])
