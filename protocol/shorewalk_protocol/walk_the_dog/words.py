"""Problems, steps and hints in English."""

from collections.abc import Sequence

from .challenge import DOG, LEASH, WALKER, WALKER_LETTERS
from .park import Park
from .wire import LAST_STAGE, Piece, Problem, PuzzleHint, Reason, Step

__all__ = ["describe_hint", "describe_problem", "describe_reason", "describe_step"]

# What each clue letter shows.
CLUES = {DOG: "dog", WALKER: "walker", LEASH: "leash"} | {
    letter: f"{piece} walker" for piece, letter in WALKER_LETTERS.items()
}


def describe_step(step: Step) -> str:
    """Return a put or a lift as an instruction.

    >>> describe_step(Step("loose", Placement(dog="a1")))
    'Put the loose dog on a1.'
    """
    if step.placement is None:
        return f"Lift the {step.piece} dog."
    if step.placement.walker is None:
        return f"Put the {step.piece} dog on {step.placement.dog}."
    return f"Put the {step.piece} walker on {step.placement.walker} and the {step.piece} dog on {step.placement.dog}."


def describe_problem(problem: Problem, park: Park) -> str:
    """Return one of `park.problems` as a sentence.

    >>> park = Park.of(".CRD./....W/..T../.D.../.B...").put("loose", dog="a1")
    >>> describe_problem(park.problems[0], park)
    'The loose dog on a1 stands beside the cat on b1.'
    """
    cell = problem.cells[0]
    if problem.rule == "A":
        other = problem.cells[1]
        return f"{_figure(park, cell)} on {cell} stands beside {_figure(park, other)} on {other}.".capitalize()
    if problem.rule == "E":
        leashes = [piece for piece, path in park.leashes.items() if cell in path[1:-1]]
        if len(leashes) > 1:
            return f"The {_listed(leashes)} leashes cross on {cell}."
        return f"The {leashes[0]} leash runs into {_figure(park, cell)} on {cell}."
    shown = CLUES[park.challenge.clues[cell]]
    if len(problem.cells) > 1:
        return f"The {shown} belongs on {cell}, not on {problem.cells[1]}."
    found = _figure(park, cell)
    clue = f"The clue on {cell} shows {'the' if ' ' in shown else 'a'} {shown}"
    return f"{clue}, not {found}." if found else f"{clue}, and nothing is there."


def describe_conflict(cells: Sequence[str]) -> str:
    """The cells of a draft's `conflict`, as a sentence."""
    return f"The four dogs cannot keep the rules and fit what is on {_listed(cells)}."


def describe_hint(hint: PuzzleHint, park: Park) -> list[str]:
    """Return what a hint has said so far, a sentence at a time: where to look, why, and then the piece.

    >>> park = Park.of(".CRD./....W/..T../.D.../.B...").put("loose", dog="a1")
    >>> describe_hint(next_hint(park).up_to(1), park)
    ['Look again at the loose dog on a1.']
    """
    sentences = [_where(hint, park)]
    if hint.piece is None:
        return sentences
    sentences += [describe_reason(reason, park) for reason in hint.reasons]
    conclusion = _conclusion(hint, hint.piece, park)
    sentences.append(f"So {conclusion}." if hint.reasons else f"{conclusion.capitalize()}.")
    if hint.stage >= LAST_STAGE:
        sentences.append(describe_step(Step(hint.piece, hint.placement)))
    return sentences


def describe_reason(reason: Reason, park: Park) -> str:
    """Return one of a hint's `reasons` as a sentence.

    >>> describe_reason(Reason("beside-cat", ("b1",)), Park.of(".CRD./....W/..T../.D.../.B..."))
    'No dog may stand beside the cat on b1.'
    """
    cells, several = _listed(reason.cells), len(reason.cells) > 1
    if reason.tried is None:
        return {
            "beside-cat": f"No dog may stand beside the cat{'s' * several} on {cells}.",
            "beside-dog": f"No dog may stand beside the dog{'s' * several} on {cells}.",
            "in-the-way": f"Something is already on {cells}.",
            "clue-holds": f"Only what the clue{'s show' if several else ' shows'} can be on {cells}.",
            "walker-shown": f"The {reason.piece} walker belongs on {cells}.",
            "dogs-shown": f"Every dog that is left is shown, on {cells}.",
            "walkers-shown": f"Every walker that is left is shown, on {cells}.",
        }.get(reason.deduction, f"Look at {cells}.")
    tried = _placed(reason.tried)
    if reason.deduction == "last-place":
        return f"That leaves one place: {tried}."
    goal = f"put {_named(reason.piece)}" if reason.piece else f"explain {_clue(park, reason.cells[0])}"
    if reason.deduction == "one-way":
        return f"That leaves one way to {goal}: {tried}."
    sentences = [f"Suppose {tried}.", *(describe_reason(each, park) for each in reason.because)]
    if reason.deduction == "cases":
        cases = " ".join(describe_reason(case, park) for case in reason.cases)
        sentences.append(f"Then every way left to {goal} leads to a dead end." + (f" ({cases})" if cases else ""))
    else:
        then = f"With {_listed([*map(_placed, reason.forced)])}," if reason.forced else "Then"
        sentences.append(f"{then} there is no way to {goal}.")
    return " ".join(sentences)


def _where(hint: PuzzleHint, park: Park) -> str:
    # Stage 1 has no deduction, but its cells tell the three kinds apart.
    for piece, placement in park.placed.items():
        if hint.cells == park.leashes.get(piece, (placement.dog,)):
            return f"Look again at {_placed(Step(piece, placement))}."
    if len(hint.cells) == 1 and hint.cells[0] in park.challenge.clues:
        return f"Look at {_clue(park, hint.cells[0])}."
    return "Look at the free cells. Where is there still room?"


def _conclusion(hint: PuzzleHint, piece: Piece, park: Park) -> str:
    if hint.deduction == "wrong-piece":
        return f"the {piece} dog cannot stay there"
    if hint.deduction == "last-place":
        return f"{_named(piece)} has just one place left"
    if park.challenge.clues[hint.cells[0]] in WALKER_LETTERS.values():
        return f"the {piece} leash can run just one way"
    return f"only {_named(piece)} can explain this clue" + (", and in just one way" if piece in WALKER_LETTERS else "")


def _named(piece: Piece) -> str:
    return piece if piece in WALKER_LETTERS else f"the {piece} dog"


def _placed(step: Step) -> str:
    assert step.placement
    walker, dog = step.placement.walker, step.placement.dog
    return f"{step.piece} from {walker} to {dog}" if walker else f"{_named(step.piece)} on {dog}"


def _clue(park: Park, cell: str) -> str:
    return f"the {CLUES[park.challenge.clues[cell]]} on {cell}"


def _figure(park: Park, cell: str) -> str | None:
    """What stands on a cell, or else lies across it."""
    if cell in park.challenge.cats:
        return "the cat"
    for piece, placement in park.placed.items():
        if cell in (placement.walker, placement.dog):
            return f"the {piece} {'dog' if cell == placement.dog else 'walker'}"
    return next((f"the {piece} leash" for piece, path in park.leashes.items() if cell in path), None)


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
