import pytest
from msgspec.structs import replace

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.records import read_record, write_record
from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, Step, WalkTheDogRecord, solve
from tests.support.puzzles import EMPTY, EXAMPLE, SOLUTION, steps

RECORD = WalkTheDogRecord(
    1_798_209_000_000, EXAMPLE, "junior", None, ("Ann", "Ben"), tuple(steps(f"loose:a1 loose: {SOLUTION}"))
)
TEXT = f"""\
Game: Walk the Dog
Date: 2026-12-25 14:30 UTC
Challenge: {EXAMPLE}
Level: junior
Solvers: Ann, Ben

1. loose a1
2. lift loose
3. blue b5-b4
4. yellow e2-e4
5. red c1-d3
6. loose d1

Result: solved
"""


def test_is_written_and_read():
    assert write_record(RECORD) == TEXT
    assert read_record(TEXT) == RECORD


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        "Look what we did!\n\n" + "".join(f"> {line}\n" for line in TEXT.splitlines()) + "Love, Ann",
        TEXT.replace("...", "…").replace("b5-b4", "B5 \u2013 B4"),
        TEXT.replace("a1\n", "a1  ").replace("b4\n", "b4, "),
    ],
)
def test_survives_mail_and_editors(text):
    assert read_record(text) == RECORD


@pytest.mark.parametrize("solvers", [(), ("Ann, the Elder", 'Ben "Jr"'), ("Result: solved", "'Cy'")])
def test_names_stay_names(solvers):
    record = replace(RECORD, solvers=solvers)
    assert read_record(write_record(record)) == record


def test_keeps_its_booklet_number():
    level, letters = BOOKLET[33]
    taken = tuple(Step(hint.piece, hint.placement) for hint in solve(Challenge.parse(letters)).hints)
    record = WalkTheDogRecord(None, letters, level, 33, ("Ann",), taken)
    assert read_record(write_record(record)) == record


@pytest.mark.parametrize(
    ("old", "new", "error", "says"),
    [
        ("c1-d3", "c1-c2", Illegal, "Line 11, step 5: The red leash would be slack"),
        ("lift loose", "dance", Malformed, 'Line 8, step 2: "dance" is not a step'),
        ("6. loose d1\n", "", Malformed, "after step 5 it is not"),
        ("6. loose d1", "6. loose d1\n7. lift red", Malformed, "Line 13: step 6 has already solved"),
        ("1. loose a1", "1. loose a1\n" * 101, Malformed, "at most 100 steps"),
        (f"Challenge: {EXAMPLE}\n", "", Malformed, 'no line that begins with "Challenge:"'),
        ("..T..", "..X..", Malformed, 'Line 3: Row 3 has "X"'),
        (EXAMPLE, EMPTY, Malformed, "Line 3: this challenge has more than one solution"),
        ("Level: junior", "Number: 7", Malformed, 'Line 4: this challenge is not number "7"'),
        ("Level: junior", "Level: wizard", Malformed, "Line 4"),
        ("Ann, Ben", "Ann, " * 40 + "Ben", Malformed, "at most 32 solvers"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_record_names_its_line(old, new, error, says):
    with pytest.raises(error, match=says):
        read_record(TEXT.replace(old, new))


@pytest.mark.parametrize("between", [" {Why: the\nclue}\n", "! (or lift red)\n", " ; red was no good\n", "; ", " ; "])
def test_steps_may_have_remarks_or_semicolons_between_them(between):
    annotated = TEXT.replace("\n2. ", f"{between}2. ").replace("b5-b4", "ｂ５ーｂ４")
    assert between in annotated
    assert read_record(annotated) == read_record(TEXT)
