"""One server behind nginx, with TLS and under /games/."""

import asyncio
import http.client
import json
import re
import ssl
from contextlib import closing
from urllib.parse import urljoin, urlsplit

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.nginx import Nginx, certificate
from tests.support.raw import coming_from
from tests.support.servers import wait_for
from tests.support.wire import play


@pytest.fixture
def nginx(tmp_path, monkeypatch):
    tls = certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(tls[0]))
    return Nginx(tmp_path, tls)


def get(url):
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    with closing(http.client.HTTPSConnection(parts.netloc, context=ssl.create_default_context())) as connection:
        connection.request("GET", parts.path)
        response = connection.getresponse()
        return response.status, response.getheader("Location") or response.read().decode(errors="replace")


async def test_page_socket_and_links_all_work_under_a_path(nginx, start_server, player, wire):
    server = start_server("--public-url", nginx.url)
    assert f"Others open {nginx.url}" in server.output
    with nginx.over(server):
        assert get(nginx.url.rstrip("/")) == (301, nginx.url)
        status, page = get(nginx.url)
        listing = re.search(r'href="([^"]+/files.json)"', page)[1]
        files = [urljoin(listing, name) for name in json.loads(get(urljoin(nginx.url, listing))[1]) if "/" not in name]
        assert status == 200 and any(file.endswith(".js") for file in files)
        assert {file: get(urljoin(nginx.url, file))[0] for file in files} == dict.fromkeys(files, 200)
        await wire(nginx, origin=f"https://127.0.0.1:{nginx.port}")

        # The host is on the server's own machine, and the guest has only the link.
        room = await (await player(server, "Ann")).create("four-shore")
        link = (await room.links()).play
        assert link.startswith(f"{nginx.url}#")
        guest = await (await player(link, "Ben")).join(link)
        await room.until(lambda view: view.turn)
        await room.place("c")
        assert (await guest.until(lambda view: view.moves)).moves == ("c1",)


@pytest.mark.parametrize("mark", ["%23", "%2523"])
def test_a_link_with_an_escaped_mark_leads_to_its_room_and_reaches_no_log(nginx, start_server, mark):
    server, link = start_server(), f"{nginx.url}{mark}7KMC-49XT-HW2R"
    logging = {"server_name example.org;": "server_name example.org; access_log /dev/stderr;"}
    with nginx.over(server, changes=logging):
        status, location = get(link)
        assert (status, urljoin(link, location)) == (302, f"{nginx.url}#7KMC-49XT-HW2R")
        server.kill()
        assert get(link)[0] == get(f"{nginx.url}plain")[0] == 502
        wait_for(lambda: (nginx.folder / "log").read_text().count("GET /games/plain") == 2, "both logs")
    assert "7KMC" not in (nginx.folder / "log").read_text() + server.output


@pytest.mark.long
async def test_a_quiet_connection_outlasts_a_proxy_that_drops_idle_links(nginx, start_server, wire, server):
    # It pings every 2 seconds where the default is 20, and nginx's 60 seconds shrink in step.
    pinging = start_server("--limit", "silence-seconds=6")
    impatient = {"proxy_read_timeout 60s": "proxy_read_timeout 6s"}
    control = Nginx(nginx.folder.parent, nginx.tls)
    with nginx.over(pinging, changes=impatient), control.over(server, changes=impatient):
        ann, ben = [await wire(nginx, name, ping_interval=None) for name in ("Ann", "Ben")]
        room, _ = await ann.host("four-shore", ben)
        # A later connection, whose server pings too seldom for this proxy, is dropped.
        assert await (await wire(control, ping_interval=None)).closed() == 1006
        assert (await play(room, ann, ben, "cd"))["moves"] == ["c1", "d1"]


@pytest.mark.parametrize(("trusted", "second_gets_in"), [("127.0.0.1", True), ("192.0.2.0/24", False)])
async def test_the_proxy_s_word_for_an_address_counts_only_if_it_is_trusted(
    nginx, start_server, wire, trusted, second_gets_in
):
    server = start_server("--trusted-proxy", trusted, "--limit", "connections-per-address=1")

    async def gets_in(address, **settings):
        try:
            return bool(await wire(nginx, local_addr=(address, 0), **settings))
        except InvalidStatus as refusal:
            assert refusal.response.status_code == 429
            return False

    with nginx.over(server):
        assert await gets_in("127.0.0.2")
        assert not await gets_in("127.0.0.2", **coming_from("198.51.100.1"))
        assert await gets_in("127.0.0.3") == second_gets_in


async def test_the_cluster_s_probe_counts_against_its_player_s_own_address(start_server, wire, tmp_path):
    server = start_server("--trusted-proxy", "127.0.0.1", "--limit", "frames-per-second=20")
    with Nginx(tmp_path).over(server) as nginx:
        assert all(await asyncio.gather(*(wire(nginx, local_addr=(f"127.0.1.{each}", 0)) for each in range(1, 100))))
