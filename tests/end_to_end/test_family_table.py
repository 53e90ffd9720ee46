"""A lasting room, through sockets: who is here, who may stay, clocks, records and expiry."""

import asyncio
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.servers import BIN
from tests.support.wire import eventually, play


async def here(person, room, *players, watchers=0):
    wanted = [each.player for each in players], watchers
    return await person.latest("presence", room, lambda presence: (presence["here"], presence["watchers"]) == wanted)


async def test_closing_one_of_two_tabs_leaves_the_player_here(server, wire):
    ann, ben, cy = await wire(server), await wire(server, "Ben"), await wire(server, "Cy")
    room, codes = await ann.host("four-shore", ben)
    tab = await wire(server, token=ann.token)
    await tab.ok("join", code=codes["play"])
    await play(room, ann, ben, "ab")
    await play(room, tab, ben, "ab")
    await here(ben, room, ann, ben)

    since = len(ben.heard)
    await tab.socket.close()
    await cy.ok("join", code=codes["watch"])
    await here(ben, room, ann, ben, watchers=1)
    assert all(ann.player in message["here"] for message in ben.heard[since:] if message["type"] == "presence")
    await ann.drop()
    await cy.ok("part", room=room)
    await here(ben, room, ben)


async def test_another_browser_gets_the_seat_with_the_tables_consent(server, wire):
    ann, ben, browser = await wire(server), await wire(server, "Ben"), await wire(server, "Ben")
    room, codes = await ann.host("four-shore", ben)
    await ann.act(room, "place", cell="c")
    assert (await browser.ok("join", code=codes["play"]))["role"] == "watcher"
    await browser.act(room, "claim", player=ben.player)
    move = {"room": room, "action": {"type": "place", "cell": "c"}}
    assert await browser.refused("act", **move) == ("not-allowed", "not-seated")

    (claim,) = (await ann.view(room, lambda view: view["claims"]))["claims"]
    await ann.act(room, "vouch", player=claim["player"], yes=True)
    assert (await ben.latest("left", room))["reason"] == "moved"
    assert await ben.refused("act", **move) == ("not-allowed", "not-a-member")
    assert (await browser.act(room, "place", cell="c"))["moves"] == ["c1", "c2"]


async def test_a_removed_player_is_out_and_the_others_bookmarks_work(server, wire):
    ann, ben, cy = await wire(server), await wire(server, "Ben"), await wire(server, "Cy")
    room, old = await ann.host("four-shore", ben, cy)
    bens_tab, bens_disguise = await wire(server, "Ben", token=ben.token), await wire(server, "Nobody")
    for each in bens_tab, bens_disguise:
        await each.ok("join", code=old["watch"])
    last_seen = ann.pushes("update", room)[-1]["version"]

    await ann.act(room, "remove", player=ben.player)
    await cy.act(room, "sit")
    await cy.ok("signal", room=room, gesture={"type": "react", "picture": "wave"})
    for each, reason in (ben, "removed"), (bens_tab, "removed"), (bens_disguise, "codes-replaced"):
        assert await each.refused("join", code=old["play"]) == ("unknown-code", "code-replaced")
        assert await each.refused("join", code=old["watch"]) == ("unknown-code", None)
        assert await each.refused("join", room=room) == ("not-allowed", "not-a-member")
        pushes = [message for message in each.heard if "id" not in message]
        assert pushes[-1] == {"type": "left", "room": room, "reason": reason}
        assert each.pushes("update", room)[-1]["version"] <= last_seen + 1
        assert len(each.pushes("update", room)[-1]["view"]["members"]) == 3

    bookmark = await wire(server, "Cy", token=cy.token)
    assert (await bookmark.ok("join", code=old["play"]))["role"] == "player"
    assert (await bookmark.ok("invite", room=room))["codes"]["play"] != old["play"]


@pytest.mark.parametrize(
    "gesture",
    [
        {"type": "react", "picture": "see http://example.com"},
        {"type": "react", "picture": "smile "},
        {"type": "point", "cell": "a1 hello"},
        {"type": "point", "cell": "a1\n"},
        {"type": "hold", "piece": "hello"},
        {"type": "say", "text": "hello"},
    ],
)
async def test_text_is_refused_where_only_pictures_are_offered(server, wire, gesture):
    ann, ben = await wire(server), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben)
    version = ben.pushes("update", room)[-1]["version"]
    assert (await ann.refused("signal", room=room, gesture=gesture))[0] == "bad-message"
    await ann.ok("signal", room=room, gesture={"type": "point", "cell": "c1", "text": "hello"})
    await ben.latest("signalled", room)
    assert [push["gesture"] for push in ben.pushes("signalled", room)] == [{"type": "point", "cell": "c1"}]
    assert (await ann.ok("act", room=room, action={"type": "lock"}))["version"] == version + 1, "nothing was stored"


async def test_a_held_piece_is_let_go_when_its_holder_drops(server, wire):
    ann, ben = await wire(server), await wire(server, "Ben")
    room, _ = await ann.host("walk-the-dog", ben, number=1)
    await ben.ok("signal", room=room, gesture={"type": "hold", "piece": "red"})
    assert (await ann.latest("presence", room, lambda presence: presence["holding"]))["holding"] == {ben.player: "red"}
    await ben.drop()
    assert (await here(ann, room, ann))["holding"] == {}


def rows(server, query):
    with closing(sqlite3.connect(f"file:{server.store}?mode=ro", uri=True)) as db:
        return db.execute(query).fetchall()


