"""A mistake costs nobody their seat, their wins or their work."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.page.test_room import RECORD
from tests.page.tour import CHALLENGE


@pytest.fixture
def asked(person, partner):
    """Ben has played against Ann, and opens her recovery link."""
    ann = partner(starts="crab")
    ben = person("Ben").join(ann.link)
    ben.place("a1")
    ben.until(lambda: ann.view()["moves"])
    ben.page.goto(f"{ann.link.partition('#')[0]}#{ann.invitation()['recovery']}")
    ben.sees("who.title")
    return ann, ben


def test_another_s_recovery_link_never_makes_one_player_of_two(asked):
    _, ben = asked
    ben.pick("Ben")
    ben.sees("error.would-merge")
    ben.tap("who.title")
    ben.add("Ann")
    ben.place("b1")
    ben.shows("b1", "starfish")
    ben.sees("turn.other", name="Ben")
    ben.tap("menu.title", "people.title")
    ben.sees("host.title")
    expect(ben.front.locator(".members li")).to_have_count(2)


def test_unfinished_parks_are_offered_where_a_challenge_is_chosen(person, partner):
    ann = partner("walk-the-dog", challenge=CHALLENGE)
    ben = person("Ben").join(ann.link)
    ann.act("put", piece="loose", dog="d1")
    ann.act("switch", game="four-shore")
    ben.sees("turn.other", name="Ann")
    ben.tap("menu.title", "menu.switch")
    ben.tick("game.walk-the-dog")
    ben.front.get_by_role("button", name=ben.text("setup.placed", count=1, of=4)).tap()
    expect(ben.page.locator(".room .placed.loose .dog")).to_have_attribute("data-at", "d1")


@pytest.mark.long
def test_a_win_stays_with_who_played_and_a_new_robot_begins_a_new_game(person, server):
    ann, ben = person("Ann"), person("Ben")
    link = ann.host(server.url)
    ann.tap("bot.title", "robot.beginner", "menu.title", "tool.resign", "yes")
    ann.tap("menu.title", "bot.title", "robot.easy")
    expect(ann.page.locator(".piece")).to_have_count(1)
    ann.sees("turn.mine")

    ann.tap("menu.title", "tool.resign", "yes", "menu.title", "people.title", "people.free-seat")
    expect(ann.button("people.free-seat")).to_have_count(1)
    ben.join(link).sees("result.wins", name="Robo-Fish")
    expect(ben.page.locator(".side.crab")).to_contain_text("Ben")

    for key, *warnings in (
        ("people.remove", "people.wins-go", "host.watchers-go"),
        ("host.new-links", "host.watchers-go"),
        ("host.new-key", "host.watchers-go"),
    ):
        ann.tap(key)
        for warning in warnings:
            ann.sees(warning)
        ann.tap("no")


@pytest.mark.long
def test_a_link_or_code_leads_to_the_room_as_mail_programs_and_keyboards_change_it(person, partner, server):
    link = partner().link
    code = link.partition("#")[2]
    ben = person("Ben").join(link.replace("#", "%23"))
    safe = f"https://safe.example/?url={quote(link, safe='')}&data=05%7C02&off=100%"
    wide = "".join(chr(ord(each) + 0xFEE0) for each in code.lower()).replace("\uff0d", "\u30fc")
    cyrillic = str.maketrans("CHKMTX23456789", "\u0421\u041d\u041a\u041c\u0422\u0425" + "٢٣٤٥٦٧٨٩")
    greek = str.maketrans("HKMTXY-", "\u0397\u039a\u039c\u03a4\u03a7\u03a5\u2013")
    for typed in (
        safe,
        f"https://safer.example/?u={quote(safe, safe='')}#top",
        f"{wide}です",
        f"{code.translate(cyrillic)} please",
        f"See {server.url}#{code.translate(greek)}, Ann",
    ):
        ben.tap("menu.title", "home")
        ben.fill("code.label", typed)
        ben.tap("code.join")
        ben.sees("turn.other", name="Ann")


def test_a_file_in_a_code_page_is_refused_and_not_garbled(person, server):
    ann = person("Ann")
    ann.page.goto(server.url)
    ann.tap("import.title")

    def choose(encoding):
        with ann.page.expect_file_chooser() as chooser:
            ann.tap("open-file")
        saved = RECORD.replace("Opa", "さくら").encode(encoding)
        chooser.value.set_files({"name": "game.txt", "mimeType": "text/plain", "buffer": saved})

    choose("shift_jis")
    ann.sees("error.not-utf8")
    choose("utf-8-sig")
    expect(ann.front.locator(".caption")).to_contain_text("さくら")


@pytest.mark.parametrize(
    ("limit", "words"), [("store-bytes=1", "storage is full"), ("stored-bytes-per-hour=1", "Try again in ")]
)
def test_a_server_that_can_store_no_more_says_so(person, start_server, limit, words):
    ann = person("Ann")
    server = start_server("--limit", limit, rate_limits=True)

    def refused():
        ann.choose_game(server.url, "four-shore")
        ann.tap("play")
        ann.page.locator(".card-screen, .notice").wait_for()
        return ann.page.locator(".notice").count()

    ann.until(refused)
    expect(ann.page.locator(".notice")).to_contain_text(words)
