"""Seats, the host's controls, and getting a place back."""

import pytest

from shorewalk_protocol.wire import Claim, Tally
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.commands import Create
from shorewalk_server.rooms.document import Profile
from shorewalk_server.rooms.host_actions import Recover
from shorewalk_server.rooms.keys import CODES_KEPT
from shorewalk_server.rooms.kind import listing
from shorewalk_server.rooms.profiles import SetProfile
from shorewalk_server.rooms.returning import Knock
from shorewalk_server.rooms.storing import encode_room
from tests.support.puzzles import EXAMPLE
from tests.support.tables import Table


def refused_entry(table, player, code=None):
    refusal = table.refusal_of(table.join, player, code)
    return refusal.reason or refusal.code


def test_the_play_code_seats_and_the_watch_code_leaves_no_trace():
    table = Table()
    assert table.seats == {"ann": "starfish", "ben": "crab", "cy": None}
    before = table.room
    table.join("di", before.door.watch)
    table.join("ben")
    assert table.room == before


def test_a_puzzle_seats_eight_and_a_room_holds_only_so_many():
    table = Table("walk-the-dog", players=[f"p{number}" for number in range(12)], number=1)
    assert sum(seat is not None for seat in table.seats.values()) == 8
    assert refused_entry(table, "late") == "room-full"
    assert table.join("ann").members[-1].name == "Ann", "the host always gets in"


def test_a_new_name_is_taken_on_and_a_visit_keeps_the_room_alive():
    table = Table()
    assert table.run(Join("ben", "Benjamin", False, None)).members[1].name == "Benjamin"
    table.wait(2 * 24 * 3600)
    table.join("ann")
    assert table.room.active_at == table.now


def test_everyone_stays_through_a_switch_and_the_score_too():
    table = Table()
    table.act("ann", "arrange", starfish="cy")
    table.place("a")
    assert table.refusal("ben", "switch", game="walk-the-dog").reason == "under-way"
    table.act("ben", "resign")
    assert table.refusal("ben", "put", piece="loose", dog="a1").reason == "other-game"
    table.act("ben", "switch", game="walk-the-dog", options={"number": 3})
    assert None not in table.seats.values()
    view = table.act("cy", "switch", game="four-shore", options={"rules": "windless"})
    assert table.seats == {"ann": None, "ben": "crab", "cy": "starfish"}
    assert (view.phase, len(view.legal), view.score.wins) == ("playing", 30, {"cy": 1})


def test_a_house_bot_sits_out_a_puzzle_and_comes_back():
    table = Table(players=["ann"])
    table.act("ann", "add-bot", level="easy")
    assert [member.seat for member in table.act("ann", "switch", game="walk-the-dog").members] == ["1", None]
    assert [member.seat for member in table.act("ann", "switch", game="four-shore").members] == ["starfish", "crab"]


def test_a_freed_seat_is_not_taken_back_by_opening_the_link():
    table = Table()
    table.place("ab")
    assert table.refusal("ben", "free-seat").reason == "under-way"
    assert table.refusal("ben", "leave").reason == "under-way"
    assert table.act("ann", "free-seat", player="ben").phase == "waiting"
    table.join("ben")
    assert table.seats["ben"] is None
    view = table.act("cy", "sit")
    assert (view.phase, view.moves, table.seats["cy"]) == ("playing", ("a1", "b1"), "crab")
    assert table.refusal("ben", "sit").reason == "no-free-seat"


def test_a_locked_room_lets_in_only_its_members_and_watchers():
    table = Table()
    table.act("ann", "lock")
    assert refused_entry(table, "di") == "locked"
    table.join("cy")
    table.join("di", table.room.door.watch)
    table.act("ann", "lock", locked=False)
    assert table.join("di").members[-1].name == "Di"


def test_removing_someone_replaces_the_codes_and_only_members_keep_the_old_one():
    table = Table()
    old = table.room.door
    table.act("ann", "remove", player="ben")
    assert list(table.seats) == ["ann", "cy"]
    assert {old.play, old.watch}.isdisjoint({table.room.door.play, table.room.door.watch})
    for player, code in ("ben", old.play), ("ben", old.watch), ("ben-in-disguise", old.play):
        assert refused_entry(table, player, code) == ("code-replaced" if code == old.play else "unknown-code")
    assert table.refusal("ben", "sit").reason == "not-a-member"
    table.join("cy", old.play)
    assert table.seats["cy"] == "crab"


def test_a_members_first_link_outlasts_any_number_of_new_codes():
    table = Table()
    first = table.room.door.play
    for _ in range(30):
        last = table.room.door.play
        table.act("ann", "replace-codes")
    table.join("ben", first)
    table.join("ben", last)
    assert len(listing(table.room).unique) == 3 + CODES_KEPT


