"""Areas, moves and records as the players of Connect Four write them."""

import pytest

from shorewalk_protocol import Illegal, Malformed
from shorewalk_protocol.four_shore import WAVES, WINDLESS, Position, Result, Rules
from shorewalk_protocol.records import read_record, write_record

AREA = "/".join(["......."] * 6)
MOVES = ("d1", "e1", "d2", "e2", "d3", "e3", "d4")
HEADED = "Game: 4 Shore\nArea: 7x6\n\n{}\n\nResult: starfish wins by a line\n"


@pytest.mark.parametrize("size", ["7x6", " 7 X 6\n", "7×6", "7 by 6", "7*6", "７ｘ６", "7х6"])
def test_a_size_is_columns_by_rows(size):
    assert Rules(size).area == AREA


@pytest.mark.parametrize(
    ("size", "reason", "words"),
    [("0x6", "area", "is empty"), ("999999999x999999999", "area-too-large", "at most 10"), ("7x", "area", "as 7x6")],
)
def test_a_bad_size_is_refused(size, reason, words):
    with pytest.raises((Malformed, Illegal), match=words) as raised:
        Rules(size)
    assert raised.value.reason == reason


@pytest.mark.parametrize(
    "moves",
    [
        "4545454",
        "4545454.",
        "4 5 4 5 4 5 4",
        "4,5,4,5,\r\n4,5,4",
        "1. 4 5 2. 4 5 3. 45 4. 4",
        "４５４５４５４",
        " ".join(MOVES),
    ],
)
def test_the_same_game_however_it_is_written(moves):
    assert Position.start(Rules("7x6"), moves).moves == MOVES
    record = read_record(HEADED.format(moves))
    assert (record.moves, record.options.rules, record.options.area) == (MOVES, "flotsam", AREA)


def test_a_text_of_column_letters_is_one_move_a_letter():
    assert Position.start(WAVES, "ccd").moves == ("c1", "c2", "d1")


@pytest.mark.parametrize(
    "text", ["Area: 7x6\n4545454", "\r\narea : 7 x 6\r\n\r\n4545\r\n454\r\n".encode("utf-8-sig"), "Area: 7x6, 4545454"]
)
def test_digits_under_an_area_are_a_whole_record(text):
    assert read_record(text) == read_record(HEADED.format("4545454"))


def test_digits_alone_are_a_game_on_the_beach():
    record = read_record("4545454")
    assert (record.options.to_rules(), record.moves, record.result) == (WAVES, MOVES, Result("starfish", "line"))
    assert read_record(write_record(record)) == record


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4547", r'Line 1, move 4 \("7"\): There is no column 7 .* needs the area 7x6'),
        ("\nArea: 7x6\n\n33\n30", r'Line 5, move 4 \("0"\): .* counted from 1'),
        ("Area: 10x6\n9,10", "the tenth, write letters"),
        ("\nArea: 70x6\n4545454", "Line 2: An area is at most"),
        ("Area: 7x6\n4444444", "move 7 .* is full"),
        ("Area: 7x6\n45454544", "move 8 .* The game is over"),
        ("Area: 7x6\n454545", "Line 2: after move 6 the game is not over"),
        (HEADED.format("1 d1 e1 2 d2 e2"), r'Line 4, move 1 \("1"\): .* is not a cell'),
    ],
)
def test_an_error_names_the_digit(text, words):
    with pytest.raises((Malformed, Illegal), match=words):
        read_record(text)


def test_digits_need_waves():
    with pytest.raises(Illegal, match=r"Move 1 .* needs a whole cell"):
        Position.start(WINDLESS, "45")
