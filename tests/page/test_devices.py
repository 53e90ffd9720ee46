"""One person on several devices, several people on one, and browsers that forget."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.page.proxy import Proxy
from tests.support.servers import BIN


def device_link(person):
    person.tap("me.title", "device.add")
    return person.shown_link()


def cookie_of(person):
    return "".join(cookie["value"] for cookie in person.context.cookies())


def stored(person, name):
    return json.loads(person.page.evaluate("(name) => localStorage.getItem(`shorewalk / ${name}`)", name) or "null")


@pytest.mark.long
def test_two_households_play_a_game_without_ever_being_connected_at_once(person, start_server):
    server = start_server()
    phone, tablet, child = person("Grandma"), person("nobody"), person("Mia")
    link = phone.host(server.url)
    phone.place("a1")
    phone.tap("menu.title")
    tablet.page.goto(device_link(phone))
    tablet.sees("device.ask", name="Grandma")
    tablet.tap("yes")
    tablet.sees("home.rooms")
    for each in phone, tablet:
        each.page.goto("about:blank")
    child.join(link).page.goto("about:blank")

    turns = zip([child, tablet, child, tablet, child, phone], ["a2", "b1", "b2", "c1", "c2", "d1"], strict=True)
    for number, (mover, cell) in enumerate(turns):
        mover.page.goto(server.url)
        expect(mover.page).to_have_title("(1) Shorewalk")
        expect(mover.page.locator("link[rel=icon]")).to_have_attribute("href", re.compile("/icon-waiting.svg$"))
        mover.page.locator(".rooms a").tap()
        mover.place(cell)
        mover.shows(cell, "crab" if mover is child else "starfish")
        mover.until(lambda mover=mover: mover.page.evaluate("!JSON.stringify(localStorage).includes('unanswered')"))
        if cell == "d1":
            mover.sees("result.you-win")
        if number < 2:
            mover.forget_storage()
        mover.page.goto("about:blank")
        if number == 2:
            server.restart()
    child.page.goto(server.url)
    child.sees("news.over")
    child.page.goto(link)
    child.sees("result.wins", name="Grandma")
    assert child.page.evaluate("document.cookie") == ""


@pytest.mark.long
def test_a_shared_tablet_keeps_both_people_until_one_is_signed_out(person, server):
    ann, tablet = person("Ann"), person("Ben")
    link = ann.host(server.url)
    tablet.join(link)
    ann.tap("menu.title")
    code = device_link(ann).partition("#")[2]
    tablet.tap("menu.title", "home")
    tablet.fill("code.label", code.lower())
    tablet.tap("code.join")
    tablet.sees("device.keeps", name="Ben")
    tablet.tap("yes")
    ann.sees("device.added")
    tablet.page.locator(".rooms a").tap()
    tablet.place("a1")
    tablet.tap("menu.title", "settings.title")
    tablet.fill("name.mine", "Annie")
    tablet.tap("settings.save", "back")
    tablet.switch_to("Ben")
    tablet.place("b1")
    tablet.sees("turn.other", name="Annie")
    tablet.tap("menu.title", "home")
    tablet.switch_to("Annie")
    tablet.sees("home.rooms")

    # The tablet's move is still unanswered when it is signed out.
    proxy = Proxy(tablet)
    tablet.page.locator(".rooms a").tap()
    tablet.sees("turn.mine")
    tablet.page.reload()
    proxy.losing_acts = True
    tablet.place("c1")
    token = stored(tablet, f"{stored(tablet, 'me')} token")
    tablet.until(lambda: token in cookie_of(tablet))
    ann.page.reload()
    ann.tap("menu.title", "me.title")
    expect(ann.front.get_by_role("heading", name="Annie")).to_be_visible()
    # Both are the same browser on the same system.
    mine, other = ann.front.locator(".devices strong").all_text_contents()
    assert mine != other
    expect(ann.front.locator(".devices li").last).to_contain_text(ann.text("device.used", when=""))
    ann.tap("device.sign-out")
    ann.sees("device.sign-out-sure", device=other, name="Annie")
    ann.tap("yes")
    tablet.sees("me.signed-out-about", name="Annie")
    tablet.until(lambda: token not in cookie_of(tablet))
    everything = tablet.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert token not in everything and "unanswered" not in everything and everything.count("last seen") == 1
    tablet.pick("Ben")
    tablet.page.locator(".rooms a").tap()
    tablet.sees("turn.other", name="Annie")

    ann.tap("me.forget", "yes")
    ann.sees("me.signed-out")
    tablet.sees("turn.other", name=tablet.text("people.forgotten"))
    ann.until(lambda: cookie_of(ann) == "%5B%5D")


def test_the_first_release_s_token_is_its_player_and_only_a_typed_name_is_sent(person, server):
    for name, renames in ("Ann", 1), ("🐢", 0):
        ann = person(name)
        proxy, token = Proxy(ann), f"a-token-of-the-first-release-{renames}"
        ann.page.goto(f"{server.url}healthz")
        store = '(all) => Object.entries(all).map(([key, value]) => localStorage[`shorewalk / ${key}`] = `"${value}"`)'
        ann.page.evaluate(store, {"owner token": token, "owner name": name})
        for _ in range(2):
            ann.page.goto(server.url)
            ann.page.get_by_role("button", name=ann.text("me.title")).tap()
            ann.sees("device.this")
        assert proxy.types.count("rename") == renames
        ann.until(lambda ann=ann, token=token: token in cookie_of(ann))


@pytest.mark.long
def test_an_invitation_is_for_whoever_plays_here_and_a_room_s_link_is_no_wrong_code(person, start_server):
    server = start_server("--private", "--limit", "wrong-codes-per-minute=2", rate_limits=True)
    invite = [BIN / "shorewalk-server", "invite", "--store", server.store]
    code = subprocess.run(invite, capture_output=True, text=True, check=True).stdout.split("#")[-1].strip()
    ann = person("Ann")
    ann.page.goto(f"{server.url}#{code}")
    ann.enter_name()
    ann.tap("yes")
    ann.page.locator(".cover").first.tap()
    ann.tap("play")
    ann.sees("turn.waiting")
    person("Ben").join(ann.page.url)
    person("Cy").join(ann.page.url)
