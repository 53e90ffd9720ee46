"""Clubs, as their hosts, members and watchers use them."""

import asyncio
import base64
import csv
import io
import re

import openpyxl
import pytest

from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.records import read_record
from shorewalk_protocol.walk_the_dog import Challenge, solutions
from shorewalk_server.stores import open_store
from tests.support.clubs import Club, points
from tests.support.push_service import PushService
from tests.support.puzzles import EXAMPLE
from tests.support.servers import run_command
from tests.support.wire import play

NOT_ALLOWED = "not-allowed"


async def refusal(client, room, action, /, **fields):
    return (await client.refused("act", room=room, action={"type": action, **fields}))[1]


async def my_rooms(client, **fields):
    return [each["room"] for each in (await client.ok("list-rooms", **fields))["rooms"]]


async def test_a_challenge_seats_both_and_the_wall_follows_it_on_one_socket(server, wire):
    club = await Club.of(wire, server, "Ann", "Ben", name=" 4b ")
    (ann, ben), wall = club.pupils, await wire(server, "Wall")
    await ben.ok("listen")
    room = await club.challenge(ann, ben, options={"rules": "windless"})
    await ben.latest("news", room, lambda news: news["what"] == "invited")
    view = await ben.act(club.id, "challenge", player=ann.player, options={"rules": "windless"})
    assert view["name"] == "4b" and [member["seat"] for member in view["members"]] == [None] * 3
    (listed,) = (await ben.ok("list-rooms"))["rooms"]
    assert (listed["room"], listed["club"], listed["name"], listed["waiting"]) == (room, club.id, "4b", ["invited"])
    assert set(await my_rooms(ben, clubs=True)) == {room, club.id} and await my_rooms(club.host) == []

    assert await wall.refused("join", room=room, watch=True) == (NOT_ALLOWED, "not-a-member")
    await wall.ok("join", code=club.codes["watch"])
    for code in (await ann.ok("invite", room=room))["codes"].values():
        assert await wall.refused("join", code=code) == (NOT_ALLOWED, "club-table")
    assert await wall.refused("join", room=room) == (NOT_ALLOWED, "not-a-member")
    assert (await wall.ok("join", room=room, watch=True))["role"] == "watcher"
    await club.seated(view["tables"][0])
    await play(room, ann, ben, ["a1", "b1", "a2", "b2", "a3", "b3", "a4"])
    await wall.view(room, lambda view: view["phase"] == "over")
    view = await club.view(lambda view: view["tables"][0]["result"])
    assert len(view["tables"]) == view["records"] == 1

    await ann.act(room, "ask", what="rematch")
    await ben.act(room, "answer", yes=True)
    await club.view(lambda view: view["tables"][0]["result"] is None)
    await ben.act(room, "switch", game="walk-the-dog", options={"number": 1})
    await club.view(lambda view: view["tables"][0].get("placed") == 0)
    await club.act("replace-codes")
    assert (await wall.latest("left", room))["reason"] == "left-club"
    assert (await ben.act(club.id, "close-table", room=room))["tables"] == []
    await ann.view(room, lambda view: view["club"].get("closed"))
    assert await my_rooms(ann) == [] and await refusal(ann, room, "reset") == "table-closed"


async def test_a_round_robin_ends_with_standings_records_and_a_spreadsheet(server, wire):
    club = await Club.of(wire, server, "=1+1", "Ζωή", 'A;"B"')
    await club.start("round-robin")
    for round in 1, 2, 3:
        if round == 2:
            friendly = await club.challenge(*club.pupils[:2])
            await club.pupils[0].ok("act", room=friendly, action={"type": "resign"})
            await club.view(lambda view: view["records"] == 2)
        await club.play(*await club.round(round))
    view = await club.view(lambda view: view["tournament"]["over"])
    assert [(row["points"], row["place"], row["byes"]) for row in view["tournament"]["standings"]] == [(1, 1, 1)] * 3
    for room in {push["room"] for push in club.pupils[2].heard if push["type"] == "update"} - {club.id}:
        await club.pupils[2].view(room, lambda view: view["club"].get("closed"))
    assert await my_rooms(club.pupils[2]) == []

    wall = await wire(server, "Wall")
    await wall.ok("join", code=club.codes["watch"])
    assert (await wall.view(club.id))["tournament"]["over"]
    assert (await club.act("start-puzzle", options={"number": 1}))["tournament"]["over"]
    assert (await wall.view(club.id, lambda view: view["puzzle"]))["tournament"] is None
    await club.act("end-puzzle")

    await club.start("swiss", rounds=1)
    assert [each["number"] for each in (await club.view())["past"]] == [1]
    results = await club.host.ok("get-results", room=club.id, tournament=1)
    rows = list(csv.DictReader(io.StringIO(results["csv"].encode().decode("utf-8-sig"), newline="")))
    assert [(row["name"], row["points"]) for row in rows] == [("'=1+1", "1"), ("Ζωή", "1"), ('A;"B"', "1")]
    first = await club.host.ok("list-records", room=club.id, tournament=1, texts=True, limit=2)
    rest = await club.host.ok("list-records", room=club.id, tournament=1, texts=True, before=first["before"])
    records = first["records"] + rest["records"]
    assert [each["number"] for each in records] == [game["record"] for game in results["games"]][::-1] == [4, 3, 1]
    assert {read_record(each["text"]).starfish for each in records} == {"=1+1", "Ζωή", 'A;"B"'}
    assert await club.host.refused("get-results", room=club.id, tournament=3) == (NOT_ALLOWED, "no-tournament")


