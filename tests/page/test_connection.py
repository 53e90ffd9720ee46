"""Bad connections, blocked or cleared storage, an unknown game, and mistyped links."""

import json

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.runtime.documents.snapshot import decode_document
from tests.page.people import HOME_NAME, Partner
from tests.page.proxy import Proxy
from tests.support.cluster import Cluster
from tests.support.servers import PATIENCE

BLOCK_STORAGE = """
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });
}
"""


def test_a_move_shows_at_once_and_is_played_once_whatever_is_lost(person, partner):
    ann, ben = partner(starts="crab"), person("Ben")
    proxy = Proxy(ben)
    ben.join(ann.link).sees("turn.mine")
    proxy.losing_answers = True
    ben.place("a1")
    ben.shows("a1", "crab")
    ben.until(lambda: ann.view()["moves"] == ["a1"])
    ann.act("place", cell="a")
    proxy.restore()
    ben.shows("a2", "starfish")

    proxy.losing_acts = True
    ben.place("b1")
    ben.until(lambda: proxy.sendings("b1"))
    ben.page.reload()
    ben.shows("b1", "crab")
    ben.until(lambda: len(proxy.sendings("b1")) > 1)
    proxy.restore()
    ben.until(lambda: ann.view()["moves"] == ["a1", "a2", "b1"])
    assert proxy.sent_alike("a1", 2) and proxy.sent_alike("b1", 3)


def test_a_busy_server_gets_the_same_move_again_and_a_refused_one_is_taken_back(person, partner):
    ann, ben = partner(free_takebacks=True), person("Ben")
    proxy = Proxy(ben)
    ben.join(ann.link)
    ann.act("place", cell="a")
    proxy.losing_acts = True
    ben.place("c1")
    ann.act("ask", what="takeback")
    ann.act("place", cell="b")
    for sendings, code in enumerate(["slow-down", "unavailable"], 1):
        ben.until(lambda count=sendings: len(proxy.acts) >= count)
        ben.shows("c1", "crab")
        proxy.losing_acts = code == "slow-down"
        busy = {"type": "error", "id": proxy.acts[0]["id"], "code": code, "message": "Busy.", "retry_after": 0.01}
        proxy.sockets[-1].send(json.dumps(busy))
    ben.hears("error.stale")
    ben.shows("c1", "beach.sand")
    assert proxy.sent_alike("c1", 3)
    assert ann.view()["moves"] == ["b1"]


@pytest.mark.long
def test_a_move_on_a_node_that_has_lost_redis_is_played_on_another(person, tmp_path):
    with Cluster(tmp_path, envs=[{}, {}]) as cluster:
        first, second = cluster.nodes
        with connect(first.ws, proxy=None, open_timeout=PATIENCE, max_queue=None) as socket:
            link = Partner(socket, cluster.url, "four-shore", {"starts": "crab"}).link
        cluster.cut_off(second)
        ben = person("Ben")
        ben.join(link).sees("turn.mine")
        cluster.cut_off(first)
        ben.place("a1")
        ben.until(lambda: stored_moves(cluster.redis.client) == ["a1"])
        ben.sees("turn.other", name="Ann")
        assert "taking none for now: 1." in first.output


def stored_moves(redis):
    (room,) = [key for key in redis.keys("shorewalk:room:*") if key.count(b":") == 2]
    document, base = redis.hmget(room, "document", "base")
    stored, _ = decode_document(ROOMS, room.decode().rpartition(":")[2], document, base or b"")
    return list(stored.table.moves)


def test_a_tablet_wakes_with_a_dead_socket_and_has_the_board_within_two_seconds(person, partner):
    ann, ben = partner(), person("Ben")
    ben.page.clock.install()
    proxy = Proxy(ben)
    ben.join(ann.link).sees("turn.other", name="Ann")
    proxy.dead.update(proxy.sockets)
    ann.act("place", cell="c")
    # The jump fires each timer once, as waking does. After two more seconds the page's clock stands still.
    ben.page.clock.pause_at(ben.page.evaluate("Date.now()") / 1000 + 600)
    ben.page.clock.run_for(2000)
    ben.shows("c1", "starfish")
    ben.place("d1")
    ben.until(lambda: ann.view()["moves"] == ["c1", "d1"])


