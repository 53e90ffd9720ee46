"""What a family made stays, with no flag set."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

from tests.compatibility.kept import SAMPLES, read_json
from tests.support.clubs import Club
from tests.support.puzzles import EXAMPLE
from tests.support.servers import run_command
from tests.support.stored import stored_room, until_stored
from tests.support.wire import eventually, play

DAY = 24 * 3600 * 1000


def ids_in(server):
    with closing(sqlite3.connect(server.store)) as db:
        return {id for (id,) in db.execute("SELECT id FROM documents")}


async def serve_for(server, days):
    """Once the server has seen every document that can expire, it is made to believe that so many days have passed."""

    def none_has(condition):
        query = f"SELECT 1 FROM documents LEFT JOIN seen_revisions USING (id, revision) WHERE {condition}"
        with closing(sqlite3.connect(server.store)) as db:
            return not db.execute(query).fetchall()

    # An effect that is still pending would change its document later, and so begin its lifetime afresh.
    await eventually(lambda: none_has("due_at IS NOT NULL"), "the effects")
    await asyncio.to_thread(server.restart)
    await eventually(lambda: none_has("since IS NULL AND lifetime < 2"), "the scan")
    server.kill()
    with closing(sqlite3.connect(server.store)) as db, db:
        db.execute("UPDATE time_served SET time = time + ?", (days * DAY,))
    await asyncio.to_thread(server.start)


async def test_only_a_room_that_one_person_left_alone_goes_and_a_person_who_has_nothing(start_server, wire):
    server = start_server()
    ann, ben, loner = [await wire(server, name) for name in ("Ann", "Ben", "Loner")]
    alone, _ = await ann.host()
    dealt, _ = await ann.host("walk-the-dog", level="starter")
    labelled, _ = await ann.host("walk-the-dog", number=1)
    await ann.act(labelled, "prefer", label="Ours")
    home_made, _ = await ann.host("walk-the-dog", challenge=EXAMPLE)
    drawn, _ = await ann.host(rules="flotsam", area="#.../..../..../....", line=3)
    seated, _ = await ann.host("four-shore", ben)
    visited, _ = await ann.host("four-shore", ben)
    await ben.ok("act", room=visited, action={"type": "leave"})
    played, _ = await ann.host("four-shore", ben)
    await play(played, ann, ben, "abababa")
    for each in ann, loner:
        await each.ok("rename", name="Chosen")
    kept = {labelled, home_made, drawn, seated, visited, played, f"person:{ann.player}"}

    await serve_for(server, 8)
    await eventually(lambda: not {alone, dealt} & ids_in(server))
    assert kept | {f"person:{loner.player}"} <= ids_in(server)
    with closing(sqlite3.connect(server.store)) as db:
        (before,) = db.execute("SELECT revision FROM documents WHERE id = ?", (f"person:{loner.player}",))
        await serve_for(server, 367)
        query = "SELECT revision FROM documents WHERE id = ?", (f"person:{loner.player}",)
        await eventually(lambda: db.execute(*query).fetchall() != [before])
    await serve_for(server, 367)
    await eventually(lambda: f"person:{loner.player}" not in ids_in(server))
    assert kept <= ids_in(server)


async def test_a_club_s_closed_table_goes_and_its_record_stays(start_server, wire):
    server = start_server("--expire-unplayed", "0.5s")
    club = await Club.of(wire, server, "Ann", "Ben")
    (table,) = await club.start("round-robin")
    await club.play(table)
    await club.view(lambda view: view["tournament"]["over"])
    (open_table,) = await club.start("round-robin")
    await until_stored(server.store, table["room"], lambda room: room is None)
    assert await stored_room(server.store, open_table["room"])
    assert len((await club.host.ok("list-records", room=club.id))["records"]) == 1


async def test_rooms_that_a_release_listed_as_unplayed_stay(start_server, wire, tmp_path):
    path = shutil.copyfile(SAMPLES / "003" / "rooms.sqlite", tmp_path / "old.sqlite")
    talk = read_json(SAMPLES / "003" / "conversation.json")
    listed = next(turn["reply"]["rooms"] for turn in talk if turn["request"]["type"] == "list-rooms")
    server = start_server("--expire-unplayed", "0.2s", store=path)
    alone, _ = await (await wire(server)).host()
    await until_stored(path, alone, lambda room: room is None)
    assert {each["room"] for each in listed if each.get("label") or each["members"][1:]} <= ids_in(server)
    assert "Selbst gemacht" in [each.get("label") for each in listed]


def test_the_help_says_so(tmp_path):
    said = " ".join(run_command(tmp_path, "--help").split())
    assert "SHOREWALK_EXPIRE_IDLE; default: never" in said
