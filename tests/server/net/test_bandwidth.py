"""What one address can make the server send. The tests refill its bucket by hand."""

import asyncio
from contextlib import ExitStack

import pytest

from shorewalk_server.rate_limits import Buckets
from tests.support.raw import Raw, fetch, http_request, request
from tests.support.wire import eventually, play

ADDRESS, ELSEWHERE = "127.0.0.1", {"local_addr": ("127.0.0.2", 0)}
SIZE = 1_000_000


@pytest.fixture
def refill(local_server):
    """The bucket holds `SIZE`, and gains nothing until `refill(bytes)`. A negative number makes a debt."""
    local_server.ws = f"ws://127.0.0.1:{local_server.port}/ws"
    local_server.context.service.rate_limits.sent_bytes = buckets = Buckets(SIZE, 0.001, lambda: 0)

    def refill(amount):
        buckets.spend(ADDRESS, -amount)
        if amount < 0:
            local_server.context.connection_limits.bandwidths[ADDRESS].charge()

    return refill


def waiting(server):
    return len(server.context.connection_limits.bandwidths[ADDRESS]._waiting)


def let_an_hour_pass(server):
    server.context.uptime += 3600
    for connection in list(server.connections):
        if connection._address == ADDRESS:
            connection.check_timeouts()


async def test_a_watcher_who_is_held_back_gets_the_latest_view_and_the_players_notice_nothing(
    local_server, refill, wire
):
    ann, ben, watcher = (
        await wire(local_server, **ELSEWHERE),
        await wire(local_server, **ELSEWHERE),
        await wire(local_server),
    )
    room, codes = await ann.host("four-shore", ben)
    await watcher.ok("join", code=codes["watch"])
    await watcher.view(room)
    refill(-SIZE)
    await play(room, ann, ben, "abababa")
    assert len(watcher.pushes("update", room)) == 1
    refill(SIZE)
    await watcher.view(room, lambda view: view["result"])
    assert len(watcher.pushes("update", room)) == 2


async def test_replies_wait_in_order_and_their_connection_is_neither_read_nor_dropped(local_server, refill):
    with await Raw.websocket(local_server) as raw:
        (connection,) = local_server.connections
        refill(-SIZE)
        raw.send(b"".join(request("ping", str(number)) for number in range(200)))
        await eventually(lambda: waiting(local_server))
        assert not connection._transport.is_reading()
        let_an_hour_pass(local_server)
        refill(SIZE)
        assert [(await raw.message())["id"] for _ in range(200)] == [str(number) for number in range(200)]
        assert (await raw.ask("ping"))["type"] == "pong"


async def test_downloads_wait_their_turn_and_a_debt_outlasts_its_connections(local_server, refill):
    whole = (await fetch(local_server, "/schema.json")).body
    for _ in range(SIZE // len(whole)):
        await fetch(local_server, "/schema.json")
    await eventually(lambda: not local_server.context.connection_limits.bandwidths)
    downloads = [asyncio.create_task(fetch(local_server, "/schema.json")) for _ in range(3)]
    await eventually(lambda: local_server.context.connection_limits.bandwidths and waiting(local_server) == 3)
    let_an_hour_pass(local_server)
    for left in 2, 1, 0:
        refill(len(whole) + 300)
        await eventually(lambda left=left: sum(not each.done() for each in downloads) <= left)
        assert left == 0 or waiting(local_server) == left
    assert [each.result().body for each in downloads] == [whole] * 3


@pytest.mark.long
async def test_a_connection_in_many_rooms_does_not_keep_its_neighbour_waiting(local_server, refill, wire, monkeypatch):
    # The host sends more requests than the usual burst allows.
    monkeypatch.setattr("shorewalk_server.net.websocket.session.BURST_SECONDS", 60)
    host, greedy, modest = (
        await wire(local_server, "H" * 64, **ELSEWHERE),
        await wire(local_server),
        await wire(local_server),
    )
    rooms = [(await host.host("walk-the-dog", number=1)) for _ in range(120)]
    for _, codes in rooms:
        await greedy.ok("join", code=codes["watch"])
    await greedy.view(rooms[-1][0])
    refill(-SIZE)
    for room, _ in rooms:
        await host.act(room, "lock")
    asked = await modest.send("ping")
    await eventually(lambda: waiting(local_server) == 2)
    bucket = local_server.context.service.rate_limits.sent_bytes._buckets[ADDRESS]
    for _ in range(2):
        bucket._level = 1
        await eventually(lambda: bucket._level < 0, "one turn")
    await modest.hears(lambda message: message.get("id") == asked)
    assert waiting(local_server) == 1
    refill(SIZE)
    for room, _ in rooms:
        await greedy.view(room, lambda view: view["locked"])
    assert len([each for each in greedy.heard if each["type"] == "update"]) == 2 * len(rooms)


async def test_connections_that_go_while_they_wait_leave_nothing_behind(local_server, refill):
    with ExitStack() as stack:
        socket, download = (
            stack.enter_context(await Raw.websocket(local_server)),
            stack.enter_context(await Raw.open(local_server)),
        )
        refill(-SIZE)
        socket.send(request("ping"))
        download.send(http_request())
        await eventually(lambda: waiting(local_server) == 2)
        bandwidth = local_server.context.connection_limits.bandwidths[ADDRESS]
        for connection in list(local_server.connections):
            connection.abort()
        await eventually(lambda: not local_server.context.connection_limits.bandwidths and not bandwidth._waiting)
