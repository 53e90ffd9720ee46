"""What people do in a club's page."""

from playwright.sync_api import expect

from tests.page.people import BareClient


class BareMember(BareClient):
    """A member with no browser, to fill a club."""

    def __init__(self, socket, name, link):
        super().__init__(socket, name)
        self._ask("join", code=link.partition("#")[2])

    def move_if_it_may(self, cell):
        for room in self._ask("list-rooms")["rooms"]:
            if room["my_turn"]:
                self._ask("act", room=room["room"], action={"type": "place", "cell": cell})


def make_club(host, name):
    """From the first screen, by someone who has a name. Gives the club's link."""
    host.tap("club.make")
    host.fill("club.name", name)
    host.tap("club.make")
    in_lobby(host)
    return host.page.url


def paste_class(host, text):
    host.tap("cards.title")
    host.fill("cards.list", text)
    host.tap("cards.check")


def shown_cards(host, count):
    """Each name's code, on the sheet that is open."""
    cards = host.front.locator(".key-card")
    expect(cards).to_have_count(count)
    return dict(zip(cards.locator("strong").all_inner_texts(), cards.locator("code").all_inner_texts(), strict=True))


def join_club(pupil, link):
    pupil.page.goto(link)
    pupil.enter_name()
    in_lobby(pupil)


def in_lobby(person):
    expect(person.page.locator(".club.home")).to_be_visible()


def open_member(person, name):
    person.front.locator(".club-members button", has=person.page.get_by_text(name, exact=True)).tap()


def standings(person):
    """Each name's points, as its screen shows them."""
    rows = person.front.locator(".standings tbody tr").evaluate_all(
        "rows => rows.map(({ cells }) => [cells[1].firstChild.textContent, cells[2].textContent])"
    )
    return dict(rows)
