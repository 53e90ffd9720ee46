"""Playing, manners and clocks."""

import pytest

from shorewalk_protocol.actions import Lock
from shorewalk_protocol.four_shore import Result
from shorewalk_protocol.four_shore.wire import Offer
from shorewalk_server.rooms import receipts
from shorewalk_server.rooms.commands import Act
from shorewalk_server.rooms.held import replay, table_due_at
from shorewalk_server.rooms.storing import encode_room
from shorewalk_server.runtime.documents.kind import Due
from tests.support.tables import Table

FIRST_WINS = "abababa"


def test_other_options_keep_the_order_of_starts():
    table = Table()

    def starter(**options):
        table.act("ann", "switch", game="four-shore", options=options)
        return table.view.first

    table.act("ann", "resign")
    table.act("ann", "ask", what="rematch")
    table.act("ben", "answer", yes=True)
    assert starter(clock={"seconds": 300}) == "crab"
    assert starter(starts="starfish") == "starfish"
    table.act("ann", "resign")
    assert starter(rules="windless") == "crab"
    assert starter(exercise=1) == starter() == "starfish"


def test_the_game_waits_for_both_seats():
    table = Table(players=["ann"])
    assert (table.view.phase, table.view.turn, table.view.legal) == ("waiting", None, ())
    assert table.refusal("ann", "place", cell="a").reason == "waiting"
    view = table.join("ben")
    assert (view.phase, view.turn, len(view.legal)) == ("playing", "starfish", 6)


@pytest.mark.parametrize(
    ("player", "cell", "code"),
    [
        ("ben", "a", "not-your-turn"),
        ("cy", "a", "not-allowed"),
        ("stranger", "a", "not-allowed"),
        ("ann", "a2", "illegal-move"),
        ("ann", "?", "bad-message"),
    ],
)
def test_a_wrong_move_has_its_own_code(player, cell, code):
    assert Table().refusal(player, "place", cell=cell).code == code


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rules": "tide"}, "tide"),
        ({"rule": "windless"}, 'no option "rule"'),
        ({"clock": {"seconds": 60, "incremnt": 1}}, 'no option "incremnt"'),
        ({"clock": {"seconds": 0.5}}, "clock.seconds"),
        ({"clock": {"seconds": float("nan")}}, "clock.seconds"),
        ({"line": 3}, "flotsam"),
        ({"rules": "flotsam", "area": "../.."}, "No line"),
        ({"opening": ["a", "a3"]}, "Move 2"),
        ({"opening": list(FIRST_WINS)}, "ends the game"),
    ],
)
def test_wrong_options_are_named(options, words):
    refusal = Table().refusal("ann", "switch", game="four-shore", options=options)
    assert refusal.code == "bad-options"
    assert words in str(refusal)


def test_only_a_changed_position_makes_an_act_stale():
    table = Table()
    seen = table.room.version
    table.join("di")
    table.act("ben", "ask", what="draw")
    table.act("ann", "place", cell="a", version=seen)
    assert table.refusal("ben", "place", cell="a", version=seen).code == "stale"

    seen = table.room.version
    table.act("ann", "ask", what="takeback")
    table.act("ben", "answer", yes=True)
    table.place("a")
    assert table.refusal("ben", "place", cell="a", version=seen).code == "stale", "the same moves, played anew"
    assert table.refusal("ben", "place", cell="a", version=table.room.version + 1).code == "stale"


def test_a_receipt_is_found_before_anything_is_checked_for_the_last_eight_acts():
    table = Table()
    table.act("ann", "place", cell="a", id="move", version=table.room.version)
    for _ in range(7):
        table.act("ann", "lock")
    before = table.room
    table.act("ann", "place", cell="a", id="move", version=1)
    assert table.room == before
    table.act("ben", "place", cell="a", id="move")
    assert table.view.moves == ("a1", "a2"), "an id is its player's own"


def test_a_copy_that_outlives_its_receipt_is_refused():
    table = Table()
    late = Act("ann", "lock", Lock(), since=table.room.version)
    table.run(late)
    for _ in range(8):
        table.run(Act("ann", f"open{table.room.version}", Lock(False), since=table.room.version))
    assert table.refusal_of(table.run, late).reason == "receipt-gone"


def test_a_finished_game_is_scored_recorded_and_can_be_replayed():
    table = Table()
    view = table.place(FIRST_WINS)
    assert (view.phase, view.result, view.line) == ("over", Result("starfish", "line"), ("a1", "a2", "a3", "a4"))
    assert (view.score.wins, view.records) == ({"ann": 1}, 1)
    (record,) = table.records
    assert (record.starfish, record.crab, record.moves, record.finished) == ("Ann", "Ben", view.moves, table.now)
    assert [(len(each.moves), each.phase) for each in replay(record)][-2:] == [(6, "playing"), (7, "over")]
    assert table.refusal("ben", "place", cell="f").reason == "game-over"
    assert table.refusal("ben", "resign").reason == "not-playing"


