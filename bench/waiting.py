"""What a person waits for: a command's start, a move through the library, and the page's first screen.

Run it as `python -m bench.waiting`.
"""

import asyncio
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median

import click
from playwright.async_api import async_playwright

from shorewalk_client import Client, connect, sync
from shorewalk_client.commands import COMMANDS
from shorewalk_protocol.four_shore import FourShoreView, Position

from .page import FLAGS, HOST, pupil, running_server
from .serving.figures import Figures, Target, show_targets

BIN = Path(sys.executable).parent
YARDSTICK, HELP = "import websockets.asyncio.client", "shorewalk --help"
START, MOVE, SCREEN, ROOMS = "ms of CPU to start", "ms for a move", "ms to the first screen", "ms to my rooms"
FEW, MANY = 10, 1000
ROUND_TRIP = 0.05
STORE_PERSON = """for (const [name, value] of
  Object.entries({me: "a", people: ["a"], "a name": "Ann", "a token": "TOKEN"}))
  if (location.host) localStorage.setItem(`shorewalk / ${name}`, JSON.stringify(value));"""
NOTE_SCREENS = """new MutationObserver(() => {
  if (document.querySelector(".home")) window.screenAt ??= performance.now();
  if (document.querySelector(".rooms li")) window.roomsAt ??= performance.now();
}).observe(document, { childList: true, subtree: true });"""


@contextmanager
def timed(times: list[float], clock: Callable[[], float] = time.perf_counter) -> Iterator[None]:
    began = clock()
    yield
    times.append((clock() - began) * 1000)


def _cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def starts(figures: Figures, runs: int) -> None:
    """Time each command's start. With `--help`, it does its first imports and nothing else."""
    lines = [HELP, *(f"shorewalk {name} --help" for name in COMMANDS), "shorewalk-server --help"]
    commands = {YARDSTICK: [sys.executable, "-c", YARDSTICK]}
    commands |= {line: [str(BIN / line.split()[0]), *line.split()[1:]] for line in lines}
    times: dict[str, list[float]] = {name: [] for name in commands}
    with_bytecode = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    for _ in range(1 + runs):
        for name, command in commands.items():
            with timed(times[name], _cpu_of_children):
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=with_bytecode)
    for name, (_, *warm) in times.items():
        figures.add(name, START, warm)
    figures.show(list(commands), [START])


def random_games(count: int) -> Iterator[tuple[str, ...]]:
    rng = Random()
    for _ in range(count):
        position = Position.start()
        while position.legal:
            position = position.play(rng.choice(position.legal))
        yield position.moves


async def moves(figures: Figures, runs: int) -> None:
    """Time a move from `place` until the other player has it. The async and the sync client take turns."""
    async with running_server("--no-rate-limits") as port:
        server = f"http://127.0.0.1:{port}/"
        for _ in range(runs):
            games = list(random_games(20))
            figures.add("async", MOVE, [median(await _async_moves(server, games))])
            figures.add("sync", MOVE, [median(await asyncio.to_thread(_sync_moves, server, games))])
    figures.show(["async", "sync"], [MOVE])


async def _async_moves(server: str, games: list[tuple[str, ...]]) -> list[float]:
    times: list[float] = []
    async with connect(server, name="Ann", tokens=False) as ann, connect(server, name="Ben", tokens=False) as ben:
        for game in games:
            mine = await ann.create("four-shore")
            theirs = await ben.join((await mine.links()).play)
            await mine.until(lambda view: view.phase == "playing")
            for count, cell in enumerate(game, 1):
                with timed(times):
                    await mine.place(cell)
                    await theirs.until(_has_moves(count))
                mine, theirs = theirs, mine
    return times


def _sync_moves(server: str, games: list[tuple[str, ...]]) -> list[float]:
    times: list[float] = []
    with sync.connect(server, name="Ann", tokens=False) as ann, sync.connect(server, name="Ben", tokens=False) as ben:
        for game in games:
            mine = ann.create("four-shore")
            theirs = ben.join(mine.links().play)
            mine.until(lambda view: view.phase == "playing")
            for count, cell in enumerate(game, 1):
                with timed(times):
                    mine.place(cell)
                    theirs.until(_has_moves(count))
                mine, theirs = theirs, mine
    return times


def _has_moves(count: int) -> Callable[[FourShoreView], bool]:
    return lambda view: len(view.moves) == count


async def _make_rooms(client: Client, count: int) -> None:
    for game in random_games(count):
        await (await client.create("four-shore", opening=game[:6])).part()


async def first_screens(figures: Figures, runs: int) -> None:
    """Time a later visit. The server has its default limits, except that rooms can be made faster."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=FLAGS)
        for count in FEW, MANY:
            async with (
                running_server("--limit=requests-per-second=100000") as port,
                connect(f"http://127.0.0.1:{port}/", name="Ann", tokens=False) as ann,
                pupil(browser, port, ROUND_TRIP) as (page, relay),
            ):
                await _make_rooms(ann, count)
                await page.add_init_script(NOTE_SCREENS)
                await page.add_init_script(STORE_PERSON.replace("TOKEN", ann.token))
                for run in range(1 + runs):
                    await page.goto("about:blank")
                    relay.reset()
                    # Wait for the server's rate limit on lookups to refill.
                    await asyncio.sleep(count / 400)
                    await page.goto(f"http://{HOST}:{relay.port}/", wait_until="commit")
                    await page.wait_for_function("() => window.roomsAt", polling=200, timeout=60_000)
                    for measure, name in (SCREEN, "screenAt"), (ROOMS, "roomsAt"):
                        figures.add(f"{count} rooms", measure, [await page.evaluate(name)] * bool(run))
    figures.show([f"{FEW} rooms", f"{MANY} rooms"], [SCREEN, ROOMS])


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["starts", "moves", "page"]))
@click.option("--runs", default=5, show_default=True, type=click.IntRange(min=1))
def main(parts: tuple[str, ...], runs: int) -> None:
    """Time what a person waits for."""
    figures = Figures()
    if not parts or "starts" in parts:
        starts(figures, runs)
    if not parts or "moves" in parts:
        asyncio.run(moves(figures, runs))
    if not parts or "page" in parts:
        asyncio.run(first_screens(figures, runs))
    show_targets(
        [
            Target(f"{HELP}, over importing websockets' client", figures.over(HELP, YARDSTICK, START), 1.2),
            Target("Time of a sync move, over an async one", figures.over("sync", "async", MOVE), 2),
            Target(f"Time to {MANY} rooms, over {FEW}", figures.over(f"{MANY} rooms", f"{FEW} rooms", ROOMS), 2),
        ]
    )


if __name__ == "__main__":
    main()
