"""The installed page while its server is away."""

import shutil
import signal

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.page.people import BUNDLE, BareClient, Partner
from tests.page.proxy import Proxy

KEPT = "async () => (await (await caches.open('page')).keys()).map(({ url }) => url)"
FREE = "b1", "c2"
STORED = "JSON.stringify(localStorage)"


def room_of(server, **options):
    """A room whose host, Ann, has left it to whoever comes."""
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        return Partner(socket, server.url, "four-shore", {"starts": "crab", **options})


def moves_in(server, room):
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        ann = BareClient(socket, "Ann", token=room.welcome["token"])
        return ann._ask("list-rooms", room=room._room, views=True)["rooms"][0]["view"]["moves"]


def open_anew(person, url):
    """As an installed page starts: in a new tab, and with nothing left in the browser's own cache."""
    person.context.new_cdp_session(person.page).send("Network.clearBrowserCache")
    person.page.close()
    person.page = person.new_tab()
    person.page.goto(url)


def copy_is_made(person, url, but_for=()):
    person.until(lambda: url in (kept := person.page.evaluate(KEPT)) and not set(but_for) & set(kept) - {url})
    return person.page.evaluate(KEPT)


@pytest.mark.long
def test_each_person_on_a_tablet_sees_their_own_rooms_and_their_moves_wait_for_the_server(unlucky, start_server):
    server = start_server()
    bens, mias = room_of(server), room_of(server)
    tablet = unlucky("Ben", service_workers="allow").join(bens.link)
    tablet.tap("menu.title", "home")
    tablet.open_who()
    tablet.add("Mia")
    tablet.is_("Mia")
    tablet.page.goto(mias.link)
    tablet.pick("Mia")
    tablet.sees("turn.mine")
    copy_is_made(tablet, server.url)
    server.kill()

    open_anew(tablet, server.url)
    for name, cell, other in ("Mia", "a1", "Ben"), ("Ben", "b1", "Mia"):
        tablet.is_(name)
        tablet.sees("connection.lost")
        tablet.sees("rooms.last-seen")
        tablet.page.locator(".rooms a").tap()
        tablet.place(cell)
        tablet.sees("connection.unsent")
        open_anew(tablet, server.url)
        expect(tablet.page.locator(".rooms a")).to_contain_text(tablet.text("connection.unsent"))
        tablet.switch_to(other)
    tablet.context.set_offline(True)
    tablet.sees("connection.no-network")
    tablet.context.set_offline(False)

    # A second tab has the same move on its screen, and sends it too.
    first, tablet.page = tablet.page, tablet.new_tab()
    tablet.page.goto(server.url)
    tablet.page.locator(".rooms a").tap()
    tablet.shows("a1", "crab")
    server.start()
    tablet.until(lambda: "unanswered" not in tablet.page.evaluate(STORED))
    assert [moves_in(server, room) for room in (mias, bens)] == [["a1"], ["b1"]]
    for page in first, tablet.page:
        expect(page.locator(".notice")).to_have_count(0)

    tablet.tap("menu.title", "me.title", "me.forget", "yes")
    tablet.sees("me.signed-out")
    stored = tablet.page.evaluate(STORED)
    assert mias.code not in stored and bens.code in stored


def test_a_kept_move_is_not_played_once_the_position_has_changed(person, partner, server):
    ann, ben = partner(free_takebacks=True), person("Ben")
    proxy = Proxy(ben)
    ben.join(ann.link)
    ann.act("place", cell="a")
    ben.shows("a1", "starfish")
    proxy.go_down()
    ben.place("c1")
    ann.act("ask", what="takeback")
    ann.act("place", cell="b")
    open_anew(ben, server.url)
    ben.hears("connection.dropped", name="Ben")
    expect(ben.page.locator(".rooms a")).to_contain_text(ben.text("turn.mine"))
    assert ann.view()["moves"] == ["b1"]


@pytest.mark.long
def test_a_park_takes_many_steps_and_an_undo_while_the_server_is_away(person, partner, server):
    ann, ben = partner("walk-the-dog", number=1), person("Ben")
    proxy = Proxy(ben)
    ben.join(ann.link).tap("menu.title", "home")
    ben.sees("home.rooms")
    proxy.go_down()
    ben.sees("connection.lost")
    ben.page.locator(".rooms a").tap()
    ben.put("loose", FREE[0])
    for cell in [*FREE[::-1] * 5, FREE[1]]:
        ben.drag(ben.cell(FREE[cell == FREE[0]]), ben.cell(cell))
    ben.tap("tool.undo")
    assert ben.page.evaluate(STORED).count('"put') > 10
    open_anew(ben, server.url)
    ben.until(lambda: "unanswered" not in ben.page.evaluate(STORED))
    assert FREE[0] in str(ann.view()["pieces"]) and "not played" not in ben.page.content()


@pytest.mark.long
def test_the_copy_of_the_page_stays_whole_through_an_upgrade(unlucky, start_server, tmp_path):
    # The server takes the bundle from the first package of that name.
    package = tmp_path / "shorewalk_client"
    texts = shutil.copytree(BUNDLE, package / "bundle") / "texts" / "en.json"
    (package / "__init__.py").touch()
    server = start_server(env={"PYTHONPATH": str(tmp_path)})
    link = room_of(server).link
    ben = unlucky("Ben", service_workers="allow").join(link)
    old = copy_is_made(ben, server.url)

    # The browser learns of the new page, but is not reloaded on Ben's turn. Then the server goes away.
    texts.write_text(texts.read_text("utf-8").replace(ben.text("menu.title"), "New menu"), "utf-8")
    ben.tap("menu.title")
    with ben.page.expect_event("requestfinished", lambda request: request.url == server.url):
        server.restart()
    server.kill()
    ben.page.goto("about:blank")
    ben.page.goto(link)
    ben.sees("turn.mine")
    expect(ben.button("menu.title")).to_be_visible()

    ben.page.goto("about:blank")
    server.start()
    ben.page.goto(link)
    assert len(copy_is_made(ben, server.url, but_for=old)) == len(old)
    # A machine that sleeps answers nothing at all.
    server.process.send_signal(signal.SIGSTOP)
    try:
        open_anew(ben, link)
        expect(ben.page.get_by_role("button", name="New menu")).to_be_visible()
    finally:
        server.process.send_signal(signal.SIGCONT)


def test_a_new_name_reaches_an_open_first_screen(person, double):
    mia = person("Mia")
    double(mia).ask("rename", name="Maria")
    mia.is_("Maria")
