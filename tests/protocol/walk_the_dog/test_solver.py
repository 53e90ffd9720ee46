from random import Random

import pytest

from shorewalk_protocol.errors import Illegal
from shorewalk_protocol.walk_the_dog import BOOKLET, PIECES, Challenge, Park, Step, next_hint, solutions, solve, solver
from shorewalk_protocol.walk_the_dog.grid import BESIDE
from shorewalk_protocol.walk_the_dog.placements import each
from shorewalk_protocol.walk_the_dog.search import layouts
from shorewalk_protocol.walk_the_dog.solver_state import SolverState
from shorewalk_protocol.walk_the_dog.words import describe_hint
from tests.support.puzzles import EMPTY, EXAMPLE, REFERENCE, SOLUTION, park_with

UNIQUE = [row["challenge"] for row in REFERENCE if row["solutions"] == "1"] + [text for _, text in BOOKLET.values()]
# Few challenges turn on a piece that is left no room.
UNIQUE.append("W..W./C.W.C/..L../...../....D")


def letters_shown(alone, piece):
    """The clue letters that a piece, alone in a park, bears out on each of its cells."""
    at = alone.pieces[piece]
    shown = dict.fromkeys(alone.leashes.get(piece, ()), "L") | {at.dog: "D"}
    return shown | {at.walker: "W" + piece[0].upper()} if at.walker else shown


def covered(park):
    return {cell for piece in park.placed for cell in letters_shown(park, piece)}


def rules_out(reason, park, step, shown):
    """Whether a reason, taken at its word, rules out a step. What it claims about the park has to be true."""
    clues, dog = park.challenge.clues, step.placement.dog
    bare = {cell: letter for cell, letter in clues.items() if cell not in covered(park)}
    cells, left = set(reason.cells), [piece for piece in PIECES if piece not in park.placed]
    match reason.deduction:
        case "beside-cat":
            return cells <= set(park.challenge.cats) and cells & set(BESIDE[dog])
        case "beside-dog":
            dogs = {*park.challenge.cells_with("D"), *(at.dog for at in park.placed.values())}
            return cells <= dogs and cells & set(BESIDE[dog])
        case "in-the-way":
            return cells <= {*park.challenge.cats, *covered(park)} and cells & shown.keys()
        case "clue-holds":
            return any(clues[cell] not in shown[cell] for cell in cells & shown.keys())
        case "walker-shown":
            is_shown = clues[reason.cells[0]] == reason.piece[0].upper()
            return is_shown and step.piece == reason.piece and step.placement.walker not in cells
        case "dogs-shown":
            return len(cells) == len(left) and all(bare[cell] == "D" for cell in cells) and dog not in cells
        case "walkers-shown":
            is_shown = len(cells) == len({*left} - {"loose"}) and all(bare[cell] in "WBYR" for cell in cells)
            return is_shown and step.placement.walker not in {None, *cells}
    return reason.tried == step


def ways_left(park, shown, reasons, cells, piece):
    """The ways to put `piece`, or else to explain the clue on `cells`, that the reasons do not rule out."""
    return {
        step
        for step, letters in shown.items()
        if step.piece not in park.placed
        and (step.piece == piece if piece else park.challenge.clues[cells[0]] in letters.get(cells[0], ""))
        and not any(rules_out(reason, park, step, letters) for reason in reasons)
    }


def check_supposition(park, shown, reason):
    """Each forced step and the dead end must follow from what the reason says, and from nothing else."""
    park, plain, forced = park.play(reason.tried), [], []
    for said in reason.because:
        if said.tried:
            assert ways_left(park, shown, plain, said.cells, said.piece) == {said.tried}, reason
            park, plain, forced = park.play(said.tried), [], [*forced, said.tried]
        else:
            plain.append(said)
    assert tuple(forced) == reason.forced
    assert not ways_left(park, shown, [*plain, *reason.cases], reason.cells, reason.piece), reason
    for case in reason.cases:
        check_supposition(park, shown, case)


