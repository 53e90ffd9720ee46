"""Getting back into a room in a browser that has forgotten who I am, and telling two of one name apart."""

import pytest
from playwright.sync_api import expect


def come_to_the_door(who, link):
    who.page.goto(link)
    who.enter_name()
    who.tap("knock.ask")
    return who.page.locator(".digits").text_content()


@pytest.mark.parametrize("shut_by", ["lock", "replace-codes"])
@pytest.mark.long
def test_a_knock_leads_back_to_the_seat(person, partner, shut_by):
    ann, old, cleo, new = partner(), person("Ben"), person("Cleo"), person("Ben")
    old.join(ann.link)
    cleo.join(ann.link)
    ann.act("arrange", starfish=ann.view()["members"][2]["player"], crab=ann.view()["members"][1]["player"])
    ann.act(shut_by)
    come_to_the_door(new, ann.link)
    cleo.tap("knock.waits", "knock.turn-away")
    expect(cleo.button("knock.waits")).to_have_count(0)
    new.tap("knock.again")
    cleo.tap("knock.waits")
    new.page.reload()
    number = new.page.locator(".digits").text_content()

    cleo.front.get_by_label("Ben · here").tap()
    cleo.fill("knock.number", f"{(int(number) + 1) % 10_000:04}")
    cleo.tap("knock.admit")
    cleo.sees("error.wrong-number")
    cleo.fill("knock.number", " ".join(number))
    cleo.tap("knock.admit")
    assert not cleo.page.locator(".notice", has_text=cleo.text("error.wrong-number")).count()
    cleo.place("c1")
    new.place("d1")
    old.sees("left.moved")
    assert [member["name"] for member in ann.view()["members"]] == ["Ann", "Cleo", "Ben"]


@pytest.mark.long
def test_a_host_who_is_vouched_for_leaves_no_ghost_and_the_former_one_can_object(person, server):
    old, ben, new = person("Ann"), person("Ben"), person("Ann")
    link = old.host(server.url)
    ben.join(link)
    old.tap("menu.title", "home")
    new.page.goto(link)
    new.enter_name()
    new.sees("claim.new")
    new.page.reload()
    new.tap("claim.new", "menu.title", "claim.been-here")
    new.tap("claim.i-am", name="Ann")
    ben.sees("claim.asks", name="Ann 2", of="Ann")
    ben.tap("yes")
    new.sees("turn.mine")
    new.tap("menu.title", "invite.title")
    new.tick("invite.recovery")
    expect(new.front).to_contain_text(new.text("error.new-host"))
    new.tap("back", "people.title")
    expect(new.front.locator(".members li")).to_have_count(2)
    new.tap("host.delete", "yes")
    new.hears("error.new-host")

    old.front.get_by_text(old.text("rooms.taken")).tap()
    old.sees("turn.mine")
    new.sees("left.moved")

    # The same again, while the host is looking on.
    new.tap("left.join-again", "menu.title", "people.title")
    new.tap("claim.i-am", name="Ann")
    ben.tap("yes")
    old.tap("claim.take-back")
    old.sees("turn.mine")


def test_a_name_comes_back_with_the_seat_and_adding_a_device_keeps_it(person, partner):
    ann, old, new = partner(), person("Ben"), person("")
    old.join(ann.link).page.goto("about:blank")
    new.page.goto(ann.link)
    new.enter_name()
    new.tap("claim.i-am", name="Ben")
    new.sees("claim.waiting")
    new.tap("menu.title", "home")
    ann.act("vouch", player=ann.view()["claims"][0]["player"], yes=True)
    new.page.get_by_role("button", name=new.text("me.title")).tap()
    new.tap("device.add")
    new.shown_link()
    new.sees("device.about", name="Ben")
    assert [member["name"] for member in ann.view()["members"] if member["seat"]] == ["Ann", "Ben"]


@pytest.mark.long
def test_two_sams_are_told_apart_and_the_host_deletes_their_game(person, server):
    first, second = person("Sam"), person("SAM")
    second.join(first.host(server.url))
    first.place("c1")
    first.sees("turn.other", name="SAM 2")
    second.tap("menu.title", "tool.draw")
    first.sees("offer.draw", name="SAM 2")
    first.tap("no", "menu.title", "tool.resign", "yes")
    first.sees("result.wins", name="SAM 2")
    for each in first, second:
        expect(each.page.locator(".side .numbered")).to_have_text(["Sam", "SAM 2"])
        each.tap("menu.title", "people.title")
        expect(each.front.locator(".members .entry", has_text="Wins: 1").locator("strong")).to_have_text("SAM 2")
        each.tap("back", "records.title")
        each.sees("result.wins", name="SAM 2")
    expect(second.button("records.delete")).to_have_count(0)
    first.tap("records.delete", "yes")
    first.sees("records.none")
    second.front.locator(".entry").tap()
    second.sees("error.no-such-record")
    first.tap("back", "home")
    expect(first.front.locator(".rooms strong")).to_have_text("SAM 2")
