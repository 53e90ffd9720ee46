"""What someone has solved, begun, beaten and drawn is theirs, whatever becomes of the room."""

import pytest
from playwright.sync_api import expect

from tests.page.double import solution
from tests.page.proxy import Proxy
from tests.page.tour import CHALLENGE


def expect_ticks(who, *numbers):
    expect(who.front.locator(".sheet-footer .go")).not_to_have_text(who.text("play"))
    expect(who.front.locator(".booklet .done")).to_have_text([str(each) for each in numbers])


def expect_dog(who, cell):
    expect(who.page.locator(".room .placed.loose .dog")).to_have_attribute("data-at", cell)


def finish(who, number):
    for piece, at in solution(number).items():
        who.put(piece, *filter(None, [at.walker, at.dog]))


def sand(who):
    return who.front.locator(".area-button .hollow")


@pytest.mark.long
def test_my_booklet_is_the_same_in_every_room_and_outlasts_a_deleted_one(person, double, server):
    mia, gran = person("Mia"), person("Gran")
    phone = double(mia)
    first, second = phone.create(), phone.create(number=1)
    gran.join(phone.link(first))
    for number in 2, 3, 4:
        phone.solve(first, number)
    gran.tap("menu.switch")
    expect_ticks(gran)
    phone.act(first, "delete")

    mia.choose_game(server.url, "walk-the-dog")
    expect_ticks(mia, 2, 3, 4)
    phone.solve(phone.create(), 6)
    expect_ticks(mia, 2, 3, 4, 6)
    mia.page.goto(phone.link(second))
    finish(mia, 1)
    mia.tap_quickly(mia.button("park.next"), None)
    expect(mia.status).to_contain_text(mia.text("park.number", number=5))
    mia.tap("menu.title", "menu.switch")
    expect_ticks(mia, 1, 2, 3, 4, 6)


def test_two_on_one_device_have_a_booklet_each(person, double):
    mia = person("Mia")
    phone = double(mia)
    phone.solve(phone.create(), 2)
    room = phone.create("four-shore")
    mia.page.goto(phone.link(room))
    mia.tap("guest.title")
    mia.fill("name.guest", "Leo")
    mia.tap("play")
    mia.sees("turn.other", name="Mia")
    phone.solve(room, 1)
    mia.tap("menu.switch")
    expect_ticks(mia, 1, 2)
    mia.front.get_by_label("Leo").tap()
    expect_ticks(mia)
    mia.close_sheets()
    mia.tap("park.next")
    expect(mia.status).to_contain_text(mia.text("park.number", number=3))


@pytest.mark.parametrize("fate", ["put aside", "room put away", "4 Shore"])
def test_a_half_done_challenge_opens_as_it_was_left(person, partner, double, server, fate):
    mia = person("Mia")
    phone = double(mia)
    room = phone.ask("join", code=partner("walk-the-dog").code)["room"]
    cell = phone.begin(room, 7)
    if fate == "put aside":
        phone.act(room, "switch", game="walk-the-dog", options={"number": 8})
    elif fate == "room put away":
        phone.act(room, "prefer", archived=True)
    else:
        phone.act(room, "switch", game="four-shore")
    # The room that a challenge would go to if it had not been begun.
    phone.solve(phone.create(), 1)
    mia.choose_game(server.url, "walk-the-dog")
    mia.tap("park.number", number=7)
    expect_dog(mia, cell)


def test_carry_on_finds_every_one_and_interrupts_no_game(person, double, server):
    mia = person("Mia")
    phone = double(mia)
    park, beach = phone.create(), phone.create()
    cells = {number: phone.begin(park, number) for number in range(1, 9)}
    phone.act(park, "prefer", archived=True)
    phone.begin(beach, 9)
    phone.act(beach, "switch", game="four-shore", options={"starts": "starfish"})
    phone.act(beach, "add-bot", level="beginner")
    phone.act(beach, "place", cell="c1")

    mia.tap("setup.unfinished")
    entries = mia.front.locator(".entry")
    expect(entries).to_have_count(9)
    entries.filter(has_text="Challenge 9").tap()
    mia.sees("rooms.busy")
    mia.tap("rooms.go")
    mia.shows("c1", "starfish")
    mia.choose_game(server.url, "walk-the-dog")
    mia.tap("setup.all", count=9)
    entries.filter(has_text="Challenge 1 ").tap()
    expect_dog(mia, cells[1])


def test_a_partner_s_park_is_put_aside_only_if_i_say_so(person, partner, double):
    mia, ann = person("Mia"), partner("walk-the-dog")
    phone = double(mia)
    cell = phone.begin(phone.ask("join", code=ann.code)["room"], 7)
    ann.act("switch", game="walk-the-dog", options={"number": 8})
    ann.act("put", piece="loose", dog=solution(8)["loose"].dog)
    for answer, on_the_table in ("tool.reset", 8), ("setup.unfinished", 7):
        mia.tap("setup.unfinished")
        expect(mia.front.locator(".entry")).to_have_count(2)
        mia.front.locator(".entry", has_text="Challenge 7").tap()
        mia.sees("rooms.busy")
        mia.tap(answer)
        expect(mia.status).to_contain_text("Challenge 7")
        assert ann.view()["number"] == on_the_table
        if answer == "tool.reset":
            mia.tap("menu.title", "home")
    expect_dog(mia, cell)