def test_each_hint_rules_out_every_other_way_and_not_its_own():
    said = set()
    for letters in UNIQUE:
        empty = park = Park.of(letters)
        ways = {Step(piece, at) for piece in PIECES for at in empty.placements(piece)}
        shown = {step: letters_shown(empty.play(step), step.piece) for step in ways}
        for hint in solve(park.challenge).hints:
            left = ways_left(park, shown, hint.reasons, hint.cells, hint.deduction == "last-place" and hint.piece)
            for reason in hint.reasons:
                if reason.tried:
                    check_supposition(park, shown, reason)
            assert left == {Step(hint.piece, hint.placement)}, (letters, hint)
            said |= {hint.deduction, *(reason.deduction for reason in hint.reasons)}
            park = park.play(*left)
        assert park.solved
    assert said == {
        *("one-way", "last-place", "beside-cat", "beside-dog", "in-the-way", "clue-holds", "walker-shown"),
        *("dogs-shown", "walkers-shown", "strands-clue", "no-room", "chain", "cases"),
    }


def test_no_deduction_rules_out_a_way_that_the_search_finds_in_a_solution():
    """Drafts with many solutions too: there the deepest deduction must leave exactly the ways that are in one."""
    chance = Random(2)
    for letters in [row["challenge"] for row in REFERENCE] + UNIQUE:
        challenge = Challenge.parse(letters)
        state, found = SolverState.of(challenge), list(layouts(challenge))
        for number in chance.sample(chance.choice(found), 4) if found else ():
            possible = {way for layout in found for way in layout if state.candidates.all[way] not in state.taken}
            for level, technique in solver._TECHNIQUES.items():
                left = {way for way in each(state.open) if not technique.rule_out(state, way)}
                assert left == possible if level == "master" else left >= possible, (letters, level)
            state, found = state.after(number), [layout for layout in found if number in layout]


def test_a_level_does_not_depend_on_how_the_park_is_turned():
    for letters in UNIQUE:
        rows = letters.split("/")
        turned = "/".join(map("".join, zip(*reversed(rows), strict=True)))
        assert solve(Challenge.parse(turned)).level == solve(Challenge.parse(letters)).level


def test_hints_lead_from_any_muddle_to_the_solution_and_lift_wrong_pieces_first():
    chance = Random(3)
    for letters in UNIQUE:
        park = Park.of(letters)
        (solution,) = solutions(park.challenge)
        for piece in chance.sample(PIECES, chance.randint(1, 4)):
            right = [at for at in park.placements(piece) if at == solution.pieces[piece]]
            park = park.play(Step(piece, chance.choice([*right, chance.choice(park.placements(piece))])))
        while not park.solved:
            hint = next_hint(park)
            wrong = {piece for piece, at in park.placed.items() if at != solution.pieces[piece]}
            if wrong:
                assert (hint.deduction, hint.placement) == ("wrong-piece", None)
                assert hint.piece in wrong and hint.reasons
            else:
                assert hint.piece not in park.placed and hint.placement == solution.pieces[hint.piece]
            assert describe_hint(hint.up_to(1), park) == describe_hint(hint, park)[:1]
            park = park.play(Step(hint.piece, hint.placement))


def test_each_stage_says_a_little_more():
    park = Park.of(EXAMPLE)
    hint = next_hint(park)
    told = [
        "Look at the red walker on c1.",
        "No dog may stand beside the dog on b4.",
        "So the red leash can run just one way.",
        "Put the red walker on c1 and the red dog on d3.",
    ]
    assert [describe_hint(hint.up_to(stage), park) for stage in (1, 2, 3)] == [told[:1], told[:3], told]
    assert (hint.up_to(1).piece, hint.up_to(1).reasons, hint.up_to(2).placement) == (None, (), None)


SUPPOSED = (
    "Suppose the loose dog on d3. No dog may stand beside the dog on b4. Something is already on d3. "
    "Then there is no way to explain the red walker on c1."
)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("loose:a1", "No dog may stand beside the cat on b1."),
        ("loose:d3", SUPPOSED),
    ],
)
def test_a_wrong_piece_is_told_why(text, why):
    park = park_with(text)
    assert describe_hint(next_hint(park), park) == [
        f"Look again at the loose dog on {text[-2:]}.",
        why,
        "So the loose dog cannot stay there.",
        "Lift the loose dog.",
    ]


@pytest.mark.parametrize(
    ("park", "reason"),
    [
        (Park.of(EMPTY), "many-solutions"),
        (Park.of("DD" + EMPTY[2:]), "no-solution"),
        (park_with(SOLUTION), "game-over"),
    ],
)
def test_there_is_no_hint_without_a_next_step(park, reason):
    with pytest.raises(Illegal) as error:
        next_hint(park)
    assert error.value.reason == reason
