"""The review, another try, my mistakes, the exercises, and how a game ends."""

import pytest
from playwright.sync_api import expect

from tests.page.people import take_turns

UNBLOCKED = "c1 a1 c2 a2 c3 f1 c4"


def pieces(person):
    return person.front.locator(".piece:not(.leaving)")


def marked(person, mark):
    return person.front.locator(mark).first.get_attribute("data-at")


def play_against(ann, ben, moves):
    """Ann, who has no browser, begins."""
    for number, cell in enumerate(moves.split()):
        if number % 2:
            ben.place(cell)
            ben.until(lambda cell=cell: cell in ann.view()["moves"])
        else:
            ann.act("place", cell=cell)


def test_the_loser_is_shown_the_line_that_he_left_open_and_tries_again(person, partner):
    ann = partner()
    ben = person("Ben", size="small-phone").join(ann.link)
    play_against(ann, ben, UNBLOCKED)
    expect(ben.status.locator(".is-shower")).to_be_visible()
    expect(ben.page.locator(".status .is-cup, .confetti")).to_have_count(0)
    ended = ann.view()

    ben.tap("review.title")
    verdict = ben.front.get_by_text(ben.text("mistake.missed-block", name="Ben"))
    expect(verdict).to_be_in_viewport(ratio=1)
    expect(ben.button("coach.try")).to_be_in_viewport(ratio=1)
    expect(ben.front.locator(".stepper")).to_have_text("6 / 7")
    assert (marked(ben, ".corner"), marked(ben, ".overlooked")) == ("f1", "c4")
    # The park's styles once reached this cell, and covered its pale piece with a question mark.
    drawn = "spots => spots.map(spot => getComputedStyle(spot, '::before').content)"
    assert '"?"' not in ben.front.locator("[data-at=c4]").evaluate_all(drawn)
    expect(ben.front.locator(".ribbon .band")).to_have_attribute("d", "M2,0L2,3")
    expect(ben.front.locator(".note").first).to_contain_text(ben.text("merit.built", name="Ben"))

    ben.tap("coach.try")
    ben.place("b1")
    ben.shows("c4", "starfish")
    expect(pieces(ben)).to_have_count(5)
    ben.place("c5")
    ben.sees("park.solved")
    ben.tap("review.title")
    ben.tick("review.exact")
    ben.sees("review.turned")
    assert ann.view() == ended


@pytest.mark.long
@pytest.mark.parametrize(
    ("options", "moves", "sentence", "better"),
    [
        ({"rules": "windless"}, "a1 f5 a2 e2 a3 c5 a4", "mistake.missed-block", "a4"),
        ({"rules": "flotsam", "line": 3, "line_loses": True}, "a1 d1 a2 d2 f1 d3", "result.line-loses", "b1"),
    ],
)
def test_my_mistakes_come_under_any_rules_until_they_are_put_right(person, partner, options, moves, sentence, better):
    ann = partner(**options)
    ben = person("Ben").join(ann.link)
    play_against(ann, ben, moves)
    ben.tap("review.title")
    expect(ben.front.locator(".caption")).to_contain_text(ben.text(sentence, name="Ben"))
    ben.tap("close", "menu.title", "home")
    ben.page.locator(".cover").first.tap()
    ben.tap("coach.mine")
    expect(pieces(ben)).to_have_count(5)
    ben.place(better)
    ben.sees("park.solved")
    ben.tap("back", "coach.mine")
    ben.sees("coach.none")


@pytest.mark.long
def test_a_child_solves_an_exercise_by_pictures_alone_after_a_wrong_try(person, server):
    mia = person("Mia", language="ja")
    mia.page.goto(server.url)
    mia.page.locator(".cover").first.tap()
    mia.front.locator("button:has(.is-book)").tap()
    mia.front.locator(".booklet button").nth(15).tap()
    mia.enter_name()
    expect(mia.page.locator(".goal .is-starfish")).to_have_count(2)
    mia.place("f1")
    assert marked(mia, ".corner") == "f2"
    expect(pieces(mia)).to_have_count(6)
    expect(pieces(mia)).to_have_count(4)

    for shown in ".look", ".ribbon", ".hinted .is-bulb":
        mia.front.locator("button:has(.is-bulb)").tap()
        expect(mia.front.locator(shown).first).to_be_attached()
    gaps = [gap.get_attribute("data-at") for gap in mia.front.locator(".needed").all()]
    mia.place(marked(mia, ".hinted"))
    expect(pieces(mia)).to_have_count(6)
    mia.place(next(gap for gap in gaps if not mia.front.locator(f'.piece[data-at="{gap}"]').count()))
    expect(mia.status.locator(".is-cup")).to_be_visible()

    room = mia.page.url
    mia.front.locator(".go").tap()
    mia.sees("exercise.number", number=17)
    assert mia.page.url == room
    mia.tap("menu.title", "home")
    mia.page.locator(".cover").first.tap()
    mia.tap("exercise.title")
    expect(mia.front.locator(".booklet .done")).to_have_text("16")
    expect(mia.page.locator(".rooms li")).to_have_count(0)


@pytest.mark.long
def test_a_grandparent_looks_on_and_points_and_the_exercises_keep_to_one_room(person, server):
    mia = person("Mia")
    mia.choose_game(server.url, "four-shore")
    mia.tap("exercise.title", "exercise.number", number=1)
    mia.enter_name()
    mia.tap("invite.title")
    oma = person("Oma").join(mia.shown_link())
    mia.tap("close")
    oma.cell("e4").tap()
    assert marked(mia, ".pointing") == "e4"
    mia.tap("menu.title", "people.title")
    expect(mia.front.locator(".members li")).to_have_count(2)
    mia.tap("back")
    for key in "bot.title", "tool.resign", "tool.draw":
        expect(mia.button(key)).to_have_count(0)

    mia.tap("home")
    row = mia.page.locator(".rooms li")
    expect(row.locator("strong")).to_have_text("Oma")
    expect(row).to_contain_text(mia.text("exercise.number", number=1))
    expect(row).not_to_contain_text(mia.text("turn.mine"))
    mia.page.locator(".cover").first.tap()
    mia.tap("exercise.title", "exercise.number", number=2)
    oma.sees("exercise.number", number=2)


@pytest.mark.long
def test_two_on_one_tablet_and_a_watcher_see_whose_win_it_is_and_whose_mistake(person, server):
    ann = person("Ann")
    ann.host(server.url)
    ann.tap("guest.title", "play")
    eve = person("Eve").watch(ann.link("watch"))
    take_turns(ann, ann, UNBLOCKED)
    for each in ann, eve:
        expect(each.page.locator(".side.starfish .fate .is-cup")).to_be_visible()
        expect(each.page.locator(".side.crab .fate .is-shower")).to_be_visible()
        expect(each.page.locator(".confetti .is-starfish").first).to_be_attached()
    ann.tap("menu.title", "menu.switch", "coach.mine")
    ann.sees("coach.none")
    ann.front.get_by_role("radio").last.tap()
    ann.sees("coach.safe")
    ann.close_sheets()
    ann.tap("tool.rematch", "menu.title", "tool.draw", "yes")
    expect(eve.status.locator(".is-equal")).to_be_visible()
    expect(eve.page.locator(".fate .is-cup, .is-shower, .confetti")).to_have_count(0)
