"""A club in the browser: a tournament with its wall, challenges, and a puzzle for all."""

import csv
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.page.belongings import people_on
from tests.page.club import BareMember, in_lobby, join_club, make_club, open_member, standings
from tests.page.people import SCREENSHOTS, BareClient, take_turns
from tests.page.proxy import Proxy
from tests.page.tour import CHALLENGE
from tests.support.bots import bot_file
from tests.support.terminal import Running

# The host's form opens with the rules that were last used by that person.
TINY = """{rules: "flotsam", area: ".../.../...", line: 3, hints: true}"""


def new_club(person, server, **settings):
    host = person("Teacher", **settings)
    host.page.goto(server.url)
    host.tap("settings.title")
    host.fill("name.mine", host.name)
    host.tap("settings.save", "close")
    [teacher] = people_on(host)
    host.page.evaluate(f"localStorage['shorewalk / {teacher['who']} beach'] = JSON.stringify({TINY})")
    return host, make_club(host, "Class 4b")


def sides(wall):
    """The starfish's and the crab's name at each table."""
    return [table.locator(".player").all_inner_texts() for table in wall.locator(".wall-table").all()]


@pytest.mark.timeout(300)
@pytest.mark.long
def test_a_class_plays_a_tournament_with_a_latecomer_and_a_no_show_while_the_wall_follows(person, server):
    host, link = new_club(person, server)
    pupils = {name: person(name) for name in ("Ann", "Ben", "Cem", "=Dea", "Eli")}
    *punctual, late = pupils.values()
    for pupil in punctual:
        join_club(pupil, link)
    projector, sockets = person("Projector", size="television"), []
    projector.page.on("websocket", lambda socket: sockets.append(socket))
    projector.page.goto(host.link("watch"))
    projector.tap("club.wall")
    wall = projector.page

    host.tap("club.tournament")
    expect(host.front.get_by_text(host.text("club.players", count=4))).to_be_in_viewport()
    host.tap("play")
    expect(wall.locator(".wall-table .board")).to_have_count(2)
    (winner, loser), (no_show, waiting) = ([pupils[name] for name in pair] for pair in sides(wall))
    no_show.page.close()
    take_turns(winner, loser, "a1 b1 a2")
    expect(wall.locator(".wall-table").first.locator(".spot .picture")).to_have_count(3)
    wall.locator(".wall-table").first.tap()
    projector.shows("a2", "starfish")
    projector.tap("club.back")

    winner.tap("menu.title")
    winner.sees("tool.resign")
    for forbidden in "menu.switch", "invite.title", "people.title":
        expect(winner.button(forbidden)).to_have_count(0)
    winner.close_sheets()
    take_turns(loser, winner, "b2 a3")
    winner.sees("result.you-win")
    expect(winner.button("tool.rematch")).to_have_count(0)
    projector.sees("result.wins", name=winner.name)

    late.page.goto(link)
    late.enter_name()
    late.tap("claim.new")
    open_member(host, late.name)
    host.tap("club.add")
    open_member(host, no_show.name)
    host.tap("club.withdraw", "yes")

    projector.sees("club.round", round=2, rounds=2)
    expect(wall.locator(".wall-table:not(.finished) .board")).to_have_count(2)
    top, bottom = ([pupils[name] for name in pair] for pair in sides(wall))
    assert (set(top), set(bottom)) == ({winner, waiting}, {loser, late})
    for pupil, opponent in top, top[::-1]:
        expect(pupil.page.locator(".room .players")).to_contain_text(opponent.name)
    take_turns(*top, "a1 b1 a2 b2 a3")
    host.front.get_by_role("button", name=re.compile(f"{host.text('club.decide')}.*{late.name}")).tap()
    host.tap("result.wins", name=late.name)

    points = {top[0].name: "2", top[1].name: "1", late.name: "1", loser.name: "0", no_show.name: "0"}
    expect(wall.locator(".podium .place-1 strong")).to_have_text(top[0].name)
    assert standings(projector) == points
    assert len(sockets) == 1
    for pupil in *top, *bottom:
        expect(pupil.page.locator(".club.home .podium")).to_be_visible()

    host.tap("club.results")
    with host.page.expect_download() as table:
        host.tap("club.csv")
    with table.value.path().open(encoding="utf-8-sig", newline="") as file:
        saved = {row["name"]: row["points"] for row in csv.DictReader(file)}
    assert saved == {name.replace("=", "'="): each for name, each in points.items()}
    with host.page.expect_download() as games:
        host.tap("club.records")
    assert re.findall("Starfish: (.*)", games.value.path().read_text()) == [winner.name, top[0].name]


