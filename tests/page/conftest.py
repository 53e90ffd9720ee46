from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from tests.page.double import Double
from tests.page.people import CHROMIUM_FLAGS, Partner, Person, launch
from tests.support.programs import need_program
from tests.support.servers import PATIENCE


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def whole_browser(browser):
    """The headless shell shows no notifications."""
    launched = browser.browser_type.launch(executable_path=need_program("chromium"), args=CHROMIUM_FLAGS)
    yield launched
    launched.close()


@pytest.fixture
def partner(server):
    """`partner()` makes a room whose host, Ann, plays without a browser."""
    with ExitStack() as stack:

        def make_room(game="four-shore", **options):
            socket = stack.enter_context(connect(server.ws, proxy=None, open_timeout=PATIENCE, max_queue=None))
            return Partner(socket, server.url, game, options)

        yield make_room


@pytest.fixture
def double(server):
    """`double(mia)` gives Mia a name, leaves her on the first screen, and plays as her without a browser."""
    with ExitStack() as stack:

        def make_double(person, server=server):
            socket = stack.enter_context(connect(server.ws, proxy=None, open_timeout=PATIENCE, max_queue=None))
            return Double(socket, person, server.url)

        yield make_double


@pytest.fixture
def person(browser):
    """`person("Ann")` has a device of her own. Any script error or breach of the page's policy fails the test."""
    people = []

    def make_person(name, browser=browser, **settings):
        people.append(Person(browser, name, **settings))
        return people[-1]

    yield make_person
    for each in people:
        each.context.close()
    assert [error for each in people for error in each.errors] == []


@pytest.fixture
def unlucky(person):
    """`unlucky("Ann")` is a person whose browser may report downloads that failed."""
    people = []

    def make_person(name, **settings):
        people.append(person(name, **settings))
        return people[-1]

    yield make_person
    for each in people:
        each.errors[:] = [error for error in each.errors if not error.startswith("Failed to load resource")]
