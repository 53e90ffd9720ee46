import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shorewalk_protocol import Illegal, Malformed
from shorewalk_protocol.cells import cell_name, cell_place
from shorewalk_protocol.four_shore import WAVES, WINDLESS, FourShoreOptions, Position, Result, Rules, other
from tests.support.four_shore_games import games
from tests.support.reference import reference


def test_the_reference_games_end_as_they_should():
    for row in reference("games"):
        end = Position.start({"waves": WAVES, "windless": WINDLESS}[row["rules"]], row["moves"].split())
        assert end.result.winner == {"first": "starfish", "second": "crab", "draw": None}[row["result"]], row
        assert (end.turn, end.legal) == (None, ())


@pytest.mark.parametrize(
    ("rules", "counts"),
    [(WAVES, [6, 36, 216, 1_296, 7_776, 46_650, 279_720, 1_644_750]), (WINDLESS, [30, 870, 24_360, 657_720])],
)
def test_move_sequences_are_as_many_as_the_reference_counts(rules, counts):
    layer = {None: (Position.start(rules), 1)}
    for count in counts[:-1]:
        after = {}
        for position, ways in layer.values():
            for child in map(position.play, position.legal):
                key = frozenset(child.moves[::2]), frozenset(child.moves[1::2])
                after[key] = child, ways + after.get(key, (None, 0))[1]
        layer = after
        assert sum(ways for _, ways in layer.values()) == count
    assert sum(ways * len(position.legal) for position, ways in layer.values()) == counts[-1]


def test_a_line_of_five_is_shown_whole():
    position = Position.start(moves="aabbddeec")
    assert position.line == ("a1", "b1", "c1", "d1", "e1")
    assert str(position) == "\n".join(
        [" 1 S S S S S .", " 2 C C . C C .", " 3 . . . . . .", " 4 . . . . . .", " 5 . . . . . .", "   a b c d e f"]
    )


def test_a_wave_carries_a_piece_over_a_hole():
    position = Position.start(Rules("..../#.../...."), "aa")
    assert position.moves == ("a1", "a3")
    assert position.legal == ("b1", "c1", "d1")


def test_a_position_is_a_value():
    before = Position.start(moves="cd")
    after = before.play(" C ")
    assert (before.moves, after.moves) == (("c1", "d1"), ("c1", "d1", "c2"))
    assert {before, Position.start(Rules(), ["C1", "d"]), pickle.loads(pickle.dumps(before))} == {before}
    with pytest.raises(AttributeError):
        before.turn = "crab"


@pytest.mark.parametrize(
    ("rules", "moves", "kind", "reason", "words"),
    [
        (WAVES, "1c", Malformed, "not-a-cell", '"1c" is not a cell'),
        (WAVES, "c1x", Malformed, "not-a-cell", "such as c1"),
        (WAVES, "g", Illegal, "off-board", "no column g"),
        (WAVES, "a6", Illegal, "off-board", "no cell a6"),
        (WAVES, "a0", Illegal, "off-board", "no cell a0"),
        (WAVES, "a3", Illegal, "wave-carries", "past a3, to a1"),
        (WAVES, "a a1", Illegal, "cell-taken", "a starfish on a1"),
        (WAVES, "a a a a a a", Illegal, "column-full", "Column a is full"),
        (WAVES, "a b a b a b a c", Illegal, "game-over", "over"),
        (WINDLESS, "c", Illegal, "needs-row", "whole cell"),
        (Rules("#...."), "a", Illegal, "off-board", "no column a"),
    ],
)
def test_a_wrong_move_says_why(rules, moves, kind, reason, words):
    with pytest.raises(kind, match=words) as error:
        Position.start(rules, moves.split())
    assert error.value.reason == reason


@pytest.mark.parametrize(
    ("house", "kind", "words"),
    [
        ({"area": ""}, Malformed, "empty"),
        ({"area": "..../..x."}, Malformed, 'Row 2 of the area has "x"'),
        ({"area": "..../..."}, Malformed, "Row 2 of the area has 3 cells, and row 1 has 4"),
        ({"area": "." * 11}, Illegal, "11 by 1"),
        ({"area": "..#../..#.."}, Illegal, "No line of 4"),
        ({"area": ".##/#.#/##.", "line": 3, "diagonals": False}, Illegal, "No line of 3"),
        ({"line": 2}, Illegal, "3 to 6"),
        ({"line": 7}, Illegal, "3 to 6"),
    ],
)
def test_wrong_rules_say_why(house, kind, words):
    with pytest.raises(kind, match=words):
        Rules(**house)


def test_an_area_reads_the_same_however_it_is_typed():
    assert Rules("\ufeff. . . #\r\n\r\n…./", line=3) == Rules("...#/....", line=3)
    assert Rules("..#../....#/#....").pieces == 6


def test_house_rules_need_flotsam():
    with pytest.raises(Illegal, match="flotsam"):
        FourShoreOptions(line=3).to_rules()


def lines_of(cells, rules):
    """The cells in any line, by plain counting."""
    places = {cell_place(cell) for cell in cells}
    directions = [(1, 0), (0, 1), *([(1, 1), (1, -1)] if rules.diagonals else [])]
    runs = [{(x + dx * n, y + dy * n) for n in range(rules.line)} for x, y in places for dx, dy in directions]
    return {cell_name(*place) for run in runs if run <= places for place in run}


@given(games(), st.sampled_from(["starfish", "crab"]))
def test_any_flotsam_game_agrees_with_plain_counting(end, first):
    rules, position = end.rules, Position.start(end.rules, first=first)
    for move in end.moves:
        free = sorted(set(rules.cells) - set(position.moves), key=cell_place)
        furthest = [cell for cell in free if cell == next(each for each in free if each[0] == cell[0])]
        assert list(position.legal) == (furthest if rules.waves else free)
        mover, position = position.turn, position.play(move)
        mine = [cell for cell in rules.cells if position.at(cell) == mover]
        assert len(mine) <= rules.pieces
        assert set(position.line) == lines_of(mine, rules)
        if position.line:
            assert position.result == Result(other(mover) if rules.line_loses else mover, "line")
        else:
            assert position.result == (Result(None, "full") if len(free) == 1 else None)


def test_an_area_and_a_move_may_be_typed_on_another_script_s_keyboard():
    rules = Rules("＃。。。／．．．．／…。", line=3)
    assert rules.area == "#.../..../...."
    assert Position.start(rules, ["с", "Ｃ２", "Β١"]).moves == ("c1", "c2", "b1")


@pytest.mark.parametrize("waves", [True, False])
def test_keys_are_equal_just_where_the_pieces_and_the_turn_are(waves):
    rules = Rules("#../.../...", line=3, waves=waves)
    latest, seen = [Position.start(rules, first=first) for first in ("starfish", "crab")], []
    for _ in range(5):
        seen += latest
        latest = [position.play(cell) for position in latest for cell in position.legal]
    pairs = {(position.key, (position.turn, *map(position.at, rules.cells))) for position in seen}
    assert len({key for key, _ in pairs}) == len({board for _, board in pairs}) == len(pairs) < len(seen)


def test_the_cells_as_rows_of_numbers():
    position = Position.start(Rules("#.../..../...."), "a b b", first="crab")
    assert position.rows == ((-1, 1, 0, 0), (2, 2, 0, 0), (0, 0, 0, 0))
