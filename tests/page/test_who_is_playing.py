"""Several people on one device stay who they are."""

import json

import pytest
from playwright.sync_api import expect

from shorewalk_protocol.walk_the_dog import BOOKLET
from tests.page.belongings import Place, belongings_of, names_on, people_on
from tests.page.people import HOME_NAME, take_turns
from tests.page.test_on_their_own import solve_on_page
from tests.support.servers import run_command

SIDES = "starfish", "crab"


def members(partner):
    return [(member["name"], member["seat"]) for member in partner.view()["members"]]


def go_home_and_add(tablet, server, name):
    tablet.page.goto(server.url)
    tablet.open_who()
    tablet.add(name)
    tablet.is_(name)


@pytest.mark.long
def test_a_link_opens_as_whoever_is_in_its_room_and_otherwise_asks(person, partner, server):
    ann, other, tablet = partner(starts="crab"), partner(), person("Gran")
    tablet.join(ann.link)
    go_home_and_add(tablet, server, "Mia")
    tablet.page.goto(ann.link)
    tablet.place("a1")
    tablet.until(lambda: ann.view()["moves"] == ["a1"])
    assert members(ann) == [("Ann", "starfish"), ("Gran", "crab")]

    tablet.page.goto(other.link)
    tablet.sees("who.title")
    tablet.page.reload()
    tablet.sees("who.title")
    assert len(set(tablet.front.locator(".people .animal").all_text_contents())) == 2
    assert members(other) == [("Ann", "starfish")]
    tablet.add(" mia")
    tablet.sees("turn.other", name="Ann")
    tablet.page.reload()
    tablet.sees("turn.other", name="Ann")
    assert members(other) == [("Ann", "starfish"), ("Mia", "crab")]
    assert names_on(tablet) == ["Gran", "Mia"]


@pytest.mark.long
def test_two_on_this_device_picks_or_adds_a_person_and_renames_nobody(person, server):
    tablet = person("Gran")
    for name, wins in ("Mia", 1), ("Leo", 0), ("MIA", 0):
        link = tablet.host(server.url) if name == "Mia" else None
        if not link:
            tablet.choose_game(server.url, "four-shore")
            tablet.tap("play")
        tablet.tap("guest.title", *["who.else"] * (not link))
        tablet.fill("name.guest", name)
        tablet.tap("play")
        take_turns(tablet, tablet, "a1 c1 a1 d1 a1 e1 f1 b1" if wins else "a1")
        expect(tablet.page.locator(".side.crab")).to_contain_text(name.title())
    _, mia, leo = (belongings_of(server, each) for each in people_on(tablet))
    assert sorted(mia.places.values()) == [Place("Mia", "crab", 0), Place("Mia", "crab", 1)]
    assert list(leo.places.values()) == [Place("Leo", "crab", 0)]

    tablet.tap("menu.title", "settings.title")
    tablet.fill("name.mine", "Leo")
    tablet.tap("settings.save")
    tablet.sees("device.already", name="Leo")
    assert names_on(tablet) == ["Gran", "Mia", "Leo"]


def test_i_am_gran_on_mia_s_tablet_is_a_new_person(person, partner, server):
    ann, old, tablet = partner(starts="crab"), person("Gran"), person("Mia")
    old.join(ann.link).page.goto("about:blank")
    tablet.join(partner().link).page.goto(ann.link)
    tablet.tap("claim.i-am", name="Gran")
    tablet.sees("claim.waiting")
    ann.act("vouch", player=ann.view()["claims"][0]["player"], yes=True)
    tablet.place("a1")
    assert members(ann) == [("Ann", "starfish"), ("Gran", "crab")]
    mia, gran = (belongings_of(server, each) for each in people_on(tablet))
    assert (mia.name, gran.name) == ("Mia", "Gran")
    assert len(mia.places) == len(gran.places) == 1 and mia.places.keys() != gran.places.keys()