@pytest.mark.timeout(300)
@pytest.mark.long
def test_members_challenge_each_other_and_solve_a_puzzle_through_a_restart(person, start_server):
    server = start_server()
    host, link = new_club(person, server, size="television")
    ann, ben = person("Ann"), person("Ben")
    fetched = []
    ann.page.on("request", lambda request: fetched.append(request.url))
    ann.page.goto(server.url)
    ann.sees("club.make")
    assert [url for url in fetched if "club" in url] == []
    for pupil in ann, ben:
        join_club(pupil, link)

    open_member(ann, "Ben")
    ann.tap("club.challenge", name="Ben")
    ann.tap("play")
    take_turns(ann, ben, "a1 b1")
    expect(ann.button("tool.hint")).to_be_visible()
    open_member(host, "Ben")
    host.fill("club.rename", "Ben K.")
    host.tap("settings.save", "host.title")
    host.tick("setup.hints")
    host.close_sheets()
    expect(ann.page.locator(".players")).to_contain_text("Ben K.")
    expect(ann.button("tool.hint")).to_have_count(0)

    ann.page.go_back()
    in_lobby(ann)
    ann.tap("menu.title", "home")
    expect(ann.page.locator(".rooms li")).to_have_count(2)
    ann.page.locator(".rooms .waits a").tap()
    expect(ann.page).to_have_url(re.compile(f"{link}&table="))
    ann.page.reload()
    host.tap("club.wall")
    expect(host.page.locator(".wall-table .spot .picture")).to_have_count(2)
    server.restart()
    ann.place("a2")
    expect(host.page.locator(".wall-table .spot .picture")).to_have_count(3)

    host.tap("club.back", "club.puzzle", "club.pair-all", "editor.title")
    host.fill("editor.text", CHALLENGE)
    host.tap("play", "club.wall")
    ann.put("red", "c1", "d3")
    host.sees("setup.placed", count=1, of=4)
    expect(host.page.locator(".park")).to_have_count(0)
    ben.put("yellow", "e2", "e4")
    ben.put("blue", "b5", "b4")
    ben.put("loose", "d1")
    host.sees("park.solved")
    expect(ann.button("park.next")).to_have_count(0)

    host.tap("club.back", "club.end", "yes")
    in_lobby(ann)
    open_member(host, "Ben K.")
    host.tap("people.remove", "yes")
    ben.sees("left.removed")


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_a_host_on_two_devices_starts_a_tournament_while_a_puzzle_is_open(person, server):
    host, link = new_club(person, server)
    ann, ben = person("Ann"), person("Ben")
    for pupil in ann, ben:
        join_club(pupil, link)
    projector = person("Teacher", size="television", storage_state=host.context.storage_state())
    projector.page.goto(link)
    projector.tap("club.tournament")
    host.tap("club.puzzle")
    host.tap("park.number", number=1)
    ann.sees("park.goal")
    projector.tap("play")
    projector.sees("error.stale")
    expect(projector.page.locator(".sheet")).to_have_count(0)

    ann.forget_everything()
    ann.enter_name()
    ann.tap("claim.i-am", name="Ann")
    ann.sees("club.claim-waiting")
    host.tap("yes")
    ann.sees("park.goal")

    projector.tap("club.tournament", "play", "club.wall")
    expect(host.front.locator(".panel h2").first).to_contain_text(host.text("club.swiss"))
    expect(ben.page.locator(".room .spot").first).to_be_attached()
    ben.tap("menu.title", "tool.resign", "yes")
    expect(projector.page.locator(".podium .place-1 strong")).to_have_text("Ann")
    expect(projector.page.locator(".wall-table")).to_have_count(2)
    host.tap("club.end", "yes")
    expect(projector.page.locator(".wall-table")).to_have_count(0)

    projector.page.close()
    host.forget_everything()
    host.enter_name()
    host.tap("claim.i-am", name="Teacher")
    host.sees("claim.nobody")


