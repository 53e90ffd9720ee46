"""How long `hello` takes, with few people in the store and with many."""

import asyncio
import json
import sqlite3
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from statistics import median

from websockets.sync.client import connect

from shorewalk_server.people.document import FORMAT, Device, Person, person_id
from shorewalk_server.people.identity import device_of, players_of
from shorewalk_server.people.kind import PEOPLE
from shorewalk_server.stores.interface import Write
from shorewalk_server.stores.sqlite.writing import swap_all

from .figures import Figures
from .million import make_store
from .servers import SCRATCH, on_sqlite

HELLO = "µs a hello"
FEW, MANY = "100 people", "100,000 people"
COUNTS = {FEW: 100, MANY: 100_000}
HELLOS = 2000


def measure(figures: Figures, runs: int) -> None:
    SCRATCH.mkdir(exist_ok=True)
    rng = Random(0)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        stores = {name: _filled(Path(folder) / f"{count}.sqlite", count) for name, count in COUNTS.items()}
        for _ in range(runs):
            with ExitStack() as stack:
                ports = {name: stack.enter_context(on_sqlite(store)).ports[0] for name, store in stores.items()}
                seconds: dict[str, list[float]] = {name: [] for name in ports}
                for _ in range(HELLOS):
                    for name, port in ports.items():
                        seconds[name].append(_hello(port, rng.randrange(COUNTS[name])))
            for name, each in seconds.items():
                figures.note(name, HELLO, median(each) * 1e6)


def _token(person: int, device: int) -> str:
    return f"person-{person:012}-device-{device}"


def _filled(path: Path, count: int) -> Path:
    """Make a store of `count` people, each with a name and two devices."""
    asyncio.run(make_store(path))
    writes = []
    for number in range(count):
        person = Person(FORMAT, f"Person {number}", tuple(Device(device_of(_token(number, each))) for each in (1, 2)))
        id = person_id(next(players_of(_token(number, 1))))
        writes.append(Write(id, None, number, PEOPLE.encode(person), listing=PEOPLE.listing(None, person)))
    with closing(sqlite3.connect(path)) as db, db:
        if not all(swap_all(db, writes)):
            raise RuntimeError("a person was not stored")
    return path


def _hello(port: int, person: int) -> float:
    """The seconds for a `hello` from a person's second device, which the server has to look up."""
    with connect(f"ws://127.0.0.1:{port}/ws", proxy=None) as socket:
        began = time.perf_counter()
        socket.send(json.dumps({"type": "hello", "id": "1", "name": "New", "token": _token(person, 2)}))
        welcome = socket.recv()
        seconds = time.perf_counter() - began
    if json.loads(welcome).get("name") != f"Person {person}":
        raise RuntimeError(f"the server did not know person {person}: {welcome!r}")
    return seconds
