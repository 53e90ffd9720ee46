import asyncio
import json
import signal

import msgpack
import pytest

from shorewalk_protocol.close_codes import CloseCode
from tests.support.raw import BINARY, CLOSE, PING, PONG, TEXT, Raw, fetch, frame, handshake, request


@pytest.mark.parametrize(
    ("offered", "chosen", "opcode"),
    [
        (None, None, TEXT),
        ("shorewalk.v1.json", "shorewalk.v1.json", TEXT),
        ("shorewalk.v1.msgpack", "shorewalk.v1.msgpack", BINARY),
        ("shorewalk.v9.cbor, shorewalk.v1.json", "shorewalk.v1.json", TEXT),
    ],
)
async def test_the_subprotocol_decides_the_encoding(server, offered, chosen, opcode):
    headers = {"Sec-WebSocket-Protocol": offered, "Sec-WebSocket-Extensions": "permessage-deflate"}
    answer = await handshake(server, headers)
    assert answer.headers.get("Sec-WebSocket-Protocol") == chosen
    assert "Sec-WebSocket-Extensions" not in answer.headers
    with await Raw.websocket(server, None, headers=headers) as raw:
        raw.send(request("ping"))
        got, data = await raw.next_frame()
    assert got == opcode
    assert (json.loads if opcode == TEXT else msgpack.unpackb)(data)["type"] == "pong"


async def test_an_unknown_subprotocol_is_told_the_known_ones(server):
    answer = await handshake(server, {"Sec-WebSocket-Protocol": "chat"})
    assert answer.status == 400
    assert b"shorewalk.v1.json" in answer.body


async def test_a_fragmented_message_may_split_a_letter_and_have_pings_inside(server):
    whole = json.dumps({"type": "ping", "id": "さくら"}, ensure_ascii=False).encode()
    middle = b"".join(frame(0, bytes([byte]), fin=False) for byte in whole[1:])
    with await Raw.websocket(server, None) as raw:
        raw.send(frame(TEXT, whole[:1], fin=False) + frame(PING, b"there?") + middle + frame(0) + request("ping", "2"))
        assert await raw.next_frame() == (PONG, b"there?")
        assert [(await raw.message())["id"] for _ in range(2)] == ["さくら", "2"]


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (frame(CLOSE, (1000).to_bytes(2)), CloseCode.NORMAL),
        (b"\x81\x02{}", CloseCode.PROTOCOL_ERROR),
        (frame(3), CloseCode.PROTOCOL_ERROR),
        (frame(0, b"{}"), CloseCode.PROTOCOL_ERROR),
        (frame(PING, bytes(126)), CloseCode.PROTOCOL_ERROR),
        (b"\x81\xff" + (2**62).to_bytes(8), CloseCode.TOO_BIG),
        (frame(TEXT, bytes(40000), fin=False) + frame(0, bytes(40000)), CloseCode.TOO_BIG),
    ],
    ids=["goodbye", "unmasked", "opcode", "stray-fragment", "long-ping", "huge-length", "big-in-fragments"],
)
async def test_close_codes(server, sent, code):
    with await Raw.websocket(server) as raw:
        raw.send(sent)
        assert await raw.close_code() == code
        assert await raw.hung_up() == b""


NOT_UTF8 = {
    "stray": b"\x80",
    "latin-1": b"Zo\xeb!",
    "overlong": b"\xc0\xaf",
    "surrogate": b"\xed\xa0\x80",
    "too-high": b"\xf4\x90\x80\x80",
}
WAYS_TO_SEND = {
    "alone": lambda text: frame(TEXT, text),
    "before-more": lambda text: frame(TEXT, text) + frame(PING) + request("ping") + frame(CLOSE, (1000).to_bytes(2)),
    "first-fragment": lambda text: frame(TEXT, text, fin=False),
    "byte-by-byte": lambda text: frame(TEXT, fin=False) + b"".join(frame(0, bytes([each]), False) for each in text),
    "close-reason": lambda text: frame(CLOSE, (1000).to_bytes(2) + text),
}