@pytest.mark.long
def test_a_claim_says_who_can_help_and_a_recovery_link_asks_who_takes_the_place(person, server):
    gran, ben, tablet = person("Gran"), person("Ben"), person("Mia")
    link = gran.host(server.url)
    recovery = gran.link("recovery")
    ben.join(link)
    for each in gran, ben:
        each.page.goto("about:blank")
    tablet.page.goto(link)
    tablet.enter_name()
    tablet.tap("claim.i-am", name="Gran")
    tablet.sees("claim.away", name="Ben")
    ben.page.goto(link)
    ben.tap("menu.title", "people.title", "people.leave", "yes")
    tablet.sees("claim.nobody")
    tablet.sees("key.help")

    tablet.page.goto(recovery)
    tablet.pick("Gran")
    tablet.sees("turn.waiting")
    assert [len(belongings_of(server, each).places) for each in people_on(tablet)] == [0, 1]


def test_what_the_last_release_stored_for_two_people_opens_whole(person, partner, server):
    ann, tablet = partner(starts="crab"), person("Ben")
    ann.act("free-seat")
    tablet.join(ann.link).tap("guest.title")
    tablet.fill("name.guest", "Mia")
    tablet.tap("play")
    take_turns(tablet, tablet, "a1 f1")
    tablet.until(lambda: len(ann.view()["moves"]) == 2)
    ben, mia = people_on(tablet)
    [room] = belongings_of(server, mia).places
    old = {"people": ["owner", "guest"], f"guest in {room}": True, f"room of {ann.code}": room, "draft": "..C.."}
    for slot, each in ("owner", ben), ("guest", mia):
        old |= {f"{slot} {what}": each[what] for what in ("token", "name", "player")}
    unanswered = [{"id": "an-unanswered-move", "who": "guest", "action": {"type": "place", "cell": "b1"}}]
    store = "([storage, all]) => Object.entries(all).map(([key, value]) => window[storage][`shorewalk / ${key}`] = JSON.stringify(value))"  # noqa: E501
    tablet.forget_storage()
    tablet.page.evaluate(store, ["localStorage", old])
    tablet.page.evaluate(store, ["sessionStorage", {"me": "owner", f"acts in {room}": unanswered}])
    tablet.page.goto(server.url)
    tablet.page.locator(".rooms a").tap()
    tablet.until(lambda: len(ann.view()["moves"]) == 3)
    take_turns(tablet, tablet, "c1 d1")
    tablet.until(lambda: len(ann.view()["moves"]) == 5)
    tablet.choose_game(server.url, "walk-the-dog")
    tablet.tap("editor.title")
    expect(tablet.front.get_by_label(tablet.text("editor.text"), exact=True)).to_have_value("..C..")

    tablet.forget_storage()
    rows = [["+abc", ben["token"], "Ben", ben["player"]], ["+abc guest", mia["token"], "Mia", mia["player"]]]
    tablet.page.route("**/device/people", lambda route: route.fulfill(body=json.dumps(rows)), times=1)
    tablet.page.goto(server.url)
    tablet.switch_to("Mia")
    tablet.sees("home.rooms")
    assert [each["token"] for each in people_on(tablet)] == [ben["token"], mia["token"]]


def solve_the_first_challenge(tablet, url):
    tablet.choose_game(url, "walk-the-dog")
    tablet.tap("park.number", number=1)
    tablet.sees("park.goal")
    solve_on_page(tablet, BOOKLET[1][1])


