"""The page behaves as people expect: Back, offers, notices, what is remembered, names, and browsers' own ways."""

import io
import re

import pytest
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect

from tests.page.people import BUNDLE, take_turns
from tests.page.tour import CHALLENGE


def sheets(who):
    return who.page.locator(".sheet")


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height")))


def test_back_closes_one_dialog_at_a_time_and_then_leaves_the_room(person, server):
    ann = person("Ann")
    link = ann.host(server.url)
    ann.tap("menu.title", "people.title", "host.new-links", "yes")
    renewed = ann.shown_link()
    assert renewed != link
    for left in 2, 1, 0:
        ann.page.go_back()
        expect(sheets(ann)).to_have_count(left)
    assert ann.page.url == renewed
    ann.sees("turn.waiting")

    # Dialogs that were closed by their buttons, or by a reload, cost no press of Back.
    ann.tap("menu.title", "settings.title")
    ann.close_sheets()
    ann.tap("menu.title")
    ann.page.reload()
    ann.sees("turn.waiting")
    ann.page.go_back()
    ann.sees("home.rooms")
    expect(sheets(ann)).to_have_count(0)


def test_neither_back_nor_a_reload_joins_a_room_that_was_left(person, partner):
    ann = partner()
    ben = person("Ben").join(ann.link)
    ben.tap("menu.title", "people.title", "people.leave", "yes", "home")
    ben.sees("home.lost")
    for come_back in ben.page.go_back, ben.page.reload:
        come_back()
        ben.sees("left.left")
        assert len(ann.view()["members"]) == 1
    ben.tap("left.join-again")
    ben.sees("turn.other", name="Ann")

    # He is removed while this tab is asleep.
    ben.page.goto("about:blank")
    ann.act("remove", player=ann.view()["members"][1]["player"])
    ben.page.go_back()
    ben.sees("left.gone")
    assert len(ann.view()["members"]) == 1


def test_trying_things_out_leaves_no_rooms_but_one_that_was_shared(person, server):
    ann = person("Ann")
    ann.host(server.url)
    ann.tap("bot.title", "robot.beginner")
    ann.tap("menu.title", "home")
    ann.page.locator(".cover").first.tap()
    ann.tap("play", "invite.title")
    link = ann.shown_link()
    ann.close_sheets()
    ann.tap("menu.title", "home")
    expect(ann.page.locator(".rooms a")).to_have_attribute("href", f"#{link.partition('#')[2]}")


def test_an_offer_is_withdrawn_or_ended_by_a_move_and_only_a_no_is_a_no(person, partner):
    ann = partner(starts="crab")
    ben = person("Ben", size="small-phone").join(ann.link)
    ben.tap("menu.title", "tool.draw")
    ben.sees("offer.waiting")
    ben.place("c1")
    ben.until(lambda: ann.view()["turn"] == "starfish")
    ben.tap("tool.takeback", "offer.withdraw")
    ben.hears("offer.withdrawn")
    assert ann.view()["offer"] is None
    expect(ben.page.locator("#announcements")).not_to_contain_text(ben.text("offer.declined"))

    ben.tap("tool.takeback")
    ben.until(lambda: ann.view()["offer"])
    ann.act("answer", yes=False)
    ben.sees("offer.declined")
    for part in ".status", ".players", ".tools":
        assert not overlap(ben.page.locator(".notice"), ben.page.locator(part))

    ann.act("resign")
    ann.act("ask", what="rematch")
    ben.sees("offer.rematch", name="Ann")
    ben.tap("review.title", "close")
    ann.act("withdraw-offer")
    ben.sees("offer.withdrawn")
    ben.tap("tool.rematch")
    ben.sees("offer.waiting")
    ben.tap("review.title")
    ben.sees("replay.copy")


@pytest.mark.long
def test_flotsam_s_options_are_in_view_and_remembered_and_a_clock_is_never_unseen(person, server):
    ann = person("Ann", size="small-phone")
    ann.choose_game(server.url, "four-shore")
    ann.tick("rules.flotsam")
    for option in ann.button("flotsam.area"), ann.front.get_by_label(ann.text("flotsam.line-loses")):
        expect(option).to_be_in_viewport(ratio=0.9)
    ann.tick("flotsam.line-loses")
    ann.tap("flotsam.area", "clear")
    ann.drag(ann.cell("b5"), ann.cell("i5"))
    assert ann.front.locator(".sheet-body").evaluate("body => body.scrollHeight <= body.clientHeight")
    ann.tap("flotsam.done")
    ann.front.get_by_role("radio", name=ann.text("rules.windless")).tap()
    ann.tick("clock.title")
    ann.tap("play")
    ann.enter_name()
    ann.tap("menu.title", "menu.switch")
    expect(ann.front.get_by_text("5 minutes").last).to_be_in_viewport()

    ann.choose_game(server.url, "four-shore")
    ann.tick("rules.flotsam")
    ann.tap("play", "guest.title")
    ann.fill("name.guest", "Ben")
    ann.tap("play")
    expect(ann.page.locator(".cell")).to_have_count(8)
    expect(ann.page.get_by_role("timer")).to_have_count(0)
    take_turns(ann, ann, "a1 h1 b1 g1 c1 f1 d1")
    ann.sees("result.wins", name="Ben")
    ann.sees("result.line-loses", name="Ann")


