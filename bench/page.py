"""Times a watch link from opening to its board, over plain HTTP/1.1 with a delay. Run `python -m bench.page`."""

import asyncio
import shutil
import sys
import time
from asyncio.subprocess import PIPE, STDOUT
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from playwright.async_api import Browser, Page, async_playwright

from shorewalk_client import connect

MOST_TRIPS = {"first": 8, "later": 5}
MOST_BYTES = 150_000
# As on a home network, this is not a secure context, and so there is no service worker.
HOST = "shorewalk.lan"
FLAGS = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules=MAP {HOST} 127.0.0.1"]
NOTE_BOARD = """new MutationObserver(() => {
  if (document.querySelector(".room .cell")) window.boardAt ??= Date.now();
}).observe(document, { childList: true, subtree: true });"""


class Relay:
    """One browser's line to the server. It delays the bytes, and a new connection by one round trip more.

    Whatever the browser sends is taken to depend on all that it has received. So the count of round trips in a row can
    be too high, when a busy browser is late with a request, but never too low.
    The relay imitates neither TCP's slow start nor a narrow line.
    """

    def __init__(self, server_port: int, round_trip: float) -> None:
        self._server_port, self._round_trip = server_port, round_trip
        self.port = 0
        self._open: list[asyncio.StreamWriter] = []
        self.reset()

    def reset(self) -> None:
        """Drop all connections and counts, so that the next visit reuses no connection."""
        while self._open:
            self._open.pop().transport.abort()
        self.connections = self.bytes = self._trips = 0
        self.trips_at: list[tuple[float, int]] = []

    async def serve(self, browser_in: asyncio.StreamReader, browser_out: asyncio.StreamWriter) -> None:
        self.connections += 1
        self._open.append(browser_out)
        open_at, asked_after = time.time() + self._round_trip, self._trips + 1
        server_in, server_out = await asyncio.open_connection("127.0.0.1", self._server_port)

        def ask(_: bytes) -> Callable[[], None]:
            trips = self._trips

            def arrive() -> None:
                nonlocal asked_after
                asked_after = max(asked_after, trips)

            return arrive

        def answer(data: bytes) -> Callable[[], None]:
            trips = asked_after + 1

            def arrive() -> None:
                self.bytes += len(data)
                self._trips = max(self._trips, trips)
                self.trips_at.append((time.time(), self._trips))

            return arrive

        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                self._carry(browser_in, server_out, open_at, ask), self._carry(server_in, browser_out, open_at, answer)
            )

    async def _carry(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        open_at: float,
        depart: Callable[[bytes], Callable[[], None]],
    ) -> None:
        on_the_way: asyncio.Queue[tuple[float, bytes, Callable[[], None]]] = asyncio.Queue()

        async def read() -> None:
            with suppress(OSError):
                while data := await reader.read(2**16):
                    on_the_way.put_nowait((max(time.time(), open_at) + self._round_trip / 2, data, depart(data)))
            on_the_way.put_nowait((0, b"", lambda: None))

        async def write() -> None:
            while True:
                due, data, arrive = await on_the_way.get()
                await asyncio.sleep(due - time.time())
                if not data or writer.is_closing():
                    return writer.close()
                arrive()
                writer.write(data)

        await asyncio.gather(read(), write())


@dataclass(frozen=True, slots=True)
class Visit:
    trips: int
    seconds: float
    connections: int
    bytes: int


async def visit(page: Page, relay: Relay, code: str) -> Visit:
    relay.reset()
    await page.goto(f"http://{HOST}:{relay.port}/#{code}", wait_until="commit")
    await page.wait_for_function("() => window.boardAt", polling=1000)
    opened, board = await page.evaluate("[performance.timeOrigin / 1000, (boardAt + 1) / 1000]")
    trips = max(trips for at, trips in relay.trips_at if at <= board)
    await page.goto("about:blank")
    return Visit(trips, board - opened, relay.connections, relay.bytes)