@pytest.mark.parametrize(
    "sent",
    [
        *(
            pytest.param(way(NOT_UTF8[text]), id=f"{text}-{name}")
            for text in NOT_UTF8
            for name, way in WAYS_TO_SEND.items()
        ),
        pytest.param(frame(TEXT, b"\xe3\x81"), id="cut-short"),
        pytest.param(frame(TEXT, b"\xe3", fin=False) + frame(0, b"\x81"), id="cut-short-in-fragments"),
    ],
)
async def test_text_that_is_not_utf8_closes_at_once_and_nothing_after_it_counts(server, sent):
    with await Raw.websocket(server) as raw:
        raw.send(sent)
        opcode, data = await raw.next_frame()
        assert (opcode, int.from_bytes(data[:2])) == (CLOSE, CloseCode.INVALID_TEXT)
        assert await raw.hung_up() == b""


async def test_text_in_any_script_and_binary_fragments_after_it_are_let_in(server):
    packed = msgpack.packb({"type": "ping", "id": "2"})
    with await Raw.websocket(server, None) as raw:
        raw.send(frame(TEXT, '{"type": "ping", "id": "さくら\U0010ffff"}'.encode()))
        assert (await raw.message())["id"] == "さくら\U0010ffff"
        raw.send(request("ping", "1") + frame(BINARY, packed[:1], fin=False) + frame(0, packed[1:]))
        assert [(await raw.message())["id"] for _ in range(2)] == ["1", "2"]


async def test_requests_take_effect_in_the_order_sent(server, wire):
    ann = await wire(server)
    room, _ = await ann.host("walk-the-dog", number=1)
    ids = [
        await ann.send("act", room=room, action={"type": "lock", "locked": number % 2 == 0}) for number in range(1500)
    ]
    await ann.hears(lambda message: message.get("id") == ids[-1])
    done = [message for message in ann.heard if message["type"] == "done"]
    assert [message["id"] for message in done] == ids
    assert [message["version"] for message in done] == list(range(3, 1503))
    assert not (await ann.view(room, version=1502))["locked"]


async def test_a_reader_who_stalls_misses_versions_and_then_gets_the_latest(server, wire):
    ann = await wire(server)
    room, codes = await ann.host()
    with await Raw.websocket(server, narrow=True) as slow:
        await slow.ask("join", code=codes["watch"])
        for _ in range(800):
            last = (await ann.ok("act", room=room, action={"type": "lock"}))["version"]
        versions = [0]
        while versions[-1] < last:
            if (message := await slow.message())["type"] == "update":
                versions.append(message["version"])
        assert versions == sorted(set(versions))
        assert len(versions) < 600
        assert (await slow.ask("ping"))["type"] == "pong"


@pytest.mark.long
async def test_the_heartbeat(start_server, wire):
    server = start_server("--limit", "silence-seconds=3", "--limit", "hello-seconds=3")
    quiet, shy = await wire(server), await wire(server, None)
    assert (await shy.ok("ping"))["now"] > 1_700_000_000_000
    with await Raw.websocket(server) as deaf, await Raw.open(server) as mute:
        mute.send(b"GET / HTTP/1.1\r\n")
        assert await deaf.next_frame() == (PING, b"")
        assert await deaf.close_code() == CloseCode.UNRESPONSIVE
        assert await mute.hung_up() == b""
    assert await shy.closed() == CloseCode.NO_HELLO
    # It came first and has said nothing since its hello, but its library answers pings.
    await quiet.ok("ping")

    # The server sleeps for longer than it lets a client be silent, and blames nobody for it.
    server.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(3.5)
    server.process.send_signal(signal.SIGCONT)
    await fetch(server, "/healthz")
    await quiet.ok("ping")

    assert await asyncio.to_thread(server.stop) == 0
    assert await quiet.closed() == CloseCode.RESTARTING
