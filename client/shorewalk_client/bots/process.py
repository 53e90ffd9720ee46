"""A bot's file in a process of its own, so that its crashes, endless loops and locks cannot stall the connection."""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

import msgspec

from shorewalk_protocol import View

from ..game import Move
from .calls import BotError, fault

# How long a bot that is out of time has to report its stack. Inside a C library it may not be able to.
_STACK_SECONDS = 3
_LONGEST_ANSWER = 2**24


class Answer(msgspec.Struct):
    move: Move = None
    fault: str | None = None
    reason: str | None = None


class BotProcess:
    """Get one from `start`, and `stop` it. After a `BotError` it is of no more use."""

    def __init__(self, process: Process, path: Path) -> None:
        assert process.stdin is not None and process.stdout is not None
        self._process, self._path = process, path
        self._views, self._answers = process.stdin, process.stdout

    @classmethod
    async def start(cls, path: Path, seconds: float | None = None, prints: IO[bytes] | None = None) -> Self:
        """Load the file. What the bot prints goes to `prints`, or else to standard error."""
        command = sys.executable, "-u", "-P", "-m", f"{__package__}.child", str(path)
        # In a session of its own: Ctrl-C is the kit's to handle, and whatever the bot starts can be ended with it.
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=prints, start_new_session=True, limit=_LONGEST_ANSWER
        )
        bot = cls(process, path)
        try:
            await bot._answer(None, seconds)
        except BaseException:
            await bot.stop()
            raise
        return bot

    async def choose(self, view: View, seconds: float | None = None) -> Move:
        self._views.write(msgspec.json.encode(view) + b"\n")
        return await self._answer(view, seconds)

    async def stop(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._views.close()
        await self._process.wait()

    async def _answer(self, view: View | None, seconds: float | None) -> Move:
        try:
            async with asyncio.timeout(seconds):
                answer = await self._read()
                if answer is None:
                    raise fault("exit", f"{self._path} {_ending(await self._process.wait())}.", view)
        except TimeoutError:
            late = "choose gave no answer" if view else f"{self._path} did not load"
            raise fault("time", f"{late} in {seconds:g} s.", view, await self._stack()) from None
        if answer.fault is not None:
            raise BotError(answer.fault, answer.reason)
        return answer.move

    async def _read(self) -> Answer | None:
        line = await self._answers.readline()
        return msgspec.json.decode(line, type=Answer) if line.endswith(b"\n") else None

    async def _stack(self) -> str:
        self._views.write(b"\n")
        with suppress(TimeoutError):
            async with asyncio.timeout(_STACK_SECONDS):
                answer = await self._read()
                if answer is not None and answer.fault:
                    return answer.fault
        return ""


def _ending(status: int) -> str:
    if status >= 0:
        return f"ended its process, with exit status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"
