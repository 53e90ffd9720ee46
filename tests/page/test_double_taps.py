"""The second half of a double tap does nothing, and quick play that is meant still works."""

import pytest
from playwright.sync_api import expect

from tests.page.proxy import Proxy
from tests.page.test_room import RECORD
from tests.page.tour import CHALLENGE


@pytest.mark.parametrize("mouse", [False, True])
def test_a_double_tap_is_one_move_and_one_takeback_against_a_quick_robot(person, server, mouse):
    ann = person("Ann")
    proxy = Proxy(ann)
    ann.host(server.url, "clock.title")
    ann.tap("bot.title", "robot.beginner")
    pieces = ann.page.locator(".piece:not(.leaving)")
    ann.sees("turn.mine")
    ann.tap_quickly(ann.cell("a5"), None, between=lambda: expect(pieces).to_have_count(2), mouse=mouse)
    ann.place("f5")
    expect(pieces).to_have_count(4)
    ann.tap_quickly(ann.button("tool.takeback"), None, between=lambda: expect(pieces).to_have_count(2), mouse=mouse)
    ann.tap("tool.hint")
    ann.until(lambda: "hint" in proxy.kinds())
    assert proxy.kinds() == ["add-bot", "place", "place", "ask", "hint"]


def test_the_second_half_does_nothing_on_the_next_screen(person, server):
    ann = person("Ann")
    proxy = Proxy(ann)
    ann.page.goto(server.url)
    sheet = ann.page.locator(".sheet")
    ann.tap_quickly(ann.page.locator(".cover").first, None, between=lambda: expect(sheet).to_be_visible())
    expect(ann.front.get_by_label("Waves", exact=True)).to_be_checked()
    ann.tap("play")
    ann.enter_name()
    ann.tap_quickly(ann.button("bot.title"), None, between=lambda: expect(sheet).to_be_visible())
    ann.tap_quickly(ann.button("robot.perfect"), None, between=lambda: expect(sheet).to_have_count(0))
    ann.place("a1")
    ann.until(lambda: "place" in proxy.kinds())
    assert proxy.kinds() == ["add-bot", "place"]
    expect(ann.button("settings.sound")).to_have_attribute("aria-pressed", "true")


def test_a_held_or_doubled_key_presses_once(person, partner):
    ben = person("Ben").join(partner().link)
    ben.button("menu.title").focus()
    ben.keys("Enter")
    ben.button("invite.title").focus()
    ben.keys("Enter")
    for _ in range(2):
        ben.page.keyboard.down("Escape")
    expect(ben.page.locator(".sheet")).to_have_count(1)
    ben.page.keyboard.up("Escape")
    ben.keys("Escape")
    ben.button("settings.sound").focus()
    for _ in range(4):
        ben.page.keyboard.down("Enter")
    expect(ben.button("settings.sound")).to_have_attribute("aria-pressed", "false")


def test_a_record_is_imported_once_and_its_replay_steps_as_fast_as_one_taps(person, partner):
    ann, ben = partner(), person("Ben")
    proxy = Proxy(ben)
    ben.join(ann.link).tap("menu.title", "records.title", "import.title")
    ben.fill("import.paste", RECORD)
    proxy.losing_acts = True
    ben.tap_quickly(ben.button("import.keep"), None)
    ben.tap("import.keep")
    proxy.restore()
    ben.front.locator(".entry").tap()
    ben.tap_quickly(ben.button("replay.back"), None)
    expect(ben.front.locator(".stepper")).to_have_text("0 / 2")
    assert ann.view()["records"] == 1


def test_a_piece_is_picked_and_placed_as_fast_as_one_taps(person, partner):
    ben = person("Ben", size="small-phone").join(partner("walk-the-dog", challenge=CHALLENGE).link)
    ben.tap_quickly(ben.button("piece.blue"), None, ben.cell("b5"), ben.cell("b4"))
    ben.hears("park.put", piece="Blue", walker="b5", dog="b4")
