"""A club's page says what is so: of its bots, its hints, its results and its names."""

from contextlib import ExitStack

import openpyxl
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.page.club import BareMember, in_lobby, open_member
from tests.page.people import BareClient
from tests.page.test_clubs import new_club
from tests.page.tour import CHALLENGE

SALMA, OMAR = "سلمى", "عمر"
# Where on the screen each of these words begins, in an element's text.
LEFT_EDGES = """(element, words) => words.map((word) => {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (!texts.nextNode().data.includes(word));
  const [range, start] = [new Range(), texts.currentNode.data.indexOf(word)];
  range.setStart(texts.currentNode, start);
  range.setEnd(texts.currentNode, start + word.length);
  return range.getBoundingClientRect().left;
})"""


@pytest.fixture
def club(person, server):
    """Its host at the page, its link, and a way to open bare sockets."""
    with ExitStack() as stack:
        host, link = new_club(person, server, language="de")
        yield host, link, lambda: stack.enter_context(connect(server.ws, proxy=None, max_queue=None))


def reads_in_order(element, *words):
    expect(element).to_contain_text(words[-1])
    edges = element.evaluate(LEFT_EDGES, list(words))
    return edges == sorted(edges)


@pytest.mark.long
def test_a_sleeping_bot_hints_that_are_off_and_a_challenge_that_is_declined(club):
    host, _, socket = club
    bot = BareClient(socket(), "Robo")
    host.tap("host.title")
    host.tick("setup.hints")
    host.tap("club.add-bot")
    host.fill("standing.link", bot._ask("stand")["code"])
    host.tap("play")
    expect(host.front.locator(".club-members li", has_text="Robo")).to_contain_text(host.text("standing.asleep"))
    host.tap("club.tournament")
    expect(host.front.get_by_role("checkbox", name="Robo")).not_to_be_checked()
    host.sees("club.no-hints")
    host.close_sheets()

    open_member(host, "Robo")
    host.tap("club.challenge", name="Robo")
    host.sees("club.no-hints")
    expect(host.front.get_by_label(host.text("setup.hints"))).to_have_count(0)
    host.tick("game.walk-the-dog")
    host.tap("editor.title")
    host.fill("editor.text", CHALLENGE)
    host.tap("play")
    host.sees("park.goal")

    # The bot is quicker than the page, which finds the table closed when it comes.
    address = host.page.url
    host.page.goto("about:blank")
    [table] = bot._ask("list-rooms")["rooms"]
    bot._ask("act", room=table["room"], action={"type": "decline", "reason": "game"})
    host.until(lambda: not bot._ask("list-rooms", clubs=True, views=True)["rooms"][0]["view"]["tables"])
    host.page.goto(address)
    host.sees("declined.game", name="Robo")
    in_lobby(host)


@pytest.mark.long
def test_a_corrected_tournament_of_two_with_arabic_names(club):
    host, link, socket = club
    pupils = [BareMember(socket(), name, link) for name in (SALMA, OMAR)]
    host.tap("club.tournament")
    host.sees("club.players", count=2)
    host.tap("play")
    row = host.front.locator(".club-tables .entry strong")
    expect(row).to_be_visible()
    [table] = pupils[0]._ask("list-rooms")["rooms"]
    seats = {each["seat"]: each["name"] for each in table["members"]}
    starfish, crab = seats["starfish"], seats["crab"]
    assert reads_in_order(row, starfish, crab)
    row.tap()
    first, second = pupils if starfish == SALMA else pupils[::-1]
    for pupil, cell in zip([first, second] * 2, ("a1", "b1", "a2", "b2"), strict=True):
        pupil.move_if_it_may(cell)
    host.shows("b2", "crab")

    host.tap("replay.back", "menu.title", "big.title")
    expect(host.page.locator(".big-screen:not(.looking-back)")).to_be_visible()
    host.shows("b2", "crab")
    host.tap("close")
    first.move_if_it_may("a3")
    in_lobby(host)

    host.tap("club.results")
    host.front.get_by_role("button", name=host.text("club.decide")).tap()
    host.front.locator(".decisions button", has_text=crab).tap()
    host.sees("result.decision")
    with host.page.expect_download() as saved:
        host.tap("club.workbook")
    with saved.value.path().open("rb") as file:
        rows = [row[:3] for row in openpyxl.load_workbook(file).active.values]
    assert rows[1:] == [(1, crab, 1), (2, starfish, 0)]
    assert rows[0][2] == host.text("club.points")
    host.front.locator(".club-tables button.entry").tap()
    expect(host.front.locator(".replay")).to_contain_text(host.text("result.decision"))
    host.close_sheets()
    host.tap("club.wall")
    expect(host.page.locator(".wall .podium")).to_be_visible()
    expect(host.page.locator(".wall .qr")).to_be_visible()


@pytest.mark.long
def test_a_removed_opponent_keeps_their_name_in_the_finished_game(person, server):
    ann = person("Ann", language="de")
    link = ann.host(server.url)
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        ben = BareMember(socket, "Ben", link)
        ben._ask("act", room=ben._ask("list-rooms")["rooms"][0]["room"], action={"type": "resign"})
    ann.tap("menu.title", "people.title", "people.remove", "yes")
    expect(ann.front.get_by_role("group", name="Ben")).to_have_count(0)
    ann.close_sheets()
    expect(ann.page.locator(".side.crab")).to_contain_text("Ben")
