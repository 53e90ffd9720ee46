import contextlib
from random import Random

import pytest
from msgspec.structs import replace

from shorewalk_protocol.actions import Switch
from shorewalk_protocol.errors import Refused
from shorewalk_protocol.records import read_record, write_record
from shorewalk_protocol.walk_the_dog import BOOKLET, PIECES, Challenge, Park, Step, solutions
from shorewalk_protocol.walk_the_dog.wire import GAME, Lift, Put, Reset, Undo
from shorewalk_protocol.wire import Hint
from shorewalk_server.games.walk_the_dog.engine import daily
from shorewalk_server.rooms import table_actions
from shorewalk_server.rooms.held import replay
from shorewalk_server.rooms.storing import encode_room
from tests.support import tables
from tests.support.puzzles import EMPTY, EXAMPLE, SOLUTION, park_with, steps


def action_of(taken):
    at = taken.placement
    return Put(taken.piece, at.dog, at.walker) if at else Lift(taken.piece)


class Table(tables.Table):
    def __init__(self, players=("ann", "ben", "cy"), **options):
        super().__init__(GAME, players, **options)

    @property
    def park(self):
        return Park.from_view(self.view)

    def play(self, player, text):
        for taken in steps(text):
            self.act(player, action_of(taken))
        return self.view

    def solve(self):
        for piece, at in solutions(Challenge.parse(self.view.challenge))[0].placed.items():
            self.act("ann", action_of(Step(piece, at)))
        return self.view


@pytest.fixture
def table():
    return Table(challenge=EXAMPLE)


def test_with_no_options_one_person_gets_a_starter():
    assert Table(players=()).view.phase == "waiting"
    table = Table(players=("ann",))
    assert (table.view.phase, table.view.level, table.view.number) == ("playing", "starter", None)
    assert table.solve().phase == "over"


def test_the_view_names_who_has_reset_while_that_can_be_undone(table):
    def after(player, action):
        table.act(player, action)
        return table.view.cleared_by

    table.play("ben", "loose:d1")
    assert after("ann", Reset()) == after("ann", Put("blue", "b4", "b5")) == "ann"
    assert after("ben", Undo()) is None
    assert after("cy", Reset()) == "cy"
    assert after("ben", Put("red", "d3", "c1")) is None
    assert after("cy", Reset()) == "cy"
    # No other piece was in the park, so an undo has none to bring back.
    assert after("cy", Put("red", "d3", "c1")) is None


def test_options_choose_the_challenge():
    assert (Table(number=45).view.level, Table(number=45).view.challenge) == BOOKLET[45]
    assert Table(level="junior").view.level == "junior"
    own = Table(challenge="Mine\n" + EXAMPLE.lower()).view
    assert (own.challenge, own.level) == (EXAMPLE, "junior")
    today = Table(level="expert", daily=True).view
    assert (today.day, today.challenge) == ("2026-12-25", str(daily("expert", "2026-12-25")))


@pytest.mark.parametrize(
    ("options", "code", "reason"),
    [
        ({"challenge": EMPTY}, "many-solutions", "many-solutions"),
        ({"challenge": "DD" + EMPTY[2:]}, "no-solution", "no-solution"),
        ({"challenge": ""}, "bad-options", "challenge-rows"),
        ({"challenge": "CCC" + EMPTY[3:]}, "bad-options", "too-many-cats"),
        ({"number": 1, "level": "junior"}, "bad-options", "one-challenge"),
        ({"challenge": EXAMPLE, "daily": True}, "bad-options", "one-challenge"),
        ({"day": "2026-12-25"}, "bad-options", "one-challenge"),
        ({"number": 81}, "bad-options", None),
    ],
)
def test_bad_options_are_refused(options, code, reason):
    with pytest.raises(Refused) as error:
        Table(**options)
    assert (error.value.code, error.value.reason) == (code, reason)


def test_eight_are_seated_and_the_ninth_looks_on():
    table = Table(players=[f"p{number}" for number in range(9)], challenge=EXAMPLE)
    assert [member.seat for member in table.view.members] == [*"12345678", None]
    assert table.play("p7", "loose:d1").put_by == {"loose": "p7"}
    assert {table.refusal("p8", action).reason for action in (Lift("loose"), Undo(), Reset(), Hint())} == {"not-seated"}


def test_a_partners_put_makes_nothing_stale(table):
    seen = table.room.version
    table.play("ann", "blue:b5-b4")
    view = table.act("ben", Put("loose", "a1"), version=seen)
    assert view.put_by == {"blue": "ann", "loose": "ben"}
    assert view.leashes == {"blue": ("b5", "b4")}
    assert [problem.rule for problem in view.problems] == ["A"]
    assert table.refusal("ben", Put("red", "a4", "a2")).code == "illegal-move"


