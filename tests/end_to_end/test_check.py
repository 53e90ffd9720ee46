"""`shorewalk check`, against deployments that are right and deployments with one mistake each."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urljoin

import pytest
from click.testing import CliRunner

from shorewalk_client.commands import main
from shorewalk_client.commands.checking.page_files import named_in
from shorewalk_client.commands.checking.target import Target
from shorewalk_server.rooms.storing import decode_room
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import ids_of_kind
from tests.support.nginx import Nginx, certificate
from tests.support.raw import fetch, until_status
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE, free_port


def check(url, *flags):
    result = CliRunner().invoke(main, ["check", "--timeout", str(PATIENCE), url, *flags], catch_exceptions=False)
    assert result.exit_code == ("FAIL" in result.output)
    return result.output


def failure(url, *flags):
    """The step that failed, and all that is said about it."""
    step, said = check(url, *flags).partition("FAIL")[2].split(maxsplit=1)
    assert "Likely cause: " in said
    return step, said


@pytest.fixture
def behind_nginx(tmp_path, monkeypatch):
    with ExitStack() as stack:

        def start(*servers, changes=None, tls=True, **kind):
            files = certificate(tmp_path, **kind)
            monkeypatch.setenv("SSL_CERT_FILE", str(files[0]))
            return stack.enter_context(Nginx(tmp_path, files if tls else None).over(*servers, changes=changes)).url

        yield start


async def rooms_left(place):
    store = await open_store(str(place), serving=False)
    rooms = [decode_room((await store.load(name)).document) for name in await ids_of_kind(store, "room", "", 9)]
    await store.close()
    return [not room.deleted for room in rooms]


async def test_a_sound_deployment_passes_every_step_and_is_left_with_no_room(start_server, behind_nginx):
    server = start_server()
    # The site has a rule of its own for scripts, and lets in only those who say who they are.
    site = {"location ^~": r"if ($http_user_agent = '') { return 403; } location ~ \.js$ { return 404; } location ^~"}
    link = f"{behind_nginx(server, changes=site)}#7KMC-49XT-HW2R"
    lines = (await asyncio.to_thread(check, link, "--idle", "0.1")).splitlines()
    verdicts = {step: verdict for verdict, step, *_ in map(str.split, lines[1:-1]) if verdict in ("ok", "note")}
    assert verdicts.pop("delay") in ("ok", "note")
    assert verdicts == dict.fromkeys(
        ["address", "TLS", "health", "page", "websocket", "origin", "links", "move", "idle"], "ok"
    )
    assert "7KMC" not in "".join(lines)
    assert await rooms_left(server.store) == [False]


def test_what_works_but_is_unwise_gets_a_note(start_server, behind_nginx):
    server = start_server("--allow-origin", "*", "--public-url", "http://elsewhere.invalid/")
    said = check(behind_nginx(server, days=2))
    assert {"TLS", "origin", "links"} <= {line.split()[1] for line in said.splitlines() if line.startswith("note")}


@pytest.mark.parametrize(
    ("old", "new", "step", "cause"),
    [
        ("proxy_set_header Upgrade $http_upgrade;", "", "websocket", "Upgrade and Connection"),
        ("proxy_set_header Host $host;", "", "origin", "Host header"),
        ("/;\n        proxy_http", ";\n        proxy_http", "health", "path prefix"),
        ("Host $host", "Host games.example.org", "page", "--allow-host games.example.org"),
        ("proxy_http_version 1.1;", "deny all;", "health", "blocks this address"),
        ("proxy_http_version 1.1;", "return 200 'Welcome to my site';", "health", "Another program"),
        ("proxy_http_version 1.1;", "return 301 /moved/;", "health", "redirects to https://127.0.0.1"),
        ("location ^~", "location /games/ws { return 302 /login; } location ^~", "websocket", "/login"),
        ("location ^~", r"location ~ \.js$ { return 404; } location", "page", ".js got HTTP 404"),
        ("location ^~", r"location ~ \.css$ { default_type text/html; return 200; } location", "page", "text/html"),
        ("proxy_http_version 1.1;", "return 403 'No\x1b[2J entry';", "health", "No\ufffd[2J entry"),
    ],
)
def test_a_mistake_in_the_proxy_is_named(server, behind_nginx, old, new, step, cause):
    failed, said = failure(behind_nginx(server, changes={old: new}))
    assert failed == step and cause in said


@pytest.mark.parametrize(
    ("kind", "text", "named"),
    [
        (
            "html",
            '<link href="a.css"><script src=b/c.js></script><a href="x"><img src="//x.invalid/x">',
            "a.css b/c.js",
        ),
        ("json", '["main.js","club/texts/da.json"]', "main.js club/texts/da.json"),
    ],
)
def test_the_page_s_files_are_found_in_its_html_and_in_its_list(kind, text, named):
    here = "https://example.org/games/built/files.json"
    assert named_in(here, f"text/{kind}", text) == [urljoin(here, name) for name in named.split()]


@pytest.mark.long
def test_a_proxy_that_drops_quiet_links_is_named(server, behind_nginx):
    url = behind_nginx(server, changes={"proxy_read_timeout 60s": "proxy_read_timeout 8s"})
    step, said = failure(url, "--idle", "15")
    assert step == "idle" and "Raise its time-out" in said, said


@pytest.mark.long
def test_no_websocket_stalls_over_tls(server, behind_nginx):
    """A client that reads and writes its TLS socket from two threads stalls once in some hundred tries."""
    target = Target(behind_nginx(server), PATIENCE)

    def greet(_):
        with target.websocket() as websocket:
            return websocket.ask("hello", name="Check")["type"]

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(greet, range(2000))) == {"welcome"}


def test_a_bad_certificate_is_named(server, behind_nginx, monkeypatch):
    url = behind_nginx(server, name="DNS:games.example.org")
    assert "for another name" in failure(url)[1]
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "self-signed, so browsers" in failure(url)[1]


def test_the_wrong_scheme_is_named(server, behind_nginx):
    assert "needs https://" in failure(behind_nginx(server).replace("https", "http"))[1]
    assert "does not speak TLS" in failure(behind_nginx(server, tls=False).replace("http", "https"))[1]


def test_a_server_that_is_down_or_silent_is_named(behind_nginx):
    class Down:
        port = free_port()

    assert failure(f"127.0.0.1:{Down.port}")[0] == "address"
    assert "cannot reach Shorewalk" in failure(behind_nginx(Down))[1]
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "frozen" in failure(f"127.0.0.1:{silent.getsockname()[1]}", "--timeout", "0.3")[1]


def test_an_unknown_name_is_named(monkeypatch):
    def unknown(*_):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert "DNS record" in failure("https://localhost/")[1]


async def test_nodes_with_separate_stores_and_a_redis_that_is_away_are_named(tmp_path, start_server, behind_nginx):
    with RedisProcess(tmp_path) as redis:
        nodes = [start_server(store=redis.patient_url.replace("/0", f"/{database}")) for database in range(2)]
        url = behind_nginx(*nodes, tls=False, changes={f"server 127.0.0.1:{nodes[0].port} fail_timeout=2s;\n}}": "}"})
        step, said = await asyncio.to_thread(failure, url)
        assert step == "move" and "do not share one Redis" in said
        assert [left for node in nodes for left in await rooms_left(node.store)] == [False]

    await until_status(503, lambda: fetch(nodes[0], "/healthz"))
    assert "its store does not answer" in (await asyncio.to_thread(failure, nodes[0].url))[1]
