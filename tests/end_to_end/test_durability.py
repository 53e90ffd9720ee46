"""The promise, against a real server that is really killed."""

import asyncio
import random

import pytest

from shorewalk_client import Connection
from tests.support.wire import eventually, play

BIG_BEACH = {"rules": "flotsam", "area": "/".join(["." * 10] * 10), "line": 6, "waves": False, "diagonals": False}


@pytest.mark.parametrize("restart", [False, True])
async def test_a_move_whose_reply_was_lost_is_played_once(start_server, wire, restart):
    server = start_server()
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    room, codes = await ann.host("four-shore", ben)
    move = {"room": room, "action": {"type": "place", "cell": "c"}}
    ann.socket.transport.pause_reading()
    await ann.send("act", "the-move", **move)
    made = (await ben.latest("update", room, lambda update: update["view"]["moves"]))["version"]
    await ann.drop()
    # It is Ann's turn again, so the same move could be played a second time.
    await ben.act(room, "place", cell="d")
    if restart:
        await asyncio.to_thread(server.restart)

    again = await wire(server, "Ann", token=ann.token)
    assert await again.ask("act", "the-move", **move) == {"type": "done", "id": "the-move", "version": made}
    await again.ok("join", code=codes["play"])
    assert (await again.view(room))["moves"] == ["c1", "d1"]


async def test_a_create_sent_again_after_a_restart_makes_no_second_room(start_server, wire):
    server = start_server()
    ann = await wire(server)
    first = await ann.ok("create", "make", game="walk-the-dog")
    await asyncio.to_thread(server.restart)
    again = await wire(server, token=ann.token)
    assert await again.ok("create", "make", game="walk-the-dog") == first
    assert len((await again.ok("list-rooms"))["rooms"]) == 1


async def test_the_guest_gets_in_and_waits_while_the_host_is_away(start_server, wire):
    server = start_server()
    host = await wire(server, "Ann")
    room, codes = await host.host()
    await host.drop()
    await asyncio.to_thread(server.restart)

    guest = await wire(server, "Ben")
    assert (await guest.ok("join", code=codes["play"]))["role"] == "player"
    view = await guest.view(room)
    assert [(member["name"], member["seat"]) for member in view["members"]] == [("Ann", "starfish"), ("Ben", "crab")]
    assert (await guest.latest("presence", room))["here"] == [guest.player]

    back = await wire(server, "Ann", token=host.token)
    assert (await back.ok("join", code=codes["play"]))["role"] == "player"
    assert (await play(room, back, guest, "cd"))["moves"] == ["c1", "d1"]


async def test_kill_9_under_load_loses_and_doubles_nothing(start_server, player):
    server = start_server()
    acknowledged, enough = {}, asyncio.Event()

    async def table(number):
        rng = random.Random(number)
        ann, ben = await player(server, "Ann", tokens=False), await player(server, "Ben", tokens=False)
        rooms = [await ann.create("four-shore", **BIG_BEACH)]
        rooms.append(await ben.join((await rooms[0].links()).play))
        acknowledged[rooms[0]] = moves = []
        while not enough.is_set():
            mover = rooms[len(moves) % 2]
            view = await mover.until(lambda view: view.phase != "waiting" and len(view.moves) >= len(moves))
            assert list(view.moves) == moves
            if len(moves) == 60:
                view = await mover.act("ask", what="takeback")
                await rooms[1].until(lambda view: view.offer)
                await rooms[1].act("answer", yes=True)
                del moves[-2:]
                await mover.until(lambda view: len(view.moves) == 58)
            cell = rng.choice([cell for cell in mover.view.legal if not mover.view.position.play(cell).result])
            await mover.place(cell)
            moves.append(cell)
            played.append(cell)

    played = []
    async with asyncio.TaskGroup() as tables:
        for number in range(20):
            tables.create_task(table(number))
        await eventually(lambda: len(acknowledged) == 20)
        for _ in range(4):
            goal = len(played) + 150
            await eventually(lambda goal=goal: len(played) > goal)
            # Killed from a thread, so that it falls in the middle of requests.
            await asyncio.to_thread(server.restart)
        enough.set()

    await asyncio.to_thread(server.restart)
    for room, moves in acknowledged.items():
        watcher = await player(server, "Cy", tokens=False)
        assert list((await watcher.join((await room.links()).watch)).view.moves) == moves


async def test_an_act_made_while_the_server_is_down_waits_for_it(start_server, player):
    server = start_server()
    ann, ben, cy = [await player(server, name) for name in ("Ann", "Ben", "Cy")]
    room = await ann.create("four-shore")
    links = await room.links()
    await ben.join(links.play)
    watched = await cy.join(links.watch)
    events = watched.events()
    await anext(events)

    server.kill()
    await eventually(lambda: not ann.connected)
    move = asyncio.create_task(room.place("c"))
    await asyncio.to_thread(server.start)

    assert (await move).moves == ("c1",)
    assert (await watched.until(lambda view: view.moves)).moves == ("c1",)
    await watched.part()
    assert [event.up async for event in events if isinstance(event, Connection)] == [False, True]
