"""Browsers and networks that get in the way, each imitated in Chromium."""

import io

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.support.nginx import Nginx, certificate

IN_MESSENGER = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 [FBAN/Messenger]"
)


def rewrite(person, pattern, old, new):
    def answer(route):
        real = route.fetch()
        assert old in real.text()
        route.fulfill(response=real, body=real.text().replace(old, new, 1))

    person.page.route(pattern, answer)


OBSTACLES = {
    "scripts are off": lambda eve, url: None,
    "the loader is changed on its way, or does not parse": lambda eve, url: rewrite(eve, url, "<script>", "<script>#"),
    "the script does not parse": lambda eve, url: rewrite(eve, "**/main.js", "*/", "*/ #"),
    "there are no websockets": lambda eve, url: eve.context.add_init_script("delete window.WebSocket"),
    "the start throws": lambda eve, url: eve.context.add_init_script("delete Crypto.prototype.getRandomValues"),
    "drawing throws": lambda eve, url: eve.context.add_init_script("delete Document.prototype.createElementNS"),
    "a filter takes scripts out": lambda eve, url: eve.page.route(
        "**/main.js", lambda route: route.fulfill(status=403)
    ),
}


@pytest.mark.long
@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_a_browser_that_cannot_run_the_page_says_so_and_stops_reloading(person, server, obstacle):
    eve, loads = person("Eve", language="de", java_script_enabled=obstacle != "scripts are off"), []
    # This takes the pauses between reloads away.
    eve.context.add_init_script("Math.random = () => 0")
    eve.page.on("request", lambda request: request.is_navigation_request() and loads.append(request))
    OBSTACLES[obstacle](eve, server.url)
    eve.page.goto(server.url, wait_until="commit")
    expect(eve.page.get_by_text(eve.text("page.cannot-run"))).to_be_visible()
    said_after = len(loads)
    eve.page.wait_for_timeout(500)
    assert len(loads) == said_after <= 7
    eve.errors.clear()


@pytest.mark.long
def test_a_proxy_that_refuses_the_websocket_is_named_and_a_server_that_is_down_is_not(unlucky, start_server, tmp_path):
    nginx = Nginx(tmp_path, certificate(tmp_path))
    server, eve = start_server("--public-url", nginx.url), unlucky("Eve", ignore_https_errors=True)
    notice = eve.page.locator(".notice")
    with nginx.over(server, changes={"location ^~ /games/": "location = /games/ws { return 403; } location /games/"}):
        eve.page.goto(nginx.url)
        eve.sees("connection.blocked")
        assert eve.page.evaluate("performance.now()") < 15_000
        server.kill()
        expect(notice).to_have_text(eve.text("connection.lost"))
    server.start()
    with nginx.over(server):
        expect(notice).to_have_count(0)


def test_the_home_screen_s_icon_leads_to_the_first_screen_whatever_link_was_open(
    person, partner, server, whole_browser
):
    eve = person("Eve", whole_browser).watch(partner().watch_link)
    manifest = eve.context.new_cdp_session(eve.page).send("Page.getAppManifest")["manifest"]
    assert manifest["startUrl"] == manifest["id"] == server.url


@pytest.mark.long
@pytest.mark.parametrize("colours", [{}, {"forced_colors": "active"}])
def test_qr_codes_scan_where_the_browser_makes_pages_dark(person, server, colours):
    ann = person("Ann", size="tablet", device_scale_factor=1, color_scheme="dark", **colours)
    ann.context.new_cdp_session(ann.page).send("Emulation.setAutoDarkModeOverride", {"enabled": not colours})

    def scanned(selector):
        picture = Image.open(io.BytesIO(ann.front.locator(selector).screenshot())).convert("L")
        assert picture.getextrema() == (0, 255)
        return zxingcpp.read_barcode(picture).text

    link = ann.host(server.url)
    ann.tap("invite.title")
    assert scanned(".qr svg") == link
    ann.close_sheets()
    ann.page.goto(server.url)
    ann.open_who()
    ann.tap("key.title")
    assert scanned(".key-card svg").startswith(f"{server.url}#")


@pytest.mark.long
def test_a_chat_app_s_browser_leads_to_a_real_one_for_what_it_cannot_do(person, server):
    ann = person("Ann", user_agent=IN_MESSENGER, permissions=["clipboard-read", "clipboard-write"])
    ann.context.add_init_script("delete window.PushManager; navigator.standalone = false")
    ann.host(server.url)
    ann.tap("invite.title")
    ann.tick("invite.recovery")
    ann.tap("save-file")
    ann.sees("page.in-app")
    ann.tick("invite.play")
    ann.tap("invite.copy", "yes")
    ann.sees("push.in-app")
    ann.tap("invite.copy")
    safari = person("nobody")
    safari.page.goto(ann.page.evaluate("navigator.clipboard.readText()"))
    safari.tap("yes")
    safari.is_("Ann")
