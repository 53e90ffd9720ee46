"""What an author is told when a bot goes wrong."""

import functools
import sys

import pytest

from shorewalk_client.bots.calls import BotError, Call
from shorewalk_client.bots.process import BotProcess
from shorewalk_protocol.walk_the_dog import Placement, Step
from tests.support.bots import FIRST_CELL, bot_file, fault_of
from tests.support.wire import eventually
from tests.support.workers import children, has_ended


def ask(choose, view):
    call = Call(choose, view)
    return call.checked(call.start())


async def test_an_exception_is_shown_with_the_authors_lines_and_the_position(beach, tmp_path):
    path = bot_file(tmp_path, "mine", "def pick(cells):\n    return cells[9]\ndef choose(view):\n    return pick([])")
    reason, story = await fault_of(path, beach)
    assert reason == "exception"
    assert [line.strip() for line in story.splitlines() if line.strip(" ^~")] == [
        "choose raised IndexError.",
        "Traceback (most recent call last):",
        f'File "{path}", line 4, in choose',
        "return pick([])",
        f'File "{path}", line 2, in pick',
        "return cells[9]",
        "IndexError: list index out of range",
        "The starfish was to move, after c1 c2:",
        *map(str.strip, str(beach.position).splitlines()),
        "Legal: a1 b1 c3 d1 e1 f1",
    ]


@pytest.mark.parametrize("kind", ["def", "async def"])
async def test_an_illegal_move_is_shown_with_the_line_that_returned_it(beach, tmp_path, kind):
    path = bot_file(tmp_path, "mine", f"{kind} choose(view):\n    if view.moves:\n        return 'c1'\n    return 'a'")
    reason, story = await fault_of(path, beach)
    assert reason == "illegal-move"
    assert story.startswith("choose returned 'c1'. There is already a starfish on c1.")
    assert f"File \"{path}\", line 3, in choose\n    return 'c1'" in story and str(beach.position) in story


@pytest.mark.parametrize(
    ("line", "seconds", "reason", "words"),
    [
        ("sys.exit(3)", None, "exception", "SystemExit: 3"),
        ("os._exit(3)", None, "exit", "exit status 3"),
        ("os.kill(os.getpid(), 9)", None, "exit", "signal 9"),
        ("os.fork() and os._exit(3); threading.Event().wait()", None, "exit", "exit status 3"),
        ("breakpoint()", None, "exception", "shorewalk bot FILE --debug"),
        ("input()", None, "exception", "EOFError"),
        ("raise ValueError('\\ud800')", None, "exception", "ValueError: \\ud800"),
        ("threading.Event().wait()", 0.5, "time", "no answer in 0.5 s"),
    ],
)
async def test_a_bot_that_exits_dies_or_hangs_is_a_fault_like_any_other(beach, tmp_path, line, seconds, reason, words):
    path = bot_file(tmp_path, "mine", f"import os, sys, threading\ndef choose(view):\n    {line}")
    its_reason, story = await fault_of(path, beach, seconds)
    assert its_reason == reason and words in story and str(beach.position) in story


async def test_a_bot_that_is_out_of_time_is_shown_where_it_is(beach, tmp_path, monkeypatch):
    monkeypatch.setattr("shorewalk_client.bots.process._STACK_SECONDS", 60)
    source = "def choose(view):\n    open(__file__ + '.began', 'w').close()\n    while True: pass"
    bot = await BotProcess.start(bot_file(tmp_path, "mine", source))
    try:
        with pytest.raises(BotError):
            await bot.choose(beach, 0)
        await eventually((tmp_path / "mine.py.began").exists)
        with pytest.raises(BotError, match="line 3, in choose\n    while True: pass"):
            await bot.choose(beach, 0)
    finally:
        await bot.stop()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def choose(view)\n    pass", "line 1\n    def choose(view)"),
        ("\n\nimport no_such_module", "No module named 'no_such_module'"),
        ("import no_such_module", "so what it imports must be installed there"),
        ("def chose(view): pass", "no function called choose"),
    ],
)
async def test_a_file_that_does_not_load_says_why(tmp_path, source, words):
    with pytest.raises(BotError) as fault:
        await BotProcess.start(bot_file(tmp_path, "mine", source))
    assert fault.value.reason == "load" and words in str(fault.value) and "child.py" not in str(fault.value)


async def test_a_file_runs_as_its_author_expects(beach, tmp_path):
    bot_file(tmp_path, "beside", FIRST_CELL)
    source = """
        import asyncio, dataclasses, random, subprocess, beside
        @dataclasses.dataclass
        class Memory:
            loop: "object" = None
        class Cell(str):
            pass
        memory = Memory()
        helper = subprocess.Popen(["sleep", "600"])
        async def choose(view):
            print("thinking", random.choice("x"))
            memory.loop = memory.loop or asyncio.get_running_loop()
            assert memory.loop is asyncio.get_running_loop()
            return Cell(beside.choose(view))
        if __name__ == "__main__":
            raise SystemExit
    """
    with (tmp_path / "prints").open("wb") as prints:
        bot = await BotProcess.start(bot_file(tmp_path, "random", source), prints=prints)
    try:
        assert [await bot.choose(beach), await bot.choose(beach)] == [{"type": "place", "cell": "a1"}] * 2
        (helper,) = children(None, "sleep 600")
    finally:
        await bot.stop()
    await eventually(lambda: has_ended(helper), "what the bot started to end with it")
    assert (tmp_path / "prints").read_text() == "thinking x\n" * 2


@pytest.mark.parametrize(
    ("answer", "words"),
    [(None, 'such as "a1"'), (2, 'such as "a1"'), ("c5", "to c3"), ("z", "no column z"), ("\x1b[2J", "not a cell")],
)
def test_what_is_no_move_is_refused_in_plain_words(beach, answer, words):
    with pytest.raises(BotError) as fault:
        ask(lambda view: answer, beach)
    assert words in str(fault.value) and "\x1b" not in str(fault.value)


def test_the_line_is_found_behind_a_decorator_a_partial_and_an_object(beach):
    def wrong(view):
        return "c1"

    class Player:
        def __call__(self, view):
            return "c1"

    decorated = functools.wraps(wrong)(lambda view: wrong(view))
    for choose in decorated, functools.partial(wrong), Player():
        with pytest.raises(BotError, match=r'\n    return "c1"\n'):
            ask(choose, beach)
    assert sys.getprofile() is None


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("d1", "return a Step"),
        (Step("blue", Placement(walker="a5", dog="c5")), "too short"),
        (Step("blue", None), "not in the park"),
        (Step("green", None), "green"),
        (Step("loose", "a1"), "placement"),
    ],
)
def test_a_wrong_step_is_shown_with_the_park(park, answer, words):
    with pytest.raises(BotError) as fault:
        ask(lambda view: answer, park)
    assert words in str(fault.value) and f"The park of {park.challenge}" in str(fault.value)


def test_a_put_that_changes_nothing_is_waiting(park):
    assert ask(lambda view: Step("loose", Placement(dog="d1")), park) is None
