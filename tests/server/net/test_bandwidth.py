"""What one address can make the server send. The tests turn the clock that refills its bucket."""

import asyncio
from contextlib import ExitStack

import pytest

from shorewalk_server.net.limits.bandwidth import BYTES_A_BILL
from shorewalk_server.net.limits.rate_limits import Buckets
from tests.support.raw import Raw, fetch, head, request
from tests.support.wire import eventually, play

ADDRESS, ELSEWHERE = "127.0.0.1", {"local_addr": ("127.0.0.2", 0)}
SIZE = 1_000_000


@pytest.fixture
def refill(inside):
    """The bucket holds `SIZE`, and gains nothing until `refill(bytes)`. A negative number makes a debt."""
    inside.ws = f"ws://127.0.0.1:{inside.port}/ws"
    inside.door.sent = buckets = Buckets(SIZE, 0.001, lambda: 0)

    def refill(amount):
        buckets.spend(ADDRESS, -amount)
        if amount < 0:
            inside.door.bandwidths[ADDRESS].count(BYTES_A_BILL)

    return refill


def waiting(server):
    return len(server.door.bandwidths[ADDRESS]._waiting)


def let_an_hour_pass(server):
    server.watch += 3600
    for connection in list(server.connections):
        if connection._address == ADDRESS:
            connection.look_over()


async def test_a_watcher_who_is_held_back_gets_the_latest_view_and_the_players_notice_nothing(inside, refill, wire):
    ann, ben, watcher = await wire(inside, **ELSEWHERE), await wire(inside, **ELSEWHERE), await wire(inside)
    room, codes = await ann.host("four-shore", ben)
    await watcher.ok("join", code=codes["watch"])
    await watcher.view(room)
    refill(-SIZE)
    await play(room, ann, ben, "abababa")
    assert len(watcher.pushes("update", room)) == 1
    refill(SIZE)
    await watcher.view(room, lambda view: view["result"])
    assert len(watcher.pushes("update", room)) == 2


async def test_replies_wait_in_order_and_their_connection_is_neither_read_nor_dropped(inside, refill):
    with await Raw.websocket(inside) as raw:
        (connection,) = inside.connections
        refill(-SIZE)
        raw.send(b"".join(request("ping", str(number)) for number in range(200)))
        await eventually(lambda: waiting(inside))
        assert not connection._transport.is_reading()
        let_an_hour_pass(inside)
        refill(SIZE)
        assert [(await raw.message())["id"] for _ in range(200)] == [str(number) for number in range(200)]
        assert (await raw.ask("ping"))["type"] == "pong"


async def test_downloads_wait_their_turn_and_a_debt_outlasts_its_connections(inside, refill):
    whole = (await fetch(inside, "/schema.json")).body
    for _ in range(SIZE // len(whole)):
        await fetch(inside, "/schema.json")
    await eventually(lambda: not inside.door.bandwidths)
    downloads = [asyncio.create_task(fetch(inside, "/schema.json")) for _ in range(3)]
    await eventually(lambda: inside.door.bandwidths and waiting(inside) == 3)
    let_an_hour_pass(inside)
    for left in 2, 1, 0:
        refill(len(whole) + 300)
        await eventually(lambda left=left: sum(not each.done() for each in downloads) <= left)
        assert left == 0 or waiting(inside) == left
    assert [each.result().body for each in downloads] == [whole] * 3


async def test_a_connection_in_many_rooms_does_not_keep_its_neighbour_waiting(inside, refill, wire):
    host, greedy, modest = await wire(inside, "H" * 64, **ELSEWHERE), await wire(inside), await wire(inside)
    rooms = [(await host.host("walk-the-dog", number=1)) for _ in range(120)]
    for _, codes in rooms:
        await greedy.ok("join", code=codes["watch"])
    await greedy.view(rooms[-1][0])
    refill(-SIZE)
    for room, _ in rooms:
        await host.act(room, "lock")
    asked = await modest.send("ping")
    await eventually(lambda: waiting(inside) == 2)
    bucket = inside.door.sent._buckets[ADDRESS]
    for _ in range(2):
        bucket._level = 1
        await eventually(lambda: bucket._level < 0, "one turn")
    await modest.hears(lambda message: message.get("id") == asked)
    assert waiting(inside) == 1
    refill(SIZE)
    for room, _ in rooms:
        await greedy.view(room, lambda view: view["locked"])
    assert len([each for each in greedy.heard if each["type"] == "update"]) == 2 * len(rooms)


async def test_connections_that_go_while_they_wait_leave_nothing_behind(inside, refill):
    with ExitStack() as stack:
        socket, download = stack.enter_context(await Raw.websocket(inside)), stack.enter_context(await Raw.open(inside))
        refill(-SIZE)
        socket.send(request("ping"))
        download.send(head())
        await eventually(lambda: waiting(inside) == 2)
        bandwidth = inside.door.bandwidths[ADDRESS]
        for connection in list(inside.connections):
            connection.abort()
        await eventually(lambda: not inside.door.bandwidths and not bandwidth._waiting)
