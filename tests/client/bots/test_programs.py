"""Bots in any language, well and badly behaved."""

import json
import sys

import psutil
import pytest

from shorewalk_client.bots import BotError
from shorewalk_client.bots.process import BotProcess
from shorewalk_client.bots.program import is_program
from tests.support.bots import FIRST_CELL, fault_of, my_turn, program_file, running, soon
from tests.support.wire import eventually
from tests.support.workers import has_ended

# A child, and a daemon: an orphan in a session of its own. Both hold the program's pipes open.
FAMILY = """
sleep 600 & child=$!
daemon=$(setsid sleep 600 >&2 & echo $!)
echo $$ $child $daemon > "$0.new"; mv "$0.new" "$0.pids"
"""


async def family_of(path):
    pids = path.with_suffix(".pids")
    await eventually(pids.exists)
    return [psutil.Process(int(pid)) for pid in pids.read_text().split()]


@pytest.mark.parametrize(
    ("script", "reason", "words"),
    [
        ("sleep 600", "time", "It was idle: it hangs"),
        ("while :; do :; done", "time", "still computing"),
        ("cat > /dev/null; echo a1", "time", "only after its input was closed. Flush"),
        ("printf a1; sleep 600", "time", 'wrote "a1" with no line end'),
        ("yes a1", "output", 'floods its output: "a1", and then "a1"'),
        ("cat /dev/zero", "output", "floods its output, with a line of over 4096 bytes"),
        (r"printf 'Thinking\na1\n'; sleep 600", "output", 'more than one line: "Thinking", and then "a1"'),
        (r"printf '\033[2J\377\n'; sleep 600", "illegal-move", "Write all else to standard error"),
        ("echo c1; sleep 600", "illegal-move", 'wrote "c1". There is already a starfish on c1.'),
        ("echo 'No book' >&2; exit 3", "exit", "exit status 3.\n\nIt last printed:\n  No book"),
        ("kill -9 $$", "exit", "signal 9"),
    ],
)
async def test_a_misbehaviour_is_named_and_leaves_no_process(beach, tmp_path, script, reason, words):
    path = program_file(tmp_path, "mine", f"{FAMILY}read view\n{script}")
    bot = await BotProcess.start(path)
    try:
        family = await family_of(path)
        with pytest.raises(BotError) as fault:
            await bot.choose(beach, 0.5 if reason == "time" else None)
    finally:
        await soon(bot.stop())
    story = str(fault.value)
    assert fault.value.reason == reason and story.startswith(str(path)) and words in story and "\x1b" not in story
    await eventually(lambda: all(map(has_ended, family)), "all that it started to end")


async def test_nothing_is_left_when_the_command_is_killed(server, tmp_path):
    path = program_file(tmp_path, "mine", f"trap '' TERM HUP PIPE\n{FAMILY}sleep 600")
    async with running("bot", path, "--server", server.url) as bot:
        family = await family_of(path)
        bot.process.kill()
    await eventually(lambda: all(map(has_ended, family)), "all that it started to end")


async def test_a_program_gets_the_view_and_may_print_without_end(beach, tmp_path):
    script = r"""while read -r view; do
        printf %s "$view" > "$0.view"; head -c 3000000 /dev/zero >&2; printf '\357\273\277 B \r\n'
    done"""
    with (tmp_path / "prints").open("wb") as prints:
        bot = await BotProcess.start(program_file(tmp_path, "mine", script), prints=prints)
    try:
        assert await bot.choose(beach) == {"type": "place", "cell": "b1"}
    finally:
        await bot.stop()
    view = json.loads((tmp_path / "mine.view").read_text())
    assert (view["game"], view["turn"], view["legal"]) == ("four-shore", "starfish", list(beach.legal))
    assert (tmp_path / "prints").read_text().lstrip("\0").startswith("\n[Over 1,000,000 bytes")
    assert (tmp_path / "prints").stat().st_size < 1_000_100


async def test_a_program_takes_a_step_in_a_puzzle(park, tmp_path):
    script = """read view; echo '{"piece": "loose", "placement": null}'; read view; echo null; read view"""
    bot = await BotProcess.start(program_file(tmp_path, "mine", script))
    try:
        assert [await bot.choose(park), await bot.choose(park)] == [{"type": "lift", "piece": "loose"}, None]
    finally:
        await bot.stop()
    reason, story = await fault_of(program_file(tmp_path, "wrong", "read view; echo d1; read view"), park)
    assert reason == "illegal-move" and "a step as JSON" in story


@pytest.mark.parametrize(("flags", "ending"), [(["--ask-offers"], "agreement"), ([], "resignation")])
async def test_a_program_resigns_and_gets_offers_only_if_it_asks(server, player, tmp_path, flags, ending):
    script = """while read -r view; do case "$view" in *'"offer":null'*) echo resign;; *) echo yes;; esac; done"""
    room = await (await player(server)).create("four-shore")
    async with running("bot", program_file(tmp_path, "mine", script), (await room.links()).play, *flags):
        await my_turn(room)
        await room.act("ask", what="draw")
        if (await soon(room.until(lambda view: view.offer is None))).phase == "playing":
            await room.place("a")
        assert (await my_turn(room)).result.reason == ending


@pytest.mark.parametrize(
    ("text", "mode", "words"),
    [
        (b"#!/bin/sh\nread view; echo a\n", 0o644, "chmod +x"),
        (b"#!/bin/sh\r\nread view\r\n", 0o755, "Windows line ends"),
        (b"#!/no/such/lua\n", 0o755, 'not there: "/no/such/lua"'),
        (b"read view; echo a\n", 0o755, "#!/bin/sh"),
    ],
)
async def test_a_program_that_does_not_start_says_why(tmp_path, text, mode, words):
    (path := tmp_path / "mine.sh").write_bytes(text)
    path.chmod(mode)
    with pytest.raises(BotError) as fault:
        await BotProcess.start(path)
    assert fault.value.reason == "load" and words in str(fault.value)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("mine", f"#!{sys.executable}\n{FIRST_CELL}", False),
        ("mine", f"\ufeff{FIRST_CELL}", False),
        ("mine", "#!/usr/bin/python3\nfrom beside import choose", False),
        ("mine", "from beside import *", False),
        ("mine.PY", "#!/usr/bin/python3\nprint(input())", False),
        ("mine", "#!/usr/bin/python3\ndef main():\n    choose = input()", True),
        ("mine", "#!/bin/sh\nchoose() { echo a; }", True),
        ("mine", "\x7fELF\0", True),
    ],
)
def test_an_executable_is_a_program_unless_it_is_python_with_choose(tmp_path, name, text, expected):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    path.chmod(0o755)
    assert is_program(path) == expected
