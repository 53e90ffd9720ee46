"""A challenge with pieces in it, at one moment."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ..cells import cell_name, cell_place
from ..errors import Illegal, Malformed
from ..svg import INK, board, disc, label, line
from ..text import quoted
from .challenge import CAT, DOG, LEASH, TREE, WALKER, WALKER_LETTERS, Challenge
from .grid import BESIDE, CELLS, LEASH_LENGTHS, leash_path, picture
from .placements import candidates_for
from .wire import PIECES, Piece, Placement, Problem, Step, WalkTheDogView

_GRASS = "#cfe8b4"
_COLOURS = {
    "blue": "#2467c4",
    "yellow": "#ffc400",
    "red": "#c9302c",
    "loose": "#7a5230",
    CAT: "#6b6b76",
    TREE: "#2c7a39",
}


@dataclass(frozen=True, slots=True)
class Park:
    """An immutable park. Begin with `Park(challenge)`, and go on with `put` and `lift`."""

    challenge: Challenge
    _placements: tuple[Placement | None, ...] = (None,) * len(PIECES)

    @classmethod
    def of(cls, challenge: Challenge | str, pieces: Mapping[Piece, Placement | None] | None = None) -> "Park":
        """Return the park of a challenge, or of its letters, with these pieces in it.

        >>> Park.of(BOOKLET[1][1], {"loose": Placement(dog="a1")}).placed
        {'loose': Placement(walker=None, dog='a1')}
        """
        park = cls(Challenge.parse(challenge) if isinstance(challenge, str) else challenge)
        for piece, placement in (pieces or {}).items():
            if placement:
                park = park.play(Step(piece, placement))
        return park

    @classmethod
    def from_view(cls, view: WalkTheDogView) -> "Park":
        """Return the park that a room shows, to try pieces in. A notebook draws it.

        >>> print(Park.from_view(room.view))
        """
        return cls.of(view.challenge, view.pieces)

    @property
    def pieces(self) -> dict[Piece, Placement | None]:
        """Where each piece stands, or None while it is out of the park."""
        return dict(zip(PIECES, self._placements, strict=True))

    @property
    def placed(self) -> dict[Piece, Placement]:
        """The pieces that are in the park."""
        return {piece: placement for piece, placement in self.pieces.items() if placement}

    @property
    def leashes(self) -> dict[Piece, tuple[str, ...]]:
        """Each placed leash's cells, from walker to dog."""
        tree = self.challenge.tree
        return {
            piece: path
            for piece, at in self.placed.items()
            if at.walker and (path := leash_path(at.walker, at.dog, tree))
        }

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What breaks rule A or E, or contradicts a clue. An uncovered clue counts only once every piece is in."""
        return (*self._too_close(), *self._crossings(), *self._wrong_clues())

    @property
    def solved(self) -> bool:
        """Whether every piece is in, with no problem."""
        return all(self._placements) and not self.problems

    def put(self, piece: Piece, *, dog: str, walker: str | None = None) -> "Park":
        """Return the park with a piece put in, or moved.

        Raises `Illegal` for what the toy would not allow, such as a slack leash. Anything else that is wrong shows in
        `problems`.

        >>> Park.of(".CRD./....W/..T../.D.../.B...").put("red", walker="c1", dog="d3").leashes
        {'red': ('c1', 'c2', 'c3', 'd3')}
        """
        _check_piece(piece)
        if piece not in LEASH_LENGTHS and walker is not None:
            raise Illegal("The loose dog has no walker.", "no-walker")
        if piece in LEASH_LENGTHS and walker is None:
            raise Illegal(f"The {piece} dog is on a leash, so its walker needs a cell too.", "needs-walker")
        taken = self._occupants(but=piece)
        walker = None if walker is None else _free_cell(walker, taken)
        dog = _free_cell(dog, taken)
        if walker:
            self._check_leash(piece, walker, dog)
        return self._with(piece, Placement(walker=walker, dog=dog))

    def lift(self, piece: Piece) -> "Park":
        """Return the park without a piece. Raises `Illegal` if the piece is not in it.

        >>> Park.of(BOOKLET[1][1]).put("loose", dog="a1").lift("loose").placed
        {}
        """
        _check_piece(piece)
        if piece not in self.placed:
            raise Illegal(f"The {piece} dog is not in the park.", "not-in-park")
        return self._with(piece, None)

    def play(self, step: Step) -> "Park":
        """Return the park after a step: a put or, if the step has no placement, a lift.

        >>> Park.of(BOOKLET[1][1]).play(Step("loose", Placement(dog="a1"))).pieces["loose"].dog
        'a1'
        """
        if step.placement is None:
            return self.lift(step.piece)
        return self.put(step.piece, dog=step.placement.dog, walker=step.placement.walker)

    def placements(self, piece: Piece) -> tuple[Placement, ...]:
        """Return every put of this piece that is legal now, including those that would make a problem.

        >>> Park.of(BOOKLET[1][1]).placements("loose")[0]
        Placement(walker=None, dog='a1')
        """
        _check_piece(piece)
        taken = self._occupants(but=piece)
        placements = (each.placement for each in candidates_for(self.challenge.tree).all if each.piece == piece)
        return tuple(at for at in placements if at.dog not in taken and at.walker not in taken)

    def __str__(self) -> str:
        """The park as text: walkers `B Y R`, their dogs `b y r`, the loose dog `o`, and leashes `- |`.

        Cats, the tree and the clues that nothing covers keep their letters.
        """
        marks = self.challenge.clues
        for path in self.leashes.values():
            marks |= {cell: "|" if cell[0] == path[at][0] else "-" for at, cell in enumerate(path[1:-1])}
        marks |= {cell: letter for letter in (CAT, TREE) for cell in self.challenge.cells_with(letter)}
        for piece, placement in self.placed.items():
            marks[placement.dog] = WALKER_LETTERS.get(piece, "o").lower()
            if placement.walker:
                marks[placement.walker] = WALKER_LETTERS[piece]
        return picture(marks)

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows, with the letters of `str`. A ring marks each cell that has a problem."""
        wrong = [cell for problem in self.problems for cell in problem.cells]
        shapes = [disc(cell, INK, 0.45) + disc(cell, _GRASS) for cell in wrong]
        shapes += (line(path, _COLOURS[piece]) for piece, path in self.leashes.items())
        shapes += (label(cell, clue) for cell, clue in self.challenge.clues.items())
        figures = [(cell, mark, mark, 0.38) for mark in (CAT, TREE) for cell in self.challenge.cells_with(mark)]
        for piece, at in self.placed.items():
            figures.append((at.dog, piece, WALKER_LETTERS.get(piece, "o").lower(), 0.3))
            if at.walker:
                figures.append((at.walker, piece, WALKER_LETTERS[piece], 0.38))
        for cell, kind, mark, radius in figures:
            shapes += disc(cell, _COLOURS[kind], radius), label(cell, mark, INK if kind == "yellow" else "#fff")
        return board(f"Walk the Dog: {self.challenge}", CELLS, _GRASS, shapes)

    def _with(self, piece: Piece, placement: Placement | None) -> "Park":
        return Park(self.challenge, tuple({**self.pieces, piece: placement}.values()))

    def _occupants(self, but: Piece | None = None) -> dict[str, str]:
        """What stands on each taken cell, in words."""
        occupants = dict.fromkeys(self.challenge.cats, "a cat")
        occupants |= dict.fromkeys(self.challenge.cells_with(TREE), "the tree")
        for piece, placement in self.placed.items():
            if piece != but:
                occupants[placement.dog] = f"the {piece} dog"
                if placement.walker:
                    occupants[placement.walker] = f"the {piece} walker"
        return occupants

    def _check_leash(self, piece: Piece, walker: str, dog: str) -> None:
        if walker == dog:
            raise Illegal(f"The walker and the dog cannot both stand on {dog}.", "cell-taken")
        path = leash_path(walker, dog, self.challenge.tree)
        if path is None:
            raise Illegal(
                f"A leash from {walker} to {dog} would run diagonally. It follows a row or a column, and turns only "
                "round the tree.",
                "leash-diagonal",
            )
        length, steps = LEASH_LENGTHS[piece], len(path) - 1
        measures = f"it is {length} step{'' if length == 1 else 's'} long, and {walker} to {dog} is {steps}"
        if steps < length:
            raise Illegal(f"The {piece} leash would be slack: {measures}.", "leash-slack")
        if steps > length:
            raise Illegal(f"The {piece} leash is too short: {measures}.", "leash-too-short")

    def _too_close(self) -> list[Problem]:
        dogs = sorted(placement.dog for placement in self.placed.values())
        return [
            Problem("A", (dog, other))
            for number, dog in enumerate(dogs)
            for other in (*dogs[number + 1 :], *self.challenge.cats)
            if other in BESIDE[dog]
        ]

    def _crossings(self) -> list[Problem]:
        crossed = Counter(cell for path in self.leashes.values() for cell in path[1:-1])
        figures = self._occupants().keys() - {self.challenge.tree}
        return [Problem("E", (cell,)) for cell, leashes in sorted(crossed.items()) if leashes > 1 or cell in figures]

    def _wrong_clues(self) -> list[Problem]:
        # The clue letters that each covered cell would satisfy.
        shows = {cell: LEASH for path in self.leashes.values() for cell in path[1:-1]}
        walkers = {}
        for piece, placement in self.placed.items():
            shows[placement.dog] = DOG
            if placement.walker:
                shows[placement.walker] = WALKER + WALKER_LETTERS[piece]
                walkers[WALKER_LETTERS[piece]] = placement.walker
        problems = []
        for cell, letter in self.challenge.clues.items():
            if letter in walkers and walkers[letter] != cell:
                problems.append(Problem("clue", (cell, walkers[letter])))
            elif letter not in shows.get(cell, "") and (cell in shows or all(self._placements)):
                problems.append(Problem("clue", (cell,)))
        return problems


def _check_piece(piece: str) -> None:
    if piece not in PIECES:
        raise Malformed(f"{quoted(piece)} is not a piece. The pieces are {', '.join(PIECES)}.", "not-a-piece")


def _free_cell(text: str, taken: dict[str, str]) -> str:
    cell = cell_name(*cell_place(text))
    if cell not in CELLS:
        raise Illegal(f"There is no cell {cell} in the park, which runs from {CELLS[0]} to {CELLS[-1]}.", "off-board")
    if cell in taken:
        raise Illegal(f"{taken[cell].capitalize()} already stands on {cell}.", "cell-taken")
    return cell