@pytest.mark.slow
@pytest.mark.timeout(300)
@pytest.mark.parametrize("count", [30, 99])
def test_a_whole_class_fits_on_the_wall_under_the_default_limits(person, start_server, count):
    server = start_server(rate_limits=True)
    host = person("Teacher", language="de", device_scale_factor=1)
    host.page.set_viewport_size({"width": 1920, "height": 1080})
    host.page.goto(server.url)
    host.tap("club.make")
    host.fill("club.name", "Klasse 4b")
    host.tap("club.make")
    host.enter_name()
    in_lobby(host)
    link = host.page.url

    def fits(name):
        host.page.screenshot(path=SCREENSHOTS / f"club-of-{count}" / f"{name}.png")
        overflow = (
            "all => all.filter((each) => each.scrollHeight > each.clientHeight + 1).map((each) => each.className)"
        )
        assert host.page.locator("html, .wall-main, .wall-main > *").evaluate_all(overflow) == []
        assert host.page.locator(".wall-main").bounding_box()["height"] > 900
        # The standings of more than a class have to be scrolled.
        assert count > 30 or host.page.locator(".wall-side").evaluate_all(overflow) == []

    with ExitStack() as stack:
        sockets = (stack.enter_context(connect(server.ws, proxy=None, max_queue=None)) for _ in range(count))
        pupils = [BareMember(socket, f"Pupil number {nth}", link) for nth, socket in enumerate(sockets)]
        host.tap("club.wall")
        expect(host.page.locator(".wall-names li")).to_have_count(count + 1)
        fits("welcome")
        host.tap("club.back", "club.tournament", "play", "club.wall")
        expect(host.page.locator(".wall-table .board")).to_have_count(count // 2)
        for pupil in pupils[: count // 2]:
            pupil.move_if_it_may("c1")
        expect(host.page.locator(".wall-table .spot .picture").first).to_be_visible()
        cut = "all => all.filter((each) => each.scrollWidth > each.clientWidth).length"
        assert count > 30 or host.page.locator(".wall-table .name").evaluate_all(cut) == 0
        fits("tournament")
        host.tap("club.back")
        host.front.locator(".club-tables .round").first.tap()
        host.tap("result.draw", "club.end", "yes", "club.wall")
        expect(host.page.locator(".podium")).to_be_visible()
        fits("podium")
        host.tap("club.back", "club.puzzle")
        host.tap("park.number", number=1)
        host.tap("club.wall")
        expect(host.page.locator(".wall-table")).to_have_count(count)
        fits("puzzle")


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_a_forgotten_pupil_gets_back_her_game_against_a_standing_bot(person, server, tmp_path):
    host, link = new_club(person, server)
    ann = person("Ann")
    join_club(ann, link)
    with Running("bot", bot_file(tmp_path, "robo"), "--standing", "--server", server.url, "--name", "Robo") as bot:
        host.tap("host.title", "club.add-bot")
        host.fill("standing.link", re.search(r"http\S+", bot.says("Ctrl-C"))[0])
        host.tap("play")
        open_member(ann, "Robo")
        ann.tap("club.challenge", name="Robo")
        ann.tap_quickly(ann.button("play"), None)
        ann.place("c1")
        ann.shows("a1", "crab")
        expect(host.page.locator(".club-tables li")).to_have_count(1)

        host.tap("club.tournament")
        host.tick("club.round-robin")
        host.tick("club.twice")
        expect(host.front).to_contain_text(f"{host.text('club.rounds')}: 2")
        host.tap("play")
        expect(ann.cell("a1")).not_to_have_attribute("aria-label", re.compile(ann.text("crab")))

        ann.forget_everything()
        ann.enter_name()
        ann.tap("claim.i-am", name="Ann")
        host.tap("yes")
        ann.sees("turn.mine")
        ann.tap("menu.title", "tool.resign", "yes")
        ann.shows("a1", "starfish")
        ann.tap("menu.title", "tool.resign", "yes")
        expect(host.page.locator(".podium .place-1 strong")).to_have_text("Robo")
        ann.shows("c1", "starfish")
        ann.place("c2")

        host.tap("host.title")
        host.tick("host.lock")
        expect(host.front.get_by_role("switch", name=host.text("host.lock"))).to_be_checked()
        host.close_sheets()
        ann.forget_everything()
        ann.enter_name()
        ann.tap("knock.ask")
        digits = ann.page.locator(".digits").inner_text()
        host.tap("knock.waits")
        host.fill("knock.number", digits)
        host.front.get_by_label("Ann").tap()
        host.tap("knock.admit")
        ann.shows("c2", "starfish")

    host.tap("host.title", "host.delete", "yes")
    ann.sees("left.deleted")


def test_the_host_s_wall_is_sent_no_past_and_a_watcher_can_still_look_it_up(person, server):
    host, link = new_club(person, server)
    proxy, pasts = Proxy(host), []
    proxy.received = lambda _, push: pasts.append(push["view"]["past"]) if "past" in push.get("view", ()) else None
    host.page.reload()
    with ExitStack() as stack:
        for name in "Strauß", "Strauss":
            BareMember(stack.enter_context(connect(server.ws, proxy=None, max_queue=None)), name, link)
        expect(host.page.locator(".club-members")).to_contain_text("Strauss 2")
        host.tap("club.tournament", "play", "club.end", "yes", "club.tournament", "play")
        host.until(lambda: pasts[-1])
        host.tap("club.wall")
        host.until(lambda: not pasts[-1])
        expect(host.page.locator(".wall-table .board")).to_have_count(1)
        assert set(standings(host)) == {"Strauß", "Strauss 2"}
        pasts.clear()
        proxy.restore()
        host.until(lambda: pasts and not pasts[-1])
        host.tap("club.back")
        host.until(lambda: pasts[-1])

    watcher = person("Eve")
    watcher.page.goto(host.link("watch"))
    watcher.tap("club.past")
    watcher.front.locator("button.entry").tap()
    expect(watcher.front.locator(".standings tbody tr")).to_have_count(2)


def test_a_host_at_the_wall_is_told_when_their_place_goes_to_another_device(person, server):
    host, _ = new_club(person, server)
    with connect(server.ws, proxy=None, max_queue=None) as socket, connect(server.ws, proxy=None) as another:
        created = BareClient(socket, "Kim")._ask("create", game="club")
        host.page.goto(f"{server.url}#{created['recovery']}")
        host.add("Kim")
        host.tap("club.wall")
        expect(host.page.locator(".way-in")).to_be_visible()
        BareMember(another, "Kim", f"#{created['recovery']}")
        host.sees("left.moved")
