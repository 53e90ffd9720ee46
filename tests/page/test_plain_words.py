"""What the page says is so: about a cleared park, a locked room, a refusal and a clock."""

import re

from playwright.sync_api import expect

from tests.page.tour import CHALLENGE


def test_a_partner_is_told_who_started_over_also_after_being_away(person, partner):
    ann = partner("walk-the-dog", challenge=CHALLENGE)
    ben = person("Ben").join(ann.link)
    ben.put("loose", "d1")
    ben.until(lambda: ann.view()["put_by"])
    ann.act("reset")
    ben.hears("park.cleared", name="Ann")
    ben.page.reload()
    expect(ben.status).to_have_text("Ann has started over.“Undo” brings the pieces back.")
    ben.tap("tool.undo")
    ben.shows("d1", "piece.loose")
    ben.sees("park.goal")


def test_a_locked_room_s_invitation_and_an_empty_clock(person, server):
    ann = person("Ann")
    ann.host(server.url)
    ann.tap("menu.title", "people.title")
    ann.tick("host.lock")
    ann.tap("back", "invite.title")
    ann.sees("invite.locked-about")
    ann.tick("host.lock")
    ann.sees("invite.play-about")

    ann.tap("back", "menu.switch")
    ann.tick("clock.title")
    expect(ann.front.locator(".chosen-clock")).to_have_text("5 minutes")
    ann.fill("clock.each", "")
    expect(ann.front.locator(".chosen-clock")).to_have_count(0)


def test_a_refusal_names_its_cause_and_goes_with_the_next_try(person, partner):
    ann = partner(starts="crab")
    ben = person("Ben").join(ann.link)
    notice = ben.page.locator(".notice")
    ben.tap("menu.title", "settings.title")
    ben.fill("name.mine", "\N{BRAILLE PATTERN BLANK}")
    ben.tap("settings.save")
    expect(notice).to_have_text(ben.text("error.name-empty"))

    ben.tap("back", "tool.draw")
    ben.until(lambda: ann.view()["offer"])
    ann.act("answer", yes=False)
    ben.hears("offer.declined")
    ben.tap("menu.title", "tool.draw")
    expect(notice).to_have_text(re.compile(r"Try again in (1 minute|\d\d seconds)"))
    ben.place("a1")
    assert not notice.count()


def test_the_largest_beach_keeps_its_letters_on_the_smallest_phone(person, partner):
    ann = partner(rules="flotsam", area="10x10")
    ben = person("Ben", size="small-phone").join(ann.link)
    ann.act("place", cell="a")
    ann.act("resign")
    ben.tap("review.title")
    expect(ben.front.locator("[data-word]")).to_have_count(20)
    hidden = """(scene) => [...scene.querySelectorAll("[data-word]")].filter((word) => {
      const [it, frame, sand] = [word, scene, word.closest(".beach")].map((each) => each.getBoundingClientRect());
      return it.top < frame.top + 2 || it.left < frame.left + 2 || (it.bottom > sand.top && it.right > sand.left);
    }).map((word) => word.dataset.word)"""
    ben.until(lambda: ben.front.locator(".beach").bounding_box()["width"] > 100)
    assert ben.front.locator(".replay > .scene").evaluate(hidden) == []