async def test_the_players_of_a_tournament_can_only_play(server, wire):
    club = await Club.of(wire, server, "Ann", "Ben")
    (table,) = await club.start("swiss", options={"hints": True})
    (ann, ben), room = await club.seated(table), table["room"]
    forbidden = {
        "switch": {"game": "four-shore"},
        "arrange": {"starts": "crab"},
        "ask": {"what": "rematch"},
        "remove": {"player": ben.player},
        "claim": {"player": ben.player},
        "add-bot": {"level": "easy"},
        **{action: {} for action in ("delete", "leave", "free-seat", "replace-codes")},
    }
    for action, fields in forbidden.items():
        assert await refusal(ann, room, action, **fields) == "club-table"
    assert await refusal(ann, club.id, "close-table", room=room) == "club-table"
    await club.act("configure", hints=False)
    await club.act("rename-member", player=ann.player, name="Anna")
    await ann.view(room, lambda view: view["members"][0]["name"] == "Anna")
    assert await refusal(ann, room, "hint") == "no-hints"
    await ann.ok("rename", name="Queen")
    for id in club.id, room:
        await ann.ok("join", room=id)
        assert "Anna" in [member["name"] for member in (await ann.act(id, "prefer"))["members"]]

    await club.act("decide", room=room, winner="crab")
    view = await ann.view(room, lambda view: view["phase"] == "over")
    assert (view["result"], view["club"]["ruling"]) == ({"winner": "crab", "reason": "decision"}, "decision")
    assert await refusal(ann, room, "ask", what="rematch") == "table-closed"
    assert points(await club.act("decide", room=room, winner="draw")) == {"Anna": 0.5, "Ben": 0.5}
    await ann.view(room, lambda view: view["result"]["winner"] is None)


async def test_a_forgotten_pupil_gets_their_game_back_and_a_removed_one_loses_every_table(server, wire):
    club = await Club.of(wire, server, "Ann", "Ben", "Cy", "Di")
    old, other = await club.start("round-robin")
    await club.play(old)
    await club.play(other)
    table, other = await club.round(2)
    lost, removed = await club.seated(table)
    await lost.act(table["room"], "place", cell="a")
    found = await wire(server, "Again")
    await found.ok("join", code=club.codes["play"])
    await found.act(club.id, "claim", player=lost.player)
    await club.act("vouch", player=found.player, yes=True)
    assert (await lost.latest("left", table["room"]))["reason"] == "moved"
    await found.ok("join", room=table["room"])
    view = await removed.act(table["room"], "place", cell="b")
    assert view["members"][-1] == {"player": found.player, "name": "Cy", "seat": "starfish"}

    await removed.ok("join", room=other["room"], watch=True)
    before = points(await club.view())["Cy"]
    assert points(await club.act("remove", player=removed.player))["Cy"] == before + 1
    for room in table["room"], other["room"]:
        await removed.latest("left", room)
    for each in table, other, *(await club.host.ok("get-results", room=club.id))["games"]:
        assert await removed.refused("join", room=each["room"], watch=True) == (NOT_ALLOWED, "not-a-member")
    assert await my_rooms(removed, clubs=True) == []


async def test_a_puzzle_for_all_shows_progress_and_no_placement(server, wire):
    club = await Club.of(wire, server, "Ann", "Ben", "Cy")
    ann, ben, cy = club.pupils
    await club.act("start-puzzle", options={"challenge": EXAMPLE}, pairs=[[ann.player, ben.player]])
    late = await wire(server, "Late")
    await late.ok("join", code=club.codes["play"])
    tables = (await club.view(lambda view: len(view["tables"]) == 3))["tables"]
    assert [each["players"] for each in tables] == [[ann.player, ben.player], [cy.player], [late.player]]
    room = tables[0]["room"]
    await ann.ok("join", room=room)
    for placed, (piece, at) in enumerate(solutions(Challenge.parse(EXAMPLE))[0].placed.items(), 1):
        await ann.act(room, "put", piece=piece, dog=at.dog, walker=at.walker)
        view = await club.view(lambda view, placed=placed: view["tables"][0]["placed"] == placed)
    assert view["tables"][0]["solved"] and view["records"] == 0 and await refusal(ann, room, "reset") == "club-table"
    for nosy in cy, club.host:
        assert await nosy.refused("join", room=room, watch=True) == (NOT_ALLOWED, "puzzle-for-all")
        assert await nosy.refused("list-records", room=room) == (NOT_ALLOWED, "not-a-member")
    assert await refusal(club.host, club.id, "start-puzzle") == "under-way"
    await club.act("end-puzzle")
    await ann.view(room, lambda view: view["club"].get("closed"))
    await cy.ok("join", room=room, watch=True)


