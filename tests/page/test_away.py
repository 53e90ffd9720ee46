"""The installed page while its server is away."""

import shutil

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.page.people import BUNDLE, BareClient, Partner
from tests.page.proxy import Proxy

KEPT = "async () => (await (await caches.open('page')).keys()).map(({ url }) => url)"
STORED = "JSON.stringify(localStorage)"


def room_of(server, **options):
    """A room whose host, Ann, has left it to whoever comes."""
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        return Partner(socket, server.url, "four-shore", {"starts": "crab", **options})


def moves_in(server, room):
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        ann = BareClient(socket, "Ann", token=room.welcome["token"])
        return ann._ask("list-rooms", room=room._room, views=True)["rooms"][0]["view"]["moves"]


def open_anew(person, url):
    """As an installed page starts: in a new tab, and with nothing left in the browser's own cache."""
    person.context.new_cdp_session(person.page).send("Network.clearBrowserCache")
    person.page.close()
    person.page = person.new_tab()
    person.page.goto(url)


def copy_is_made(person, url, but_for=()):
    person.until(lambda: url in (kept := person.page.evaluate(KEPT)) and not set(but_for) & set(kept) - {url})
    return person.page.evaluate(KEPT)


@pytest.mark.long
def test_each_person_on_a_tablet_sees_their_rooms_and_their_move_is_played_once(unlucky, start_server):
    server = start_server()
    bens, mias = room_of(server), room_of(server)
    tablet = unlucky("Ben", service_workers="allow")
    tablet.join(bens.link).open_who()
    with tablet.page.expect_event("load"):
        tablet.page.goto(mias.link, wait_until="commit")
        tablet.page.reload()
    tablet.tap("menu.title", "home")
    server.kill()
