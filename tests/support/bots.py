"""Bots' files, and the commands that run them."""

import asyncio
import os
import re
import textwrap
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from shorewalk_client.bots import BotError
from shorewalk_client.bots.process import BotProcess

from .servers import BIN, PATIENCE, clean_environment

EXAMPLES = Path(__file__).parents[2] / "examples"
FIRST_CELL = "def choose(view):\n    return view.legal[0]\n"


def bot_file(folder, name, source=FIRST_CELL):
    path = folder / f"{name}.py"
    path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return path


def program_file(folder, name, script):
    """A bot that is a shell script."""
    path = folder / name
    path.write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


async def fault_of(path, view, seconds=None):
    bot = await BotProcess.start(path)
    try:
        with pytest.raises(BotError) as fault:
            await bot.choose(view, seconds)
    finally:
        await bot.stop()
    return fault.value.reason, str(fault.value)


class Running:
    def __init__(self, process):
        self.process = process
        self._read = ""

    async def says(self, pattern):
        """The first match in what it prints from now on."""
        async with asyncio.timeout(PATIENCE):
            while line := (await self.process.stdout.readline()).decode():
                self._read += line
                if found := re.search(pattern, line):
                    return found.group()
        raise AssertionError(f"it ended without saying {pattern}: {await self.ends()}")

    async def ends(self):
        """Its exit status, and all of its output and its errors."""
        output, errors = await asyncio.wait_for(self.process.communicate(), PATIENCE * 2)
        return self.process.returncode, self._read + output.decode(), errors.decode()


@asynccontextmanager
async def running(*arguments, program=BIN / "shorewalk", cwd=None, stdin=DEVNULL, **variables):
    """`shorewalk`, or another program, which is killed at the end of the block."""
    environment = clean_environment(SHOREWALK_TOKENS=os.environ["SHOREWALK_TOKENS"], **variables)
    process = await asyncio.create_subprocess_exec(
        program, *map(str, arguments), stdin=stdin, stdout=PIPE, stderr=PIPE, env=environment, cwd=cwd
    )
    try:
        yield Running(process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def soon(awaitable):
    return await asyncio.wait_for(awaitable, PATIENCE)


async def my_turn(room):
    """The view once it is this player's turn, or the game is over."""
    return await soon(room.until(lambda view: room.my_turn or view.phase == "over"))
