import pytest

from shorewalk_protocol.walk_the_dog import CELLS, Challenge, solutions
from shorewalk_protocol.walk_the_dog.search import conflict, layouts
from tests.support.puzzles import EMPTY, REFERENCE, park_with


def test_every_reference_challenge_has_its_solutions():
    assert len(REFERENCE) == 90
    for row in REFERENCE:
        found = solutions(Challenge.parse(row["challenge"]), most=None)
        assert len(set(found)) == len(found) == int(row["solutions"]), row
        assert all(park.solved for park in found), row
        if row["solution"]:
            assert found == [park_with(row["solution"], row["challenge"])]


@pytest.mark.parametrize(("letters", "count"), [(EMPTY, 621_064), ("...../...../..T../...../.....", 710_728)])
def test_counts_the_layouts_of_a_park_with_no_clues(letters, count):
    assert sum(1 for _ in layouts(Challenge.parse(letters))) == count


def test_a_conflict_has_no_solution_and_needs_each_of_its_cells():
    def only(challenge, cells):
        kept = (
            letter if cell in cells or letter == "T" else "."
            for cell, letter in zip(CELLS, challenge.letters, strict=True)
        )
        return Challenge("".join(kept))

    assert conflict(Challenge.parse("DDR../....W/..T../.D.../.B...")) == ("a1", "b1")
    for row in REFERENCE:
        challenge = Challenge.parse(row["challenge"])
        cells = conflict(challenge)
        assert bool(cells) == (row["solutions"] == "0")
        if cells:
            assert not solutions(only(challenge, cells))
            assert all(solutions(only(challenge, set(cells) - {cell})) for cell in cells)


def test_stops_at_two():
    assert len(solutions(Challenge.parse(EMPTY))) == 2


@pytest.mark.parametrize("top", ["B...B/.....", "D.D.D/.D.D.", "WWWW./.....", "DD.../....."])
def test_clues_that_the_pieces_cannot_meet_have_no_solution(top):
    assert solutions(Challenge.parse(top + "/....." * 3)) == []
