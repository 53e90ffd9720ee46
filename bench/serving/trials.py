"""What is measured. Each trial starts its servers afresh, and is one run."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles

from . import servers
from .figures import Figures, console
from .load import Cost, Load, load_on
from .servers import SCRATCH, Running

SQLITE, REDIS, RELAY, COLYSEUS, BOARDGAME = (
    "Shorewalk, SQLite",
    "Shorewalk, Redis",
    "Bare relay",
    "Colyseus",
    "boardgame.io",
)
BESIDE, SYNCING, SLOW_DISK = "Shorewalk, other", "Colyseus, syncing", "A slow disk"
Contestants = dict[str, Callable[[], AbstractContextManager[Running]]]
SERVERS: Contestants = {
    SQLITE: servers.on_sqlite,
    RELAY: servers.relay,
    COLYSEUS: lambda: servers.peer("colyseus"),
    SYNCING: lambda: servers.peer("colyseus", "rooms.sqlite"),
    REDIS: servers.on_redis,
    BOARDGAME: lambda: servers.peer("boardgame"),
}
# Node compiles hot code as it goes, so its servers play more rounds before they are measured.
WARM_UP = {COLYSEUS: 8, SYNCING: 8, BOARDGAME: 3}
ROOMS, WATCHERS, RATE, IDLE = 200, 1000, 2000, 10_000
# There are fewer crowded rooms, since each takes 300 requests to fill.
CROWDED_ROOMS = 25

MOVE, WATCHER, PACED, THROUGHPUT = "µs a move", "µs a watcher's update", "µs a move, paced", "moves a second"
MEDIAN, TAIL, SYNC, MEMORY, START = "median ms", "99th percentile ms", "ms a sync", "kB a connection", "s to start"
IN_REDIS = "of which in Redis"
FEW, MANY, STORED = f"{ROOMS} rooms", f"{ROOMS * 10:,} rooms", "a million stored"


def can_run(server: str) -> bool:
    missing = None
    if server == REDIS and not shutil.which("redis-server"):
        missing = "redis-server"
    if server == SLOW_DISK and not (sys.platform == "linux" and shutil.which("cc")):
        missing = "Linux and a C compiler"
    if (
        server in (COLYSEUS, SYNCING)
        and int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"])) < 22
    ):
        missing = "Node 22 or later"
    if missing:
        console.print(f"Left out: {server}, which needs {missing}.")
    return not missing


def compare(figures: Figures, contestants: Contestants) -> None:
    with _warm(contestants) as loads:
        _flat_out(figures, loads, 10)
        _paced(figures, loads, 2)
        for name, cost in _in_turn(loads, 3, 1, WATCHERS).items():
            figures.note(name, WATCHER, cost.microseconds_a_move / (WATCHERS + 2))


def flat_out(figures: Figures, contestants: Contestants) -> None:
    with _warm(contestants) as loads:
        _flat_out(figures, loads, 10)


def paced(figures: Figures, contestants: Contestants) -> None:
    with _warm(contestants) as loads:
        _paced(figures, loads, 2)


def slow_disks(figures: Figures, contestants: Contestants) -> None:
    with _started(contestants) as loads:
        _flat_out(figures, loads, 1)
        _paced(figures, loads, 1)


def crowds(figures: Figures, contestants: Contestants) -> None:
    with _started(contestants) as loads:
        _flat_out(figures, loads, 2, CROWDED_ROOMS)


@contextmanager
def _started(contestants: Contestants) -> Iterator[dict[str, Load]]:
    with ExitStack() as stack:
        yield {name: stack.enter_context(load_on(stack.enter_context(start()))) for name, start in contestants.items()}


@contextmanager
def _warm(contestants: Contestants) -> Iterator[dict[str, Load]]:
    with _started(contestants) as loads:
        for name, load in loads.items():
            load.rounds(WARM_UP.get(name, 1), ROOMS)
        yield loads


def _flat_out(figures: Figures, loads: dict[str, Load], rounds: int, rooms: int = ROOMS) -> None:
    for name, cost in _in_turn(loads, rounds, rooms).items():
        figures.note(name, MOVE, cost.microseconds_a_move)
        figures.note(name, THROUGHPUT, cost.moves / cost.seconds)
        if cost.redis_cpu:
            figures.note(name, IN_REDIS, cost.redis_cpu / cost.moves * 1e6)


def _paced(figures: Figures, loads: dict[str, Load], rounds: int) -> None:
    for name, cost in _in_turn(loads, rounds, ROOMS, rate=RATE).items():
        figures.note(name, PACED, cost.microseconds_a_move)
        figures.note(name, MEDIAN, median(cost.latencies))
        figures.note(name, TAIL, quantiles(cost.latencies, n=100)[98])


def _in_turn(
    loads: dict[str, Load],
    rounds: int,
    rooms: int,
    watchers: int = 0,
    rate: int | None = None,
    costs: dict[str, Cost] | None = None,
) -> dict[str, Cost]:
    """The servers take turns, a round each, because a machine's speed drifts from one minute to the next."""
    costs = costs or {name: Cost() for name in loads}
    for _ in range(rounds):
        for name, load in loads.items():
            load.rounds(1, rooms, watchers, rate, costs[name])
    return costs


def disk(figures: Figures) -> None:
    SCRATCH.mkdir(exist_ok=True)
    waits = []
    with tempfile.TemporaryFile(dir=SCRATCH, buffering=0) as file:
        for _ in range(300):
            began = time.perf_counter()
            os.pwrite(file.fileno(), os.urandom(4096), 0)
            os.fsync(file.fileno())
            waits.append((time.perf_counter() - began) * 1000)
    figures.note("Disk", SYNC, median(waits))


def idle_memory(figures: Figures) -> None:
    with servers.on_sqlite() as server, load_on(server) as load:
        before = server.memory()
        load.order("open", games=[{}] * (IDLE // 2), watchers=0)
        server.settle()
        figures.note(SQLITE, MEMORY, (server.memory() - before) / IDLE / 1000)


def growth(figures: Figures, full_store: Path) -> None:
    with ExitStack() as stack:
        loads = {}
        for name, store in (FEW, None), (MANY, None), (STORED, full_store):
            server = stack.enter_context(servers.on_sqlite(store))
            figures.note(name, START, server.start_seconds)
            loads[name] = stack.enter_context(load_on(server))
            loads[name].rounds(1, ROOMS)
        many, costs = loads.pop(MANY), {name: Cost() for name in (FEW, MANY, STORED)}
        for _ in range(2):
            _in_turn(loads, 3, ROOMS, costs=costs)
            many.rounds(1, ROOMS * 10, cost=costs[MANY])
            _in_turn(loads, 3, ROOMS, costs=costs)
        for name, cost in costs.items():
            figures.note(name, MOVE, cost.microseconds_a_move)
