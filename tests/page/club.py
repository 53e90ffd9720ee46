"""What people do in a club's page."""

from playwright.sync_api import expect


def make_club(host, name):
    """From the first screen, by someone who has a name. Gives the club's link."""
    host.tap("club.make")
    host.fill("club.name", name)
    host.tap("club.make")
    in_lobby(host)
    return host.page.url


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
        "rows => rows.map(({ cells }) => [cells[1].firstChild.data, cells[2].textContent])"
    )
    return dict(rows)
