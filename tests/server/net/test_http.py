import asyncio
import json
from pathlib import Path

import pytest

from tests.support.raw import PING, UPGRADE, Raw, fetch, frame, handshake, http_request, request

SCHEMA = Path(__file__).parents[3] / "protocol" / "schema.json"


async def test_a_health_check_needs_no_host_and_may_add_a_query(server):
    with await Raw.open(server) as raw:
        raw.send(b"GET /healthz?from=balancer HTTP/1.0\r\n\r\n")
        answer = await raw.answer()
    assert (answer.status, answer.body, answer.headers["Cache-Control"]) == (200, b"ok\n", "no-store")


async def test_the_schema_is_served(server):
    answer = await fetch(server, "/schema.json")
    assert answer.headers["Content-Type"] == "application/json"
    assert json.loads(answer.body) == json.loads(SCHEMA.read_bytes())


@pytest.mark.parametrize("path", ["/healthz", "/schema.json", "/nowhere"])
async def test_head_is_get_without_the_body(server, path):
    got, headed = await fetch(server, path), await fetch(server, path, "HEAD")
    assert (headed.status, headed.headers, headed.body) == (got.status, got.headers, b"")
    assert int(headed.headers["Content-Length"]) == len(got.body) > 0


async def test_other_methods_are_refused(server):
    answer = await fetch(server, "/healthz", "DELETE")
    assert (answer.status, answer.headers["Allow"]) == (405, "GET, HEAD")


@pytest.mark.parametrize("path", ["/nowhere", "/../__init__.py", "/%2e%2e/__init__.py", "//etc/passwd", "*", "/ws/"])
async def test_nothing_else_is_served(server, path):
    assert (await fetch(server, path)).status == 404


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"\x16\x03\x01\x02\x00\x01\r\n", 400),
        (b"GET /\r\n\r\n", 400),
        (http_request("/", headers={"Host": None}), 400),
        (b"GET /\xff HTTP/1.1\r\n\r\n", 400),
        (http_request("/", "POST", {"Content-Length": 2}) + b"hi", 400),
        (http_request("/" + "a" * 33000), 431),
        (http_request("/", headers={"Cookie": "a" * 33000}), 431),
        (http_request("/", headers={f"X-{number}": "a" * 1000 for number in range(100)}), 431),
        (http_request("/ws"), 426),
        (http_request("/ws", headers=UPGRADE | {"Sec-WebSocket-Version": 8}), 400),
    ],
    ids=["tls", "0.9", "no-host", "not-ascii", "body", "path", "header", "headers", "no-upgrade", "old-websocket"],
)
async def test_a_bad_request_is_told_why(server, sent, status):
    with await Raw.open(server) as raw:
        raw.send(sent)
        answer = await raw.answer()
    assert answer.status == status
    assert len(answer.body) == int(answer.headers["Content-Length"]) > 20


async def test_the_cookies_of_other_programs_on_this_machine_do_no_harm(server):
    assert (await handshake(server, {f"X-{number}": "a" * 7000 for number in range(4)})).status == 101


async def test_a_client_that_closes_its_half_still_gets_its_response(server):
    with await Raw.open(server) as raw:
        raw.send(http_request("/schema.json"))
        raw.writer.write_eof()
        answer = await raw.answer()
    assert len(answer.body) == int(answer.headers["Content-Length"])


@pytest.mark.parametrize("path", ["/ws", "/healthz"])
@pytest.mark.parametrize("rubbish", [b"\xff" * 20, frame(8), frame(PING) + frame(8, b"\x03"), http_request()])
async def test_rubbish_after_a_request_ends_only_that_connection(server, path, rubbish):
    with await Raw.open(server) as raw:
        raw.send(http_request(path, headers=UPGRADE) + rubbish)
        await raw.hung_up()
    assert (await fetch(server, "/healthz")).status == 200
    assert "Traceback" not in server.output


async def test_a_request_may_come_in_one_piece_with_the_handshake_or_byte_by_byte(server):
    whole = http_request("/ws", headers=UPGRADE) + request("hello", name="Ann")
    for pieces in [whole], [bytes([byte]) for byte in whole]:
        with await Raw.open(server) as raw:
            for piece in pieces:
                raw.send(piece)
                await asyncio.sleep(0)
            assert (await raw.answer()).status == 101
            assert (await raw.message())["type"] == "welcome"
