"""The menu offers what can be done now, and the common things first."""

import pytest
from playwright.sync_api import expect


def offered(person):
    return set(person.front.locator(".sheet-body .button > span:last-child").all_text_contents())


@pytest.mark.long
def test_the_menu_is_short_and_offers_nothing_that_would_be_refused(person, server):
    ann = person("Ann", size="small-phone")

    def labels(*keys):
        return set(map(ann.text, keys))

    always = {"Ann"} | labels("invite.title", "rules.title", "home", "menu.more")
    ann.host(server.url)
    ann.tap("bot.title", "robot.beginner")
    ann.sees("turn.mine")
    ann.button("menu.title").tap()
    assert offered(ann) == always | labels("menu.switch", "bot.title")

    ann.tap("close")
    ann.place("a1")
    expect(ann.page.locator(".piece")).to_have_count(2)
    ann.button("menu.title").tap()
    assert offered(ann) == always | labels("past.title")
    ann.tap("menu.more")
    assert offered(ann) >= labels("tool.resign", "settings.title")
    assert not offered(ann) & labels("menu.switch", "bot.title")
    ann.tap("people.title")
    ann.sees("host.title")
    assert not offered(ann) & labels("arrange.title", "bot.title")

    ann.tap("back", "tool.resign", "yes", "menu.title", "bot.title", "robot.easy")
    expect(ann.page.locator(".side.crab")).to_contain_text("Robo-Fish")
