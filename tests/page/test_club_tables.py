"""What a watcher is shown at a club's table."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.page.club import BareMember
from tests.page.people import Partner


@pytest.fixture
def watched(person, server):
    """The host of a club in which Ben and Cy play a tournament's game, and Eve, who has that table open."""
    with ExitStack() as stack:
        host, ben, cy = (stack.enter_context(connect(server.ws, proxy=None, max_queue=None)) for _ in range(3))
        host = Partner(host, server.url, "club", {})
        BareMember(ben, "Ben", host.link), BareMember(cy, "Cy", host.link)
        players = [each["player"] for each in host.view()["members"][1:]]
        host.act("start-tournament", system="swiss", players=players, options={"hints": True, "opening": list("cdcdc")})
        eve = person("Eve")
        eve.page.goto(host.watch_link)
        eve.front.locator(".club-tables button").first.tap()
        expect(eve.page.locator(".room")).to_be_visible()
        yield host, eve


def test_turning_hints_off_takes_a_watcher_s_forecast_away_and_asks_for_no_other(watched):
    host, eve = watched
    eve.tap("forecast.title")
    forecast = eve.status.locator("small").first
    expect(forecast).to_contain_text(eve.text("forecast.draw")[-8:])
    host.act("configure", hints=False)
    expect(eve.button("forecast.title")).to_have_count(0)

    sent = []
    eve.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(str(frame))))
    eve.page.reload()
    eve.tap("replay.back")
    eve.sees("past.move", move=4, moves=5)
    expect(eve.button("forecast.title")).to_have_count(0)
    assert sent and not [frame for frame in sent if "analyse" in frame]


@pytest.mark.parametrize(
    ("winner", "words", "why"),
    [
        ("neither", "club.neither", "result.forfeit"),
        (None, "news.over", "result.cancelled"),
        ("draw", "result.draw", "result.decision"),
    ],
)
def test_only_a_draw_looks_like_one(watched, winner, words, why):
    host, eve = watched
    if winner:
        host.act("decide", room=host.view()["tables"][0]["room"], winner=winner)
    else:
        host.act("end-tournament")
    expect(eve.status).to_contain_text(eve.text(words))
    expect(eve.status).to_contain_text(eve.text(why))
    assert ("equal" in eve.status.inner_html()) == (winner == "draw")
    expect(eve.button("review.title")).to_have_count(0)
