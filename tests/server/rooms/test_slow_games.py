"""Games between people who are seldom there together: the early move, preferences and notices."""

import pytest

from shorewalk_server.news.notices import Notify, Seen, is_current
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.document import Profile
from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.rooms.profiles import SetProfile
from shorewalk_server.runtime.documents.kind import Due
from tests.support.tables import Table


def test_the_first_move_need_not_wait_for_the_guest_where_the_room_says_so():
    assert Table(players=["ann"]).refusal("ann", "place", cell="d").reason == "waiting"
    table = Table(players=["ann"], early_move=True, clock={"seconds": 5})
    assert (table.view.phase, table.view.turn, len(table.view.legal)) == ("waiting", "starfish", 6)
    assert table.act("ann", "place", cell="d").turn is None
    assert table.refusal("ann", "place", cell="d").reason == "waiting"
    table.wait(3600)
    view = table.join("ben")
    assert (view.phase, view.turn, view.moves, view.clock.running) == ("playing", "crab", ("d1",), None)


def test_an_early_move_cannot_end_a_game():
    table = Table(players=["ann"], early_move=True, opening=list("ababab"))
    assert table.refusal("ann", "place", cell="a").reason == "waiting"


@pytest.fixture
def table():
    """Ben has two subscribed devices."""
    table = Table()
    table.run(SetProfile("ben", Profile(1, None, ("phone", "tablet"))))
    return table


def sent(table):
    return [(effect.device, effect.what) for effect in table.effects]


def test_a_quick_game_stores_no_effect_and_a_silent_player_is_notified_on_each_device(table):
    for cell in "aabb":
        table.place(cell)
        table.wait(20)
        table.run(Due())
    assert ROOMS.due_at(table.room) is None
    version = table.place("c") and table.room.version
    table.wait(25)
    table.run(Due())
    assert (sent(table), table.room.version) == ([("phone", "turn"), ("tablet", "turn")], version)
    assert is_current(table.room, table.effects[0])
    table.place("cd")
    assert not is_current(table.room, table.effects[0])


def test_what_was_seen_is_not_sent_and_what_came_after_is(table):
    table.place("a")
    looked_at = table.room.version
    table.act("ann", "ask", what="draw")
    table.run(Seen("ben", looked_at))
    assert table.room.members["ben"].notice.news == ("turn", "offer")
    table.run(Seen("ben", table.room.version))
    table.run(Notify(frozenset(["ben"])))
    assert sent(table) == []


def test_a_join_that_brings_a_new_name_does_not_cancel_a_notice(table):
    table.place("a")
    table.run(Join("ben", "Ben", False, None, profile=Profile(9, "Grandpa", ("phone",))))
    assert (table.room.member("ben").name, table.room.members["ben"].notice.news) == ("Grandpa", ("turn",))


def test_a_muted_room_sends_nothing_and_an_archived_one_comes_back_with_news(table):
    active = table.room.active_at
    table.wait(60)
    table.act("ben", "prefer", muted=True, archived=True, label=" Sunday ")
    table.act("cy", "prefer", archived=True)
    assert table.room.active_at == active
    table.place("a")
    mine, theirs = table.room.members["ben"], table.room.members["cy"]
    assert (table.room.members["ben"].notice, mine.label, mine.archived, theirs.archived) == (
        None,
        "Sunday",
        False,
        True,
    )
    assert table.refusal("ben", "prefer", label="a\nb").reason == "name-control"


def test_an_older_profile_does_not_replace_a_newer(table):
    table.run(SetProfile("ben", Profile(3, "Grandpa", ())))
    table.run(SetProfile("ben", Profile(2, "Gramps", ("phone",))))
    assert table.place("a").members[1].name == "Grandpa"
    assert table.room.members["ben"].notice is None


HOUR = 3600


def timed(seconds):
    """Ben is on turn, his clock runs, and he has let the news of that pass."""
    table = Table(clock={"seconds": seconds})
    table.run(SetProfile("ben", Profile(1, None, ("phone",))))
    table.place("aab")
    table.run(Seen("ben", table.room.version))
    return table


@pytest.mark.parametrize(("hours", "warning"), [(2, 1), (24, 12), (120, 24)])
def test_a_slow_clock_brings_one_reminder_in_each_turn_that_needs_it(hours, warning):
    table = timed(hours * HOUR)
    assert ROOMS.due_at(table.room) == (hours - warning) * HOUR * 1000
    table.act("ben", "ask", what="draw")
    version = table.room.version
    table.wait((hours - warning) * HOUR)
    for _ in range(2):
        table.run(Due())
    assert (sent(table), table.room.version) == ([("phone", "clock")], version)
    assert ROOMS.due_at(table.room) == hours * HOUR * 1000
    assert is_current(table.room, table.effects[0])

    table.place("bc")
    assert not is_current(table.room, table.effects[0])
    table.run(Seen("ben", table.room.version))
    assert ROOMS.due_at(table.room) == table.uptime + warning * HOUR * 500


def test_there_is_no_reminder_of_a_quick_clock_in_a_muted_room_or_after_the_flag():
    assert ROOMS.due_at(timed(900).room) == 900_000
    muted, late = timed(2 * HOUR), timed(2 * HOUR)
    muted.act("ben", "prefer", muted=True)
    assert ROOMS.due_at(muted.room) == 2 * HOUR * 1000
    late.wait(2 * HOUR)
    late.run(Due())
    late.run(Notify(frozenset(["ben"])))
    assert sent(late) == [("phone", "over")]
