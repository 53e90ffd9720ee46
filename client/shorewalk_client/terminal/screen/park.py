"""Walk the Dog's park, with the tray of pieces below it."""

from itertools import pairwise
from typing import ClassVar

from shorewalk_protocol.cells import cell_place
from shorewalk_protocol.walk_the_dog import CELLS, LEASH_LENGTHS, PIECES, Park, Piece
from shorewalk_protocol.walk_the_dog.grid import SIZE
from shorewalk_protocol.walk_the_dog.words import CLUES

from ..words import counted
from .board import Board, Mark, RunCommand
from .canvas import Canvas, Figure

WALKER = Figure.of("..###.. ..###.. .#####. #.###.# ..#.#.. ..#.#..", "W")
DOG = Figure.of("....... ##....# ######. .#####. .#...#. .......", "d")
CAT = Figure.of("#.#.... ###...# ###...# .####.# .#####. .......", "cat")
TREE = Figure.of("..###.. .#####. ####### .#####. ...#... ...#...", "♣♣♣")
COLOURS = {"blue": "#9ad0ff", "yellow": "#ffe45e", "red": "#ff9d8f", "loose": "#ffffff"}
_GRASS = ("#2b6a38", "#276133")
_PATH, _CLUE = "#3a3127", "#e3f5d9"
_PROBLEM, _REACHABLE = Mark("!!", "#6e1d1d"), "#3f8a4d"