async def test_a_standing_bot_is_a_member_who_can_be_challenged_and_may_decline(server, wire):
    club, bot = await Club.of(wire, server, "Ann"), await wire(server, "Robo")
    await bot.ok("listen")
    view = await club.act("invite-bot", code=(await bot.ok("stand"))["code"])
    assert view["members"][-1] == {"player": bot.player, "name": "Robo", "seat": None, "bot": True}
    room = await club.challenge(club.pupils[0], bot)
    await bot.latest("news", room)
    await bot.ok("act", room=room, action={"type": "decline", "reason": "busy"})
    await club.view(lambda view: not view["tables"])
    club.pupils.append(bot)
    (table,) = await club.start("swiss")
    await bot.ok("act", room=table["room"], action={"type": "decline", "reason": "rules"})
    assert points(await club.view(lambda view: view["tournament"]["over"])) == {"Ann": 1, "Robo": 0}
    await club.pupils[0].ok("join", room=table["room"])
    view = await club.pupils[0].view(table["room"], lambda view: view["result"])
    assert {each["seat"]: each["player"] for each in view["played_by"]} == {seat: table[seat] for seat in CREATURES}


async def test_a_game_that_ends_with_a_player_s_removal_still_names_them(server, wire):
    club = await Club.of(wire, server, "Ann", "Ben")
    (table,) = await club.start("swiss")
    stays, goes = await club.seated(table)
    await club.act("remove", player=goes.player)
    view = await stays.view(table["room"], lambda view: view["result"])
    assert {each["name"] for each in view["played_by"]} == {"Ann", "Ben"}
    await goes.ok("forget")
    await stays.view(table["room"], lambda view: "?" in {each["name"] for each in view["played_by"]})


@pytest.mark.parametrize(
    ("winner", "remark"),
    [("starfish", []), ("crab", ["crab wins, as the host decided"]), ("neither", ["both lose"])],
)
async def test_a_corrected_game_s_record_says_what_counts(server, wire, winner, remark):
    club = await Club.of(wire, server, "Ann", "Ben")
    (table,) = await club.start("swiss")
    await club.play(table)
    await club.view(lambda view: view["tournament"]["over"])
    await club.act("decide", room=table["room"], winner=winner)
    await club.start("swiss")
    (listed,) = (await club.host.ok("list-records", room=club.id, texts=True))["records"]
    replayed = await club.host.ok("replay", room=club.id, number=1)
    assert (listed["record"], listed["text"]) == (replayed["record"], replayed["text"])
    assert re.findall("Ruling: (.*)", listed["text"]) == remark
    imported = await club.host.ok("replay", text=listed["text"])
    assert imported["record"].get("ruling") == listed["record"].get("ruling")
    assert imported["record"]["result"]["winner"] == "starfish"


async def test_a_workbook_has_numbers_as_numbers_names_as_text_and_headings_in_the_reader_s_language(server, wire):
    names = "=1+1", "007", "<r><t>x</t></r>", "https://example.org", "{=A1}", "سلمى"
    club = await Club.of(wire, server, *names)
    for table in await club.start("swiss", rounds=1):
        await club.act("decide", room=table["room"], winner="draw")

    async def rows(language):
        file = base64.b64decode((await club.host.ok("get-results", room=club.id, workbook=language))["workbook"])
        return list(openpyxl.load_workbook(io.BytesIO(file)).active.rows)

    headings, *pupils = await rows("de-AT")
    assert [cell.value for cell in headings[:4]] == ["Platz", "Name", "Punkte", "Buchholz"]
    assert {(row[1].value, row[1].data_type, row[2].value) for row in pupils} == {(name, "s", 0.5) for name in names}
    for language, heading in {"ja": "順位", "nb": "Plass", "tlh": "Place"}.items():
        assert (await rows(language))[0][0].value == heading