@pytest.mark.long
@pytest.mark.timeout(240)
def test_four_people_share_two_tablets_and_everything_stays_its_owner_s(person, start_server):
    # The owner looks Leo up by name, and the shared server has other tests' Leos.
    server = start_server()
    kitchen, attic, url = person("Gran"), person("Ann"), server.url
    # For each person: their player, their seats and wins, and their ticks.
    players, places, ticks = {}, {name: [] for name in ("Gran", "Ann", "Mia", "Leo")}, {}

    def check(in_kitchen, in_attic):
        for tablet, names in (kitchen, in_kitchen), (attic, in_attic):
            tablet.until(lambda tablet=tablet, names=names: sorted(names_on(tablet)) == sorted(names.split()))
            for each in people_on(tablet):
                name = each["name"]
                player = players.setdefault(name, belongings_of(server, each).player)
                owed = player, name, ticks.get(name, set()), sorted(Place(name, *place) for place in places[name])

                def is_right(each=each, owed=owed):
                    now = belongings_of(server, each)
                    return (*now[:3], sorted(each for each in now.places.values() if each.seat in SIDES)) == owed

                tablet.until(is_right)
        assert len(set(players.values())) == len(players)

    grans_room = kitchen.host(url)
    attic.join(grans_room)
    take_turns(kitchen, attic, "c1 a1 d1 a1 e1 a1 b1")
    places |= {"Gran": [("starfish", 1)], "Ann": [("crab", 0)]}
    check("Gran", "Ann")

    go_home_and_add(kitchen, server, "Mia")
    check("Gran Mia", "Ann")
    solve_the_first_challenge(kitchen, url)
    ticks["Mia"] = {1}
    check("Gran Mia", "Ann")
    keys = {"Mia": kitchen.make_key()}

    kitchen.choose_game(url, "four-shore")
    kitchen.tap("play")
    kitchen.sees("turn.waiting")
    mias_room = kitchen.page.url
    go_home_and_add(attic, server, "Leo")
    check("Gran Mia", "Ann Leo")
    attic.page.goto(mias_room)
    attic.pick("Leo")
    take_turns(kitchen, attic, "a1 c1 a1 d1 a1 e1 f1 b1")
    places |= {"Mia": [("starfish", 0)], "Leo": [("crab", 1)]}
    check("Gran Mia", "Ann Leo")

    # Each link finds its person, also after the storage has gone and only the cookie is left.
    attic.until(lambda: "Leo" in str(attic.context.cookies()))
    attic.forget_storage()
    for tablet, key, name in (kitchen, "result.you-win", ""), (attic, "result.wins", "Gran"):
        tablet.page.goto(grans_room)
        tablet.sees(key, name=name)
    keys |= {"Gran": kitchen.make_key(), "Ann": attic.make_key()}
    check("Gran Mia", "Ann Leo")

    attic.page.goto(f"{url}#{keys['Mia']}")
    attic.is_("Mia")
    check("Gran Mia", "Ann Leo Mia")
    attic.page.goto(mias_room)
    attic.pick("Leo")
    attic.sees("result.you-win")
    check("Gran Mia", "Ann Leo Mia")

    kitchen.forget_everything()
    check("", "Ann Leo Mia")
    kitchen.tap("key.have")
    kitchen.fill("code.label", keys["Gran"].lower())
    kitchen.tap("code.join")
    kitchen.is_("Gran")
    check("Gran", "Ann Leo Mia")

    # At a new address the browsers know nobody. The cards show the old one, and Leo has none.
    new_url = url.replace("127.0.0.1", HOME_NAME)
    for tablet, name in (kitchen, "Ann"), (kitchen, "Mia"), (attic, "Gran"):
        tablet.page.goto(new_url)
        tablet.fill("code.label", f"{url}#{keys[name]}")
        tablet.tap("code.join")
        tablet.is_(name)
    check("Ann Mia", "Gran")
    listed = json.loads(run_command(server.store, "people", "--json"))
    [leo] = (each["player"] for each in listed if each["name"] == "Leo")
    attic.page.goto(f"{new_url}#{run_command(server.store, 'device-link', leo).split('#')[-1].strip()}")
    attic.tap("yes")
    attic.is_("Leo")
    check("Ann Mia", "Gran Leo")
    for tablet, key, name in (kitchen, "result.wins", "Gran"), (attic, "result.you-win", ""):
        tablet.page.goto(grans_room.replace(url, new_url))
        tablet.sees(key, name=name)
    check("Ann Mia", "Gran Leo")