async def test_a_flag_falls_with_nobody_connected_also_after_a_restart(start_server, wire):
    server = start_server()
    ann, ben = await wire(server), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben, clock={"seconds": 1})
    await play(room, ann, ben, "ab")
    await asyncio.to_thread(server.restart)
    await eventually(lambda: rows(server, "SELECT 1 FROM records"), "the flag")
    ann = await wire(server, token=ann.token)
    await ann.ok("join", room=room)
    view = await ann.view(room)
    assert (view["result"], view["clock"]["starfish"]) == ({"winner": "crab", "reason": "time"}, 0)


async def test_the_time_that_a_server_was_down_is_charged_to_no_one(start_server, wire):
    server = start_server()
    ann, ben = await wire(server), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben, clock={"seconds": 600})
    began = (await play(room, ann, ben, "ab"))["clock"]["since"]
    server.kill()
    await asyncio.sleep(1)  # The outage.
    await asyncio.to_thread(server.start)
    ann = await wire(server, token=ann.token)
    await ann.ok("join", room=room)
    clock = (await ann.act(room, "place", cell="c"))["clock"]
    assert 600_000 - clock["starfish"] <= clock["since"] - began - 1000


async def test_records_come_a_page_at_a_time_and_travel_as_text(server, player):
    ann, ben, cy = [await player(server, name) for name in ("Ann", "Ben", "Cy")]
    room = await ann.create("four-shore")
    links = await room.links()
    await ben.join(links.play)
    for column in "abcde":
        await room.act("arrange", starts="starfish")
        await room.place(column)
        await room.act("resign")

    watched = await cy.join(links.watch)
    first = await watched.records(limit=3)
    second = await watched.records(before=first.before, limit=3)
    listed = [(each.number, each.record.moves) for each in first.records + second.records]
    assert listed == [(5, ("e1",)), (4, ("d1",)), (3, ("c1",)), (2, ("b1",)), (1, ("a1",))]
    assert second.before is None

    replayed = await watched.replay(2)
    assert [(view.moves, view.phase) for view in replayed.views] == [((), "playing"), (("b1",), "over")]
    elsewhere = await cy.create("walk-the-dog", number=1)
    assert (await elsewhere.act("import", text=replayed.text)).records == 1
    assert (await elsewhere.replay(1)).text == (await cy.replay(replayed.text)).text == replayed.text


async def test_a_bad_record_and_a_missing_one_are_named(server, wire):
    ann = await wire(server)
    room, _ = await ann.host()
    reply = await ann.ask("act", room=room, action={"type": "import", "text": "Game: 4 Shore\n1. a1 a1\nResult: ?"})
    assert (reply["code"], reply["message"][:14]) == ("bad-record", "Line 2, move 2")
    assert await ann.refused("replay", room=room, number=1) == ("not-allowed", "no-such-record")
    assert await ann.refused("replay", room=room) == ("bad-message", None)


async def test_my_rooms_say_where_it_is_my_turn(server, player):
    ann, ben = await player(server, "Ann"), await player(server, "Ben")
    rooms = [await ann.create("four-shore") for _ in range(52)]
    for room in rooms[:2]:
        await ben.join((await room.links()).play)
    await rooms[0].place("a")
    await rooms[-1].act("delete")
    assert {summary.room: summary.my_turn for summary in await ben.rooms()} == {rooms[0].id: True, rooms[1].id: False}
    mine = await ann.rooms()
    assert (len(mine), [summary.room for summary in mine if summary.my_turn]) == (51, [rooms[1].id])


async def test_deleting_a_room_takes_its_records_and_tells_everyone(start_server, wire):
    server = start_server()
    ann, ben = await wire(server), await wire(server, "Ben")
    room, codes = await ann.host("four-shore", ben)
    await ann.act(room, "place", cell="a")
    await ben.act(room, "resign")
    assert rows(server, "SELECT 1 FROM records")
    await ann.ok("act", room=room, action={"type": "delete"})
    assert (await ben.latest("left", room))["reason"] == "deleted"
    assert await ben.refused("join", code=codes["play"]) == ("unknown-code", None)
    assert rows(server, "SELECT id FROM records UNION SELECT id FROM unique_keys UNION SELECT id FROM tags") == []


async def test_rooms_expire_sooner_if_never_played_in(start_server, wire):
    server = start_server()
    ann, ben = await wire(server), await wire(server, "Ben")
    played, _ = await ann.host("four-shore", ben)
    await ann.act(played, "place", cell="a")
    await ann.host()
    server.kill()

    server = start_server("--expire-unplayed", "0.2s")
    rooms = "SELECT id FROM documents WHERE id NOT LIKE '%:%'"
    await eventually(lambda: rows(server, rooms) == [(played,)], "the unplayed room to expire")
    server.kill()
    server = start_server("--expire-unplayed", "never", "--expire-idle", "0.2s")
    await eventually(lambda: not rows(server, f"{rooms} UNION SELECT id FROM unique_keys"), "both to expire")


async def test_whoever_runs_the_server_issues_a_recovery_link_while_it_runs(start_server, player):
    server = start_server()
    ann, ben = await player(server, "Ann"), await player(server, "Ben")
    room = await ann.create("four-shore")
    links = await room.links()
    bens = await ben.join(links.play)

    def recover(*arguments):
        command = [BIN / "shorewalk-server", "recover", "--store", server.store, *arguments]
        return asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)

    assert f"{room.id}, last used" in (await recover()).stdout
    assert "No room has" in (await recover("2222-2222-2222")).stderr
    link = (await recover(links.watch)).stdout.strip()
    assert link.startswith(server.url) and link != links.recovery

    new_ann = await player(server, "Ann", tokens=False)
    recovered = await new_ann.join(link)
    assert (recovered.view.host, recovered.seat) == (new_ann.player, "starfish")
    await recovered.place("c")
    assert (await bens.until(lambda view: view.moves)).moves == ("c1",)