def test_solving_makes_a_record_that_replays(table):
    table.play("ben", "loose:a1")
    table.act("ben", Undo())
    view = table.play("ann", SOLUTION)
    assert (view.phase, view.records, view.score.solved) == ("over", 1, ())
    (record,) = table.records
    assert (record.finished, record.solvers) == (table.now, ("Ann", "Ben"))
    assert list(record.steps) == steps(f"loose:a1 loose: {SOLUTION}")
    views = replay(record)
    assert [view.phase for view in views] == ["playing"] * 6 + ["over"]
    assert views[1].problems and views[-1].pieces == view.pieces


def test_a_solved_challenge_stays_solved_until_a_reset_starts_it_again(table):
    table.play("ann", SOLUTION)
    assert {table.refusal("ann", act).reason for act in (Put("loose", "a1"), Lift("red"), Undo(), Hint())} == {
        "game-over"
    }
    again = table.act("ben", Reset())
    assert (again.phase, again.round, again.challenge, again.put_by) == ("playing", 2, EXAMPLE, {})
    assert table.refusal("ben", Undo()).reason == "nothing-to-undo"


def test_a_room_remembers_what_it_solved_and_offers_the_next():
    table = Table(number=2)
    assert (table.solve().score.solved, table.view.next) == ((2,), 3)
    assert table.act("ann", Switch(GAME, {"number": 1})).next == 3
    assert table.solve().score.solved == (1, 2)
    assert table.act("ann", Switch(GAME, {"number": 80})).next == 3
    assert table.act("ann", Switch(GAME)).next == 3
    table.room = replace(table.room, score=replace(table.room.score, solved=tuple(BOOKLET)))
    assert table.view.next is None


def test_undo_walks_back_my_own_steps_and_spares_my_partners(table):
    table.play("ann", "loose:a1 loose:a2 loose:a2 loose:")
    table.play("ben", "blue:b5-b4")
    for before in "loose:a2", "loose:a1", "":
        table.act("ann", Undo())
        assert table.park == park_with(f"blue:b5-b4 {before}")
    assert table.refusal("ann", Undo()).reason == "nothing-to-undo"


@pytest.mark.parametrize(
    ("theirs", "reason", "says"),
    [
        ("loose:e5", "undo-moved", "Ben has moved the loose dog since then."),
        ("loose:", "undo-moved", "Someone else has lifted the loose dog since then."),
        ("blue:a3-a4", "undo-blocked", "The loose dog cannot go back. The blue walker already stands on a3."),
    ],
)
def test_undo_says_why_it_cannot_and_can_again_once_the_partner_undoes(table, theirs, reason, says):
    table.play("ann", "loose:a3 loose:d1")
    table.play("ben", theirs)
    error = table.refusal("ann", Undo())
    assert (error.code, error.reason, str(error)) == ("not-allowed", reason, says)
    table.act("ben", Undo())
    assert table.view.put_by == {"loose": "ann"}
    table.act("ann", Undo())
    assert table.park == park_with("loose:a3")


def test_anyone_undoes_a_reset(table):
    table.play("ann", "blue:b5-b4")
    before = table.play("ben", "loose:d1")
    assert table.act("ann", Reset()).put_by == {}
    table.act("ann", Reset())
    after = table.act("cy", Undo())
    assert (after.pieces, after.put_by) == (before.pieces, before.put_by)
    assert table.act("ann", Undo()).put_by == {"loose": "ben"}


def test_undoing_a_reset_spares_what_was_put_since(table):
    table.play("ann", "blue:b5-b4 loose:a1")
    table.act("ann", Reset())
    table.play("ben", "loose:d1")
    assert table.act("cy", Undo()).put_by == {"blue": "ann", "loose": "ben"}
    assert table.park == park_with("blue:b5-b4 loose:d1")


def test_a_busy_partner_does_not_use_up_my_undo(table):
    table.play("ann", "blue:b5-b4")
    table.play("ben", "loose:a1 loose:a2 " * 30)
    assert table.act("ann", Undo()).put_by == {"loose": "ben"}


def test_my_pieces_and_my_undo_follow_me_to_another_device(table):
    table.play("ann", "loose:a1 loose:a2")
    table.join("tablet", table.room.door.recovery)
    assert table.act("tablet", Undo()).put_by == {"loose": "tablet"}
    assert table.park == park_with("loose:a1")


def test_each_press_says_more_until_a_piece_moves(table):
    where, why, piece, again = (table.act(player, Hint()).hint for player in ("ann", "ben", "ann", "cy"))
    assert (where.stage, where.cells, where.deduction, where.piece) == (1, ("c1",), None, None)
    assert (why.stage, why.deduction, why.piece, why.placement) == (2, "one-way", "red", None)
    assert (piece.stage, piece.placement) == (3, park_with(SOLUTION).pieces["red"])
    assert again == piece
    assert table.play("ben", "loose:a1").hint is None
    assert table.act("ann", Hint()).hint.cells == ("a1",)
    assert table.act("ann", Hint()).hint.deduction == "wrong-piece"


