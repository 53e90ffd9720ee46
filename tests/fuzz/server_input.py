"""Bytes from a client, through the real connection, session, hub and rooms. The socket and the store are made up."""

import asyncio
import atexit
import logging
from functools import cache
from logging.handlers import BufferingHandler
from random import Random

from shorewalk_protocol.codecs import JSON, MSGPACK, BadMessage
from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_server.hub import Hub, Settings
from shorewalk_server.limits import Limits
from shorewalk_server.net.connection import Connection
from shorewalk_server.net.context import READ_BYTES
from shorewalk_server.net.http.origin_policy import OriginPolicy
from shorewalk_server.net.server import Server
from tests.simulation.store import Disk, SimulatedStore
from tests.support.raw import BINARY, CLOSE, PING, TEXT, UPGRADE, frame, http_request, request
from tests.support.tables import create_room

from .parsers import CHALLENGE, MATCH, PUZZLE, may_refuse

SERVER_ERROR = b"\x88\x02" + (1011).to_bytes(2)
# Stands for the id of a room in which the client is the host. It is as long as one.
ROOM = "r" * 20


class NoEngines:
    async def ask(self, question, address, *, analysis=False):
        raise Refused(ErrorCode.SLOW_DOWN, "No engines here.")


class InstantStore(SimulatedStore):
    """Never slow or away. A disk would hold the fuzzer to a few hundred inputs a second."""

    async def call(self, work, faults=(), routine=False):
        return work()

    def wipe(self):
        self._disk = Disk()


class Socket:
    def __init__(self):
        self.written = []
        self.write = self.written.append

    def get_extra_info(self, name):
        return ("127.0.0.1", 1) if name == "peername" else self

    def __getattr__(self, name):
        return lambda *arguments: False


@cache
def _world():
    """One loop and one server for all inputs."""
    loop = asyncio.new_event_loop()
    atexit.register(loop.close)

    async def start():
        store = InstantStore(Disk(), chaos=None, shared=False)
        hub = Hub(store, NoEngines(), Settings(Limits().without_rates(), rng=Random()))
        await hub.clock.tick()
        return Server(hub, OriginPolicy(), None)

    return loop, loop.run_until_complete(start())


async def _converse(server, data, in_a_room):
    hub, socket, connection = server.context.service.hub, Socket(), Connection(server.context, server.connections)
    # So that an input which fails also fails alone.
    hub.store.wipe()
    hub.settings.rng.seed(0)
    connection.connection_made(socket)

    def feed(data):
        for start in range(0, len(data), READ_BYTES):
            piece = data[start : start + READ_BYTES]
            connection.get_buffer(-1)[: len(piece)] = piece
            connection.buffer_updated(len(piece))

    if in_a_room:
        feed(http_request("/ws", headers=UPGRADE) + request("hello", name="Ann"))
        await _answered(connection)
        game = ("walk-the-dog", {"number": 1}) if b"piece" in data else ("four-shore", {})
        room = await create_room(hub, connection.session._caller.player, "room", *game)
        feed(request("join", room=room.id) + request("act", room=room.id, action={"type": "add-bot", "level": "easy"}))
        await _answered(connection)
        socket.written.clear()
        data = data.replace(ROOM.encode(), room.id.encode())
    else:
        # A client waits for the handshake's answer before it sends frames.
        request_head, end, data = data.partition(b"\r\n\r\n")
        feed(request_head + end)
    feed(data)
    await _answered(connection)
    connection.connection_lost(None)
    if connection.session is not None:
        await connection.session.ended
    return b"".join(socket.written)


async def _answered(connection):
    if connection._responding is not None:
        await connection._responding
    while (session := connection.session) and not session.ended.done():
        if not session.waiting:
            break
        await asyncio.sleep(0)
    await asyncio.sleep(0)


def _run(data, *, in_a_room):
    (loop, server), errors = _world(), BufferingHandler(1000)
    errors.setLevel(logging.ERROR)
    logging.getLogger().addHandler(errors)
    try:
        written = loop.run_until_complete(_converse(server, data, in_a_room))
    finally:
        logging.getLogger().removeHandler(errors)
    assert not errors.buffer, errors.format(errors.buffer[0])
    assert not written.endswith(SERVER_ERROR) and not written.startswith(b"HTTP/1.1 500")
    return written


def connection(data):
    return _run(data, in_a_room=False).startswith((b"HTTP/1.1 101", b"HTTP/1.1 200"))


def _message(codec, data):
    # Most inputs end here, and setting up a room takes far longer.
    decoded = None
    with may_refuse(BadMessage):
        decoded = codec.decode_request(data)
    if decoded is None:
        return False
    written = _run(frame(BINARY if codec.binary else TEXT, data), in_a_room=True)
    assert written, "every message is answered"
    return b"bad-" not in written


def json(data):
    return _message(JSON, data)


def msgpack(data):
    return _message(MSGPACK, data)


_FLOTSAM = {"rules": "flotsam", "area": "...#/..../....", "line": 3, "waves": False, "diagonals": True}
_ACTIONS = [
    {"type": "place", "cell": "a1"},
    {"type": "put", "piece": "blue", "walker": "b5", "dog": "b4"},
    {"type": "lift", "piece": "red"},
    {"type": "ask", "what": "draw"},
    {"type": "arrange", "starfish": "bot-3", "starts": "crab"},
    {"type": "switch", "game": "four-shore", "options": _FLOTSAM | {"opening": ["b1", "c2"]}},
    {"type": "switch", "game": "walk-the-dog", "options": {"number": 80}},
    {"type": "remove", "player": "bot-3"},
    {"type": "vouch", "player": "bot-3", "yes": True},
    {"type": "import", "text": PUZZLE},
]
_REQUESTS = [
    {"type": "hello", "name": "Zoë 👩\u200d👧", "token": "a" * 22, "bot": True},
    {"type": "create", "game": "four-shore", "options": {"clock": {"seconds": 60.5, "increment": 2}, "hints": True}},
    {"type": "create", "game": "walk-the-dog", "options": {"challenge": CHALLENGE}},
    {"type": "join", "code": "2568-CFHJ-KMRT", "watch": True},
    {"type": "signal", "room": ROOM, "gesture": {"type": "point", "cell": "j10"}},
    {"type": "list-rooms", "after": "a"},
    {"type": "list-records", "room": ROOM, "before": 9, "limit": 5},
    {"type": "replay", "room": ROOM, "number": 1},
    {"type": "replay", "text": MATCH},
    {"type": "analyse", "moves": ["b1", "c2"], "options": _FLOTSAM},
    *({"type": "act", "room": ROOM, "action": action, "version": 3, "since": 1} for action in _ACTIONS),
]
_BROWSER = {"Origin": "http://127.0.0.1", "Sec-WebSocket-Protocol": "shorewalk.v1.json", "X-Forwarded-For": "[::1]:1"}
_FRAMES = frame(TEXT, b"{", fin=False) + frame(PING, b"hi") + frame(0, b"}") + frame(CLOSE, b"\x03\xe8bye")

SAMPLES = {
    connection: [
        http_request("/ws", headers=UPGRADE | _BROWSER) + request("ping") + _FRAMES,
        http_request("/healthz?a", "HEAD"),
        http_request(
            "/", headers={"Accept-Encoding": "gzip, br;q=0.5", "If-None-Match": 'W/"1"', "Accept-Language": "de"}
        ),
    ],
    json: [JSON.encode({"id": "1", **fields}) for fields in _REQUESTS],
    msgpack: [MSGPACK.encode({"id": "1", **fields}) for fields in _REQUESTS],
}
