"""An act applies only to the view that its player saw, and an unanswered one is shown as such."""

import pytest
from playwright.sync_api import expect

from tests.page.proxy import Proxy
from tests.page.tour import CHALLENGE


@pytest.fixture
def joined(person, partner):
    """Ann on a bare socket, and Ben at the page behind a proxy that can lose his acts."""

    def join(*game, **options):
        ann, ben = partner(*game, **options), person("Ben")
        proxy = Proxy(ben)
        return ann, ben.join(ann.link), proxy

    return join


def placed(ann):
    return {piece for piece, placement in ann.view()["pieces"].items() if placement}


def test_a_late_yes_to_a_takeback_accepts_no_draw(joined):
    ann, ben, proxy = joined()
    ann.act("place", cell="a")
    ben.place("b1")
    ben.until(lambda: len(ann.view()["moves"]) == 2)
    ann.act("ask", what="takeback")
    proxy.losing_acts = True
    ben.tap("yes")
    ann.act("place", cell="a")
    ann.act("ask", what="draw")
    proxy.restore()
    ben.sees("error.stale")
    expect(ben.page.locator(".notice .is-oops")).to_have_count(0)
    assert ann.view()["phase"] == "playing"


@pytest.mark.long
def test_what_is_chosen_in_a_sheet_is_meant_for_the_game_that_it_covered(joined):
    ann, ben, _ = joined()
    ben.tap("menu.title", "tool.resign")
    ann.act("resign")
    ann.act("arrange")
    ben.hears("turn.mine")
    ben.tap("yes")
    ben.hears("error.stale")
    assert ann.view()["phase"] == "playing"

    ann.act("switch", game="walk-the-dog", options={"number": 1})
    ben.sees("park.goal")
    ben.tap("menu.title")
    ann.act("switch", game="walk-the-dog", options={"challenge": CHALLENGE})
    ann.act("put", piece="loose", dog="d1")
    ben.hears("park.put-loose", piece="Loose dog", dog="d1")
    ben.tap("tool.reset")
    expect(ben.page.locator("#announcements p", has_text=ben.text("error.stale"))).to_have_count(2)
    assert placed(ann) == {"loose"}
    ben.tap("menu.title", "tool.reset")
    ben.until(lambda: not placed(ann))


@pytest.mark.long
def test_an_undo_behind_my_own_unanswered_step_takes_back_that_step_and_no_other(joined):
    ann, ben, proxy = joined("walk-the-dog", challenge=CHALLENGE)
    ben.put("red", "c1", "d3")
    ben.until(lambda: placed(ann) == {"red"})

    def put_and_undo_offline():
        proxy.losing_acts = True
        ben.put("loose", "a5")
        expect(ben.page.locator(".placed.loose.unsent:not(.leaving)")).to_be_attached()
        ben.tap("tool.undo")
        expect(ben.page.locator(".placed.loose:not(.leaving)")).to_have_count(0)

    put_and_undo_offline()
    ann.act("put", piece="yellow", walker="e2", dog="e4")
    proxy.restore()
    ben.until(lambda: proxy.kinds() == ["put", "put", "undo"] and placed(ann) == {"red", "yellow"})
    expect(ben.page.locator("#announcements")).not_to_contain_text(ben.text("error.stale"))

    # The put is refused, so its undo must not lift the red dog.
    put_and_undo_offline()
    ann.act("put", piece="blue", walker="b5", dog="a5")
    proxy.restore()
    ben.hears("error.cell-taken")
    ben.tap("tool.hint")
    ben.until(lambda: ann.view()["hint"])
    assert placed(ann) == {"red", "yellow", "blue"}


@pytest.mark.long
def test_undo_passes_over_a_step_that_a_partner_has_overtaken(joined):
    ann, ben, _ = joined("walk-the-dog", challenge=CHALLENGE)
    ben.put("red", "c1", "d3")
    ben.put("loose", "a5")
    ben.until(lambda: placed(ann) == {"red", "loose"})
    ann.act("put", piece="loose", dog="d1")
    ben.shows("d1", "piece.loose")
    ben.tap("tool.undo")
    ben.hears("park.lifted", piece="Red")
    assert placed(ann) == {"loose"}


@pytest.mark.long
def test_of_two_undos_after_a_reset_the_second_changes_nothing(joined):
    ann, ben, proxy = joined("walk-the-dog", challenge=CHALLENGE)
    ben.put("red", "c1", "d3")
    ben.until(lambda: placed(ann))
    ann.act("reset")
    ben.hears("park.lifted", piece="Red")
    proxy.losing_acts = True
    ben.tap("tool.undo")
    ann.act("undo")
    proxy.restore()
    ben.hears("error.stale")
    assert placed(ann) == {"red"}


@pytest.mark.long
def test_an_unsent_move_looks_unsent_and_the_clock_waits_for_the_server(person, partner):
    ann, ben = partner(starts="crab", clock={"seconds": 600}), person("Ben")
    ben.page.clock.install()
    proxy = Proxy(ben)
    ben.join(ann.link).place("a1")
    ben.until(lambda: ann.view()["moves"])
    ann.act("place", cell="b")
    clock = ben.page.locator(".side.crab .time")
    ben.sees("turn.mine")

    proxy.losing_acts = True
    ben.page.clock.set_system_time("2040-01-01")
    ben.place("c1")
    expect(ben.page.locator(".piece.unsent")).to_have_attribute("data-at", "c1")
    expect(ben.status).to_contain_text(ben.text("connection.unsent"))
    ben.sees("connection.clock")
    expect(clock).to_contain_text("9:")

    proxy.go_down()
    expect(clock).to_contain_class("unknown")
    shown = clock.text_content()
    ben.page.clock.fast_forward(3_600_000)
    ben.tap("react.title")
    expect(ben.button("react.heart")).to_be_visible()
    assert clock.text_content() == shown

    proxy.restore()
    ben.until(lambda: len(ann.view()["moves"]) == 3)
    expect(ben.page.locator(".unsent, .unknown")).to_have_count(0)