def test_the_former_host_cannot_take_the_room_back():
    table = Table()
    recovery = table.room.door.recovery
    assert table.refusal("ann", "leave").reason == "host-stays"
    assert table.act("ann", "hand-over", player="ben").host == "ben"
    assert table.refusal("ann", "lock").reason == "not-host"
    assert refused_entry(table, "ann", recovery) == "unknown-code"


def test_one_who_has_left_still_gets_the_receipt_for_it():
    table = Table()
    table.act("cy", "leave", id="bye")
    before = table.room
    table.act("cy", "leave", id="bye")
    assert table.room == before
    assert table.refusal_of(table.run, Join("cy", "Cy", False, None)).reason == "not-a-member"


def test_a_deleted_room_keeps_no_name_and_no_code_and_is_not_made_again():
    table = Table()
    keys = table.room.door
    table.place("abababa")
    table.act("ann", "delete", id="gone")
    deleted = table.room
    assert b"Ben" not in encode_room(deleted)
    assert (listing(deleted).unique, listing(deleted).tags, listing(deleted).lifetime) == (set(), set(), False)
    table.act("ann", "delete", id="gone")
    table.run(Create("room", "ann", "four-shore", None))
    assert table.room == deleted
    assert refused_entry(table, "ann", keys.recovery) == "unknown-code"
    assert table.refusal("ann", "lock").reason == "not-a-member"


def test_the_recovery_code_moves_the_host_s_whole_place_and_keeps_its_name():
    table = Table()
    bookmark = table.room.door.play
    table.place("abababa")
    table.act("ann", "replace-codes")
    table.act("ann", "lock")
    view = table.join("tablet", table.room.door.recovery)
    assert table.seats == {"ben": "crab", "cy": None, "tablet": "starfish"}
    assert (view.host, view.score.wins, view.members[-1].name) == ("tablet", {"tablet": 1}, "Ann")
    assert view.score.between.wins == {"tablet": 1, "ben": 0}
    assert table.join("tablet", table.room.door.recovery) == table.join("tablet", bookmark) == view
    assert refused_entry(table, "ann", bookmark) == "code-replaced"


def test_a_lost_seat_comes_back_when_someone_at_the_table_agrees():
    table = Table()
    table.place("ab")
    table.join("new-ben")
    assert table.act("new-ben", "claim", player="ben").claims == (Claim("new-ben", "ben"),)
    assert table.refusal("new-ben", "vouch", player="new-ben", yes=True).reason == "own-claim"
    assert table.refusal("cy", "vouch", player="new-ben", yes=True).reason == "not-seated"
    assert table.act("ben", "vouch", player="new-ben", yes=False).claims == ()
    assert table.refusal("ann", "vouch", player="new-ben", yes=True).reason == "no-claim"

    table.act("new-ben", "claim", player="ben")
    view = table.act("ann", "vouch", player="new-ben", yes=True)
    assert table.seats == {"ann": "starfish", "cy": None, "new-ben": "crab"}
    assert (view.moves, view.claims) == (("a1", "b1"), ())


def test_guests_can_give_away_the_hosts_seat_but_not_the_room():
    table = Table()
    table.act("cy", "claim", player="ann")
    assert table.act("ben", "vouch", player="cy", yes=True).host == "ann"
    assert table.seats == {"ann": None, "ben": "crab", "cy": "starfish"}
    assert table.join("cy", table.room.door.recovery).host == "cy"
    assert table.seats == {"ben": "crab", "cy": "starfish"}


def test_a_whole_family_that_lost_its_tokens_gets_back_in():
    table = Table(players=["ann", "ben"])
    table.place("abc")
    recovery = table.room.door.recovery
    for year in "1", "2":
        former_ben = table.room.seated("crab").player
        table.join(f"ben{year}")
        table.act(f"ben{year}", "claim", player=former_ben)
        table.join(f"ann{year}", recovery)
        table.act(f"ann{year}", "vouch", player=f"ben{year}", yes=True)
        assert table.seats == {f"ann{year}": "starfish", f"ben{year}": "crab"}
    assert table.view.moves == ("a1", "b1", "c1")
    table.run(Recover())
    assert refused_entry(table, "ann3", recovery) == "unknown-code"
    assert table.join("ann3", table.room.door.recovery).host == "ann3"


def test_one_who_asks_only_to_watch_takes_no_seat_by_any_code():
    table = Table(players=["ann"])
    before, keys = table.room, table.room.door

    def watch(code):
        return table.run(Join("di", "Di", False, code, watch=True))

    assert watch(keys.play) == watch(keys.watch)
    assert table.room == before
    refusals = [table.refusal_of(watch, code) for code in (keys.recovery, None)]
    assert [refusal.code for refusal in refusals] == ["unknown-code", "not-allowed"]
    table.act("ann", "lock")
    assert table.refusal_of(watch, keys.play).reason == "locked"