def test_after_a_long_muddle_the_table_is_small_and_its_record_still_replays():
    players, chance = [f"{number}" * 22 for number in range(8)], Random(4)
    table = Table(players=["ann", *players[1:]], number=80)
    bare = len(encode_room(table.room.table))
    for _ in range(600):
        piece = chance.choice(PIECES)
        put = action_of(Step(piece, chance.choice(table.park.placements(piece))))
        with contextlib.suppress(Refused):
            table.act(chance.choice(players[1:]), chance.choice([put] * 6 + [Undo(), Undo(), Lift(piece), Reset()]))
        assert len(encode_room(table.room.table)) < bare + 4000
    table.act("ann", Reset())
    assert table.solve().phase == "over"
    (record,) = table.records
    assert 50 < len(record.steps) <= 60
    assert read_record(write_record(record)) == record


@pytest.mark.parametrize("theirs", ["loose:e5", "loose:", "yellow:a3-a5"])
def test_a_step_that_a_partner_has_overtaken_does_not_block_my_undo(table, theirs):
    table.play("ann", "blue:b5-b4 loose:a3 loose:d1")
    before = table.play("ben", theirs)
    assert table.act("ann", Undo(), version=table.room.version).pieces == {**before.pieces, "blue": None}


def test_choosing_the_challenge_that_is_on_the_table_keeps_its_pieces_and_their_history():
    table = Table(number=2)
    before = table.act("ben", action_of(Step("loose", table.park.placements("loose")[0])))
    table.act("ben", Reset())
    table.act("ann", Switch(GAME, {"number": 2}))
    table.act("ann", Undo())
    after = table.act("ann", Switch(GAME, {"number": 2}))
    assert (after.pieces, after.put_by, after.unfinished) == (before.pieces, before.put_by, ())


@pytest.mark.parametrize("options", [{"number": 7}, {"level": "junior"}, {"daily": True}, {"challenge": EXAMPLE}])
def test_coming_back_to_a_challenge_finds_its_pieces(options):
    table = Table(**options)
    right = solutions(Challenge.parse(table.view.challenge))[0].placed
    before = table.act("ben", action_of(Step("red", right["red"])))
    table.act("ann", Switch(GAME, {"number": 80}))
    (unfinished,) = table.act("ann", Switch("four-shore")).unfinished
    assert unfinished.placed == 1
    after = table.act("ann", Switch(unfinished.game, unfinished.options))
    assert after == replace(before, round=4)
    assert table.solve().phase == "over"
    assert read_record(write_record(table.records[0])).solvers == ("Ann", "Ben")
    assert table.act("ann", Switch(GAME, unfinished.options)).put_by == {}, "a solved one begins afresh"


def test_a_day_s_challenge_goes_by_the_asker_s_date_and_the_last_few_are_ticked():
    table = Table(daily=True, day="2026-12-26")
    assert (table.view.day, table.view.challenge) == ("2026-12-26", str(daily("starter", "2026-12-26")))
    assert table.view.score.dailies == ()
    table.solve()
    table.act("ann", Reset())
    assert table.solve().score.dailies == ("2026-12-26 starter",)
    for day in range(1, 9):
        table.act("ann", Switch(GAME, {"daily": True, "day": f"2027-01-0{day}"}))
        table.solve()
    assert table.view.score.dailies == tuple(f"2027-01-0{day} starter" for day in range(1, 9))
    for day in "2026-02-30", "tomorrow", 5:
        assert table.refusal("ann", Switch(GAME, {"daily": True, "day": day})).code == "bad-options"


def test_only_the_last_few_unfinished_parks_are_kept():
    table = Table(number=1)
    for number in range(2, 10):
        table.act("ann", action_of(Step("loose", table.park.placements("loose")[0])))
        table.act("ann", Switch(GAME, {"number": number}))
    assert [each.options["number"] for each in table.view.unfinished] == [8, 7, 6, 5, 4, 3, 2, 1]


def test_a_park_that_was_put_away_follows_me_to_another_device(table):
    table.play("ben", "loose:d1")
    table.act("ann", Switch(GAME, {"number": 1}))
    table.give_place("ben", "tablet", by="ann")
    assert table.act("ann", Switch(GAME, {"challenge": EXAMPLE})).put_by == {"loose": "tablet"}
    assert table.act("tablet", Undo()).put_by == {}


def test_past_the_limit_a_switch_is_refused_and_no_park_is_lost(table, monkeypatch):
    monkeypatch.setattr(table_actions, "TABLES_KEPT", 2)
    for number in 1, 2, 3:
        table.act("ann", Switch(GAME, {"number": number}))
        table.act("ann", action_of(Step("loose", table.park.placements("loose")[0])))
    assert table.refusal("ann", Switch(GAME, {"number": 4})).reason == "too-many-unfinished"
    assert len(table.act("ann", Switch(GAME, {"number": 1})).unfinished) == 2
