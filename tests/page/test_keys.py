"""A person's key, and a class's cards on shared tablets."""

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.page.belongings import belongings_of, names_on, people_on
from tests.page.club import in_lobby, join_club, open_member
from tests.page.people import BareClient
from tests.page.proxy import Proxy
from tests.page.test_clubs import new_club
from tests.support.servers import PATIENCE


class Teacher(BareClient):
    def __init__(self, socket, url):
        super().__init__(socket, "Teacher")
        created = self._ask("create", game="club")
        self._url, self.room, self.link = url, created["room"], f"{url}#{created['codes']['play']}"
        self._ask("join", room=self.room)
        self.players = {}

    def cards(self, *names):
        members = self._ask("add-members", room=self.room, names=names)["members"]
        self.players |= {each["name"]: each["player"] for each in members}
        return {each["name"]: f"{self._url}#{each['code']}" for each in members}

    def new_card(self, name):
        return f"{self._url}#{self._ask('member-key', room=self.room, player=self.players[name])['code']}"


@pytest.fixture
def teacher(server):
    with connect(server.ws, proxy=None, open_timeout=PATIENCE, max_queue=None) as socket:
        yield Teacher(socket, server.url)


def scan(tablet, card, name):
    tablet.page.goto("about:blank")
    tablet.page.goto(card)
    in_lobby(tablet)
    tablet.is_(name)


def test_a_card_is_one_step_to_the_lobby_and_i_am_done_leaves_nothing(person, teacher):
    cards, tablet = teacher.cards("Jo", "Ivo"), person("nobody")
    for name in "Jo", "Ivo", "Jo":
        scan(tablet, cards[name], name)
    tablet.page.goto("about:blank")
    scan(tablet, teacher.new_card("Jo"), "Jo")
    ivo, jo = people_on(tablet)
    assert [ivo["player"], jo["player"]] == [teacher.players["Ivo"], teacher.players["Jo"]]

    tablet.tap("who.done", "yes")
    tablet.sees("who.title")
    tablet.until(lambda: jo["token"] not in str(tablet.context.cookies()))
    assert jo["token"] not in tablet.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert names_on(tablet) == ["Ivo"]
    tablet.page.goto(cards["Jo"])
    tablet.sees("error.unknown-code")


def test_a_card_that_is_scanned_again_on_a_slow_line_brings_its_person_once(person, teacher, server):
    card, tablet = teacher.cards("Jo")["Jo"], person("nobody")
    slow, first_tab = Proxy(tablet), tablet.page

    def stall_once(_, message):
        if message["type"] == "redeem" and not message.get("preview"):
            slow.losing_answers, slow.sent = True, lambda *_: None

    slow.sent = stall_once
    first_tab.goto(card)
    tablet.until(lambda: slow.losing_answers)
    tablet.page = tablet.new_tab()
    scan(tablet, card, "Jo")
    tablet.page = first_tab
    slow.restore()
    in_lobby(tablet)
    [jo] = people_on(tablet)
    with connect(server.ws, proxy=None, open_timeout=PATIENCE) as socket:
        assert len(BareClient(socket, "Jo", token=jo["token"])._ask("list-devices")["devices"]) == 1


@pytest.mark.long
@pytest.mark.timeout(180)
def test_on_a_full_tablet_only_those_who_came_by_key_make_room(person, teacher, partner):
    cards, tablet = teacher.cards("A", "B", "C", "D"), person("1")
    tablet.join(partner().link)

    def add(names):
        tablet.tap("menu.title", "home")
        tablet.sees("home.rooms")
        for name in names:
            tablet.open_who()
            tablet.add(name)
            tablet.is_(name)

    add("23456")
    for name in "ABC":
        scan(tablet, cards[name], name)
    assert names_on(tablet) == [*"123456BC"]
    add("78")
    tablet.open_who()
    tablet.add("9")
    tablet.sees("device.full")
    # A card gets in all the same. The pupil before stays, since the tab is theirs while it is scanned.
    for name in "ADB":
        scan(tablet, cards[name], name)
    assert names_on(tablet) == [*"12345678DB"]
    tablet.until(lambda: all(each["token"] in str(tablet.context.cookies()) for each in people_on(tablet)[:8]))


@pytest.mark.long
def test_the_key_is_offered_once_and_nobody_is_done_without_one(person, partner, server):
    ben = person("Ben").join(partner().link)
    ben.tap("menu.title")
    expect(ben.page.locator(".key-offer, .has-dot")).to_have_count(0)
    ben.tap("home")
    ben.sees("key.offer")
    ben.tap("push.later")
    ben.page.reload()
    ben.tap("settings.title")
    expect(ben.page.locator(".key-offer")).to_have_count(0)
    ben.front.get_by_label("🦉").check()
    ben.close_sheets()
    ben.open_who()
    ben.tap("who.done")
    ben.sees("who.key-first", name="Ben")
    expect(ben.front.locator(".key-card p")).to_have_text("🦉Ben")
    code = ben.front.locator(".key-card code").text_content()
    with ben.page.expect_download() as saved:
        ben.tap("settings.save")
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")

    phone = person("nobody")
    phone.page.goto(f"{server.url}#{code}")
    expect(phone.front.locator(".me")).to_have_text("🦉Ben")
    phone.tap("me.title", "device.sign-out")
    phone.sees("device.key-ends")
    ben.tap("back", "key.title")
    ben.sees("key.new-sure")
    ben.tap("no", "who.done", "yes")
    ben.sees("home.lost")
    assert names_on(ben) == []


@pytest.mark.long
def test_i_am_jo_on_ivo_s_tablet_leaves_ivo_his_place_and_the_teacher_sees_it(person, server):
    (host, link), old, tablet = new_club(person, server, size="small-phone"), person("Jo"), person("Ivo")
    for pupil in old, tablet:
        join_club(pupil, link)
    old.page.goto("about:blank")
    open_member(tablet, "Teacher")
    tablet.tap("club.challenge", name="Teacher")
    tablet.tap("play")
    host.tap("club.back")
    tablet.tap("club.back")
    host.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    [ivo] = people_on(tablet)
    before = belongings_of(server, ivo)

    open_member(tablet, "Jo")
    tablet.tap("claim.i-am", name="Jo")
    expect(host.button("yes")).to_be_in_viewport(ratio=1)
    host.tap("yes")
    expect(host.front.locator(".club-members strong")).to_have_text(["Teacher", "Ivo", "Jo"])
    tablet.is_("Jo")
    assert belongings_of(server, ivo) == before and len(before.places) == 2
