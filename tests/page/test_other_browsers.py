"""The main jobs in Firefox and WebKitGTK: `make page-browsers`. Each test's last screen goes to build/screens."""

from contextlib import ExitStack

import pytest
from websockets.sync.client import connect

from tests.page.club import BareMember
from tests.page.other_browsers import Firefox, WebKit
from tests.page.people import SCREENSHOTS, Partner
from tests.support.servers import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


@pytest.fixture(params=[Firefox, WebKit])
def new_browser(request, tmp_path_factory):
    """`new_browser(url)` has never been anywhere else."""
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:

        def start(url):
            home = tmp_path_factory.mktemp("browser")
            browser = stack.enter_context(request.param.started(home))
            print(request.param.__name__, browser.version)
            picture = SCREENSHOTS / f"{request.node.name}-{home.name}.png"
            stack.callback(lambda: picture.write_bytes(browser.screenshot()))
            browser.open(url)
            return browser

        yield start


def enter(browser, name):
    browser.fill("name.mine", name)
    browser.tap("play")


def host(browser, name):
    browser.tap("game.four-shore", "play")
    enter(browser, name)
    browser.sees("turn.waiting")


def test_an_invitation_a_game_through_a_restart_and_its_review(new_browser, start_server):
    server = start_server()
    gran = new_browser(server.url)
    host(gran, "Gran")
    gran.tap("invite.title")
    mia = new_browser(gran.read(".sheet input[readonly]", "value"))
    gran.tap("close")
    enter(mia, "Mia")
    for number, column in enumerate("cadaeab"):
        if number == 4:
            server.restart()
        (gran, mia)[number % 2].place(f"{column}3")
    gran.sees("result.you-win")
    mia.tap("review.title", "coach.try")
    mia.click('.sheet [data-cell="b1"]')
    mia.sees("park.solved")


def test_two_people_on_one_device_a_link_that_asks_and_a_key(new_browser, server, partner):
    tablet, ann = new_browser(server.url), partner(starts="crab")
    host(tablet, "Gran")
    tablet.tap("guest.title")
    tablet.fill("name.guest", "Mia")
    tablet.tap("play")
    tablet.place("c3", "a3")
    tablet.sees("turn.other", name="Gran")

    # Safari deletes what scripts have stored after a week, and leaves the cookie.
    tablet.open(f"{server.url}healthz")
    tablet.evaluate("(localStorage.clear(), sessionStorage.clear())")
    tablet.open(ann.link)
    tablet.sees("who.title")
    tablet.click(".people button", "Mia")
    tablet.place("a1")
    tablet.sees("turn.other", name="Ann")
    assert [each["name"] for each in ann.view()["members"]] == ["Ann", "Mia"]
    tablet.tap("menu.title", "menu.more")
    tablet.click(".sheet .me")
    tablet.tap("key.title")

    wiped = new_browser(server.url)
    wiped.fill("code.label", tablet.read(".key-card code").lower())
    wiped.tap("code.join")
    wiped.is_("Mia")
    wiped.click(".rooms a")
    wiped.find('.room [data-cell="c1"]')


def test_an_exercise_the_menu_and_a_park(new_browser, server):
    mia = new_browser(server.url)
    mia.tap("game.four-shore", "exercise.title", "exercise.number", number=1)
    enter(mia, "Mia")
    mia.place("e1")
    mia.sees("park.solved")
    mia.tap("menu.title", "menu.more", "rules.title")
    mia.sees("game.walk-the-dog")
    mia.evaluate("history.back()")
    mia.tap("menu.switch", "game.walk-the-dog", "park.number", number=1)
    cell = mia.read(".room .clue .is-clue-walker", "parentElement.dataset.at")
    mia.press(*map(mia.find, [".slot.loose", '[data-cell="c3"]', f'[data-cell="{cell}"]']))
    mia.has(".problem")
    mia.click(".slot.loose")
    for placed in range(1, 5):
        mia.tap(*["tool.hint"] * 3)
        cell = mia.read(".ghost .dog", "dataset.at")
        mia.click(f'[data-cell="{cell}"]')
        mia.until(f"document.querySelectorAll('.empty').length === {placed % 4}")
    mia.sees("park.solved")


def test_a_club_with_a_card_and_a_tournament_game(new_browser, server):
    teacher = new_browser(server.url)
    teacher.tap("club.make")
    teacher.fill("club.name", "4b")
    teacher.tap("club.make")
    enter(teacher, "Teacher")
    teacher.tap("cards.title")
    teacher.fill("cards.list", "Jo")
    teacher.tap("cards.check", "cards.make", count=1)
    jo = new_browser(f"{server.url}#{teacher.read('.key-card code')}")
    jo.is_("Jo")
    link = teacher.evaluate("location.href")
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        ben = BareMember(socket, "Ben", link)
        teacher.open("about:blank")
        teacher.open(link)
        teacher.tap("club.tournament", "play", "club.wall")
        jo.has(".room")
        for bens, jos in "fc", "ad", "fe", "ab":
            wait_for(
                lambda column=bens: ben.move_if_it_may(column) or jo.evaluate("!!document.querySelector('.playable')")
            )
            jo.place(f"{jos}3")
            jo.until("!document.querySelector('.playable')")
        jo.sees("result.you-win")
    teacher.has(".standings")


def test_a_move_waits_while_the_server_is_away(new_browser, start_server):
    server = start_server()
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        link = Partner(socket, server.url, "four-shore", {"starts": "crab"}).link
    ben = new_browser(link)
    enter(ben, "Ben")
    ben.sees("turn.mine")
    ben.until(
        "(caches.open('page').then((all) => all.match('./')).then((kept) => (window.kept = !!kept)), window.kept)"
    )
    server.kill()
    ben.open("about:blank")
    ben.open(server.url)
    ben.sees("rooms.last-seen")
    ben.click(".rooms a")
    ben.place("a1")
    ben.sees("connection.unsent")
    server.start()
    ben.until("!JSON.stringify(localStorage).includes('unanswered')")
    ben.sees("turn.other", name="Ann")
