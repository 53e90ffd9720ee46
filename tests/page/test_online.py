"""Two households play through a tunnel, which dies half-way and comes back with another address."""

import re
import shutil
import subprocess
from contextlib import closing

import pytest

from tests.page.people import CHROMIUM_FLAGS, Person, take_turns
from tests.support.programs import need_program
from tests.support.servers import BIN
from tests.support.tunnels import OnlineServer


def links_at(server, url):
    said = subprocess.check_output([BIN / "shorewalk-server", "links", "--store", server.store], text=True)
    host, others = re.findall(r"https://\S+", said)
    assert host.startswith(f"{url}#") and others.startswith(f"{url}#")
    return host, others


@pytest.mark.long
def test_a_game_goes_on_at_the_new_address(browser, tmp_path):
    with OnlineServer(tmp_path, ["cloudflared"]) as server:
        names = f"--host-resolver-rules=MAP * 127.0.0.1:{server.proxy_port}"
        program = shutil.which("chromium-headless-shell") or need_program("chromium")
        with closing(browser.browser_type.launch(executable_path=program, args=[*CHROMIUM_FLAGS, names])) as outside:
            ann, ben = (Person(outside, name, ignore_https_errors=True) for name in ("Ann", "Ben"))
            old = server.public_url()
            ann.own(server.owner_link).tap("play")
            ann.page.locator(".cover").first.tap()
            ann.tap("play")
            ann.sees("turn.waiting")
            ben.join(ann.page.url)
            take_turns(ann, ben, "a1 b1 a2")
            ben.shows("a2", "starfish")

            server.tunnel.kill()
            ben.sees("connection.lost")
            server.says(f"The address has changed from {old}\n(?s:.*)shorewalk-server device-link")
            host, others = links_at(server, server.public_url())
            assert not any(link.partition("#")[2] in server.output for link in (host, others))
            ann.join(host)
            ben.page.goto(others)
            ben.enter_name()
            ben.tap("claim.i-am", name="Ben")
            ann.sees("claim.asks", name="Ben 2", of="Ben")
            ann.tap("yes")
            ben.hears("claim.granted")
            take_turns(ben, ann, "b2 a3 b3 a4")
            ann.sees("result.you-win")
