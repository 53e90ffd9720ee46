"""`shorewalk bot`, run as its user runs it."""

import json
import os
import re
import signal
from asyncio.subprocess import PIPE
from pathlib import Path

import pytest
from click.testing import CliRunner

from shorewalk_client.commands import main
from tests.support.bots import bot_file, my_turn, running, soon
from tests.support.terminal import Running, link_in, shorewalk
from tests.support.wire import eventually
from tests.support.workers import children, has_ended

ENDLESS = "def choose(view):\n    open(__file__ + '.began', 'w').close()\n    while True: pass"


async def test_one_command_plays_the_house_and_leaves_nothing_behind(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    command = "bot", bot_file(tmp_path, "lefty"), "--against", "perfect", "--games", 2
    # A host's own settings must not reach the server that is started for this.
    async with running(*command, TMPDIR=str(temporary), SHOREWALK_HOST="no such host") as bot:
        status, output, errors = await bot.ends()
    assert (status, errors) == (0, "")
    assert output.count("lefty plays the starfish against House bot (perfect).") == 2
    assert output.count("lefty loses by a line.") == 2
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["lefty.py", "temporary"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
async def test_a_bot_that_never_returns_ends_with_the_command(tmp_path, player, number):
    async with running("bot", bot_file(tmp_path, "endless", ENDLESS), TMPDIR=str(tmp_path)) as bot:
        link = await bot.says(r"http\S+")
        room = await (await player(link)).join(link)
        assert (room.seat, room.view.members[0].bot) == ("crab", True)
        await eventually((tmp_path / "endless.py.began").exists)
        started = children(bot.process.pid)
        bot.process.send_signal(number)
        status, _, errors = await bot.ends()
    assert (status, errors) == (-9 if number == signal.SIGKILL else 130, "")
    assert len(started) == 2
    await eventually(lambda: all(map(has_ended, started)), "the bot and the server to end")


async def test_a_bot_that_failed_is_fixed_and_goes_on_with_the_same_game(server, player, tmp_path):
    room = await (await player(server, "mine")).create("four-shore")
    link = (await room.links()).play
    path = bot_file(tmp_path, "mine", "def choose(view):\n    return 'a1'")
    async with running("bot", path, link) as bot:
        await my_turn(room)
        await room.place("a")
        status, _, errors = await bot.ends()
    assert status == 1 and "line 2, in choose\n    return 'a1'" in errors and "after a1" in errors

    code = link.partition("#")[2].lower().split("-")
    async with running("bot", bot_file(tmp_path, "mine"), *code, "--server", server.url) as bot:
        assert (await my_turn(room)).moves == ("a1", "a2")
        await room.act("delete")
        status, output, _ = await bot.ends()
    assert status == 0 and output.endswith("mine is no longer in the room (deleted).\n")
    # The bot has a person's name, and is neither that player nor among this machine's people.
    assert len(json.loads(Path(os.environ["SHOREWALK_TOKENS"]).read_text())["players"]) == 1


async def test_a_room_against_the_house_on_a_real_server_is_deleted(server, player, tmp_path):
    source = """
        import os, time
        def choose(view):
            while not os.path.exists(__file__ + ".go"):
                time.sleep(0.01)
            return view.legal[0]
    """
    flags = "--against", "easy", "--server", server.url, "--rules", "windless", "--name", "Lefty"
    async with running("bot", bot_file(tmp_path, "mine", source), *flags) as bot:
        room = await (await player(server)).join(await bot.says(r"http\S+"))
        assert (room.view.options.rules, room.view.members[0].name) == ("windless", "Lefty")
        (tmp_path / "mine.py.go").touch()
        assert (await soon(bot.ends()))[0] == 0
    await eventually(lambda: room.left == "deleted")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.py"], "There is no file"),
        (["mine.py", "http://127.0.0.1:1/"], "no code"),
        (["mine.py", "7KMC-49XT-HW2R", "--against", "easy"], "for a new room"),
        (["mine.py", "--level", "starter", "--against", "easy"], "plays only 4 Shore"),
        (["mine.py", "--against", "genius"], "perfect"),
    ],
)
def test_a_wrong_command_says_what_is_wrong(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(bot_file(tmp_path, "mine").parent)
    result = CliRunner().invoke(main, ["bot", *arguments])
    assert result.exit_code in (1, 2) and words in result.stderr


def test_a_bot_that_takes_the_winner_s_seat_is_not_told_that_it_won(server, tmp_path):
    lines = "bot beginner\nresign\nfree House bot (beginner)\n"
    link = link_in(shorewalk("new", "--name=Ann", "--server", server.url, input=lines).stdout)
    file = tmp_path / "robo.py"
    file.write_text("def choose(view):\n    return view.legal[0]\n")
    with Running("bot", file, link) as bot:
        assert "wins" not in bot.says("waits for the next game")


async def test_with_debug_a_breakpoint_takes_commands_and_the_game_goes_on(server, tmp_path):
    source = "def choose(view):\n    if not view.moves:\n        breakpoint()\n    return view.legal[0]"
    flags = "--debug", "--against", "easy", "--server", server.url
    async with running("bot", bot_file(tmp_path, "mine", source), *flags, stdin=PIPE) as bot:
        bot.process.stdin.write(b"p view.turn.upper()\ncontinue\n")
        status, output, errors = await bot.ends()
    assert status == 0 and "(Pdb) 'STARFISH'" in errors and re.search("mine (wins|draws|loses)", output)
