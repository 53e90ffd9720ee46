"""What needs a look inside the server."""

import gc
import tracemalloc
from http import HTTPStatus

import msgpack

from shorewalk_server.net.connection import CLOSE_SECONDS, Connection
from shorewalk_server.net.http.responses import response
from shorewalk_server.net.websocket.session import Session
from tests.support.raw import BINARY, CLOSE, Raw, fetch, frame, head, knock, request
from tests.support.wire import eventually

LARGE = bytes(2**21)


def let_pass(server, seconds):
    server.watch += seconds
    for connection in list(server.connections):
        connection.look_over()


async def start_large_download(server):
    async def respond(request):
        return response(HTTPStatus.OK, "image/png", LARGE)

    server.site.respond = respond
    raw = await Raw.open(server, narrow=True)
    raw.send(head())
    await raw.reader.readuntil(b"\r\n\r\n")
    return raw


async def test_a_slow_download_goes_on_for_as_long_as_it_moves(inside):
    with await start_large_download(inside) as raw:
        for _ in range(8):
            let_pass(inside, inside.limits.silence_seconds / 2)
            assert await raw.reader.readexactly(len(LARGE) // 8)


async def test_a_download_that_stops_is_given_up(inside):
    with await start_large_download(inside):
        await eventually(lambda: let_pass(inside, inside.limits.silence_seconds) or not inside.connections)


async def test_a_client_that_never_hangs_up_is_hung_up_on(inside):
    with await Raw.websocket(inside) as raw:
        raw.send(frame(CLOSE))
        await raw.close_code()
        assert inside.connections
        let_pass(inside, CLOSE_SECONDS + 1)
        await eventually(lambda: not inside.connections)


async def test_visits_leave_nothing_behind_even_without_the_garbage_collector(inside):
    def alive():
        return sum(type(each) in (Connection, Session) for each in gc.get_objects())

    gc.collect()
    before = alive()
    gc.disable()
    try:
        await fetch(inside, "/healthz")
        await knock(inside, {"Origin": "http://elsewhere.example"})
        with await Raw.websocket(inside) as raw:
            await raw.ask("join", code=(await raw.ask("create", game="four-shore"))["codes"]["play"])
            joined_at = inside.watch
            await eventually(lambda: inside.watch > joined_at, "the server to look the connection over")
            assert alive() > before
        await eventually(lambda: not inside.connections, "the connections to go")
        await eventually(lambda: not inside.service.hub.runner.loaded, "the room to leave memory")
        await eventually(lambda: alive() <= before, "their objects to be freed")
    finally:
        gc.enable()
    assert not inside.door._sockets and not inside.door._downloads


async def test_a_house_bot_thinks_in_the_turn_of_the_address_that_it_plays_against(inside):
    askers = inside.service.hub.engines.askers
    with await Raw.websocket(inside) as raw:
        # The sweep for due work can get to a bot's turn first, but not every time.
        for number in range(5):
            created = await raw.ask("create", str(number), game="four-shore", options={"starts": "crab"})
            await raw.ask("join", code=created["codes"]["play"])
            await raw.ask("act", room=created["room"], action={"type": "add-bot", "level": "easy"})
            await eventually(lambda number=number: len(askers) > number)
    assert "127.0.0.1" in askers


async def test_a_request_that_waits_takes_no_more_memory_than_its_frame(inside):
    fields = {"type": "create", "id": "heavy", "game": "four-shore", "options": {"area": [{}] * 990}}
    with await Raw.websocket(inside) as raw:
        tracemalloc.start()
        try:
            raw.send(request("create", game="walk-the-dog", options={"level": "master"}))
            raw.send(frame(BINARY, msgpack.packb(fields)) * 40)
            assert (await raw.ask("ping"))["type"] == "pong"
            assert tracemalloc.get_traced_memory()[0] < 1_000_000
        finally:
            tracemalloc.stop()
