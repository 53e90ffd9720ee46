"""How long the owner waits on a store with many rooms. Run it as `python -m bench.owner`."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from secrets import token_hex
from statistics import median
from typing import Any

import click
from websockets.sync.client import ClientConnection, connect

from .serving.servers import Running, on_redis, on_sqlite

ROOMS_PER_HOST = 50
RUNS = 5


def ask(socket: ClientConnection, kind: str, times: int = 1, **fields: object) -> Any:
    """Send the request `times` times at once, and return the last reply."""
    for _ in range(times):
        socket.send(json.dumps({"type": kind, "id": token_hex(8), **fields}))
    while times:
        reply = json.loads(socket.recv())
        assert reply["type"] != "error", reply
        times -= "id" in reply
    return reply


def open_socket(server: Running) -> AbstractContextManager[ClientConnection]:
    return connect(f"ws://127.0.0.1:{server.ports[0]}/ws", proxy=None, max_queue=None)


def measure(server: Running, rooms: int) -> None:
    for _ in range(rooms // ROOMS_PER_HOST):
        with open_socket(server) as socket:
            ask(socket, "hello", name="Host")
            ask(socket, "create", ROOMS_PER_HOST, game="four-shore")
    program, flags = Path(sys.executable).with_name("shorewalk-server"), server.processes[-1].cmdline()

    def command(*words: str) -> str:
        store = flags[flags.index("--store") + 1]
        return subprocess.check_output([program, *words, "--store", store], text=True, stderr=subprocess.DEVNULL)

    with open_socket(server) as socket:
        ask(socket, "hello", name="Owner")
        ask(socket, "redeem", code=command("owner").partition("#")[2].strip())
        assert ask(socket, "owner-status")["status"]["rooms"] == rooms
        jobs: dict[str, Callable[[], object]] = {
            "The page: the first rooms": lambda: ask(socket, "owner-rooms"),
            "The page: rooms near the end": lambda: ask(socket, "owner-rooms", after="y"),
            "The page: invitations": lambda: ask(socket, "owner-invitations"),
            "The page: status": lambda: ask(socket, "owner-status"),
            "shorewalk-server rooms": lambda: command("rooms"),
            "shorewalk-server status": lambda: command("status"),
        }
        for name, job in jobs.items():
            waits = []
            for _ in range(RUNS):
                began = time.perf_counter()
                job()
                waits.append(time.perf_counter() - began)
            click.echo(f"{name:30} {median(waits) * 1000:9.1f} ms")


@click.command()
@click.option("--thousands", default=100, show_default=True, type=click.IntRange(min=1), help="Of rooms.")
@click.option("--redis", is_flag=True, help="Use Redis, and not SQLite.")
def main(thousands: int, redis: bool) -> None:
    """Fill a server with new rooms, and print the median of five runs of each list."""
    with on_redis() if redis else on_sqlite() as server:
        measure(server, thousands * 1000)


if __name__ == "__main__":
    main()