@asynccontextmanager
async def pupil(browser: Browser, server_port: int, round_trip: float) -> AsyncIterator[tuple[Page, Relay]]:
    relay = Relay(server_port, round_trip)
    listener = await asyncio.start_server(relay.serve, "127.0.0.1", 0)
    relay.port = listener.sockets[0].getsockname()[1]
    # Greek has the largest texts. A low resolution gives the same layout, and costs far less to paint.
    context = await browser.new_context(locale="el", reduced_motion="reduce", device_scale_factor=0.25)
    context.set_default_timeout(600_000)
    await context.add_init_script(NOTE_BOARD)
    try:
        yield await context.new_page(), relay
    finally:
        await context.close()
        listener.close()


@asynccontextmanager
async def running_server(*flags: str) -> AsyncIterator[int]:
    """Run a server on a temporary store, and yield its port."""
    with TemporaryDirectory() as folder:
        command = [
            Path(sys.executable).with_name("shorewalk-server"),
            "--port",
            "0",
            "--store",
            f"{folder}/rooms.sqlite",
            "--backup-every=never",
            *flags,
        ]
        process = await asyncio.create_subprocess_exec(*map(str, command), stdout=PIPE, stderr=STDOUT)
        try:
            assert process.stdout is not None
            await process.stdout.readuntil(b"http://127.0.0.1:")
            yield int((await process.stdout.readuntil(b"/"))[:-1])
        finally:
            process.terminate()
            await process.communicate()


def report(what: str, visits: list[Visit]) -> Visit:
    """Prints the median and the worst of each figure, and returns the medians."""
    columns = [sorted(getattr(each, name) for each in visits) for name in Visit.__slots__]
    cells = [f"{round(median(column), 2):g} ({round(column[-1], 2):g})" for column in columns]
    click.echo(f"{what:22}" + "".join(f"{cell:>17}" for cell in cells))
    return Visit(*map(median, columns))


async def measure(round_trip: float, runs: int, pupils: int) -> bool:
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    async with running_server() as port, connect(f"http://127.0.0.1:{port}/", name="Ann") as ann:
        room = await ann.create("four-shore")
        code = (await room.links()).watch.partition("#")[2]
        async with async_playwright() as playwright, AsyncExitStack() as stack:
            browser = await playwright.chromium.launch(executable_path=program, args=FLAGS)
            visits: dict[str, list[Visit]] = {"first": [], "later": []}
            for _ in range(runs):
                async with pupil(browser, port, round_trip) as (page, relay):
                    for each in visits.values():
                        each.append(await visit(page, relay, code))
            titles = "".join(f"{title:>17}" for title in ("round trips", "seconds", "connections", "bytes"))
            click.echo(f"{'median (worst)':22}{titles}")
            usual = {name: report(f"{name} visit", each) for name, each in visits.items()}
            if pupils:
                everyone = [await stack.enter_async_context(pupil(browser, port, round_trip)) for _ in range(pupils)]
                report(f"{pupils} pupils together", await asyncio.gather(*(visit(*each, code) for each in everyone)))
    return all(usual[name].trips <= most for name, most in MOST_TRIPS.items()) and usual["first"].bytes < MOST_BYTES


@click.command()
@click.option("--delay", default=150, show_default=True, type=click.IntRange(min=1), help="A round trip, in ms.")
@click.option("--runs", default=5, show_default=True, type=click.IntRange(min=1), help="Visits of each kind.")
@click.option("--pupils", default=60, show_default=True, type=click.IntRange(min=0), help="First visits at once.")
def main(delay: int, runs: int, pupils: int) -> None:
    """Count the round trips from opening a watch link to its board. Opening a connection counts as one."""
    if not asyncio.run(measure(delay / 1000, runs, pupils)):
        raise click.ClickException(f"The limits are {MOST_TRIPS} round trips, and {MOST_BYTES} bytes.")


if __name__ == "__main__":
    main()
