"""Random use of the page. A failing test prints the steps that led there."""

import json
import os

import pytest
from playwright.sync_api import expect

from tests.page.belongings import people_on
from tests.page.monkey import Finding, Monkey

GAMES = ("four-shore", "walk-the-dog")
FIRST, _, LAST = os.environ.get("MONKEY_SEEDS", "1-20").partition("-")


@pytest.mark.long
@pytest.mark.parametrize("game", GAMES)
def test_a_short_run(start_server, person, game):
    monkey = Monkey(start_server(), person, game, seed=game)
    monkey.run(40)
    assert monkey.boards_compared


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_a_long_run(start_server, person, seed):
    monkey = Monkey(start_server(), person, GAMES[seed % 2], seed)
    monkey.run(300)
    assert monkey.boards_compared


@pytest.mark.long
def test_each_check_finds_a_planted_fault(server, person):
    monkey = Monkey(server, person, "four-shore", seed=0)
    ann, bob, eve = monkey.devices

    def without_moves(frame):
        message = json.loads(frame)
        message.get("view", {}).update(moves=[])
        return json.dumps(message)

    # Looking back is no fault.
    ann.person.place("a1")
    expect(eve.page.locator(".piece")).to_be_attached()
    eve.person.tap("replay.back")
    monkey.check_boards()

    eve.rewrite = without_moves
    bob.person.place("b1")
    for device in ann, bob:
        expect(device.page.locator(".piece:not(.unsent)")).to_have_count(2)
    monkey.patience = 0.5
    with pytest.raises(Finding, match=r"Eve does not end on the server's view: \[\['crab b1', 'starfish a1'\]\]"):
        monkey.run(0)

    ann.person.tap("menu.title")
    ann.page.evaluate("addEventListener('click', (event) => event.stopPropagation(), true)")
    with pytest.raises(Finding, match="Ann is at a dead end: no control leads away from 'Menu'"):
        monkey.run(0)

    ann.page.evaluate("addEventListener('pointerdown', () => planted())")
    with pytest.raises(Finding, match="Ann's page threw: ReferenceError: planted"):
        monkey.run(0)


@pytest.mark.long
def test_the_monkey_finds_people_who_were_mixed(server, person):
    monkey = Monkey(server, person, "four-shore", seed=0)
    monkey.patience = 0.5
    bob = monkey.devices[1].person
    # The monkey has not seen Bob open his settings.
    bob.tap("menu.title", "settings.title")
    bob.fill("name.mine", "Leo")
    bob.tap("settings.save")
    monkey.devices[0].person.sees("turn.mine")
    expect(monkey.devices[0].page.locator(".side.crab")).to_contain_text("Leo")
    with pytest.raises(Finding, match="Leo was renamed by someone else"):
        monkey.check_people()

    [ann], [leo] = people_on(monkey.devices[0].person), people_on(bob)
    bob.page.evaluate(
        '([key, token]) => localStorage[key] = `"${token}"`', [f"shorewalk / {leo['who']} token", ann["token"]]
    )
    with pytest.raises(Finding, match="Leo has become another player"):
        monkey.check_people()
