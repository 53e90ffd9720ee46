"""The page arrives though files fail, the network is away or the server is upgraded."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.page.people import BUNDLE, HOME_NAME

FOLDER = "document.querySelector('link[rel=shorewalk-files]').href"


def test_a_file_that_fails_is_fetched_again(unlucky, partner):
    eve = unlucky("Eve")
    failures = {
        "main.js": lambda route: route.abort(),
        "styles.css": lambda route: route.fulfill(status=429),
        "pictures.svg": lambda route: route.fulfill(status=502),
        "texts/en.json": lambda route: route.fulfill(status=404, json={}),
        "device/people": lambda route: route.fulfill(status=503),
        "part-sheets-me.js": lambda route: route.abort(),
    }
    for name, fail in failures.items():
        eve.page.route(f"**/{name}", lambda route, _, name=name, fail=fail: (failures.pop(name), fail(route)), times=1)
    eve.watch(partner().watch_link)
    eve.tap("menu.title", "me.title")
    eve.sees("device.add")
    assert not failures


def test_a_file_that_hangs_is_fetched_again(unlucky, partner):
    eve, hanging = unlucky("Eve"), []
    eve.page.clock.install()
    eve.page.route("**/main.js", lambda route: hanging.append(route), times=1)
    eve.page.goto(partner().watch_link, wait_until="commit")
    eve.until(lambda: hanging)
    eve.page.clock.fast_forward(15_000)
    eve.sees("turn.waiting")


@pytest.mark.long
def test_with_no_server_the_page_says_so_and_connects_when_it_can(unlucky, start_server):
    server = start_server()
    plain = unlucky("Ann")
    link = plain.host(server.url.replace("127.0.0.1", HOME_NAME))
    assert plain.page.evaluate("!navigator.serviceWorker")
    plain.page.goto("about:blank")
    server.kill()

    plain.page.goto(link)
    plain.sees("connection.lost")

    server.start()
    plain.sees("turn.waiting")


@pytest.mark.long
def test_after_an_upgrade_each_tab_moves_to_the_new_page_at_a_calm_moment(unlucky, start_server, tmp_path):
    # The server takes the bundle from the first package of that name.
    package = tmp_path / "shorewalk_client"
    texts = shutil.copytree(BUNDLE, package / "bundle") / "texts" / "en.json"
    (package / "__init__.py").touch()
    server = start_server(env={"PYTHONPATH": str(tmp_path)})
    ann, ben = unlucky("Ann"), unlucky("Ben")
    ann.page.clock.install()
    link = ann.host(server.url)
    ben.join(link).page.goto("about:blank")
    ann.sees("turn.mine")
    old = ann.page.evaluate(FOLDER)

    def answer_about_the_page():
        return ann.page.expect_event("requestfinished", lambda request: request.url == server.url)

    texts.write_text(texts.read_text("utf-8").replace(ann.text("menu.title"), "New menu"), "utf-8")
    with answer_about_the_page():
        server.restart()

    # His browser opens its own copy of the old page first.
    ben.page.goto(link)
    expect(ben.page.get_by_role("button", name="New menu")).to_be_visible()

    def stays_for_a_minute():
        ann.page.clock.fast_forward(60_000)
        with answer_about_the_page():
            ann.page.evaluate("dispatchEvent(new Event('visibilitychange'))")
        assert ann.page.evaluate(FOLDER) == old

    stays_for_a_minute()
    ann.place("a1")
    ann.tap("menu.title")
    stays_for_a_minute()
    ann.close_sheets()
    ann.page.clock.fast_forward(11_000)
    expect(ann.page.get_by_role("button", name="New menu")).to_be_visible()
    assert ann.page.evaluate(FOLDER) != old
    ann.shows("a1", "starfish")
