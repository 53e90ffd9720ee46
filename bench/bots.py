"""Times the commands that a bot's author waits for, and compares them with the release. Run `python -m bench.bots`."""

import argparse
import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import psutil

from bench.serving.servers import RELEASE, ROOT, SOURCES, Running, command_of, find_checkout, on_sqlite
from shorewalk_client import Room, connect
from shorewalk_protocol.four_shore import FourShoreView

RANDOM_BOT = "import random\n\n\ndef choose(view):\n    return random.choice(view.legal)\n"
# Each command, with the most that it may take of the release's time.
COMMANDS = {
    "arena one.py two.py --games 1000": 0.33,
    "arena one.py two.py --games 20": None,
    "arena one.py two.py --games 200 --area 9x8 --line 5": None,
    "grade one.py": 0.33,
    "grade one.py --positions 1500 --seed 7": None,
    "grade one.py --positions 30 --area 4x4 --line 3": None,
}
FEW_ROOMS, MANY_ROOMS, MOST_GROWTH = 40, 400, 1.2
# People pause between moves, so that the bot has to wait in each room or come back to it.
THINKING_SECONDS = 0.25
ROOMS_A_PERSON = 40


def start(checkout: Path, folder: Path, *arguments: str) -> subprocess.Popen[str]:
    """Start that checkout's `shorewalk` command."""
    program, path = command_of(checkout, "shorewalk")
    variables = {name: value for name, value in os.environ.items() if not name.startswith("SHOREWALK_")}
    variables |= {"PYTHONPATH": path, "SHOREWALK_TOKENS": str(folder / "players.json")}
    for name in "one.py", "two.py":
        (folder / name).write_text(RANDOM_BOT)
    command = *program, *arguments
    return subprocess.Popen(
        command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )


def seconds_for(checkout: Path, command: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        process = start(checkout, Path(folder), *command.split())
        process.communicate()
        if process.returncode:
            raise RuntimeError(f"shorewalk {command} failed in {checkout}")
        return time.perf_counter() - began


async def take_a_turn(room: Room) -> None:
    """Move, and wait for the bot's answer."""

    def is_up_to_me(view: FourShoreView) -> object:
        if view.declined:
            raise RuntimeError(f"The bot did not play: {view.declined}")
        return room.my_turn or view.phase == "over"

    view = await room.until(is_up_to_me)
    assert isinstance(view, FourShoreView)
    await room.place(random.choice(view.legal))
    await room.until(is_up_to_me)


async def play_games(server: str, link: str, count: int) -> None:
    """Play all the games in step, so that the bot has a turn in all its rooms at once."""
    async with AsyncExitStack() as stack:
        connections = (connect(server, name="Person", tokens=False) for _ in range(count // ROOMS_A_PERSON))
        people = [await stack.enter_async_context(each) for each in connections]
        rooms = await asyncio.gather(*(each.create("four-shore", bot=link) for each in people * ROOMS_A_PERSON))
        while rooms := [room for room in rooms if room.view.phase != "over"]:
            await asyncio.gather(*map(take_a_turn, rooms))
            await asyncio.sleep(THINKING_SECONDS)


def cpu_for_a_room(checkout: Path, rooms: int) -> float:
    """The CPU seconds per room of a standing bot and its processes, for one game in each room, without start-up."""
    with on_sqlite(checkout=checkout) as server:
        address = f"http://127.0.0.1:{server.ports[0]}/"
        with start(checkout, server.folder, "bot", "one.py", "--standing", "--server", address) as process:
            try:
                assert process.stdout is not None
                link, bot = process.stdout.readline().strip(), Running("", server.folder, server.stack)
                bot.processes.append(psutil.Process(process.pid))
                asyncio.run(play_games(address, link, FEW_ROOMS))
                before = bot.cpu()
                asyncio.run(play_games(address, link, rooms))
                bot.settle()
                return (bot.cpu() - before) / rooms
            finally:
                process.terminate()


def verdict(ratio: float, target: float | None) -> str:
    return "" if target is None else f"{target}: {'met' if ratio <= target else 'MISSED'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", default=RELEASE, help="a revision or a checkout")
    parser.add_argument("--runs", type=int, default=3, help="of each, of which the median counts")
    parser.add_argument("--only", choices=("arena", "grade", "standing"))
    flags = parser.parse_args()
    checkouts = find_checkout(flags.release), ROOT
    for checkout in checkouts:
        subprocess.run(
            [sys.executable, "-m", "compileall", "-q", "-x", "node_modules", *SOURCES], cwd=checkout, check=True
        )
    print("| | The release | Now | Ratio | Target |\n|---|--:|--:|--:|---|")
    for command, target in COMMANDS.items():
        if flags.only in (None, command.split()[0]):
            # The two checkouts take turns, so that whatever else the machine does slows them alike.
            runs = [[seconds_for(checkout, command) for checkout in checkouts] for _ in range(flags.runs)]
            was, now = map(median, zip(*runs, strict=True))
            print(f"| `{command}` | {was:.1f} s | {now:.1f} s | {now / was:.2f} | {verdict(now / was, target)} |")
    if flags.only in (None, "standing"):
        cases = [(checkout, rooms) for checkout in checkouts for rooms in (FEW_ROOMS, MANY_ROOMS)]
        runs = [[cpu_for_a_room(*case) * 1000 for case in cases] for _ in range(flags.runs)]
        was_few, was_many, few, many = map(median, zip(*runs, strict=True))
        for rooms, was, now in (FEW_ROOMS, was_few, few), (MANY_ROOMS, was_many, many):
            print(
                f"| A standing bot's CPU for each of {rooms} rooms | {was:.1f} ms | {now:.1f} ms | {now / was:.2f} | |"
            )
        growth = f"{was_many / was_few:.2f} | {many / few:.2f} | | {verdict(many / few, MOST_GROWTH)}"
        print(f"| That at {MANY_ROOMS} rooms, over that at {FEW_ROOMS} | {growth} |")


if __name__ == "__main__":
    main()