def test_trying_for_a_watch_code_changes_nothing_whatever_the_code_is():
    table = Table(players=["ann"])
    before, keys = table.room, table.room.door

    def attempt(code):
        return table.run(Join("di", "Di", False, code, watch_code_only=True))

    attempt(keys.watch)
    others = keys.play, keys.recovery, None
    assert {table.refusal_of(attempt, code).reason for code in others} == {"not-watch-code"}
    assert table.room == before


def ben_moves(table):
    table.place("ab")


def ben_wins(table):
    table.act("ann", "resign")


def ben_puts_a_piece_and_the_room_moves_on(table):
    table.act("ben", "switch", game="walk-the-dog", options={"challenge": EXAMPLE})
    table.act("ben", "put", piece="loose", dog="d1")
    table.act("ben", "switch", game="four-shore")


def ben_moves_and_comes_back_after_many_others(table):
    table.place("ab")
    table.act("ann", "remove", player="ben")
    for number in range(20):
        table.join(f"guest{number}")
        table.act(f"guest{number}", "leave")
    table.join("ben")


@pytest.mark.parametrize(
    "played", [ben_moves, ben_wins, ben_puts_a_piece_and_the_room_moves_on, ben_moves_and_comes_back_after_many_others]
)
def test_someone_who_has_played_takes_nobody_s_place(played):
    table = Table()
    played(table)
    before = table.room
    assert refused_entry(table, "ben", table.room.door.recovery) == "would-merge"
    assert table.refusal("ben", "claim", player="cy").reason == "would-merge"
    assert table.room == before


def test_nor_if_he_asked_before_he_played_or_knocks_after_leaving():
    table = Table()
    table.act("ben", "claim", player="cy")
    table.place("abababa")
    assert table.refusal("ann", "vouch", player="ben", yes=True).reason == "would-merge"
    table.act("ben", "leave")
    table.act("ann", "lock")
    table.run(Knock("ben", table.room.door.play))
    (knock,) = table.room.door.comebacks
    assert table.refusal("ann", "admit", player="cy", number=knock.number).reason == "would-merge"


def test_the_recovery_code_works_for_the_host_and_for_one_who_has_not_played():
    table = Table()
    table.place("ab")
    assert table.join("ann", table.room.door.recovery).host == "ann"
    assert table.join("cy", table.room.door.recovery).host == "cy"


def test_one_who_was_vouched_into_the_host_s_seat_and_played_on_can_use_the_recovery_link():
    table = Table()
    table.place("abababa")
    table.give_place("ann", "tablet", by="ben")
    view = table.join("tablet", table.room.door.recovery)
    assert (view.host, view.score.wins) == ("tablet", {"tablet": 1})


def test_a_place_keeps_its_name_until_its_new_holder_chooses_another():
    table = Table()
    table.run(Join("ivo", "Ivo", False, table.room.door.play, profile=Profile(1, "Ivo", ())))
    table.give_place("ben", "ivo", by="ann")
    table.run(SetProfile("ivo", Profile(2, "Ivo", ("phone",))))
    assert table.join("ivo").members[-1].name == "Ben"
    assert table.run(SetProfile("ivo", Profile(3, "Benny", ()))).members[-1].name == "Benny"


def test_a_score_is_between_two():
    table = Table(players=["ann"])
    table.act("ann", "add-bot", level="beginner")
    table.act("ann", "resign")
    assert table.act("ann", "add-bot", level="easy").score.between is None
    table.act("ann", "ask", what="rematch")
    assert sorted(table.act("ann", "resign").score.between.wins.values()) == [0, 1]
    table.act("ann", "ask", what="rematch")
    table.act("ann", "resign")
    view = table.act("ann", "add-bot", level="beginner")
    assert view.score.between == Tally({"ann": 0, view.members[1].player: 1}, 0)


def test_one_who_was_removed_by_a_slip_comes_back_to_their_wins():
    table = Table()
    table.act("ann", "resign")
    assert table.act("ann", "remove", player="ben").score.wins == {}
    assert table.join("ben").score.wins == {"ben": 1}
    assert table.act("ann", "remove", player="cy").score.wins == {"ben": 1}


def test_a_new_robot_is_not_credited_with_the_old_one_s_win():
    table = Table(players=["ann"])
    table.act("ann", "add-bot", level="beginner")
    assert table.act("ann", "resign").played_by == ()
    view = table.act("ann", "add-bot", level="perfect")
    assert [(member.seat, member.level) for member in view.played_by] == [("starfish", None), ("crab", "beginner")]
    assert (view.result.winner, view.score.wins) == ("crab", {})
    assert table.act("ann", "ask", what="rematch").played_by == ()


def test_a_clock_that_is_put_back_leaves_no_wait_that_lasts_for_years():
    table = Table()
    table.act("ben", "ask", what="draw")
    table.act("ann", "answer", yes=False)
    table.wait(-400 * 24 * 3600, serving=False)
    table.join("ann")
    assert table.room.active_at == table.now, "a visit still counts as use"
    assert table.act("ben", "ask", what="draw").offer