@pytest.mark.long
def test_the_ladder_has_my_robots_and_the_score_is_against_this_one(person, double):
    mia = person("Mia")
    phone = double(mia)
    area, opening = "...../#####/.....", ["b1", "a3", "c1", "e3"]
    room = phone.create("four-shore", rules="flotsam", area=area, line=3, waves=False, opening=opening)
    mia.page.goto(phone.link(room))
    mia.tap("bot.title")
    expect(mia.front.locator(".ladder .entry")).to_have_count(5)
    expect(mia.front.locator(".beaten")).to_have_count(0)
    mia.tap("robot.beginner")
    expect(mia.page.locator(".side.crab")).to_contain_text("Robo-Snail")
    mia.place("d1")
    expect(mia.page.locator(".score")).to_have_text(["1", "0"])

    mia.tap("bot.stronger")
    expect(mia.page.locator(".side.crab")).to_contain_text("Robo-Fish")
    mia.tap("menu.title", "tool.resign", "yes")
    expect(mia.page.locator(".score")).to_have_text(["0", "1"])
    phone.act(room, "delete")
    mia.page.goto(phone.link(phone.create("four-shore")))
    mia.tap("bot.title")
    expect(mia.front.locator(".entry:has(.beaten) strong")).to_have_text(["Robo-Snail"])


@pytest.mark.long
def test_my_challenge_outlasts_clear_and_the_device_until_i_throw_it_away(person, double, server):
    mia = person("Mia")
    phone = double(mia)
    text = mia.front.get_by_label("As text")
    mia.choose_game(server.url, "walk-the-dog")
    mia.tap("editor.title")
    text.fill(CHALLENGE)
    mia.tap("clear")
    expect(text).to_have_value("")
    mia.page.go_back()
    mia.tap("editor.title")
    expect(text).to_have_value(CHALLENGE)
    mia.tap("clear")
    mia.cell("a1").tap()
    mia.until(lambda: phone.drawings() == [{"challenge": CHALLENGE}])

    mia.forget_storage()
    mia.choose_game(server.url, "walk-the-dog")
    mia.tap("drawings.title", "drawings.number", number=1)
    mia.tap("play")
    mia.sees("park.goal")
    mia.tap("menu.title", "menu.switch", "drawings.title")
    mia.front.get_by_role("button", name=mia.text("drawings.throw")).tap()
    mia.tap("yes")
    expect(mia.front.locator(".entry")).to_have_count(0)
    assert phone.drawings() == []


@pytest.mark.long
def test_my_beach_outlasts_clear_and_another_s_table(person, partner, double, server):
    mia = person("Mia")
    phone = double(mia)
    mia.choose_game(server.url, "four-shore")
    mia.tick("rules.flotsam")
    mia.tap("flotsam.area", "clear")
    mia.drag(mia.cell("b5"), mia.cell("f5"))
    mia.tap("flotsam.done", "flotsam.area", "clear")
    mia.page.go_back()
    expect(sand(mia)).to_have_count(5)

    mia.page.goto(partner(rules="flotsam", area="..../..../....").link)
    mia.tap("menu.title", "menu.switch")
    expect(sand(mia)).to_have_count(12)
    mia.tick("flotsam.line-loses")
    mia.choose_game(server.url, "four-shore")
    mia.tick("rules.flotsam")
    expect(sand(mia)).to_have_count(5)
    assert phone.drawings() == [{"rules": "flotsam", "area": "....."}]
    mia.tick("flotsam.diagonals")
    mia.tap("play")
    mia.until(lambda: [each.get("diagonals") for each in phone.drawings()] == [False])

    mia.forget_storage()
    mia.choose_game(server.url, "four-shore")
    mia.tick("rules.flotsam")
    mia.tap("drawings.title")
    mia.front.locator(".entry", has_text=mia.text("flotsam.no-diagonals")).tap()
    expect(sand(mia)).to_have_count(5)
    expect(mia.front.get_by_label(mia.text("flotsam.diagonals"))).not_to_be_checked()


def test_a_drawing_that_is_cleared_with_no_network_is_kept_later(person, double, server):
    mia = person("Mia")
    phone, proxy = double(mia), Proxy(mia)
    mia.page.reload()
    mia.choose_game(server.url, "walk-the-dog")
    mia.tap("editor.title")
    mia.fill("editor.text", CHALLENGE)
    proxy.go_down()
    mia.tap("clear")
    mia.cell("a1").tap()
    mia.page.reload()
    assert phone.drawings() == []
    proxy.restore()
    mia.until(lambda: phone.drawings() == [{"challenge": CHALLENGE}])


def test_a_drawing_too_many_is_refused_and_stays_my_draft(person, double, start_server):
    mia, server = person("Mia"), start_server("--limit", "drawings-per-person=1", rate_limits=True)
    double(mia, server).ask("keep", drawing={"game": "four-shore", "options": {"rules": "flotsam", "area": "...."}})
    mia.choose_game(server.url, "walk-the-dog")
    mia.tap("editor.title")
    mia.fill("editor.text", CHALLENGE)
    mia.tap("clear")
    mia.sees("error.too-many-drawings")
    mia.page.go_back()
    mia.tap("editor.title")
    expect(mia.front.get_by_label("As text")).to_have_value(CHALLENGE)