def test_a_preview_or_a_second_tap_uses_up_no_seat_and_the_first_move_takes_two_taps(person, partner):
    ann, ben = partner(starts="crab"), person("Ben")
    assert ben.context.request.get(ann.link).ok
    tabs = ben.page, ben.new_tab()
    for ben.page in tabs:
        ben.page.goto(ann.link)
        ben.sees("welcome.title")
    assert len(ann.view()["members"]) == 1

    for ben.page, cell in zip(tabs, ["a1", "b1"], strict=True):
        ben.tap("play")
        ben.place(cell)
        ben.until(lambda played=cell: played in ann.view()["moves"])
        ann.act("place", cell="f")
    assert [member["seat"] for member in ann.view()["members"]] == ["starfish", "crab"]


def test_a_game_that_the_page_does_not_know_is_named_as_such_and_the_room_goes_on(person, partner):
    ann, ben = partner(), person("Ben")
    Proxy(ben).rewrite = lambda frame: frame.replace('"four-shore"', '"chess"')
    ben.join(ann.link).sees("about.unknown")
    ann.act("resign")
    ben.tap("menu.title", "records.title")
    ben.front.locator(".entry", has_text=ben.text("game.unknown")).tap()
    expect(ben.front.locator(".caption")).to_have_text(ben.text("game.unknown"))
    ben.tap("back", "back", "home")
    ben.front.locator(".entry", has_text=ben.text("game.unknown")).tap()
    ben.tap("menu.title", "menu.switch")
    ben.tick("game.walk-the-dog")
    ben.tap("park.number", number=1)
    ben.sees("park.goal")


def test_copy_link_works_over_plain_http(person, partner):
    ben = person("Ben").join(partner().link.replace("127.0.0.1", HOME_NAME))
    assert ben.page.evaluate("[isSecureContext, navigator.clipboard, crypto.randomUUID]") == [False, None, None]
    ben.tap("menu.title", "invite.title", "invite.copy")
    ben.hears("copied")
    link = ben.shown_link()
    ben.tap("back", "home")
    ben.page.get_by_label("Link or code").press("ControlOrMeta+v")
    expect(ben.page.get_by_label("Link or code")).to_have_value(link)


def test_with_storage_blocked_the_page_plays_and_a_reload_keeps_the_seat(person, partner):
    ann, ben = partner(starts="crab"), person("Ben")
    ben.context.add_init_script(BLOCK_STORAGE)
    ben.join(ann.link).page.reload()
    ben.place("c1")
    ben.until(lambda: ann.view()["moves"] == ["c1"])


def test_with_storage_cleared_the_page_leads_back_to_the_seat(person, partner):
    ann, ben = partner(starts="crab"), person("Ben")
    ben.join(ann.link).forget_everything()
    ben.page.reload()
    ben.enter_name()
    ben.tap("claim.i-am", name="Ben")
    ben.sees("claim.waiting")
    ann.act("vouch", player=ann.view()["claims"][0]["player"], yes=True)
    ben.hears("claim.granted")
    ben.place("b1")
    ben.until(lambda: ann.view()["moves"] == ["b1"])


def test_a_wrong_link_says_so_and_takes_the_right_one_however_it_is_typed(person, partner):
    link, ben = partner().link, person("Ben")
    ben.page.goto(link[:-3] + "%")
    ben.sees("error.unknown-code")
    ben.fill("code.label", f"Come and play at {link.lower().replace('-', ' ')}. Love, Ann")
    ben.tap("code.join")
    ben.enter_name()
    ben.sees("turn.other", name="Ann")
    expect(ben.page).to_have_url(link)