def test_in_a_rematch_both_keep_their_creature_and_the_other_starts():
    table = Table(starts="crab")
    assert table.refusal("ann", "ask", what="rematch").reason == "not-over"
    for starter, wins in ("crab", {"ben": 1}), ("starfish", {"ben": 1, "ann": 1}), ("crab", {"ben": 2, "ann": 1}):
        assert table.view.turn == starter
        assert table.place(FIRST_WINS).score.wins == wins
        table.act("ann", "ask", what="rematch")
        table.act("ben", "answer", yes=True)
    assert (table.view.round, table.seats["ann"]) == (4, "starfish")


def test_only_the_other_side_answers_and_a_move_cancels_the_offer():
    table = Table()
    assert table.act("ben", "ask", what="draw").offer == Offer("draw", "crab")
    assert [table.refusal(player, "answer", yes=True).reason for player in ("ben", "cy")] == ["own-offer", "not-seated"]
    assert table.refusal("ben", "ask", what="draw").reason == "offer-open"
    assert table.place("a").offer is None
    assert table.refusal("ann", "answer", yes=True).reason == "no-offer"


def test_both_asking_for_a_draw_is_a_draw():
    table = Table()
    table.act("ben", "ask", what="draw")
    view = table.act("ann", "ask", what="draw")
    assert (view.result, view.score.draws, view.offer) == (Result(None, "agreement"), 1, None)


@pytest.mark.parametrize("then", [lambda table: table.wait(60), lambda table: table.place("b")])
def test_a_declined_offer_waits_for_a_move_or_a_minute(then):
    table = Table()
    table.place("a")
    for what in "draw", "takeback":
        table.act("ann", "ask", what=what)
        table.act("ben", "answer", yes=False)
    table.wait(1)
    refusal = table.refusal("ann", "ask", what="draw")
    assert (refusal.code, refusal.reason, refusal.retry_after) == ("not-allowed", "just-declined", 59)
    then(table)
    assert table.act("ann", "ask", what="draw").offer


def test_only_its_maker_withdraws_an_offer_and_a_late_yes_is_stale():
    table = Table()
    assert table.refusal("ann", "withdraw-offer").reason == "no-offer"
    offer = table.act("ann", "ask", what="draw").offer
    seen = table.room.version
    assert table.refusal("ben", "withdraw-offer").reason == "no-offer"
    view = table.act("ann", "withdraw-offer", version=seen)
    assert (view.offer, view.withdrawn, view.result) == (None, offer, None)
    assert table.refusal("ben", "answer", version=seen, yes=True).code == "stale"

    assert table.act("ann", "ask", what="draw").withdrawn is None
    assert table.refusal("ann", "withdraw-offer", version=seen).code == "stale"
    assert table.act("ben", "answer", yes=False).withdrawn is None


@pytest.mark.parametrize("then", [lambda table: table.wait(60), lambda table: table.place("b")])
def test_asking_and_withdrawing_cannot_pester(then):
    table = Table()
    for _ in range(2):
        table.act("ann", "ask", what="draw")
        table.act("ann", "withdraw-offer")
    assert table.refusal("ann", "ask", what="draw").reason == "just-withdrawn"
    then(table)
    assert table.act("ann", "ask", what="draw").offer


@pytest.mark.parametrize(("asker", "moves"), [("ann", ("a1", "b1")), ("ben", ("a1",))])
def test_a_takeback_returns_to_the_askers_last_turn(asker, moves):
    table = Table()
    table.place("abc")
    table.act(asker, "ask", what="takeback")
    view = table.act({"ann": "ben", "ben": "ann"}[asker], "answer", yes=True)
    assert (view.moves, view.turn) == (moves, table.seats[asker])


def test_a_child_takes_back_without_asking_but_not_into_the_opening():
    table = Table(free_takebacks=True, opening=["c", "c"])
    table.place("a")
    assert table.refusal("ben", "ask", what="takeback").reason == "nothing-to-take-back"
    assert table.act("ann", "ask", what="takeback").moves == ("c1", "c2")
    assert table.refusal("ann", "ask", what="takeback").reason == "nothing-to-take-back"


