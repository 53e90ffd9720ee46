"""Every placement of every piece, numbered, so that a set of these candidates is an integer with a bit for each."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from .challenge import DOG, LEASH, WALKER, WALKER_LETTERS
from .grid import BESIDE, CELLS, LEASH_LENGTHS, leash_path
from .wire import PIECES, Piece, Placement, Step


@dataclass(frozen=True, slots=True)
class Candidate:
    """A piece in one place. `cells` runs from the walker to the dog."""

    piece: Piece
    placement: Placement
    cells: tuple[str, ...]

    @property
    def step(self) -> Step:
        return Step(self.piece, self.placement)


class Candidates:
    """The candidates in a park with this tree, before any cat or clue rules some out."""

    def __init__(self, tree: str | None) -> None:
        self.all = tuple(_list_candidates(tree))
        self.every = (1 << len(self.all)) - 1
        self.of_piece = dict.fromkeys(PIECES, 0)
        self.through = dict.fromkeys(CELLS, 0)
        # For each clue letter and cell, the candidates that would explain that clue there.
        self.showing = {letter: dict.fromkeys(CELLS, 0) for letter in (DOG, WALKER, LEASH, *WALKER_LETTERS.values())}
        for number, candidate in enumerate(self.all):
            bit = 1 << number
            self.of_piece[candidate.piece] |= bit
            for cell in candidate.cells:
                self.through[cell] |= bit
            for cell in candidate.cells[1:-1]:
                self.showing[LEASH][cell] |= bit
            self.showing[DOG][candidate.placement.dog] |= bit
            if walker := candidate.placement.walker:
                self.showing[WALKER][walker] |= bit
                self.showing[WALKER_LETTERS[candidate.piece]][walker] |= bit
        self.dog_beside = {cell: any_of(self.showing[DOG], BESIDE[cell]) for cell in CELLS}
        # For each candidate, the candidates of the other pieces that keep rules A and E with it.
        self.fitting = tuple(
            self.every & ~(self.of_piece[it.piece] | any_of(self.through, it.cells) | self.dog_beside[it.placement.dog])
            for it in self.all
        )


candidates_for = cache(Candidates)


def each(candidates: int) -> Iterator[int]:
    """The numbers of the candidates in a set."""
    while candidates:
        lowest = candidates & -candidates
        yield lowest.bit_length() - 1
        candidates ^= lowest


def any_of(by_cell: Mapping[str, int], cells: Iterable[str]) -> int:
    candidates = 0
    for cell in cells:
        candidates |= by_cell[cell]
    return candidates


def _list_candidates(tree: str | None) -> Iterator[Candidate]:
    lawn = [cell for cell in CELLS if cell != tree]
    paths = [path for walker in lawn for dog in lawn if (path := leash_path(walker, dog, tree))]
    for piece in PIECES:
        length = LEASH_LENGTHS.get(piece, 0)
        for path in paths:
            if len(path) == length + 1:
                yield Candidate(piece, Placement(walker=path[0] if length else None, dog=path[-1]), path)
