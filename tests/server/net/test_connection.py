"""What needs a look inside the server."""

import gc
import tracemalloc
from http import HTTPStatus

import msgpack

from shorewalk_server.net.connection import CLOSE_SECONDS, Connection
from shorewalk_server.net.http.responses import response
from shorewalk_server.net.websocket.session import Session
from tests.support.hubs import in_memory
from tests.support.raw import BINARY, CLOSE, Raw, fetch, frame, handshake, http_request, request
from tests.support.wire import eventually

LARGE = bytes(2**21)


def let_pass(server, seconds):
    server.context.uptime += seconds
    for connection in list(server.connections):
        connection.check_timeouts()


async def start_large_download(server):
    async def respond(request):
        return response(HTTPStatus.OK, "image/png", LARGE)

    server.context.routes.respond = respond
    raw = await Raw.open(server, narrow=True)
    raw.send(http_request())
    await raw.reader.readuntil(b"\r\n\r\n")
    return raw


async def test_a_slow_download_goes_on_for_as_long_as_it_moves(local_server):
    with await start_large_download(local_server) as raw:
        for _ in range(8):
            let_pass(local_server, local_server.context.limits.silence_seconds / 2)
            assert await raw.reader.readexactly(len(LARGE) // 8)


async def test_a_download_that_stops_is_given_up(local_server):
    with await start_large_download(local_server):
        await eventually(
            lambda: let_pass(local_server, local_server.context.limits.silence_seconds) or not local_server.connections
        )


async def test_a_client_that_never_hangs_up_is_hung_up_on(local_server):
    with await Raw.websocket(local_server) as raw:
        raw.send(frame(CLOSE))
        await raw.close_code()
        assert local_server.connections
        let_pass(local_server, CLOSE_SECONDS + 1)
        await eventually(lambda: not local_server.connections)


async def test_visits_leave_nothing_behind_even_without_the_garbage_collector(local_server):
    def alive():
        return sum(type(each) in (Connection, Session) for each in gc.get_objects())

    gc.collect()
    before = alive()
    gc.disable()
    try:
        await fetch(local_server, "/healthz")
        await handshake(local_server, {"Origin": "http://elsewhere.example"})
        with await Raw.websocket(local_server) as raw:
            await raw.ask("join", code=(await raw.ask("create", game="four-shore"))["codes"]["play"])
            joined_at = local_server.context.uptime
            await eventually(
                lambda: local_server.context.uptime > joined_at, "the server to check the connection's timeouts"
            )
            assert alive() > before
        await eventually(lambda: not local_server.connections, "the connections to go")
        await eventually(lambda: not in_memory(local_server.context.service.hub), "the room to leave memory")
        await eventually(lambda: alive() <= before, "their objects to be freed")
    finally:
        gc.enable()
    assert not local_server.context.connection_limits._sockets and not local_server.context.connection_limits._downloads


async def test_a_house_bot_thinks_in_the_turn_of_the_address_that_it_plays_against(local_server):
    askers = local_server.context.service.hub.engines.askers
    with await Raw.websocket(local_server) as raw:
        # The sweep for due work can get to a bot's turn first, but not every time.
        for number in range(5):
            created = await raw.ask("create", str(number), game="four-shore", options={"starts": "crab"})
            await raw.ask("join", code=created["codes"]["play"])
            await raw.ask("act", room=created["room"], action={"type": "add-bot", "level": "easy"})
            await eventually(lambda number=number: len(askers) > number)
    assert "127.0.0.1" in askers


async def test_a_request_that_waits_takes_no_more_memory_than_its_frame(local_server):
    fields = {"type": "create", "id": "heavy", "game": "four-shore", "options": {"area": [{}] * 990}}
    with await Raw.websocket(local_server) as raw:
        tracemalloc.start()
        try:
            raw.send(request("create", game="walk-the-dog", options={"level": "master"}))
            raw.send(frame(BINARY, msgpack.packb(fields)) * 40)
            assert (await raw.ask("ping"))["type"] == "pong"
            assert tracemalloc.get_traced_memory()[0] < 1_000_000
        finally:
            tracemalloc.stop()
