"""The terminal client, as a process and as a `Controller`."""

import asyncio
import os
import pty
import re
import subprocess
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager

from shorewalk_client.terminal import commands
from shorewalk_client.terminal.controller import enter_room
from tests.support.servers import BIN, PATIENCE, clean_environment, wait_for


def environment(**more):
    return clean_environment(SHOREWALK_TOKENS=os.environ["SHOREWALK_TOKENS"], PYTHONUTF8="1") | more


def shorewalk(*arguments, input="", env=None, **settings):
    """Run it to its end."""
    settings = {"stdout": subprocess.PIPE, **({} if "stdin" in settings else {"input": input}), **settings}
    command = [BIN / "shorewalk", *map(str, arguments)]
    done = subprocess.run(
        command, stderr=subprocess.PIPE, encoding="utf-8", env=environment(**env or {}), timeout=PATIENCE, **settings
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def link_in(output, purpose="To play"):
    return re.search(rf"{purpose}: (\S+)", output)[1]


class Running:
    """`shorewalk`, with an input that stays open. Use it in a `with`."""

    def __init__(self, *arguments, stdin=subprocess.PIPE):
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self.process = subprocess.Popen(
            [BIN / "shorewalk", *map(str, arguments)],
            stdin=stdin,
            stdout=self._log,
            stderr=self._log,
            env=environment(),
        )

    @property
    def output(self):
        return os.pread(self._log.fileno(), 2**24, 0).decode(errors="replace")

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        self.process.stdin.flush()

    def says(self, words, times=1):
        wait_for(lambda: self.output.count(words) >= times or self.process.poll() is not None, repr(words))
        assert self.output.count(words) >= times, self.output
        return self.output

    def finish(self):
        if self.process.stdin:
            self.process.stdin.close()
        return self.process.wait(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.finish()
        output = self.output
        self._log.close()
        assert "Traceback" not in output, output


class Typed(Running):
    """`shorewalk --plain`, with a person at its keyboard."""

    def __init__(self, *arguments):
        self._keys, terminal = pty.openpty()
        super().__init__(*arguments, stdin=terminal)
        os.close(terminal)

    def type(self, *lines):
        os.write(self._keys, "".join(f"{line}\n" for line in lines).encode())

    def __exit__(self, *_):
        try:
            super().__exit__()
        finally:
            os.close(self._keys)


class Seat:
    """A `Controller` that takes lines, and keeps the news that it hears."""

    def __init__(self, controller):
        self.controller, self.news = controller, []
        controller.listeners.append(lambda _, sentences: self.news.extend(sentences))

    @property
    def view(self):
        return self.controller.view

    async def do(self, *lines):
        """As a script would. Returns the last line's answer."""
        async with asyncio.timeout(PATIENCE):
            for line in lines:
                command, rest = commands.read(self.controller, line)
                await self.controller.until(lambda command=command: command.ready(self.controller))
                answer = await commands.run(self.controller, command, rest)
        return answer

    async def type(self, line):
        """As a person would, who sees the latest view."""
        async with asyncio.timeout(PATIENCE):
            return await commands.run(self.controller, *commands.read(self.controller, line), self.controller.version)

    async def sees(self, wanted):
        async with asyncio.timeout(PATIENCE):
            await self.controller.until(lambda: wanted(self.view))
        assert wanted(self.view)

    async def hears(self, sentence):
        await self.sees(lambda _: sentence in self.news)

    async def link(self, purpose="To play"):
        return (await self.do("invite")).links[purpose]


class Seats:
    def __init__(self, server, stack):
        self._url, self._stack = server.url, stack

    async def new(self, name="Ann", game="four-shore", **options):
        return await self._sit(name, lambda client: client.create(game, **options))

    async def join(self, name, link, watch=False):
        return await self._sit(name, lambda client: client.join(link, watch=watch))

    async def pair(self, game="four-shore", **options):
        ann = await self.new("Ann", game, **options)
        ben = await self.join("Ben", await ann.link())
        await ann.sees(lambda view: len(view.members) == 2)
        return ann, ben

    async def _sit(self, name, enter):
        return Seat(await self._stack.enter_async_context(enter_room(self._url, name, enter)))


@asynccontextmanager
async def seats_at(server):
    async with AsyncExitStack() as stack:
        yield Seats(server, stack)


async def play(first, second, moves):
    for number, move in enumerate(moves):
        await (second if number % 2 else first).do(move)
