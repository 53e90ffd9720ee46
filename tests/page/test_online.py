"""Two households play through a tunnel, which dies half-way and comes back with another address."""

import json
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.page.people import CHROMIUM_FLAGS, Person, take_turns
from tests.support.programs import need_program
from tests.support.servers import run_command
from tests.support.tunnels import OnlineServer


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
            key = ann.make_key()

            server.tunnel.kill()
            ben.sees("connection.lost")
            server.says(f"The address has changed from {old}\n(?s:.*)shorewalk-server device-link")
            new = server.public_url()
            ann.page.goto(new)
            ann.fill("code.label", key)
            ann.tap("code.join")
            ann.is_("Ann")
            expect(ann.button("owner.title")).to_be_visible()

            # Ben has no key, so the owner makes him a link.
            players = {
                each["name"]: each["player"] for each in json.loads(run_command(server.store, "people", "--json"))
            }
            link = run_command(server.store, "device-link", players["Ben"]).splitlines()[-1]
            assert link.startswith(f"{new}#")
            ben.page.goto(link)
            ben.tap("yes")
            for each in ann, ben:
                each.page.locator(".rooms a").tap()
            take_turns(ben, ann, "b2 a3 b3 a4")
            ann.sees("result.you-win")
