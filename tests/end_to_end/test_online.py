"""`--online`, against stand-ins for both tunnel programs. tests/page/test_online.py plays through one."""

import http.client
import ssl
import subprocess
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.servers import BIN, clean_environment, wait_for
from tests.support.tunnels import OnlineServer, has_ended

LASTING = "https://laptop.tail0.ts.net.test:8443/"


async def each_client_has_its_own_address(server, url, wire):
    """With a limit of 2 connections, a third gets in only from another address, whatever it claims."""

    async def gets_in(address, claimed):
        headers = dict.fromkeys(["X-Forwarded-For", "CF-Connecting-IP"], claimed)
        route = {"host": "127.0.0.1", "port": server.proxy_port, "local_addr": (address, 0)}
        tls = {"ssl": ssl.create_default_context(cafile=server.cert), "server_hostname": urlsplit(url).hostname}
        try:
            return await wire(f"ws{url[4:]}ws", additional_headers=headers, origin=url[:-1], **route, **tls)
        except InvalidStatus as refusal:
            assert refusal.response.status_code == 429

    first, second, third = [await gets_in("127.0.0.2", f"198.51.100.{each}") for each in range(3)]
    assert first and second and not third and await gets_in("127.0.0.3", "198.51.100.0")
    assert (await first.ask("create", game="four-shore"))["reason"] == "not-invited"


@pytest.mark.long
async def test_tailscale_is_waited_for_keeps_its_address_and_leaves_other_funnels_alone(tmp_path, wire):
    theirs = {"Foreground": {"session": {"TCP": {"443": {"HTTPS": True}}}}}
    limit = "--limit", "connections-per-address=2"
    with OnlineServer(
        tmp_path, ["tailscale"], *limit, backups=True, logged_in=False, funnel=False, served=theirs
    ) as server:
        server.says("not logged in.*tailscale up\n.*keeps trying")
        server.set(logged_in=True)
        server.says("Tailscale says: Funnel is off.* https://login.test/f/funnel")
        server.set(funnel=True)
        server.says("For the owner's link, run shorewalk-server owner.*\nShorewalk is serving")
        address, code = server.owner_link.split("#")
        assert address == LASTING and code not in server.output
        server.says("The address has passed its check.")
        assert server.public_url() == LASTING and "has changed" not in server.output
        await each_client_has_its_own_address(server, LASTING, wire)
        wait_for(lambda: list((tmp_path / "backups").glob("*.backup")), "a backup")

        tunnel = server.tunnel
        server.kill()
        wait_for(lambda: has_ended(tunnel), "the tunnel's end")

        # The lower port has come free, and so has another program, but the family knows this address.
        (tmp_path / "bin" / "cloudflared").write_bytes(b"#!/bin/sh\nexit 1\n")
        (tmp_path / "bin" / "cloudflared").chmod(0o700)
        server.set(served={}, network=False)
        server.start().says(f"Is this machine online[?]\n.*\n.*Waiting for {LASTING}")
        server.set(network=True)
        assert server.public_url() == LASTING
        tunnel = server.tunnel
        assert server.stop() == 0
        wait_for(lambda: has_ended(tunnel), "the tunnel's end")
        assert not any(word in server.output for word in ["has changed", "cloudflared", "turned away"])


@pytest.mark.long
async def test_cloudflared_steps_in_and_is_started_again_until_it_has_a_tunnel(tmp_path, wire):
    programs, limit = ["tailscale", "cloudflared"], ("--limit", "connections-per-address=2")
    with OnlineServer(tmp_path, programs, *limit, cloudflare=False, funnel=False, slow=True, forgotten=True) as server:
        server.says("Tailscale: Funnel is not enabled")
        server.says("cloudflared: It got no tunnel. Is this machine online.*no such host")
        at_home = await wire(server)
        server.set(cloudflare=True)
        wait_for(lambda: server.calls.count("cloudflared") >= 2, "the second try")
        assert "Others open" not in server.output
        server.set(slow=False)
        server.says("Cloudflare has given the address up")
        server.set(forgotten=False)
        url = server.public_url()
        assert url == f"https://words-{server.tunnel.pid}.trycloudflare.test/" and "--https" not in server.calls
        await each_client_has_its_own_address(server, url, wire)
        assert await at_home.closed() == 1012
        assert (await (await wire(server)).ok("hello", name="Ann"))["url"] == url


@pytest.mark.long
def test_without_udp_cloudflared_connects_and_its_name_is_left_alone_until_it_exists(tmp_path):
    with OnlineServer(tmp_path, ["cloudflared"], udp=False, name_after=6) as server:
        server.says("words-")
        assert time.time() > float((tmp_path / "name exists at").read_text())
        assert "The address has passed its check." in server.output and server.calls.count("cloudflared") == 1


@pytest.mark.long
def test_a_tailscale_that_goes_down_is_reported_and_so_is_its_return(tmp_path):
    with OnlineServer(tmp_path, ["tailscale"], operator=False) as server:
        server.says("Tailscale: .*sudo tailscale set --operator")
        server.set(operator=True)
        server.public_url()
        # A funnel can outlast this, so it is left up.
        tunnel = server.tunnel
        server.set(network=False)
        server.says("Tailscale has lost its network")
        server.set(network=True)
        server.says("Tailscale has its network again")
        assert not has_ended(tunnel)
        for what, said in ("switched_on", "switched off"), ("logged_in", "key has expired"):
            server.set(**{what: False})
            server.says(f"{said}.*\n.*The server is not online")
            server.set(**{what: True})
            server.says("The tunnel is back, at the same address")


def test_a_funnel_that_the_owner_made_for_this_server_is_used_and_left_up(tmp_path):
    server, site = OnlineServer(tmp_path, ["tailscale"]), "laptop.tail0.ts.net.test:443"
    web = {site: {"Handlers": {"/": {"Proxy": server.url[:-1]}}}}
    server.set(served={"TCP": {"443": {"HTTPS": True}}, "Web": web, "AllowFunnel": {site: True}})
    with server:
        wait_for(lambda: fetch_status(server, site) == 200, "the server to take the name")
        server.set(switched_on=False)
        server.says("switched off")
        assert server.stop() == 0 and "--https" not in server.calls


def fetch_status(server, host):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", "/", headers={"Host": host})
        return connection.getresponse().status


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "found none. Install\n  Tailscale"),
        (["--public-url", "https://example.org"], "itself"),
    ],
)
def test_what_cannot_work_is_said_before_anything_is_made(tmp_path, flags, said):
    command = [BIN / "shorewalk-server", "--online", "--store", tmp_path / "rooms.sqlite", *flags]
    ended = subprocess.run(command, env=clean_environment(PATH=str(tmp_path)), capture_output=True, text=True)
    assert ended.returncode and said in ended.stderr and not list(tmp_path.iterdir())
