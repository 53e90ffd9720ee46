"""Slow games: the list of my rooms, the first move before the guest has come, and clocks that run for days."""

import pytest
from playwright.sync_api import expect


def titles(who):
    return who.front.locator(".rooms strong")


def label(who, row, text):
    who.front.locator(".rooms button").nth(row).tap()
    who.fill("rooms.label", text)
    who.tap("settings.save")
    expect(titles(who).nth(row)).to_have_text(text)


@pytest.mark.long
def test_the_list_follows_the_rooms_but_no_row_moves_under_a_finger(person, partner, server):
    older, newer, ben = partner(), partner(), person("Ben")
    ben.join(older.link).page.goto(newer.link)
    ben.sees("turn.other", name="Ann")
    ben.tap("menu.title", "home")
    label(ben, 0, "<b>Newer")
    expect(titles(ben)).to_have_text(["<b>Newer", "Ann"])

    ben.page.mouse.move(5, 5)
    ben.page.mouse.down()
    older.act("place", cell="c1")
    waiting = ben.front.locator(".rooms .waits")
    expect(waiting.locator(".scene .is-starfish")).to_have_count(1)
    expect(waiting.locator(".sign .is-crab")).to_be_visible()
    assert titles(ben).all_text_contents() == ["<b>Newer", "Ann"]
    ben.page.mouse.up()
    expect(titles(ben)).to_have_text(["Ann", "<b>Newer"])

    ben.front.locator(".rooms button").last.tap()
    ben.tap("rooms.put-away")
    expect(titles(ben)).to_have_text(["Ann"])
    ben.tap("rooms.archived", count=1)
    expect(titles(ben)).to_have_text(["Ann", "<b>Newer"])
    newer.act("ask", what="draw")
    ben.sees("rooms.offer")
    expect(ben.button("rooms.archived", count=1)).to_have_count(0)
    older.act("ask", what="takeback")
    expect(ben.front.locator(".rooms b").first).to_have_text(f"{ben.text('turn.mine')} · {ben.text('rooms.offer')}")
    older.act("resign")
    ben.sees("news.over")
    expect(ben.page).to_have_title("(2) Shorewalk")
    older.act("delete")
    expect(ben.page).to_have_title("(1) Shorewalk")
    expect(titles(ben)).to_have_text(["<b>Newer"])


def test_the_first_move_goes_with_the_link_and_a_slow_clock_reads_in_days(person, server):
    ann, ben = person("Ann"), person("Ben", language="de")
    ann.choose_game(server.url, "four-shore")
    ann.tick("clock.title")
    ann.front.get_by_label("3 days + 1 day").tap()
    ann.tap("play")
    ann.enter_name()
    ann.place("c1")
    ann.sees("early.moved")
    ann.tap("invite.title")
    link = ann.shown_link()
    ann.page.goto("about:blank")

    ben.join(link).shows("c1", "starfish")
    ben.place("d1")
    expect(ben.page.locator(".side.starfish .time")).to_have_text("3 Tage")
    ben.tap("menu.title", "tool.resign", "yes", "menu.title", "records.title")
    expect(ben.front.locator(".entry")).to_contain_text("3 Tage + 1 Tag")
