"""A private server in the browser: a stranger, someone who is invited, and the owner's page."""

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.page.people import Partner, take_turns
from tests.support.servers import run_command


@pytest.mark.long
def test_the_owner_invites_mends_and_shuts_out_and_a_stranger_is_told_whom_to_ask(person, start_server):
    server = start_server("--private", "--owner-name", "<b>Kim")
    kim, gran, ben = person("Kim").own(server.owner_link), person("Gran", language="de"), person("Ben")
    kim.sees("owner.well")
    kim.sees("owner.no-backup")

    fetched = []
    gran.page.on("request", lambda request: fetched.append(request.url))
    gran.page.goto(server.url)
    gran.sees("private.ask", name="<b>Kim")
    expect(gran.page.locator(".cover")).to_have_count(0)
    kim.fill("owner.note", "For Gran")
    kim.tap("invite.title")
    invitation = kim.shown_link()
    gran.page.goto(invitation)
    gran.enter_name()
    gran.tap("yes")
    gran.page.locator(".cover").first.tap()
    gran.tap("play")
    gran.sees("turn.waiting")
    take_turns(gran, ben.join(gran.page.url), "a1")
    assert [url for url in fetched if "owner" in url] == []

    kim.tap("close", "owner.refresh")
    kim.sees("owner.used-by", names="Gran")
    room = kim.front.get_by_role("button", name="Gran and Ben")
    room.tap()
    kim.tap("owner.shut-out", "yes")
    ben.sees("error.shut-out")
    room.tap()
    expect(kim.front.get_by_role("listitem")).to_contain_text([kim.text("owner.shut-out"), kim.text("owner.let-in")])
    kim.tap("owner.let-in")
    expect(kim.page.locator(".sheet")).to_have_count(0)
    expect(kim.button("owner.let-in")).to_have_count(0)
    ben.tap("left.join-again")
    ben.sees("turn.mine")

    room.tap()
    kim.tap("host.new-key", "yes")
    gran.forget_everything()
    gran.page.goto(server.url)
    gran.join(kim.shown_link()).sees("turn.other", name="Ben")
    kim.tap("close")
    room.tap()
    kim.tap("host.delete", "yes")
    ben.sees("left.deleted")
    expect(room).to_have_count(0)

    kim.front.get_by_role("button", name="For Gran").tap()
    kim.tap("owner.withdraw", "yes")
    expect(kim.front.locator(".entry")).to_have_count(0)
    ben.page.goto(invitation)
    ben.sees("error.unknown-code")
    ben.page.goto(f"{server.url}#owner")
    ben.sees("error.not-owner")

    kim.tap("play", "owner.title")
    kim.sees("owner.well")
    new_link = run_command(server.store, "owner", "--replace").strip()
    kim.tap("owner.refresh")
    kim.sees("error.not-owner")
    kim.page.goto(new_link)
    kim.sees("owner.well")


@pytest.mark.long
def test_the_rooms_come_a_page_at_a_time(person, start_server):
    server = start_server()
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        for _ in range(53):
            Partner(socket, server.url, "four-shore", {})
    kim = person("Kim").own(run_command(server.store, "owner", "--public-url", server.url).strip())
    rooms = kim.front.get_by_role("region", name=kim.text("owner.rooms")).get_by_role("listitem")
    for key, count in ("owner.refresh", 50), ("owner.next", 3), ("owner.refresh", 3), ("back", 50):
        kim.tap(key)
        expect(rooms).to_have_count(count)
