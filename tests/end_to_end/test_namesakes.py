"""The server tells namesakes apart, and all that it sends agrees."""

import csv

from tests.support.clubs import Club
from tests.support.wire import play


def called(people):
    return {each["player"]: each.get("shown", each["name"]) for each in people}


async def test_a_later_namesake_has_a_number_for_as_long_as_it_is_needed(server, wire):
    first, second, third, watcher = [await wire(server, name) for name in ("Strauß", "Strauss", "Strauss 2", "Eve")]
    room, codes = await first.host("four-shore", second, third)
    await watcher.ok("join", code=codes["watch"])
    members = (await watcher.view(room))["members"]
    assert [(each["name"], each.get("shown")) for each in members[:2]] == [("Strauß", None), ("Strauss", "Strauss 2")]
    assert len(set(called(members).values())) == 3
    assert (await third.ok("list-rooms"))["rooms"][0]["members"] == members

    await play(room, first, second, "abababa")
    record = (await first.ok("list-records", room=room))["records"][0]["record"]
    assert (record["starfish"], record["crab"]) == ("Strauß", "Strauss 2")

    await first.ok("rename", name="Ann")
    view = await watcher.view(room, lambda view: view["members"][0]["name"] == "Ann")
    assert not any("shown" in each for each in view["members"])


async def test_a_club_s_tables_standings_csv_and_records_have_the_club_s_numbers(server, wire):
    club = await Club.of(wire, server, "Strauß", "Strauss")
    names = dict(zip((each.player for each in club.pupils), ("Strauß", "Strauss 2"), strict=True))
    (table,) = await club.start("swiss")
    await club.play(table)
    assert called((await club.pupils[0].view(table["room"]))["members"]) == names

    view = await club.view(lambda view: view["tournament"]["over"] and view["records"])
    assert called(view["members"][1:]) == called(view["tournament"]["standings"]) == names
    winner_first = [names[table["starfish"]], names[table["crab"]]]
    text = (await club.host.ok("get-results", room=club.id))["csv"].removeprefix("\ufeff")
    assert [row["name"] for row in csv.DictReader(text.splitlines())] == winner_first
    (kept,) = (await club.host.ok("list-records", room=club.id, tournament=1, texts=True))["records"]
    assert [kept["record"]["starfish"], kept["record"]["crab"]] == winner_first
    assert "Strauss 2" in kept["text"]


async def test_standings_tell_a_player_from_a_namesake_who_has_left(server, wire):
    club = await Club.of(wire, server, "Sam", "Sam", "Ann", "Ben")
    first, second, *_ = club.pupils
    await club.start("round-robin")
    view = await club.act("remove", player=first.player)
    assert called(view["members"])[second.player] == "Sam 2"
    view = await club.act("end-tournament")
    view = await club.act("rename-member", player=club.pupils[2].player, name="Anna")
    names = called(view["tournament"]["standings"])
    assert (names[first.player], names[second.player]) == ("Sam", "Sam 2")
