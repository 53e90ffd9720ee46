"""The solver's state: the constraints still to be met, and the candidates that no rule or clue has ruled out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from .challenge import DOG, LEASH, WALKER, WALKER_LETTERS, Challenge
from .grid import CELLS
from .placements import Candidate, Candidates, any_of, candidates_for, each
from .wire import Piece, Reason, Step


class Constraint(NamedTuple):
    """A clue to explain (`letter`, on `cells`) or a `piece` to put, and the set of candidates that would do it."""

    candidates: int
    letter: str = ""
    cells: tuple[str, ...] = ()
    piece: Piece | None = None


@dataclass(frozen=True, slots=True)
class SolverState:
    """A challenge with some candidates taken. `open` is the set of candidates that are left."""

    challenge: Challenge
    candidates: Candidates
    taken: tuple[Candidate, ...]
    constraints: tuple[Constraint, ...]
    open: int

    @classmethod
    def of(cls, challenge: Challenge) -> "SolverState":
        candidates = candidates_for(challenge.tree)
        clues = (Constraint(candidates.showing[clue][cell], clue, (cell,)) for cell, clue in challenge.clues.items())
        constraints = (*clues, *(Constraint(of_piece, piece=piece) for piece, of_piece in candidates.of_piece.items()))
        facts = cls(challenge, candidates, (), constraints, candidates.every)._facts()
        ruled_out = reduce(or_, (out for _, out in facts), 0)
        return cls(challenge, candidates, (), constraints, candidates.every & ~ruled_out)

    def after(self, number: int) -> "SolverState":
        """The state once the candidate with this number is taken."""
        constraints = tuple(constraint for constraint in self.constraints if not constraint.candidates >> number & 1)
        still_open = self.open & self.candidates.fitting[number]
        for _, _, ruled_out in self._counts(constraints):
            still_open &= ~ruled_out
        taken = (*self.taken, self.candidates.all[number])
        return SolverState(self.challenge, self.candidates, taken, constraints, still_open)

    def number_of(self, step: Step) -> int:
        of_piece = each(self.candidates.of_piece[step.piece])
        return next(number for number in of_piece if self.candidates.all[number].placement == step.placement)

    def choices(self, constraint: Constraint) -> list[int]:
        return list(each(constraint.candidates & self.open))

    def count(self, constraint: Constraint) -> int:
        return (constraint.candidates & self.open).bit_count()

    @property
    def free_cells(self) -> tuple[str, ...]:
        fixed = (*self.challenge.cats, self.challenge.tree, *(cell for taken in self.taken for cell in taken.cells))
        return tuple(cell for cell in CELLS if cell not in fixed)

    def why_not(self, candidates: int) -> tuple[Reason, ...]:
        """A few plain reasons that, between them, rule out those of these candidates that are not open."""
        pieces = [constraint for constraint in self.constraints if constraint.piece]
        unexplained = candidates & _candidates_of(pieces) & ~self.open
        facts = list(self._facts())
        cells: dict[tuple[str, Piece | None], set[str]] = {}
        while unexplained:
            told = [(unexplained & ruled_out).bit_count() for _, ruled_out in facts]
            reason, ruled_out = facts.pop(told.index(max(told)))
            unexplained &= ~ruled_out
            cells.setdefault((reason.deduction, reason.piece), set()).update(reason.cells)
        return tuple(Reason(deduction, tuple(sorted(its)), piece) for (deduction, piece), its in cells.items())

    def _facts(self) -> Iterator[tuple[Reason, int]]:
        """Each fact that takes no looking ahead, with the candidates that it rules out. The plainest come first."""
        candidates, challenge = self.candidates, self.challenge
        clues = [constraint for constraint in self.constraints if constraint.letter]
        for cell in (*challenge.cats, *(cell for candidate in self.taken for cell in candidate.cells)):
            yield Reason("in-the-way", (cell,)), candidates.through[cell]
        for cat in challenge.cats:
            yield Reason("beside-cat", (cat,)), candidates.dog_beside[cat]
        for clue in clues:
            yield Reason("clue-holds", clue.cells), candidates.through[clue.cells[0]] & ~clue.candidates
        for dog in (*challenge.cells_with(DOG), *(candidate.placement.dog for candidate in self.taken)):
            yield Reason("beside-dog", (dog,)), candidates.dog_beside[dog]
        for piece, letter in WALKER_LETTERS.items():
            for clue in clues:
                if clue.letter == letter:
                    yield Reason("walker-shown", clue.cells, piece), candidates.of_piece[piece] & ~clue.candidates
        for deduction, cells, ruled_out in self._counts(self.constraints):
            yield Reason(deduction, tuple(cells)), ruled_out

    def _counts(self, constraints: tuple[Constraint, ...]) -> Iterator[tuple[str, list[str], int]]:
        """With as many dog clues left as dogs, every dog stands on one. So too for the walkers."""
        pieces = [constraint for constraint in constraints if constraint.piece]
        dogs = [constraint.cells[0] for constraint in constraints if constraint.letter == DOG]
        walkers = [constraint.cells[0] for constraint in constraints if constraint.letter not in ("", DOG, LEASH)]
        leashed = [constraint for constraint in pieces if constraint.piece in WALKER_LETTERS]
        if len(dogs) >= len(pieces) > 0:
            yield "dogs-shown", dogs, _candidates_of(pieces) & ~any_of(self.candidates.showing[DOG], dogs)
        if len(walkers) >= len(leashed) > 0:
            yield "walkers-shown", walkers, _candidates_of(leashed) & ~any_of(self.candidates.showing[WALKER], walkers)


def _candidates_of(constraints: list[Constraint]) -> int:
    return reduce(or_, (constraint.candidates for constraint in constraints), 0)