class ParkBoard(Board):
    """A leashed piece takes two choices: its walker's cell, and then its dog's."""

    KEYS: ClassVar[dict[str, str]] = {
        **Board.KEYS,
        **dict.fromkeys(("x", "delete", "backspace"), "lift"),
        "tab": "next_piece(1)",
        "shift+tab": "next_piece(-1)",
        "escape": "let_go",
    }
    GROUND = "#1f5229"
    INK = "#f2fbea"
    HINTED = Mark("??", "#17597a")
    WIDTH = "57%"
    LABELS: ClassVar[dict[str, str]] = {"x": "Lift"}

    def __init__(self, park: Park) -> None:
        super().__init__(SIZE, SIZE)
        self.park = park
        self.piece: Piece = PIECES[0]
        self.walker: str | None = None
        self.show(park)

    def show(self, park: Park, marks: dict[str, Mark] | None = None) -> None:
        before, self.park = self.park, park
        self.marks = {cell: _PROBLEM for problem in park.problems for cell in problem.cells} | (marks or {})
        if not self.holding and park.pieces[self.piece] not in (None, before.pieces[self.piece]):
            self._take_a_free_piece()
        self.refresh()

    def on_mount(self) -> None:
        self._take_a_free_piece()

    def _take_a_free_piece(self) -> None:
        self.piece = next((piece for piece in PIECES if piece not in self.park.placed), self.piece)

    @property
    def guide(self) -> str:
        if self.walker:
            steps = counted(LEASH_LENGTHS[self.piece], "step")
            return f"Now the {self.piece} dog, {steps} from {self.walker}. Esc lets go."
        figure = "walker" if self.piece in LEASH_LENGTHS else "dog"
        return f"Put the {self.piece} {figure}: click, or arrows and Enter. Tab takes another piece."

    def action_choose(self) -> None:
        cell, standing = self.cursor, self._piece_on(self.cursor)
        if not self.active:
            return
        if cell == self.walker:
            self._hold(self.piece)
        elif self.walker:
            self._put(f"{self.walker} {cell}")
        elif standing and not (self.holding and standing == self.piece):
            self._hold(standing)
        elif self.piece in LEASH_LENGTHS:
            self._hold(self.piece, cell)
        else:
            self._put(cell)

    def action_next_piece(self, step: int) -> None:
        if self.active:
            self._hold(PIECES[(PIECES.index(self.piece) + step) % len(PIECES)])

    def action_lift(self) -> None:
        """Lift the piece in hand, or else the one under the cursor."""
        in_hand = self.holding and self.piece in self.park.placed
        self.piece = self.piece if in_hand else self._piece_on(self.cursor) or self.piece
        self.post_message(RunCommand(f"lift {self.piece}"))
        self.action_let_go()

    def action_let_go(self) -> None:
        if self.holding:
            self.post_message(RunCommand("hold"))
        self.holding, self.walker = False, None
        self._changed()

    def clicked_below(self, x: int) -> None:
        piece = PIECES[min(x * len(PIECES) // self.size.width, len(PIECES) - 1)]
        if self.active and self.holding and piece == self.piece and piece in self.park.placed:
            self.action_lift()
        elif self.active:
            self._hold(piece)

    def _hold(self, piece: Piece, walker: str | None = None) -> None:
        if not self.holding or piece != self.piece:
            self.post_message(RunCommand(f"hold {piece}"))
        self.holding, self.piece, self.walker = True, piece, walker
        self._changed()

    def _put(self, cells: str) -> None:
        self.post_message(RunCommand(f"put {self.piece} {cells}"))
        self.action_let_go()

    def _changed(self) -> None:
        self.refresh()
        self.post_message(self.Changed())

    def _piece_on(self, cell: str) -> Piece | None:
        return next((piece for piece, at in self.park.placed.items() if cell in (at.walker, at.dog)), None)

    def draw(self, canvas: Canvas) -> None:
        # A piece that is being moved is drawn only where its walker now stands.
        park = self.park.lift(self.piece) if self.walker and self.piece in self.park.placed else self.park
        challenge = park.challenge
        reachable = {at.dog for at in park.placements(self.piece) if at.walker == self.walker} if self.walker else set()
        for cell in CELLS:
            mark = self.marks.get(cell)
            grass = (mark and mark.background) or _GRASS[sum(cell_place(cell)) % 2]
            self.paint(canvas, cell, _REACHABLE if cell in reachable else grass)
        covered = {self.walker, *challenge.cats, challenge.tree, *(at.dog for at in park.placed.values())}
        covered.update(*park.leashes.values())
        for cell in CELLS:
            if cell not in covered:
                self._draw_bare(canvas, cell, cell in reachable)
        for piece, path in park.leashes.items():
            self._draw_leash(canvas, piece, path)
        for cell in challenge.cats:
            self.stamp(canvas, *self.middle(cell), CAT, "#c9c2d6")
        if challenge.tree:
            self.stamp(canvas, *self.middle(challenge.tree), TREE, "#7ed36f")
        for piece, at in park.placed.items():
            self._draw_figure(canvas, at.dog, DOG, piece)
            if at.walker:
                self._draw_figure(canvas, at.walker, WALKER, piece)
        if self.walker:
            self._draw_figure(canvas, self.walker, WALKER, self.piece)
        self._draw_tray(canvas)

    def _draw_bare(self, canvas: Canvas, cell: str, reachable: bool) -> None:
        (x, y), letter = self.middle(cell), self.park.challenge.clues.get(cell)
        if letter is None:
            canvas.write(x, y, "○" if reachable else "·", _CLUE if reachable else "#79ad7c")
            return
        *colour, figure = CLUES[letter].split()
        ink = COLOURS[colour[0]] if colour else _CLUE
        if self.roomy:
            canvas.centre(x, y - 1, "".join(colour), ink)
        canvas.centre(x, y, figure if self.roomy else f"{letter}?", ink)
        if reachable and self.roomy:
            canvas.write(x, y + 1, "○", _CLUE)

    def _draw_leash(self, canvas: Canvas, piece: Piece, path: tuple[str, ...]) -> None:
        points = [self.middle(cell) for cell in path]
        for (x, y), (next_x, next_y) in pairwise(points):
            for along in range(min(y, next_y), max(y, next_y) + 1):
                line = "━" * (abs(next_x - x) + 1) if y == next_y else "┃"
                canvas.write(min(x, next_x), along, line, COLOURS[piece])

    def _draw_figure(self, canvas: Canvas, cell: str, figure: Figure, piece: Piece) -> None:
        # The same letters as in the plain picture, so that colour is not all that tells the pieces apart.
        letter = "o" if piece not in LEASH_LENGTHS else piece[0].upper() if figure is WALKER else piece[0]
        x, y = self.middle(cell)
        self.stamp(canvas, x, y, figure, COLOURS[piece])
        canvas.centre(x, y, letter if self.roomy else f" {letter} ", "#14210f", COLOURS[piece])

    def _draw_tray(self, canvas: Canvas) -> None:
        top, width = self.below, canvas.width // len(PIECES)
        canvas.fill(0, top, canvas.width, canvas.height - top, _PATH)
        for number, piece in enumerate(PIECES):
            x, chosen = number * width + width // 2, self.active and piece == self.piece
            length = LEASH_LENGTHS.get(piece)
            shape = f"{piece[0].upper()}{'━━' * length}{piece[0]}" if length else "o"
            background = COLOURS[piece] if chosen else None
            canvas.centre(
                x, top + 1, f"▸ {piece} ◂" if chosen else piece, _PATH if chosen else COLOURS[piece], background
            )
            canvas.centre(x, top + 2, "in park" if piece in self.park.placed else shape, COLOURS[piece])