def test_a_record_names_its_robot_in_my_language_and_its_file_says_what_it_holds(person, server):
    oma = person("Oma / Öhi", language="de")
    oma.host(server.url)
    oma.tap("bot.title", "robot.beginner")
    oma.sees("turn.mine")
    oma.tap("menu.title", "tool.resign", "yes", "review.title")
    expect(oma.front).to_contain_text(oma.text("robot.beginner"))
    expect(oma.front).not_to_contain_text("House bot")
    with oma.page.expect_download() as download:
        oma.tap("save-file")
    assert re.fullmatch(r"20\d\d-\d\d-\d\d-\d{6}-4-Shore-Oma-Öhi-[\w-]+\.txt", download.value.suggested_filename)


# As Chrome's translator does it: each text node gives way to two <font> elements.
TRANSLATE = """() => {
  const walker = document.createTreeWalker(document.getElementById("page"), NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) if (!walker.currentNode.parentElement.closest("font")) nodes.push(walker.currentNode);
  for (const node of nodes) {
    const font = document.createElement("font");
    font.appendChild(document.createElement("font")).textContent = node.data.toUpperCase();
    node.replaceWith(font);
  }
}"""


def test_texts_go_on_changing_in_a_page_that_the_browser_translates(person, partner):
    ann = partner()
    ben = person("Ben").join(ann.link)
    expect(ben.status.locator("strong")).to_have_text("Ann to play")
    ben.page.evaluate(TRANSLATE)
    ben.tap("menu.title", "close")
    expect(ben.status.locator("strong")).to_have_text("ANN TO PLAY")
    ann.act("place", cell="c")
    expect(ben.status.locator("strong")).to_have_text("Your turn!")
    ben.page.evaluate(TRANSLATE)
    ben.place("c1")
    expect(ben.status.locator("strong")).to_have_text("Ann to play")


def test_both_boards_look_the_same_in_high_contrast(person, partner):
    ben = person("Ben", color_scheme="dark")
    beach, park = partner(), partner("walk-the-dog", number=1)
    ben.join(beach.link)
    beach.act("place", cell="c")
    ben.place("d1")
    for room, board in (beach, ".beach"), (park, ".park"):
        ben.page.goto(room.link)
        expect(ben.page.locator(".unsent")).to_have_count(0)
        pictures = []
        for mode in "none", "active":
            ben.page.emulate_media(forced_colors=mode)
            pictures.append(Image.open(io.BytesIO(ben.page.locator(board).screenshot())).convert("L"))
        # Out of 255. Only the grains of the ground are gone.
        assert ImageStat.Stat(ImageChops.difference(*pictures)).mean[0] < 2, board


def test_a_browser_without_focus_visible_shows_a_focus_ring(person, server):
    ann = person("Ann")
    styles = (BUNDLE / "styles.css").read_text(encoding="utf-8").replace(":focus-visible", ":not-yet-known")
    ann.page.route("**/styles.css", lambda route: route.fulfill(body=styles, content_type="text/css"))
    ann.choose_game(server.url, "four-shore")
    radio, switch = ann.front.locator("[type=radio]:checked").first, ann.front.get_by_role("switch").first
    play = ann.button("play")
    for control, ringed in (radio, radio.locator("+ .card")), (switch, switch.locator("~ .lever")), (play, play):
        ann.tab_to(control)
        expect(ringed).to_have_css("outline-style", "solid")


# Notes where each animation of a piece starts from now on, and its name.
NOTE_ANIMATIONS = """() => {
  window.started = [];
  addEventListener("animationstart", ({ target, animationName }) => {
    const piece = target.closest(".piece, .park-piece");
    if (piece) started.push(`${piece.dataset.at ?? "park"} ${animationName}`);
  });
}"""


@pytest.mark.long
def test_a_piece_arrives_once_and_leaves_once_whatever_else_is_redrawn(person, partner):
    ben = person("Ben", reduced_motion="no-preference")

    def has_seen(*animations):
        ben.until(lambda: ben.page.evaluate("started.length") >= len(animations))
        expect(ben.page.locator(".leaving")).to_have_count(0)
        assert sorted(ben.page.evaluate("started.splice(0)")) == sorted(animations)

    ann = partner(free_takebacks=True)
    ben.join(ann.link).page.evaluate(NOTE_ANIMATIONS)
    ann.act("place", cell="c")
    has_seen("c1 wash", "c1 fade")
    ben.tap("menu.title", "close")
    ann.act("ask", what="takeback")
    has_seen("c1 ebb")

    ann.act("switch", game="walk-the-dog", options={"challenge": CHALLENGE})
    ann.act("put", piece="loose", dog="e5")
    has_seen("park land", "park wag")
    ann.act("lift", piece="loose")
    has_seen("park fade")


def test_typing_goes_on_in_the_middle_of_a_text_while_the_room_changes(person, partner):
    ann = partner()
    ben = person("Ben").join(ann.link)
    ben.tap("menu.title", "settings.title")
    field = ben.front.get_by_label(ben.text("name.mine"), exact=True)
    field.focus()
    ben.keys("End", "ArrowLeft", "r")
    ann.act("place", cell="c")
    ben.hears("turn.mine")
    ben.keys("g", "e")
    expect(field).to_have_value("Bergen")
    assert field.evaluate("field => field.spellcheck") is False