def test_clocks_start_once_both_have_moved_and_add_the_increment():
    table = Table(clock={"seconds": 10, "increment": 2})
    for cell in "ab":
        assert (table.view.clock.running, table_due_at(table.room)) == (None, None)
        table.wait(500)
        table.place(cell)
    table.wait(3)
    clock = table.place("c").clock
    assert (clock.starfish, clock.crab, clock.running, clock.since) == (9_000, 10_000, "crab", table.now)


@pytest.mark.parametrize(("late", "played"), [(0.999, True), (1, False)])
def test_a_move_at_the_deadline_is_played_or_lost_on_time(late, played):
    table = Table(clock={"seconds": 1})
    table.place("ab")
    table.wait(late)
    if played:
        assert table.place("c").result is None
    else:
        assert table.refusal("ann", "place", cell="c").reason == "game-over"
        view = table.view
        assert (view.moves, view.result, view.clock.starfish, view.records) == (
            ("a1", "b1"),
            Result("crab", "time"),
            0,
            1,
        )


def test_an_outage_is_charged_to_no_one():
    table = Table(clock={"seconds": 10})
    table.place("ab")
    table.wait(4)
    table.wait(3600, serving=False)
    clock = table.run(Due()).clock
    assert (clock.starfish, clock.since) == (10_000, table.now - 4000)
    assert table.place("c").clock.starfish == 6000


def test_the_clock_waits_while_a_seat_is_empty_but_not_for_an_offer_or_a_new_device():
    table = Table(clock={"seconds": 10})
    table.place("ab")
    table.wait(1)
    table.act("ann", "ask", what="draw")
    table.give_place("ben", "tablet", by="ann")
    table.wait(1)
    assert table.act("ann", "free-seat", player="tablet").clock.running is None
    table.wait(100)
    table.act("cy", "sit")
    table.wait(1)
    assert table.place("c").clock.starfish == 7000


def test_the_table_chooses_who_plays_which_creature_and_who_starts():
    table = Table()
    assert table.act("ben", "arrange", starfish="ben").turn == "starfish"
    assert table.seats == {"ann": "crab", "ben": "starfish", "cy": None}
    assert table.act("ann", "arrange", crab="cy", starts="crab").turn == "crab"
    assert table.seats == {"ann": None, "ben": "starfish", "cy": "crab"}
    assert table.refusal("ann", "arrange", starfish="cy", crab="cy").reason == "both-sides"
    assert table.refusal("ann", "arrange", starfish="nobody").reason == "no-such-member"
    table.place("a")
    assert table.refusal("ann", "arrange", starts="starfish").reason == "under-way"
    table.act("cy", "resign")
    view = table.act("ben", "arrange", crab="ann")
    assert (view.moves, view.turn, view.score.wins) == ((), "starfish", {"ben": 1})


def test_a_house_bot_is_due_on_its_turn_and_can_be_swapped_between_games():
    table = Table(players=["ann"])
    table.act("ann", "add-bot", level="beginner")
    assert table_due_at(table.room) is None
    table.place("a")
    assert len(table.run(Due()).moves) == len(table.run(Due()).moves) == 2
    assert table.refusal("ann", "add-bot", level="easy").reason == "under-way"
    table.act("ann", "resign")
    view = table.act("ann", "add-bot", level="easy")
    assert [(member.seat, member.level) for member in view.members] == [("starfish", None), ("crab", "easy")]


def test_a_house_bot_s_first_move_leaves_the_table_free_to_change():
    table = Table(players=["ann"])
    table.act("ann", "add-bot", level="beginner")
    table.act("ann", "resign")
    table.act("ann", "ask", what="rematch")
    assert len(table.run(Due()).moves) == 1
    view = table.act("ann", "add-bot", level="easy")
    assert (view.moves, view.turn, view.members[1].level) == ((), "crab", "easy")
    table.run(Due())
    assert table.act("ann", "switch", game="four-shore", options={"starts": "crab"}).moves == ()
    table.run(Due())
    table.place("a")
    assert table.refusal("ann", "add-bot", level="hard").reason == "under-way"
    assert len(table.records) == 1


def test_the_document_is_no_larger_after_1000_games_than_after_10():
    table, sizes = Table(clock={"seconds": 60}), {}
    for game in range(1, 1001):
        table.place(FIRST_WINS)
        table.act("ann", "ask", what="rematch")
        table.act("ben", "answer", yes=True)
        sizes[game] = len(encode_room(table.room))
    assert len(table.records) == 1000
    # Each counter may have grown by two bytes: a version in each receipt, and nine others.
    counters = 2 * receipts.KEPT + 9
    assert sizes[1000] <= sizes[10] + 2 * counters
    assert sizes[1000] == sizes[600]
