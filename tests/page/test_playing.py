"""Both games, played as a family would."""

import pytest
from playwright.sync_api import expect

from tests.page.people import take_turns
from tests.page.tour import CHALLENGE


def pieces_on(person):
    return person.page.locator(".piece:not(.leaving)")


def restart(server, *people):
    server.kill()
    for each in people:
        each.sees("connection.lost")
    server.start()
    for each in people:
        each.hears("connection.back")


def test_two_players_and_a_watcher_play_both_games_by_touch_through_restarts(person, start_server):
    server = start_server()
    ann, ben, eve = person("Ann"), person("Ben", language="de"), person("Eve", language="ja")
    ben.join(ann.host(server.url))
    eve.watch(ann.link("watch"))
    expect(ann.page.get_by_role("img", name="Watching: 1")).to_be_visible()

    take_turns(ann, ben, "a5 b3 a2 b2")
    for each in ann, eve:
        each.shows("b2", "crab")
    server.kill()
    ann.place("a1")
    ann.shows("a3", "starfish")
    ann.sees("connection.lost")
    server.start()
    take_turns(ben, ann, "b1 a1")
    ann.sees("result.you-win")
    for each in ben, eve:
        each.sees("result.wins", name="Ann")
        each.hears("beach.move", name="Ann", creature=each.text("starfish"), cell="a4")
        expect(pieces_on(each)).to_have_count(7)
        expect(each.page.locator(".in-line")).to_have_count(4)
    expect(eve.button("tool.rematch")).to_have_count(0)

    ann.switch_to_puzzle(CHALLENGE)
    ben.put("red", "c1", "d3")
    ann.tap("piece.yellow")
    expect(ben.page.locator(".holder")).to_have_text("Ann")
    ann.cell("e2").tap()
    ann.cell("e4").tap()
    eve.shows("e3", "letter.L")
    restart(server, ann, ben, eve)
    ben.put("loose", "a1")
    ann.sees("problem.cat", cell="a1", other="b1")
    ben.drag(ben.cell("a1"), ben.cell("d1"))
    ann.drag(ann.button("piece.blue"), ann.cell("b5"))
    ann.drag(ann.cell("b5"), ann.cell("b4"))
    for each in ann, ben, eve:
        each.sees("park.solved")
    expect(eve.page.locator(".put-by")).to_have_text(["Ann", "Ann", "Ben", "Ben"])


@pytest.mark.long
def test_two_players_and_a_watcher_play_both_games_by_keyboard_through_restarts(person, start_server):
    server = start_server()
    ann, ben, eve = (person(name, size="tablet-on-its-side", has_touch=False) for name in ("Ann", "Ben", "Eve"))

    def enter_name(who):
        who.tab_to(who.page.get_by_label("Your name"))
        who.page.keyboard.type(f"{who.name}\n")

    ann.page.goto(server.url)
    ann.tab_to(ann.page.locator(".cover").first)
    ann.keys("Enter")
    ann.tab_to(ann.front.get_by_label("Waves"))
    ann.keys("ArrowRight")
    ann.key_button("play")
    enter_name(ann)
    ann.key_button("invite.title")
    ann.tab_to(ann.front.get_by_label("To play"))
    ann.keys("ArrowRight")
    ann.sees("invite.watch-about")
    eve.page.goto(ann.shown_link())
    ann.keys("Escape")
    expect(ann.button("invite.title")).to_be_focused()
    ben.page.goto(ann.page.url)
    enter_name(ben)

    for number, cell in enumerate(["b2", "a1", "c3", "a2", "d4", "a3", "e5"]):
        mover = (ann, ben)[number % 2]
        mover.sees("turn.mine")
        mover.key_cell(cell)
        eve.hears("beach.move", name=mover.name, creature=("Starfish", "Crab")[number % 2], cell=cell)
        if cell == "a2":
            restart(server, ann, ben, eve)
    ben.hears("result.wins", name="Ann")

    ann.key_button("menu.switch")
    ann.tab_to(ann.front.get_by_label("4 Shore"))
    ann.keys("ArrowRight")
    ann.key_button("editor.title")
    ann.tab_to(ann.front.get_by_label("As text"))
    ann.keys("ControlOrMeta+a")
    ann.page.keyboard.insert_text(CHALLENGE)
    ann.key_button("play")
    ben.key_button("piece.loose")
    ben.key_cell("a1")
    eve.hears("problem.cat", cell="a1", other="b1")
    ben.keys("Delete")
    eve.hears("park.lifted", piece="Loose dog")
    server.restart()
    for who, piece, cells in (
        (ann, "red", "c1 d3"),
        (ben, "blue", "b5 b4"),
        (ann, "yellow", "e2 e4"),
        (ben, "loose", "d1"),
    ):
        who.key_button(f"piece.{piece}")
        for cell in cells.split():
            who.key_cell(cell)
    eve.hears("park.solved")


