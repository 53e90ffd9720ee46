"""Watching needs no name, and takes no seat."""

import pytest
from playwright.sync_api import expect

from tests.page.proxy import Proxy


def test_a_watch_link_opens_on_the_board_and_joins_without_waiting_for_the_welcome(person, partner):
    ann, eve = partner(), person("Eve")
    proxy = Proxy(eve)
    proxy.losing_answers = True
    eve.page.goto(ann.watch_link)
    eve.until(lambda: proxy.types == ["hello", "open", "join"])
    expect(eve.page.get_by_text(eve.text("welcome.title"))).to_have_count(0)

    proxy.restore()
    ann.act("add-bot", level="beginner")
    ann.act("place", cell="a")
    eve.shows("a1", "starfish")
    assert proxy.types.count("join") == 2
    assert len(ann.view()["members"]) == 2


@pytest.mark.long
def test_a_play_link_can_be_opened_just_to_watch_and_later_to_play(person, partner):
    ann, eve = partner(), person("Eve")
    proxy = Proxy(eve)
    eve.page.goto(ann.link)
    eve.tap("welcome.watch")
    eve.sees("turn.waiting")
    eve.page.go_back()
    eve.tap("welcome.watch")
    eve.page.reload()
    eve.sees("turn.waiting")
    joins = proxy.types.count("join")
    proxy.restore()
    eve.until(lambda: proxy.types.count("join") > joins)
    eve.tap("menu.title")
    assert [member["name"] for member in ann.view()["members"]] == ["Ann"]

    eve.tap("menu.join-in")
    eve.enter_name()
    eve.sees("turn.other", name="Ann")
    expect(eve.page).to_have_url(ann.link)


def test_someone_with_a_name_can_give_up_the_seat_that_a_forwarded_link_gave_them(person, partner):
    eve = person("Eve").join(partner().link)
    ann = partner(early_move=True)
    ann.act("place", cell="a")
    eve.page.goto(ann.link)
    eve.sees("turn.mine")
    eve.tap("menu.title", "welcome.watch")
    eve.sees("turn.waiting")
    eve.shows("a1", "starfish")
    assert [member["name"] for member in ann.view()["members"]] == ["Ann"]

    eve.tap("menu.title", "menu.join-in")
    eve.sees("turn.mine")
