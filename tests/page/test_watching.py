"""Stepping back through a game under way, who is winning, and the big screen."""

import pytest
from playwright.sync_api import expect

from tests.page.people import HOME_NAME

# Notes each lock that the page asks for. A headless browser has no screen, and grants none.
WAKE_LOCKS = """
window.locks = [];
if (navigator.wakeLock) navigator.wakeLock.request = async () => {
  const lock = { held: true, release: () => (lock.held = false) };
  return locks.push(lock), lock;
};
"""


def pieces(who):
    return who.page.locator(".room .piece:not(.leaving)")


def watch(who, host, url):
    who.page.goto(f"{url}#{host.invitation()['codes']['watch']}")
    expect(who.page.locator(".room")).to_be_visible()
    return who


def test_a_watcher_stays_in_the_past_and_a_player_returns_for_their_turn(person, partner, server):
    ann = partner(hints=True, opening=list("cdcd"))
    ben, eve = person("Ben").join(ann.link), watch(person("Eve"), ann, server.url)
    eve.tap("replay.back", "replay.back")
    ben.tap("menu.title", "past.title")
    ben.sees("past.move", move=3, moves=4)
    expect(ben.button("forecast.title")).to_have_count(0)

    ann.act("place", cell="c")
    ben.sees("turn.mine")
    eve.sees("past.move", move=2, moves=5)
    expect(pieces(eve)).to_have_count(2)

    # A tap on an earlier position plays nothing.
    ben.tap("menu.title", "past.title")
    ben.cell("a1").tap()
    expect(pieces(ben)).to_have_count(5)
    ben.place("f1")
    eve.tap("forecast.title", "past.now")
    expect(pieces(eve)).to_have_count(6)
    assert ann.view()["moves"][-1] == "f1"
    eve.sees("forecast.win", name="Ann")


@pytest.mark.long
def test_the_big_screen_stays_awake_through_a_reload_until_back_is_pressed(person, partner, server):
    ann = partner(clock={"seconds": 300})
    person("Ben").join(ann.link)
    television = person("", size="television")
    television.context.add_init_script(WAKE_LOCKS)
    watch(television, ann, server.url)
    expect(television.button("forecast.title")).to_have_count(0)
    television.tap("menu.title", "big.title")
    television.page.reload()
    expect(television.page.get_by_role("timer")).to_have_text(["5:00", "5:00"])
    expect(television.page.get_by_role("button").filter(visible=True)).to_have_count(1 + 30)
    ann.act("resign")
    expect(television.page.locator(".score")).to_have_text(["0", "1"])

    def held():
        return television.page.evaluate("locks.map(({ held }) => held)")

    television.page.evaluate("document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))")
    television.until(lambda: held() == [True, True])
    television.page.go_back()
    expect(television.button("menu.title")).to_be_visible()
    assert held() == [False, False]

    watch(television, ann, server.url.replace("127.0.0.1", HOME_NAME)).tap("menu.title", "big.title")
    television.sees("big.may-sleep")
