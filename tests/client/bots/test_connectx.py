"""Agents that were written for Kaggle's ConnectX."""

import json

import pytest
from msgspec.structs import replace

from shorewalk_client.bots import BotError, connectx
from shorewalk_client.bots.bot_file import BotFile
from shorewalk_client.bots.process import BotProcess
from shorewalk_protocol.four_shore import FourShoreOptions, Position
from tests.support.bots import bot_file, fault_of


def after(view, moves, first="starfish"):
    options = FourShoreOptions("flotsam", "..../..../....", 3)
    position = Position.start(options.to_rules(), moves, first)
    return replace(view, options=options, first=first, moves=position.moves, legal=position.legal, turn=position.turn)


async def test_an_agent_sees_kaggles_board_and_starts_afresh_in_each_game(beach, tmp_path):
    source = """
        import copy, json, pathlib
        calls = 0
        def my_agent(obs, config):
            global calls
            calls += 1
            seen = [calls, obs.board, copy.deepcopy(obs).mark, obs["step"]]
            seen += [config.columns, config["rows"], config.inarow]
            pathlib.Path(__file__ + ".seen").write_text(json.dumps(seen))
            return 3
    """
    bot, seen = await BotProcess.start(bot_file(tmp_path, "submission", source)), []
    try:
        for view in after(beach, "aab", "crab"), after(beach, "aabdd", "crab"), after(beach, ""):
            cell = (await bot.choose(view))["cell"]
            seen.append([cell, *json.loads((tmp_path / "submission.py.seen").read_text())])
    finally:
        await bot.stop()
    assert seen == [
        ["d1", 1, [0, 0, 0, 0, 2, 0, 0, 0, 1, 1, 0, 0], 2, 3, 4, 3, 3],
        ["d3", 2, [0, 0, 0, 0, 2, 0, 0, 1, 1, 1, 0, 2], 2, 5, 4, 3, 3],
        ["d1", 1, [0] * 12, 1, 0, 4, 3, 3],
    ]


@pytest.mark.parametrize("column", ["0", "-1", "'b'"])
async def test_a_wrong_column_is_shown_with_its_line(beach, tmp_path, column):
    path = bot_file(tmp_path, "submission", f"def act(observation):\n    return {column}")
    reason, story = await fault_of(path, after(beach, "aaa"))
    assert reason == "illegal-move" and story.startswith(f"act returned {column}.")
    assert "not full: 1, 2, 3." in story and "line 2, in act" in story


@pytest.mark.parametrize(
    ("named", "source", "note"),
    [
        ("", "def first_agent(obs, config): return 0\ndef final(o, c): return 1", "final plays, as a ConnectX agent"),
        ("", "def choose(view): return 'b'\ndef agent(obs, config): return 0", ""),
        (":act", "def act(obs): return 1\ndef choose(view): return 'a'", "act plays, as a ConnectX agent"),
        (":deep", "def deep(v, depth=3): return 'b'\ndef choose(view): return 'a'", "deep plays, with a view"),
    ],
)
async def test_the_function_is_the_named_one_or_choose_or_kaggles_last(beach, tmp_path, named, source, note):
    bot = await BotProcess.start(BotFile.read(f"{bot_file(tmp_path, 'mine', source)}{named}"))
    try:
        assert (await bot.choose(after(beach, "")))["cell"] == "b1"
    finally:
        await bot.stop()
    assert note in bot.note and bool(note) == bool(bot.note)


@pytest.mark.parametrize(
    ("named", "words"), [("", "Kaggle would play its last function, drop,"), (":agnet", "It has: agent, drop.")]
)
async def test_a_function_that_cannot_play_is_named(tmp_path, named, words):
    path = bot_file(tmp_path, "mine", "def agent(o, c): pass\ndef drop(board, column, mark): pass")
    with pytest.raises(BotError, match=words):
        await BotProcess.start(BotFile.read(f"{path}{named}"))


@pytest.mark.parametrize(
    ("game", "options", "need"),
    [
        ("four-shore", {"rules": "windless"}, "waves"),
        ("four-shore", {"rules": "flotsam", "area": "#.../....", "diagonals": False}, "a full rectangle and diagonals"),
        ("four-shore", {"rules": "flotsam", "line_loses": True}, "a line that wins"),
        ("walk-the-dog", {}, "4 Shore"),
    ],
)
def test_rules_that_do_not_fit_are_named(game, options, need):
    with pytest.raises(BotError, match=f"mine.py is a ConnectX agent, which needs {need}.") as fault:
        connectx.check_room("mine.py", game, options)
    assert fault.value.reason == "rules"
