import pytest
from hypothesis import given
from hypothesis import strategies as st

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.walk_the_dog import Challenge
from tests.support.puzzles import EXAMPLE

ROWS = EXAMPLE.split("/")
LINES = "\n".join(ROWS)

SAME = {
    "small letters": EXAMPLE.lower(),
    "spaces": "\n".join(" ".join(row) for row in ROWS),
    "no-break spaces and tabs": "\n".join("\t" + "\xa0".join(row) for row in ROWS),
    "blank lines": "\n\n" + "\n \n".join(ROWS) + "\n\n",
    "CRLF": "\r\n".join(ROWS) + "\r\n",
    "CR": "\r".join(ROWS),
    "slashes and line breaks": "/\n".join(ROWS) + "/",
    "no breaks at all": "".join(ROWS),
    "a BOM as text": "\ufeff" + LINES,
    "a phone's dots": EXAMPLE.replace("...", "…"),
    "full-width letters": EXAMPLE.replace("C", "Ｃ").replace("/", "／"),
    "direction marks": f"\u202a{EXAMPLE}\u202c",
    "quotes": f"“{EXAMPLE}”",
    "a code fence": f"```\n{LINES}\n```",
    "a spreadsheet": "\n".join(";".join(row) for row in ROWS),
    "a title": f"Grandma's puzzle, no. 3\n\n{LINES}",
    "a title of five letters": f"Teddy\n{LINES}",
    "a title of clue letters": f"Dry\n{LINES}",
    "a title with slashes": f"Made on 25/12/2026\n{EXAMPLE}",
    "a title on the same line": f"Try this: {EXAMPLE}",
    "a signature": f"{LINES}\n\nSent from my tablet",
    "its own picture": Challenge.parse(EXAMPLE).picture(),
    "numbered rows": "\n".join(f"{number}. {row}" for number, row in enumerate(ROWS, 1)),
    "UTF-8 with a BOM": LINES.encode("utf-8-sig"),
    "UTF-16": LINES.encode("utf-16"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_reads_the_same_however_it_is_typed_or_saved(text):
    assert str(Challenge.parse(text)) == EXAMPLE


@pytest.mark.parametrize(
    ("text", "reason", "says"),
    [
        ("", "challenge-rows", "no challenge here"),
        ("Dear Ann,\nhow are you?", "challenge-rows", "no challenge here"),
        ("/".join(ROWS[:4]), "challenge-rows", "Row 5 is missing"),
        (f"A title\n{LINES[:-6]}", "challenge-rows", "Row 5 is missing"),
        (f"{EXAMPLE}/.....", "challenge-rows", 'Row 6, ".....", is one too many'),
        (f"{LINES}\n\n{LINES}", "challenge-rows", "Row 6"),
        ("\n".join(f"{5 - at} {row}" for at, row in enumerate(ROWS)), "challenge-rows", "Row 1 is numbered 5"),
        (EXAMPLE.replace("..T..", "..T."), "challenge-row-length", 'Row 3, "..T.", has 4 cells'),
        (EXAMPLE + ".", "challenge-row-length", "Row 5"),
        (LINES.replace("....W", "    W"), "challenge-row-length", 'Row 2, "W", has 1 cell and'),
        (LINES.replace("T", "X"), "challenge-letter", 'Row 3 has "X"'),
        (LINES.replace(".CRD.", "_CRD_"), "challenge-letter", 'Row 1 has "_"'),
        (LINES.replace(".B...", "-B---"), "challenge-letter", 'Row 5 has "-"'),
        (LINES.replace(".", "x"), "challenge-letter", 'Row 1 has "X"'),
        (LINES.replace("T", "\x1b"), "challenge-letter", 'Row 3 has "\ufffd"'),
    ],
)
def test_what_is_ambiguous_names_the_row_and_the_cause(text, reason, says):
    with pytest.raises(Malformed) as error:
        Challenge.parse(text)
    assert error.value.reason == reason
    assert says in str(error.value)


@pytest.mark.parametrize(("letters", "reason"), [("CCC..", "too-many-cats"), ("T...T", "too-many-trees")])
def test_more_than_the_box_holds_is_illegal_not_malformed(letters, reason):
    with pytest.raises(Illegal, match="a1") as error:
        Challenge.parse(letters + "/....." * 4)
    assert error.value.reason == reason


def test_knows_its_parts():
    challenge = Challenge.parse(EXAMPLE)
    assert (challenge.cats, challenge.tree) == (("b1",), "c3")
    assert challenge.clues == {"c1": "R", "d1": "D", "e2": "W", "b4": "D", "b5": "B"}


@given(st.integers(0, len(LINES)), st.integers(0, 3), st.text(".CTDWß/\n :1x…", max_size=4) | st.text(max_size=4))
def test_any_slip_gives_a_challenge_that_reads_back_or_an_error_with_a_reason(at, cut, slip):
    try:
        challenge = Challenge.parse(LINES[:at] + slip + LINES[at + cut :])
    except (Malformed, Illegal) as error:
        assert error.reason
        assert "\n" not in str(error)
    else:
        assert Challenge.parse(str(challenge)) == challenge


@pytest.mark.parametrize(
    "typed",
    [
        "Для Веры\n.СRD./....W/..Т../.D.../.в...",
        "。ＣＲＤ。／。。。。Ｗ／。。Τ。。／。Ｄ。。。／。Β。。。",
        "١ .CRD.\n٢ ....W\n٣ ..T..\n٤ .D...\n٥ .B...",
    ],
)
def test_it_may_be_typed_on_another_script_s_keyboard(typed):
    assert str(Challenge.parse(typed)) == ".CRD./....W/..T../.D.../.B..."
