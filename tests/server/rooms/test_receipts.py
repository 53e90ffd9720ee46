from shorewalk_server.rooms import receipts
from shorewalk_server.rooms.members import DEPARTURES_KEPT
from tests.support.tables import Table

# Each is part of another, or looks like a piece of the stored run.
IDS = ["1", "11", "1 1", " 1", "5 a", "ÿ", "\0", "さくら"]


def test_any_id_finds_its_own_receipt_and_no_other():
    table, made = Table(), {}
    for number, id in enumerate(IDS):
        assert id not in receipts.of(table.room, "ann")
        table.act("ann", "lock", id=id, locked=number % 2 == 0)
        made[id] = table.room.version
    assert (receipts.of(table.room, "ann"), receipts.of(table.room, "ben")) == (made, {})
    kept = table.room.members["ann"].receipts
    assert [id for id in (*IDS, "a", "5") if receipts.added(kept, id.encode(), 99)] == ["a", "5"]


def test_only_the_last_are_kept_and_it_is_known_since_when():
    table = Table()
    first = table.room.version
    for number in range(receipts.KEPT + 1):
        assert not receipts.may_be_forgotten(table.room, table.room.members["ann"], first)
        table.act("ann", "lock", id=f"act-{number}", locked=number % 2 == 0)
    assert list(receipts.of(table.room, "ann")) == [f"act-{number + 1}" for number in range(receipts.KEPT)]
    assert receipts.may_be_forgotten(table.room, table.room.members["ann"], first)
    assert not receipts.may_be_forgotten(table.room, table.room.members["ann"], first + 1)
    assert not receipts.may_be_forgotten(table.room, table.room.members["ben"], first)


def test_house_bots_that_come_and_go_do_not_cost_a_leaver_their_receipts():
    table = Table(players=["ann", "ben"])
    table.act("ben", "leave", id="bye")
    for _ in range(DEPARTURES_KEPT + 2):
        table.act("ann", "add-bot", level="easy")
    table.join("ben")
    assert table.act("ben", "leave", id="bye").members[-1].player == "ben"


def test_a_leaver_s_late_copy_is_refused_once_their_receipts_have_gone():
    table = Table()
    since = table.room.version
    table.act("cy", "leave", id="bye", since=since)
    for number in range(DEPARTURES_KEPT):
        table.join(f"guest{number}")
        table.act(f"guest{number}", "leave")
    table.join("cy")
    assert table.refusal("cy", "leave", id="bye", since=since).reason == "receipt-gone"
    table.act("cy", "leave", since=table.room.version)
    table.join("cy")
    assert table.refusal("cy", "leave", id="bye", since=since).reason == "receipt-gone"
    # Someone who stayed has lost no receipt, however old their act is.
    assert table.act("ann", "place", cell="a", since=since).moves == ("a1",)
