"""An act means what its player saw."""

import pytest

from shorewalk_protocol.actions import VERSIONED
from tests.server.rooms.test_walk_the_dog import Table as Puzzle
from tests.support.puzzles import EXAMPLE, SOLUTION, park_with
from tests.support.tables import Table


def is_stale(table, player, action, seen, /, **fields):
    before = table.room
    code = table.refusal(player, action, version=seen, **fields).code
    return code == "stale" and table.room == before


@pytest.fixture
def park():
    return Puzzle(challenge=EXAMPLE)


def test_a_yes_to_a_takeback_does_not_accept_a_draw_offered_after_a_move():
    table = Table()
    table.place("abc")
    table.act("ben", "ask", what="takeback")
    seen = table.room.version
    table.place("d")
    table.act("ben", "ask", what="draw")
    assert is_stale(table, "ann", "answer", seen, yes=True)


@pytest.mark.parametrize("yes", [True, False])
def test_an_answer_is_for_the_offer_that_was_shown_though_no_move_came_between(yes):
    table = Table()
    table.place("ab")
    table.act("ben", "ask", what="takeback")
    seen = table.room.version
    table.act("ann", "answer", yes=False)
    assert is_stale(table, "ann", "answer", seen, yes=yes), "no offer is open"
    table.act("ben", "ask", what="draw")
    assert is_stale(table, "ann", "answer", seen, yes=yes)
    seen = table.room.version
    table.join("di")
    assert (table.act("ann", "answer", version=seen, yes=yes).phase == "over") == yes


def test_a_resignation_outlasts_moves_but_not_its_game():
    table = Table()
    seen = table.room.version
    table.place("abc")
    assert table.act("ann", "resign", version=seen).result.winner == "crab"
    table.act("ben", "arrange")
    assert is_stale(table, "ann", "resign", seen)


def test_a_takeback_that_is_asked_for_twice_on_one_view_takes_back_once():
    table = Table(free_takebacks=True)
    table.place("abcd")
    seen = table.room.version
    table.act("ann", "ask", what="takeback", version=seen)
    assert is_stale(table, "ann", "ask", seen, what="takeback")


def test_a_yes_to_a_claim_does_not_give_away_another_place():
    table = Table(players=["ann", "ben", "cy", "di"])
    table.act("cy", "claim", player="di")
    seen = table.room.version
    table.act("cy", "claim", player="ben")
    assert is_stale(table, "ann", "vouch", seen, player="cy", yes=True)
    seen = table.room.version
    table.act("di", "claim", player="ann")
    table.act("ann", "vouch", version=seen, player="cy", yes=True)
    assert table.seats["cy"] == "crab"


LATE = {
    "place": {"cell": "a"},
    "ask": {"what": "draw"},
    "answer": {"yes": True},
    "vouch": {"player": "cy", "yes": True},
    "switch": {"game": "four-shore"},
    "put": {"piece": "loose", "dog": "a1"},
    "lift": {"piece": "blue"},
    "start-tournament": {"system": "swiss", "players": ["ann", "ben"]},
}


@pytest.mark.parametrize("action", VERSIONED)
@pytest.mark.parametrize(("game", "options"), [("four-shore", {}), ("walk-the-dog", {"number": 2})])
def test_nothing_carries_over_to_another_game_or_challenge(park, action, game, options):
    park.play("ann", "blue:b5-b4")
    seen = park.room.version
    park.act("ben", "switch", game=game, options=options)
    assert is_stale(park, "ann", action, seen, **LATE.get(action, {}))


def test_a_late_start_over_leaves_a_challenge_that_was_solved_meanwhile(park):
    seen = park.room.version
    park.play("ben", "loose:a1")
    assert park.act("ann", "reset", version=seen).put_by == {}
    seen = park.room.version
    park.play("ben", SOLUTION)
    assert is_stale(park, "ann", "reset", seen)


def test_of_two_partners_who_undo_a_reset_the_second_changes_nothing(park):
    park.play("ann", "blue:b5-b4")
    park.play("ben", "loose:d1")
    park.act("ann", "reset")
    seen = park.room.version
    park.act("ann", "undo", version=seen)
    assert is_stale(park, "ben", "undo", seen)
    assert park.park == park_with("blue:b5-b4 loose:d1")


@pytest.mark.parametrize(
    ("who", "action", "fields"),
    [
        ("ann", "undo", {}),
        ("ann", "put", {"piece": "loose", "dog": "e5"}),
        ("ben", "reset", {}),
        ("ben", "put", {"piece": "loose", "dog": "e5"}),
    ],
)
def test_an_undo_takes_back_the_step_that_was_seen_or_none(park, who, action, fields):
    park.play("ann", "blue:b5-b4 loose:d1")
    seen = park.room.version
    park.act(who, action, **fields)
    assert is_stale(park, "ann", "undo", seen)


def test_a_partner_s_other_pieces_do_not_make_an_undo_stale(park):
    park.play("ann", "loose:d1")
    seen = park.room.version
    park.play("ben", "blue:b5-b4 yellow:e2-e4")
    park.act("ben", "undo")
    assert park.act("ann", "undo", version=seen).put_by == {"blue": "ben"}
