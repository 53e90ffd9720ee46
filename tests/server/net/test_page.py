"""The page's files, as HTTP delivers them."""

import gzip
import json
import re
import socket
from email.parser import BytesParser
from pathlib import Path

import pytest

from tests.support.servers import PATIENCE

WEB = Path(__file__).parents[3] / "client" / "shorewalk_client" / "bundle"


def fetch(server, path, *headers, method="GET", version="1.1", host="localhost"):
    """The status, headers and body, with the path sent exactly as given."""
    lines = [f"{method} {path} HTTP/{version}", *([f"Host: {host}"] if host else []), *headers, "", ""]
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
        connection.sendall("\r\n".join(lines).encode())
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    first, _, rest = head.partition(b"\r\n")
    return int(first.split()[1]), BytesParser().parsebytes(rest), body


def folder_of(server):
    return re.search(r'"(static/[0-9a-f]{16}/)files.json"', fetch(server, "/")[2].decode())[1]


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("main.js", "text/javascript"),
        ("styles.css", "text/css"),
        ("texts/ja.json", "application/json"),
        ("pictures.svg", "image/svg+xml"),
        ("icon.png", "image/png"),
        ("manifest.webmanifest", "application/manifest+json"),
    ],
)
def test_a_file_comes_whole_and_is_not_open_to_guessing(server, path, kind):
    status, headers, body = fetch(server, f"/{folder_of(server)}{path}")
    assert headers["Cache-Control"] == "public, max-age=31536000, immutable"
    assert (status, headers.get_content_type(), body) == (200, kind, (WEB / path).read_bytes())
    assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "no-referrer")


def test_no_shared_cache_keeps_the_page_or_the_answer_for_another_version(server):
    assert fetch(server, "/")[1]["Cache-Control"].startswith("private")
    status, headers, _ = fetch(server, f"/static/{'0' * 16}/main.js")
    assert (status, headers["Cache-Control"]) == (404, "no-store")


def test_head_http_1_0_and_a_query_all_work(server):
    page = (WEB / "index.html").read_bytes().replace(b"static/VERSION/", folder_of(server).encode())
    assert fetch(server, "/index.html")[2] == page
    assert fetch(server, "/?from=chat&to=/main.js")[2] == page
    assert fetch(server, "/", version="1.0", host=None)[2] == page
    status, headers, body = fetch(server, "/", method="HEAD")
    assert (status, headers["Content-Length"], body) == (200, str(len(page)), b"")


def test_the_policy_allows_nothing_unsafe_and_names_only_the_pages_own_socket(server):
    policy = fetch(server, "/", host="tablet.lan:8440")[1]["Content-Security-Policy"]
    rules = dict(rule.split(maxsplit=1) for rule in policy.split("; "))
    assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
    assert re.fullmatch(r"'self' 'sha256-[\w+/]{43}='", rules["script-src"])
    assert rules["connect-src"] == "'self' ws://tablet.lan:8440 wss://tablet.lan:8440"
    assert not re.search(r"unsafe|\*|data:|blob:", policy)
    assert fetch(server, "/", host="a; script-src *")[1]["Content-Security-Policy"].endswith("connect-src 'self'")


def test_the_policy_names_the_public_address_that_a_proxy_hides(start_server):
    server = start_server("--public-url", "https://games.example.org/shore/")
    assert "wss://games.example.org" in fetch(server, "/")[1]["Content-Security-Policy"].split()


@pytest.mark.parametrize(
    ("accepted", "packed"),
    [
        ("gzip", True),
        ("br, GZIP;q=0.5", True),
        ("*", True),
        ("br", False),
        ("gzip; q=0", False),
        ("*, gzip;q=0.0", False),
    ],
)
def test_gzip_goes_only_to_those_who_take_it(server, accepted, packed):
    _, headers, body = fetch(server, "/main.js", f"Accept-Encoding: {accepted}")
    assert (headers["Content-Encoding"], headers["Vary"]) == ("gzip" if packed else None, "Accept-Encoding")
    assert int(headers["Content-Length"]) == len(body)
    assert (gzip.decompress(body) if packed else body) == (WEB / "main.js").read_bytes()


def test_a_file_that_has_not_changed_is_not_sent_again(server):
    tag, other = (fetch(server, path)[1]["ETag"] for path in ("/main.js", "/styles.css"))
    for known in tag, tag.removeprefix("W/"), f"{other}, {tag}", "*":
        status, headers, body = fetch(server, "/main.js", f"If-None-Match: {known}")
        assert (status, headers["ETag"], headers["Cache-Control"], body) == (304, tag, "no-cache", b"")
    assert fetch(server, "/main.js", f"If-None-Match: {other}")[0] == 200


@pytest.mark.parametrize(
    "path",
    [
        "/../__init__.py",
        "/%2e%2e/__init__.py",
        "/ui/../../py.typed",
        "/..\\__init__.py",
        "/../../../protocol/schema.json",
        f"/{WEB}/main.js",
        "/kit",
        "/ui/",
        "/main.js%00",
        "/sources.sha256",
        "/../web/main.js",
    ],
)
def test_no_path_reaches_another_file(server, path):
    assert fetch(server, path)[0] == 404


def test_every_address_in_the_page_is_relative():
    manifest = json.loads((WEB / "manifest.webmanifest").read_text())
    named = [
        *re.findall(r'(?:href|src)="([^"]*)"', (WEB / "index.html").read_text("utf-8").replace("static/VERSION/", "")),
        *(icon["src"] for icon in manifest["icons"]),
    ]
    assert len(named) > 5
    assert [name for name in named if name.startswith("/") or not (WEB / name).is_file()] == []


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("de-AT,en;q=0.8", "de"), ("pl, nb;q=0.9", "no"), ("ZH-Hant", "zh"), ("pl", "en"), ("../main.js", "en")],
)
def test_the_words_for_a_browser_that_runs_no_script_are_in_its_language(server, accepted, language):
    _, headers, body = fetch(server, "/", f"Accept-Language: {accepted}")
    words = json.loads((WEB / "texts" / f"{language}.json").read_bytes())["page.cannot-run"]
    assert f'lang="{language}">{words}<' in body.decode() and "Accept-Language" in headers["Vary"]


def test_safari_asks_for_the_page_each_time_where_its_cookie_could_be_cut_short(server, start_server):
    public = start_server("--public-url", "https://games.example.org/")
    safari, chrome = "User-Agent: AppleWebKit/605.1.15 Safari/604.1", "User-Agent: AppleWebKit/537.36 Safari/537.36"
    assert fetch(public, "/", safari)[1]["Cache-Control"] == "private, no-cache"
    assert all(
        "max-age" in fetch(at, "/", agent)[1]["Cache-Control"] for at, agent in [(public, chrome), (server, safari)]
    )
