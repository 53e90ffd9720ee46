"""Deals challenges: lay out a solved park, show all of it, and take clues away while the level allows."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import NamedTuple, TypeVar

from shorewalk_protocol.walk_the_dog import CELLS, LEVELS, Challenge, Level, solve
from shorewalk_protocol.walk_the_dog.challenge import BLANK, CAT, DOG, LEASH, TREE, WALKER, WALKER_LETTERS
from shorewalk_protocol.walk_the_dog.search import layouts
from shorewalk_protocol.walk_the_dog.solver_state import SolverState

T = TypeVar("T")


class _Recipe(NamedTuple):
    """How many clues, and walkers in colour, a deal keeps at least: one number of each list, by chance.

    The bounds on `tries` keep a dealt challenge well inside its level.
    """

    clues: Sequence[int] = (0,)
    colours: Sequence[int] = (0,)
    tries: range = range(1)


_RECIPES: dict[Level, _Recipe] = {
    "starter": _Recipe(clues=(7, 8, 8, 9, 10), colours=(1, 2, 2, 3)),
    "junior": _Recipe(clues=(6, 6, 7, 8), colours=(0, 1)),
    "expert": _Recipe(tries=range(2, 7)),
    "master": _Recipe(tries=range(5, 15)),
}
_CATS = (0, 1, 1, 2, 2)
_TREES = (0, 1, 1)
# Left to chance, few leashes would touch the tree.
_ROUND_THE_TREE = 0.3


def deal(level: Level, chance: Random) -> Challenge:
    """A challenge of this level, with exactly one solution."""
    while True:
        if shown := _lay_out(chance):
            challenge = _thin_out(shown, level, chance)
            solving = solve(challenge)
            if solving.level == level and solving.tries in _RECIPES[level].tries:
                return challenge


def daily(level: Level, day: str) -> Challenge:
    """The challenge of a day such as 2026-12-25. It is the same on every node."""
    return deal(level, Random(f"{day} {level}"))


def _pick(choices: Sequence[T], chance: Random) -> T:
    # Of Random's methods, only random() is promised to give the same numbers in every version of Python.
    return choices[int(chance.random() * len(choices))]


def _challenge(letters: dict[str, str]) -> Challenge:
    return Challenge("".join(letters.get(cell, BLANK) for cell in CELLS))


def colours(challenge: Challenge) -> int:
    """How many walkers are shown in their colour."""
    return sum(letter in challenge.letters for letter in WALKER_LETTERS.values())


def _is_unique(challenge: Challenge) -> bool:
    return len(list(islice(layouts(challenge), 2))) == 1


def _lay_out(chance: Random) -> dict[str, str] | None:
    """The letters of a solved park with every clue shown, or None where this attempt came to nothing."""
    letters = {_pick(CELLS, chance): letter for letter in CAT * _pick(_CATS, chance) + TREE * _pick(_TREES, chance)}
    state = SolverState.of(_challenge(letters))
    tree = state.challenge.tree
    while state.constraints:
        choices = state.choices(min(state.constraints, key=state.count))
        by_the_tree = [number for number in choices if tree in state.candidates.all[number].cells]
        if not choices:
            return None
        choices = by_the_tree if by_the_tree and chance.random() < _ROUND_THE_TREE else choices
        state = state.after(_pick(choices, chance))
    for candidate in state.taken:
        letters = dict.fromkeys(candidate.cells, LEASH) | letters | {candidate.placement.dog: DOG}
        if candidate.placement.walker:
            letters[candidate.placement.walker] = WALKER_LETTERS[candidate.piece]
    return letters if _is_unique(_challenge(letters)) else None


def _thin_out(letters: dict[str, str], level: Level, chance: Random) -> Challenge:
    """Take away clues and colours, in a random order, while one solution is left. Easy levels stop early."""
    clues, recipe = _challenge(letters).clues, _RECIPES[level]
    fewest, fewest_colours = _pick(recipe.clues, chance), _pick(recipe.colours, chance)
    cuts = [(cell, BLANK) for cell in clues]
    cuts += [(cell, WALKER) for cell, letter in clues.items() if letter in WALKER_LETTERS.values()]
    cuts.sort(key=lambda _: chance.random())
    if not fewest:
        # Taking colours away first and leashes last about doubles the share of master challenges.
        cuts.sort(key=lambda cut: (cut[1] != WALKER, clues[cut[0]] == LEASH))
    for cell, less in cuts:
        thinner = _challenge(letters | {cell: less})
        if letters[cell] == BLANK or len(thinner.clues) < fewest or colours(thinner) < fewest_colours:
            continue
        if not _is_unique(thinner):
            continue
        if not fewest or LEVELS.index(solve(thinner).level) <= LEVELS.index(level):
            letters = letters | {cell: less}
    return _challenge(letters)
