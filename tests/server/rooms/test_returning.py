"""Someone whose browser has forgotten them gets back in, and nobody else does."""

import pytest

from shorewalk_server.news.concerns import news, waiting_for
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.returning import Knock
from tests.support.tables import Table

DAY = 24 * 3600


@pytest.fixture
def table():
    return Table()


def knock(table, player, code):
    table.run(Knock(player, code))
    return next(each.number for each in table.room.door.comebacks if each.player == player)


@pytest.mark.parametrize("barrier", ["locked", "code-replaced"])
def test_a_relative_knocks_and_is_let_in_by_the_number_that_only_they_see(table, barrier):
    code = table.room.door.play
    table.place("a")
    table.act("ann", "lock") if barrier == "locked" else table.act("ann", "remove", player="cy")
    assert table.refusal_of(table.join, "new-ben", code).reason == barrier
    stranger, number = knock(table, "stranger", code), knock(table, "new-ben", code)
    assert number == knock(table, "new-ben", code) != stranger
    assert (table.view.knocks, waiting_for(table.room, "ann")) == (2, ("claim",))
    assert table.refusal("ann", "admit", player="ben", number="").reason == "wrong-number"
    assert table.refusal("new-ben", "admit", player="ben", number=number).reason == "not-a-member"
    table.act("ann", "admit", player="ben", number=f" {number[:2]} {number[2:]}")
    table.join("new-ben", code)
    assert table.seats["new-ben"] == "crab" and "ben" not in table.seats
    assert table.refusal_of(table.join, "stranger", code).reason == barrier
    assert table.act("ann", "turn-away").knocks == 0


def test_a_removed_member_and_other_codes_cannot_knock(table):
    code = table.room.door.play
    table.act("ann", "remove", player="cy")
    assert table.refusal_of(table.run, Knock("cy", code)).reason == "removed"
    assert table.refusal_of(table.run, Knock("eve", table.room.door.watch)).code == "unknown-code"


def test_many_knocks_are_bounded_and_make_news_once_in_a_while(table):
    announced = []
    for number in range(50):
        table.run(Knock(f"token-{number}", table.room.door.play))
        announced += [number] if news(table.room, table.events) else []
        table.wait(600)
    assert (announced, table.view.knocks) == ([0, 36], 20)


def vouched_as_host(table):
    table.act("cy", "claim", player="ann")
    return table.act("ben", "vouch", player="cy", yes=True, host=True)


def test_a_host_who_is_vouched_for_leaves_no_ghost_and_can_destroy_nothing_for_a_week(table):
    assert (vouched_as_host(table).host, table.seats) == ("cy", {"ben": "crab", "cy": "starfish"})
    table.act("cy", "lock")
    for action, fields in [
        ("delete", {}),
        ("remove", {"player": "ben"}),
        ("hand-over", {"player": "ben"}),
        ("replace-codes", {"recovery": True}),
        ("delete-record", {"number": 1}),
    ]:
        assert table.refusal("cy", action, **fields).reason == "new-host"
    table.wait(7 * DAY)
    assert table.refusal_of(table.join, "ann").reason == "locked"
    assert table.act("cy", "remove", player="ben").host == "cy"


@pytest.mark.parametrize("way", ["own token", "recovery link"])
def test_the_real_host_takes_back_a_room_that_a_guest_took(table, way):
    recovery = table.room.door.recovery
    vouched_as_host(table)
    table.act("cy", "replace-codes")
    table.join("dee")
    table.act("dee", "claim", player="cy")
    table.act("ben", "vouch", player="dee", yes=True, host=True)
    table.act("dee", "lock")
    table.wait(6 * DAY)
    host = "ann" if way == "own token" else "new-ann"
    table.run(Join(host, "Ann", False, None if host == "ann" else recovery))
    assert table.seats == {"ben": "crab", host: "starfish"}
    assert table.act(host, "remove", player="ben").host == host
