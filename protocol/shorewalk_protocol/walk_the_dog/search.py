"""A plain exhaustive search. It knows the rules and none of the deductions, so it can check them."""

from collections.abc import Iterator
from itertools import islice

from .challenge import BLANK, CAT, CLUE_LETTERS, Challenge
from .grid import CELLS
from .park import Park
from .placements import Candidates, candidates_for, each


def solutions(challenge: Challenge, most: int | None = 2) -> list[Park]:
    """Return up to `most` solved parks, or all with None. Two are enough to show that a challenge is ambiguous.

    >>> [park.pieces["red"] for park in solutions(Challenge.parse(".CRD./....W/..T../.D.../.B..."))]
    [Placement(walker='c1', dog='d3')]
    """
    candidates = candidates_for(challenge.tree).all
    return [
        Park.of(challenge, {candidates[number].piece: candidates[number].placement for number in layout})
        for layout in islice(layouts(challenge), most)
    ]


def conflict(challenge: Challenge) -> tuple[str, ...]:
    """The cells of clues and cats that cannot all hold, but can without any one of them. Empty if there is a solution.

    The tree stays as it is: it opens ways for a leash as well as closing them.
    """
    if next(layouts(challenge), None):
        return ()
    for cell in challenge.cells_with(CLUE_LETTERS + CAT):
        at = CELLS.index(cell)
        without = Challenge(challenge.letters[:at] + BLANK + challenge.letters[at + 1 :])
        if not next(layouts(without), None):
            challenge = without
    return challenge.cells_with(CLUE_LETTERS + CAT)


def layouts(challenge: Challenge) -> Iterator[tuple[int, ...]]:
    """Each solution, as the numbers of its candidates."""
    candidates = candidates_for(challenge.tree)
    allowed = candidates.every
    for cat in challenge.cats:
        allowed &= ~(candidates.through[cat] | candidates.dog_beside[cat])
    constraints = list(candidates.of_piece.values())
    for cell, letter in challenge.clues.items():
        constraints.append(candidates.showing[letter][cell])
        allowed &= ~candidates.through[cell] | constraints[-1]
    return _extend(candidates, allowed, constraints, ())


def _extend(
    candidates: Candidates, allowed: int, constraints: list[int], layout: tuple[int, ...]
) -> Iterator[tuple[int, ...]]:
    """Yield each solution that extends `layout`. A constraint is the set of candidates for one piece or one clue."""
    if not constraints:
        yield layout
        return
    for number in each(min((constraint & allowed for constraint in constraints), key=int.bit_count)):
        left = [constraint for constraint in constraints if not constraint >> number & 1]
        yield from _extend(candidates, allowed & candidates.fitting[number], left, (*layout, number))
