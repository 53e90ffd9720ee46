"""A match and a puzzle, played through a real server that is killed half-way. `make demo` runs it.

Two library clients play, and `shorewalk watch` shows their room. Everything is kept in a temporary folder.
"""

import asyncio
import os
import socket
import sys
import sysconfig
import tempfile
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import click

from shorewalk_client import Connection, Presence, Room, connect
from shorewalk_protocol.walk_the_dog import Park, WalkTheDogView, solutions

SCRIPTS = Path(sysconfig.get_path("scripts"))
COLUMNS = "cddeefefaff"
KILLED_AFTER = 5


class Server:
    def __init__(self, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("SHOREWALK_")}
        self.environment["SHOREWALK_TOKENS"] = str(folder / "players.json")

    async def start(self) -> None:
        self.process = await asyncio.create_subprocess_exec(
            *(SCRIPTS / "shorewalk-server", "--port", str(self.port), "--store", self.folder / "rooms.sqlite"),
            *("--backup-every", "never"),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            env=self.environment,
        )
        assert self.process.stdout
        said = b""
        while b"Ctrl-C" not in said:
            if not (line := await self.process.stdout.readline()):
                raise click.ClickException(f"The server did not start: {said.decode(errors='replace')}")
            said += line

    async def kill(self) -> None:
        await kill(self.process)


async def kill(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.wait()


async def watcher_is_in(room: Room, *, again: bool = False) -> None:
    """Wait until the room has a watcher. With `again`, first wait for the next reconnection."""
    async for event in room.events():
        again = again and event != Connection(up=True)
        if not again and isinstance(event, Presence) and event.watchers:
            return


async def my_turn(room: Room, moves_played: int) -> None:
    await room.until(lambda view: len(view.moves) == moves_played)


async def play_match(rooms: tuple[Room, Room], server: Server, pause: float) -> None:
    for number, column in enumerate(COLUMNS):
        room = rooms[number % 2]
        await my_turn(room, number)
        await asyncio.sleep(pause)
        if number != KILLED_AFTER:
            await room.place(column)
            continue
        # This move is made with no server there. The library sends it when there is one again.
        await server.kill()
        back = asyncio.gather(room.place(column), watcher_is_in(room, again=True))
        await asyncio.sleep(2 * pause)
        await server.start()
        await back
    await rooms[1].signal("react", picture="clap")
    await asyncio.sleep(4 * pause)


async def solve_puzzle(rooms: tuple[Room, Room], pause: float) -> None:
    view = await rooms[0].act("switch", game="walk-the-dog", options={"number": 25})
    assert isinstance(view, WalkTheDogView)
    for _ in range(2):
        await asyncio.sleep(2 * pause)
        await rooms[0].act("hint")
    for number, (piece, at) in enumerate(solutions(Park.from_view(view).challenge)[0].placed.items()):
        room = rooms[number % 2]
        await room.until(lambda view: isinstance(view, WalkTheDogView))
        await room.signal("hold", piece=piece)
        await asyncio.sleep(2 * pause)
        await room.put(piece, walker=at.walker, dog=at.dog)
        await room.signal("hold", piece=None)
    await asyncio.sleep(4 * pause)


async def play(rooms: tuple[Room, Room], server: Server, pause: float) -> list[str]:
    """Play both games, and return their records."""
    await watcher_is_in(rooms[0])
    await play_match(rooms, server, pause)
    await solve_puzzle(rooms, pause)
    return [(await rooms[0].replay(number)).text for number in (1, 2)]


async def demo(pause: float) -> None:
    async with AsyncExitStack() as stack:
        server = Server(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        await server.start()
        stack.push_async_callback(server.kill)
        ann, ben = [
            await stack.enter_async_context(connect(f"127.0.0.1:{server.port}", name=name, tokens=False))
            for name in ("Ann", "Ben")
        ]
        room = await ann.create("four-shore")
        links = await room.links()
        playing = asyncio.create_task(play((room, await ben.join(links.play)), server, pause))
        stack.callback(playing.cancel)
        # Without a terminal, the watcher would leave after the first game unless its input stays open.
        keys = None if sys.stdin.isatty() else asyncio.subprocess.PIPE
        watcher = await asyncio.create_subprocess_exec(
            SCRIPTS / "shorewalk", "watch", links.watch, stdin=keys, env=server.environment
        )
        stack.push_async_callback(kill, watcher)
        watching = asyncio.create_task(watcher.wait())
        await asyncio.wait([playing, watching], return_when=asyncio.FIRST_COMPLETED)
        if not playing.done():
            return
        # With its room gone, the watcher closes its screen.
        await room.act("delete")
        await watching
        records = playing.result()
        click.echo("\nThe server was killed in the middle of the match. These are the records that it kept:\n")
        click.echo("\n".join(records), nl=False)


@click.command()
@click.option("--pause", default=1.0, type=click.FloatRange(0), show_default=True, help="Seconds between moves.")
def main(pause: float) -> None:
    """Watch Ann and Ben play a match and solve a puzzle."""
    asyncio.run(demo(pause))


if __name__ == "__main__":
    main()
