import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from shorewalk_protocol import Illegal, Malformed
from shorewalk_protocol.four_shore import FourShoreOptions, FourShoreRecord, Position, Result
from shorewalk_protocol.four_shore.wire import ClockOptions
from shorewalk_protocol.records import read_record, write_record
from tests.support.four_shore_games import games

TEXT = """\
Game: 4 Shore
Date: 2026-12-25 14:30 UTC
Rules: Waves
Starfish: Zoë
Crab: Grandpa: the Great
Starts: crab

1. a1 b1  2. a2 b2  3. c1 c2  4. d1 d2  5. a3 b3
6. a4

Result: crab wins by a line
"""
MOVES = ("a1", "b1", "a2", "b2", "c1", "c2", "d1", "d2", "a3", "b3", "a4")
RECORD = FourShoreRecord(
    1_798_209_000_000, FourShoreOptions(), "Zoë", "Grandpa: the Great", "crab", MOVES, Result("crab", "line")
)


def test_a_record_is_short_readable_text():
    assert write_record(RECORD) == TEXT


@pytest.mark.parametrize(
    "saved",
    [
        TEXT,
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        "\ufeff" + TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "  \n\n").replace(" b", "\u00a0b"),
        "Subject: look!\n\nDear Ben,\n\n" + textwrap.indent(TEXT, "> ") + "\nLove, Zoë\n-- \nPhone: 12345\n",
        TEXT.replace("2. a2 b2  3. c1", "2.a2\nb2, 3) c"),
    ],
)
def test_it_reads_the_same_however_it_was_saved_or_pasted(saved):
    assert read_record(saved) == RECORD


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("b1 ", "b1 {too slow} "),
        ("b1 ", "b1{a remark (over\nNote: three; lines\nResult: none}"),
        ("b3\n", "b3 ; a4 wins now :( {\n; Note: a whole line\n"),
        ("b1 ", "b1 (1... c1 {or :) this} 2. c2 (2. d1\nd2) c3) "),
        ("a1 b1  2. a2 b2", "a1! b1?! 2. a2 $1 b2+ +/- ±"),
        ("a1 b1", "a1 {first} 1... b1"),
        ("a1 b1", "a1 1. … b1⁉"),
        ("a4", "a4# 1-0"),
        ("a4", "a4. ½–½ *"),
        ("a line", "a line! {at last}"),
        ("1. a1 b1", "１．ａ１　ｂ１（遅い）"),
        ("a2 b2  3. c1 c2", "а2 В2 ٣. с١ c२"),
        ("Game: 4 Shore\nDate: 2026-12", "Ｇａｍｅ：４ Shore\nDate: ２０２６ー１２"),
    ],
)
def test_annotations_and_other_keyboards_change_nothing(old, new):
    assert old in TEXT
    assert read_record(TEXT.replace(old, new)) == RECORD


def test_a_name_is_kept_as_it_is():
    name = "Вера (２); {Ann}!"
    assert read_record(TEXT.replace("Zoë", name)).starfish == name


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_letter_case_matters_only_in_names(case):
    assert read_record(case(TEXT)) == replace(RECORD, starfish=case(RECORD.starfish), crab=case(RECORD.crab))


@pytest.mark.parametrize(
    ("old", "new", "kind", "words"),
    [
        ("c1 c2", "c1 c3", Illegal, r'Line 8, move 6 \("c3"\): The wave would carry'),
        ("6. a4", "6. a4 f1", Illegal, "Line 9, move 12 .* The game is over"),
        ("d1 d2", "d1 dd", Malformed, "Line 8, move 8 .* is not a cell"),
        ("b1 ", "b1 {slow ", Malformed, 'Line 8: the remark that begins with "{" is never closed'),
        ("b1 ", "b1 (c1 ", Malformed, "Line 8: the remark .* is never closed"),
        ("b1 ", "b1; ", Malformed, 'Line 8: the moves after ";" may be a remark'),
        ("b1 ", "в1 ", Malformed, "Line 8, move 2 .* a Latin column letter"),
        ("6. a4", "", Malformed, "Line 11: .* after move 10 the game is not over"),
        ("crab wins", "starfish wins", Malformed, 'Line 11: .* move 11 ends the game as "crab wins by a line"'),
        ("Waves", "Tide", Malformed, 'Line 3: "Tide" is not one of: Waves'),
        ("Rules: Waves", "Rules: Flotsam\nArea: ../..", Illegal, "Line 4: No line of 4"),
        ("Rules: Waves", "Clock: 0+1", Malformed, "Line 3: .* is not a clock"),
        ("Rules", "Rule", Malformed, 'Line 3: "rule" is not one of'),
        ("Starts: crab", "Crab: Ben", Malformed, "Line 6: .* already given on line 5"),
        ("2026-12-25", "12/25/26", Malformed, "Line 2: .* is not a date"),
        ("Zoë", "Zo\x1b[2J", Malformed, "Line 4: A name cannot hold"),
        ("4 Shore", "Chess", Malformed, "Line 1: .* not one of: 4 Shore"),
        ("Game: 4 Shore", "", Malformed, "not a record"),
        ("Result: crab wins by a line", "", Malformed, "cut short"),
        ("by a line\n", "by a line\n" + TEXT, Malformed, "Line 12: a second record"),
    ],
)
def test_a_bad_record_names_the_line_and_the_move(old, new, kind, words):
    with pytest.raises(kind, match=words):
        read_record(TEXT.replace(old, new))


@given(games(), st.sampled_from([None, "resignation", "time", "agreement"]), st.none() | st.just(ClockOptions(90.5, 2)))
def test_any_game_comes_back_from_its_text(end, cut_short, clock):
    rules = end.rules
    options = FourShoreOptions("flotsam", rules.area, rules.line, rules.waves, rules.diagonals, rules.line_loses, clock)
    moves = end.moves[:-1] if cut_short else end.moves
    result = Position.start(rules, moves).result or Result(None if cut_short == "agreement" else "crab", cut_short)
    record = FourShoreRecord(None, options, "> 花子", "Result: 1.", "starfish", moves, result)
    assert read_record(write_record(record)) == record