async def test_deleting_a_club_deletes_its_tables(server, wire):
    club = await Club.of(wire, server, "Ann", "Ben", "Cy")
    (old,) = await club.start("round-robin")
    await club.play(old)
    (table,) = await club.round(2)
    rooms = {old["room"]: (await club.seated(old))[0], table["room"]: (await club.seated(table))[0]}
    await club.host.ok("act", room=club.id, action={"type": "delete"})
    for room, player in rooms.items():
        assert (await player.latest("left", room))["reason"] == "deleted"


@pytest.mark.long
async def test_a_weeks_long_tournament_sends_pushes_and_keeps_its_tables(start_server, wire):
    with PushService() as service:
        server = start_server("--push-origin", service.origin, "--expire-unplayed", "0.3s", "--expire-idle", "1s")
        club = await Club.of(wire, server, "Ann", "Ben")
        device = service.device()
        await club.pupils[1].ok("subscribe", **device.subscription)
        (table,) = await club.start("swiss")
        message = (await device.next_message()).json
        assert (message["room"], message["what"], message["with"]) == (table["room"], "invited", "Ann")
        for _ in range(2):
            witness, _ = await club.host.host()
            await club.host.act(witness, "import", text="Game: 4 Shore\n1. a b\nResult: draw by agreement")
            assert (await club.host.latest("left", witness))["reason"] == "expired"
        await club.play(table)
        await club.view(lambda view: view["tournament"]["over"])
        assert (await club.pupils[0].latest("left", table["room"]))["reason"] == "expired"


async def test_on_a_private_server_only_the_host_needs_an_invitation(start_server, wire):
    server = start_server("--private")
    host, ann, ben = [await wire(server, name) for name in ("Teacher", "Ann", "Ben")]
    await host.ok("redeem", code=run_command(server.store, "invite").split("#")[-1].strip())
    club = Club(host, *await host.host("club", ann, ben), [ann, ben])
    await club.challenge(ann, ben)
    await club.play((await club.view())["tables"][0])
    for game in "four-shore", "club":
        assert await ann.refused("create", game=game) == (NOT_ALLOWED, "not-invited")


@pytest.mark.long
async def test_a_class_of_30_from_one_address_meets_no_limit(start_server, wire):
    server = start_server(rate_limits=True)
    club, wall = await Club.of(wire, server, *(f"Pupil {number}" for number in range(30))), await wire(server, "Wall")
    await wall.ok("join", code=club.codes["watch"])
    await asyncio.gather(*(each.act(club.id, "challenge", player=club.host.player) for each in club.pupils))
    await club.act("start-puzzle", options={"number": 1})
    await club.start("swiss", rounds=2)
    for round in 1, 2:
        tables = await club.round(round)
        for table in tables:
            await wall.ok("join", room=table["room"], watch=True)
        await asyncio.gather(*map(club.play, tables))
    view = await club.view(lambda view: view["tournament"]["over"])
    assert len(view["tables"]) == 30 + 30 + 15 and sum(points(view).values()) == 30
    assert (await club.act("start-tournament", system="round-robin", players=[p.player for p in club.pupils]))["past"]
    await club.challenge(*club.pupils[:2])


@pytest.mark.parametrize("game", ["club", "chess"])
async def test_a_club_is_no_game(server, wire, game):
    club = await Club.of(wire, server, "Ann")
    room, _ = await club.host.host()
    assert await refusal(club.host, room, "switch", game=game) == "unknown-game"
    assert await refusal(club.host, club.id, "challenge", player=club.pupils[0].player, game=game) == "unknown-game"
    assert await refusal(club.host, club.id, "switch", game="four-shore") == "club"


@pytest.mark.long
async def test_a_backup_that_caught_a_club_and_its_tables_at_different_moments_plays_on(start_server, wire, tmp_path):
    server = start_server()
    club = await Club.of(wire, server, "Ann", "Ben", "Cy", "Di")
    finished, missed = await club.start("swiss", rounds=2)
    early = tmp_path / "early.backup"
    await asyncio.to_thread(run_command, server.store, "backup", str(early))
    await club.play(finished)
    await club.pupils[0].ok("join", room=finished["room"], watch=True)
    await club.pupils[0].view(finished["room"], lambda view: view["club"].get("closed"))
    server.stop()
    # What is left is a table that is ahead of the backup's club, and the backup fills in the rest.
    store = await open_store(str(server.store))
    for id in club.id, missed["room"]:
        assert await store.drop(id, (await store.load(id)).revision)
    await store.close()
    await asyncio.to_thread(run_command, server.store, "restore", str(early), "--existing", "keep")
    await asyncio.to_thread(server.start)

    club.host, *club.pupils = [await wire(server, "Again", token=each.token) for each in (club.host, *club.pupils)]
    await club.host.ok("join", room=club.id)
    await club.play(missed)
    await club.round(2)
    view = await club.view()
    assert sorted(points(view).values()) == [0, 0, 1, 1] and view["records"] == 2
