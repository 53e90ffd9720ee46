"""A foreign web page cannot use the server, and everyone else can."""

import pytest

from tests.support.raw import Raw, fetch, handshake
from tests.support.servers import ServerProcess


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    flags = ["--public-url", "https://games.example/shore/", "--allow-host", "beach.example"]
    flags += ["--allow-origin", "https://club.example:8443"]
    with ServerProcess(tmp_path_factory.mktemp("told") / "rooms.sqlite", *flags) as running:
        yield running


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("127.0.0.1:8440", "http://127.0.0.1:8440"),
        ("localhost:8440", "http://localhost:8440"),
        ("[::1]:8440", "http://[::1]:8440"),
        ("192.168.1.20:8440", "http://192.168.1.20:8440"),
        ("Attic.local:8440", "http://attic.local:8440"),
        ("attic", "http://attic"),
        ("any.example", None),
    ],
)
async def test_the_home_network_and_bots_need_no_flag(server, host, origin):
    assert (await handshake(server, {"Host": host, "Origin": origin})).status == 101


@pytest.mark.parametrize(
    ("host", "origin", "flag"),
    [
        ("192.168.1.20:8440", "https://foreign.example", "--allow-origin https://foreign.example"),
        ("192.168.1.20:8440", "http://192.168.1.21:8440", "--allow-origin http://192.168.1.21:8440"),
        ("localhost:8440", "http://localhost:3000", "--allow-origin http://localhost:3000"),
        ("localhost:8440", "http://localhost.foreign.example:8440", "--allow-origin"),
        ("localhost:8440", "null", "--allow-origin null"),
        ("localhost:8440", "", "--allow-origin"),
        ("localhost:8440", "http://[", "--allow-origin"),
        # A stranger's name that was pointed at the home network is its own origin.
        ("rebound.example:8440", "http://rebound.example:8440", "--allow-host rebound.example"),
        ("127.0.0.1.rebound.example", "http://127.0.0.1.rebound.example", "--allow-host"),
        ("games.example.rebound.example", "https://games.example.rebound.example", "--allow-host"),
    ],
)
async def test_a_foreign_page_is_refused_and_the_flag_is_named(server, told, host, origin, flag):
    for each in server, told:
        answer = await handshake(each, {"Host": host, "Origin": origin})
        assert answer.status == 403
        assert flag in answer.body.decode()


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("games.example", "https://games.example"),
        ("127.0.0.1:8440", "https://games.example"),
        ("beach.example", "https://beach.example"),
        ("beach.example", "https://beach.example:8443"),
        ("games.example", "https://club.example:8443"),
    ],
    ids=["proxy-keeps-host", "proxy-rewrites-host", "allow-host", "proxy-drops-port", "allow-origin"],
)
async def test_the_flags_let_proxies_and_friends_in(server, told, host, origin):
    assert (await handshake(server, {"Host": host, "Origin": origin})).status == 403
    assert (await handshake(told, {"Host": host, "Origin": origin})).status == 101


async def test_the_page_is_not_served_under_a_foreign_name_but_health_is(server, told):
    refused = await fetch(server, "/", headers={"Host": "games.example"})
    assert refused.status == 403
    assert b"--allow-host games.example" in refused.body
    assert (await fetch(server, "/", headers={"Host": "games.example:port"})).status == 403
    assert (await fetch(told, "/", headers={"Host": "games.example"})).status != 403
    assert (await fetch(server, "/healthz", headers={"Host": "games.example"})).status == 200
    with await Raw.open(server) as balancer:
        balancer.send(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert (await balancer.answer()).status == 200


async def test_the_host_reads_in_the_log_which_flag_is_missing_once_and_safely(start_server):
    server = start_server()
    for _ in range(3):
        await handshake(server, {"Origin": "https://club.example\x9b31m"})
    assert server.output.count("--allow-origin https://club.example") == 1
    assert "\x9b" not in server.output
