from collections import Counter
from math import inf

import pytest

from shorewalk_protocol.four_shore import WAVES, Exercise, Position
from shorewalk_protocol.four_shore.booklet import BOOKLET
from shorewalk_server.games.four_shore.engine import analyse
from shorewalk_server.games.four_shore.engine.bookmaking.booklet import booklet
from shorewalk_server.people.achievements import Achieved, Achievements
from shorewalk_server.rooms.kind import listing
from shorewalk_server.runtime.documents.kind import Due, Lifetime
from tests.support.four_shore_oracle import wins_within
from tests.support.tables import Table

IN_TWO, IN_THREE = (next(number for number, each in BOOKLET.items() if each[1] == within) for within in (2, 3))


def ticks(table):
    return [each for each in table.effects if isinstance(each, Achieved)]


def winning(position, moves_left):
    return [cell for cell in position.legal if wins_within(position.play(cell), "starfish", 2 * moves_left - 2)]


def answered(table, cell):
    view = table.act("ann", "place", cell=cell)
    return view if view.result else table.run(Due())


def test_the_booklet_has_four_levels_of_twenty_and_no_two_alike():
    assert list(BOOKLET) == list(range(1, 81))
    assert set(Counter(level for level, _, _ in BOOKLET.values()).values()) == {20}
    lengths = [within for _, within, _ in BOOKLET.values()]
    assert (lengths[0], lengths[-1], set(lengths)) == (1, 5, {1, 2, 3, 4, 5}) and lengths != sorted(lengths)
    pictures = [Table(players=["ann"], exercise=number).view.position.rows for number in BOOKLET]
    assert len({min(rows, tuple(row[::-1] for row in rows)) for rows in pictures}) == 80


@pytest.mark.slow
def test_the_booklet_is_what_its_seed_gives():
    assert booklet() == [(within, moves) for _, within, moves in BOOKLET.values()]


@pytest.mark.parametrize("level", ["starter", "junior", "expert", "master"])
def test_each_exercise_has_one_first_move_and_is_solved_by_its_hints_against_the_longest_defence(level):
    for number, (_, within, _) in (each for each in BOOKLET.items() if each[1][0] == level):
        table = Table(players=["ann"], exercise=number)
        view = table.view
        assert (view.turn, view.exercise) == ("starfish", Exercise(number, within))
        # The engine that proves whole games, and for the short ones also a plain search.
        values = analyse(view.position, inf)
        wins = sorted((value.plies, cell) for cell, value in values.items() if value.outcome == "win")
        assert wins[0][0] == 2 * within - 1 and all(plies > wins[0][0] for plies, _ in wins[1:])
        assert within > 3 or winning(view.position, within) == [wins[0][1]]
        for _ in range(within):
            look, why, move = (table.act("ann", "hint") for _ in range(3))
            assert look.clue.look and not (look.clue.why or look.clue.lines or look.hint)
            assert why.clue.why and why.clue.lines and not why.hint
            view = answered(table, move.hint.cell)
        assert view.exercise == Exercise(number, within, solved=True) and len(view.line) >= 4
        assert ticks(table) == [Achieved(("ann",), Achievements(exercises=(number,)))]
        assert not table.records and not view.score.wins and listing(table.room).lifetime is Lifetime.SHORT


def test_every_way_that_wins_in_time_is_right_and_every_other_move_is_taken_back():
    def try_all(table, moves_left):
        start, solved = table.view, 0
        right = winning(start.position, moves_left)
        for cell in start.legal:
            saved = table.room, table._whole
            view = answered(table, cell)
            if cell in right:
                solved += view.exercise.solved or try_all(table, moves_left - 1)
            else:
                assert view.exercise.astray == len(start.moves) + 1
                assert view.result or table.refusal("ann", "hint").reason == "astray"
                back = table.act("ann", "ask", what="takeback")
                assert (back.moves, back.exercise, back.turn) == (start.moves, start.exercise, "starfish")
            table.room, table._whole = saved
        return solved

    table = Table(players=["ann"], exercise=IN_THREE)
    assert try_all(table, 3) == len(ticks(table)) > 0


def test_a_late_win_earns_no_tick():
    def late_wins(number):
        values = analyse(Table(players=["ann"], exercise=number).view.position, inf)
        return [cell for cell, value in values.items() if value.outcome == "win" and value.plies == 3]

    number = next(number for number, each in BOOKLET.items() if each[1] == 1 and late_wins(number))
    table = Table(players=["ann"], exercise=number)
    view = answered(table, late_wins(number)[0])
    view = answered(table, winning(view.position, 1)[0])
    assert view.result.winner == "starfish" and not view.exercise.solved and not ticks(table)
    again = table.act("ann", "ask", what="rematch")
    assert again.moves == Position.start(WAVES, BOOKLET[number][2], again.first).moves and again.turn == "starfish"


def test_a_grandparent_looks_on_and_has_their_seat_back_after_the_exercises():
    table = Table(players=["ann", "ben"])
    for number in IN_TWO, IN_THREE:
        view = table.act("ben", "switch", game="four-shore", options={"exercise": number})
        assert [(each.name, each.seat) for each in view.members] == [
            ("Ann", None),
            ("Ben", "starfish"),
            ("House bot (perfect)", "crab"),
        ]
        assert table.refusal("ann", "place", cell=view.legal[0]).reason == "not-seated"
        table.act("ben", "place", cell=view.legal[0])
    house = view.members[-1].player
    for action, fields in ("free-seat", {"player": house}), ("arrange", {}), ("add-bot", {"level": "easy"}):
        assert table.refusal("ann", action, **fields).reason == "exercise"
    table.act("ann", "switch", game="four-shore")
    assert table.seats == {"ann": "crab", "ben": "starfish"}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"exercise": 0}, "no-such-exercise"),
        ({"exercise": 81}, "no-such-exercise"),
        ({"exercise": 1, "rules": "windless"}, "exercise"),
        ({"exercise": 1, "clock": {"seconds": 5}}, "exercise"),
    ],
)
def test_an_exercise_that_cannot_be_is_refused(options, reason):
    assert Table().refusal("ann", "switch", game="four-shore", options=options).reason == reason


def test_a_club_s_table_holds_no_exercise():
    club, options = Table("club"), {"exercise": 1}
    assert club.refusal("ann", "challenge", player="ben", options=options).reason == "exercise"
    fields = {"system": "swiss", "players": ["ben", "cy"], "options": options}
    assert club.refusal("ann", "start-tournament", **fields).reason == "exercise"
