"""A real standing bot, in the browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.bots import bot_file
from tests.support.terminal import Running, shorewalk


@pytest.mark.long
def test_a_bot_is_played_by_its_link_seated_again_and_found_asleep(person, server, tmp_path):
    name, mia = "<b>Robo", person("Mia", language="de")
    command = "bot", bot_file(tmp_path, "robo"), "--standing", "--server", server.url, "--name", name
    with Running(*command, "--accept", "waves") as bot:
        link = re.search(r"http\S+", bot.says("Ctrl-C"))[0]
        mia.page.goto(link)
        mia.sees("standing.awake")
        mia.fill("name.mine", "Mia")
        mia.tap_quickly(mia.button("play"), None)
        mia.sees("turn.mine")
        mia.place("c1")
        mia.shows("a1", "crab")
        mia.tap("menu.title", "home")
        expect(mia.front.get_by_text(name)).to_have_count(1)

        mia.choose_game(server.url, "four-shore")
        mia.tick("rules.windless")
        mia.tap("play", "bot.title")
        mia.sees("standing.awake")
        mia.front.get_by_role("button", name=name).tap()
        mia.sees("declined.rules", name=name)

    mia.page.goto(link)
    mia.sees("standing.asleep-about", name=name)
    new_link = shorewalk(*command, "--new-link").stdout
    mia.page.reload()
    mia.sees("error.unknown-code")

    mia.choose_game(server.url, "four-shore")
    mia.tap("play")
    mia.switch_to_puzzle(".CRD./....W/..T../.D.../.B...")
    mia.tap("menu.title", "people.title", "bot.title")
    mia.fill("standing.link", link)
    mia.tap("play")
    mia.sees("error.no-such-bot")
    mia.fill("standing.link", f"Play my bot: <{new_link.strip().lower()}>!")
    mia.tap("play")
    mia.sees("standing.asleep-about", name=name)
