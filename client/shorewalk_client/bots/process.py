"""A bot's file in a process of its own, so that its crashes, endless loops and locks cannot stall the connection."""

import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Self

import msgspec

from shorewalk_protocol import View

from . import connectx
from .bot_file import BotFile
from .calls import BotError, fault
from .descendants import ending, kill_descendants
from .games import Move

# A program that forgets to flush would otherwise wait for ever. A Python bot cannot make that mistake.
PROGRAM_SECONDS = 30
# How long a bot that is out of time has to report its stack. Inside a C library it may not be able to.
_STACK_SECONDS = 3
_LONGEST_ANSWER = 2**24


class Settings(msgspec.Struct):
    """What the child process is started with. `keyboard` is a copy of the command's standard input, for a debugger."""

    file: BotFile
    ask_offers: bool
    keyboard: int | None


class Question(msgspec.Struct):
    view: View
    is_offer: bool


class Answer(msgspec.Struct, omit_defaults=True):
    move: Move = None
    yes: bool = False
    fault: str | None = None
    reason: str | None = None
    # The fields below are set only in the answer to loading.
    kind: str = ""
    function: str | None = None
    note: str = ""
    answers_offers: bool = False


class BotProcess:
    """A bot of any `kind`: `python`, `program` or `connectx`. Get one from `start`, and `stop` it.

    A Python bot has a `function`. Unless that is `choose`, `note` tells the author which it is.

    Calls take turns. After a call that raises `BotError` or is cancelled, the process is of no more use.
    """

    def __init__(self, process: Process, path: Path, cleanup: ExitStack) -> None:
        assert process.stdin is not None and process.stdout is not None
        self.kind, self.note, self.answers_offers, self.is_stopped = "", "", False, False
        self.function: str | None = None
        self._process, self._path, self._cleanup = process, path, cleanup
        self._questions, self._answers = process.stdin, process.stdout
        self._asking = asyncio.Lock()

    @classmethod
    async def start(
        cls,
        file: BotFile | Path,
        seconds: float | None = None,
        prints: IO[bytes] | None = None,
        *,
        ask_offers: bool = False,
        debug: bool = False,
    ) -> Self:
        """Load the file. What the bot prints goes to `prints`, or else to standard error.

        `ask_offers` says that a program answers offers. With `debug`, a Python bot can read standard input.
        """
        file = file if isinstance(file, BotFile) else BotFile(str(file))
        path, cleanup = file.path, ExitStack()
        keyboard = cleanup.enter_context(_lent_keyboard()) if debug else None
        settings = json.dumps(msgspec.to_builtins(Settings(file, ask_offers, keyboard)))
        # In a session of its own: Ctrl-C is the kit's to handle, and whatever the bot starts can be ended with it.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-u", "-P", "-m", f"{__package__}.child", settings),
            stdin=PIPE,
            stdout=PIPE,
            stderr=prints,
            pass_fds=[keyboard] if keyboard else [],
            start_new_session=True,
            limit=_LONGEST_ANSWER,
        )
        bot = cls(process, path, cleanup)
        try:
            loaded = await bot._answer(None, seconds, f"{path} did not load")
        except BaseException:
            await bot.stop()
            raise
        bot.kind, bot.answers_offers = loaded.kind, loaded.answers_offers
        bot.function, bot.note = loaded.function, loaded.note
        return bot

    def check_rules(self, game: str, options: Mapping[str, Any]) -> None:
        """Raises `BotError` if this kind of bot cannot play such a room. The process stays of use."""
        if self.kind == "connectx":
            connectx.check_room(self._path, game, options)

    async def choose(self, view: View, seconds: float | None = None) -> Move:
        """An action that the rules allow: a move, or `resign`. With no `seconds`, only a program has a limit."""
        return (await self._ask(Question(view, is_offer=False), seconds)).move

    async def answer_offer(self, view: View, seconds: float | None = None) -> bool:
        """Ask whether the bot accepts the open offer. Call this only if it `answers_offers`."""
        return (await self._ask(Question(view, is_offer=True), seconds)).yes

    async def stop(self) -> None:
        self.is_stopped = True
        if self._process.returncode is None:
            kill_descendants(self._process.pid)
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._questions.close()
        with self._cleanup:
            await self._process.wait()

    async def _ask(self, question: Question, seconds: float | None) -> Answer:
        if seconds is None and self.kind == "program":
            seconds = PROGRAM_SECONDS
        who = self._path if self.kind != "python" else "answer_offer" if question.is_offer else self.function
        async with self._asking:
            self._questions.write(msgspec.json.encode(question) + b"\n")
            return await self._answer(question.view, seconds, f"{who} gave no answer")

    async def _answer(self, view: View | None, seconds: float | None, late: str) -> Answer:
        try:
            async with asyncio.timeout(seconds):
                answer = await self._read()
                if answer is None:
                    raise fault("exit", f"{self._path} {ending(await self._process.wait())}.", view)
        except TimeoutError:
            raise fault("time", f"{late} in {round(seconds or 0, 3):g} s.", view, await self._where_stuck()) from None
        if answer.fault is not None:
            raise BotError(answer.fault, answer.reason)
        return answer

    async def _read(self) -> Answer | None:
        line = await self._answers.readline()
        return msgspec.json.decode(line, type=Answer) if line.endswith(b"\n") else None

    async def _where_stuck(self) -> str:
        self._questions.write(b"\n")
        with suppress(TimeoutError):
            async with asyncio.timeout(_STACK_SECONDS):
                # A late answer may come first.
                while answer := await self._read():
                    if answer.reason == "time":
                        return answer.fault or ""
        return ""


@contextmanager
def _lent_keyboard() -> Iterator[int]:
    """Yield a copy of standard input that a child can inherit. On Windows the child opens the console by itself."""
    if sys.platform == "win32":
        yield 0
        return
    import termios

    with ExitStack() as stack:
        keyboard = os.dup(0)
        stack.callback(os.close, keyboard)
        if os.isatty(keyboard):
            # A debugger that is killed at its prompt leaves the terminal without echo.
            stack.callback(termios.tcsetattr, keyboard, termios.TCSANOW, termios.tcgetattr(keyboard))
        yield keyboard