@pytest.mark.long
def test_pointing_reacting_offers_and_resigning(person, server):
    ann, ben = person("Ann"), person("Ben")
    ben.join(ann.host(server.url))
    take_turns(ann, ben, "a1 b1")
    ann.sees("turn.mine")
    ben.cell("d4").tap()
    ann.hears("react.points", name="Ben", cell="d4")
    ann.tap("react.title", "react.heart")
    expect(ben.page.locator("#announcements")).to_contain_text("Ann: Heart")

    ann.tap("tool.takeback")
    ben.tap("yes")
    expect(pieces_on(ann)).to_have_count(0)
    ann.tap("menu.title", "tool.draw")
    ben.sees("offer.draw", name="Ann")
    ben.tap("no")
    ann.hears("offer.declined")
    ann.tap("menu.title", "tool.resign", "yes")
    ben.sees("result.you-win")
    ben.tap("tool.rematch")
    ann.tap("yes")
    ben.sees("turn.mine")
    expect(ann.page.locator(".side.crab").get_by_role("img", name="Wins: 1")).to_be_visible()


@pytest.mark.long
def test_a_child_draws_a_beach_and_plays_a_robot_without_typing(person, server):
    child = person("", reduced_motion="no-preference")
    child.choose_game(server.url, "four-shore")
    child.tick("rules.flotsam")
    child.tap("flotsam.area", "clear")
    child.cell("e5").tap()
    child.tap("flotsam.done", "play")
    child.hears("error.no-line-fits")
    child.tap("flotsam.area", "clear")
    child.drag(child.cell("b2"), child.cell("f2"))
    child.cell("d3").tap()
    child.tap("flotsam.done", "play")
    child.sees("welcome.title")
    child.tap("play", "bot.title", "robot.beginner")
    expect(child.page.locator(".room .hollow")).to_have_count(6)
    child.shows("a2", "beach.outside")
    child.place("c2")
    child.shows("c1", "starfish")
    expect(pieces_on(child)).to_have_count(2)
    child.tap("tool.takeback")
    expect(pieces_on(child)).to_have_count(0)


@pytest.mark.long
def test_two_share_a_device_until_a_flag_falls(person, server):
    ann = person("Ann")
    ann.host(server.url)
    ann.tap("guest.title")
    ann.fill("name.guest", "Ben")
    ann.tap("play")
    take_turns(ann, ann, "a1 b1")
    ann.shows("b1", "crab")
    ann.page.reload()
    ann.tap("tool.takeback")
    ann.sees("turn.other", name="Ben")
    ann.tap("menu.title", "tool.resign")
    ann.front.get_by_role("button", name="Ann").tap()
    ann.sees("result.wins", name="Ben")

    ann.tap("menu.switch")
    ann.tick("clock.title")
    ann.fill("clock.each", "1")
    ann.front.get_by_label("Unit").first.select_option(label="seconds")
    ann.tap("play")
    take_turns(ann, ann, "a1 b1")
    # The crab has begun, since the starfish began the last game.
    ann.sees("result.time")
    expect(ann.page.get_by_role("timer")).to_have_text(["0:01", "0:00"])


def test_the_bulb_alone_solves_a_challenge_and_the_booklet_goes_on(person, server):
    child = person("Mia")
    child.choose_game(server.url, "walk-the-dog")
    child.tap("park.number", number=1)
    child.enter_name()
    for placed in range(1, 5):
        for _ in range(3):
            child.tap("tool.hint")
        child.cell(child.page.locator(".ghost .dog").get_attribute("data-at")).tap()
        expect(child.page.locator(".room .placed")).to_have_count(placed)
    child.tap("park.next")
    child.sees("park.number", number=2)
    child.tap("menu.title", "menu.switch")
    expect(child.front.get_by_role("button", name="Challenge 1, Solved!")).to_be_visible()
    child.front.locator(".daily").tap()
    expect(child.status).to_contain_text(child.text("setup.daily"))


@pytest.mark.long
def test_dragging_moves_swings_and_lifts_a_piece(person, partner):
    mia = person("Mia").join(partner("walk-the-dog", challenge=CHALLENGE).link)
    mia.put("blue", "b1")
    mia.hears("error.cell-taken")
    mia.cell("a3").tap()
    expect(mia.page.locator(".paw")).to_have_count(3)
    mia.cell("a4").tap()
    for start, end, walker, dog in ("a3", "d3", "d3", "d4"), ("d4", "e3", "d3", "e3"):
        mia.drag(mia.cell(start), mia.cell(end))
        mia.hears("park.put", piece="Blue", walker=walker, dog=dog)
    mia.drag(mia.cell("d3"), mia.status)
    mia.hears("park.lifted", piece="Blue")
    mia.tap("tool.undo")
    mia.shows("e3", "piece.blue")
    mia.tap("menu.title", "tool.reset")
    expect(mia.page.locator(".placed")).to_have_count(0)
