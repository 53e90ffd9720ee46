"""The servers under test, each started afresh, and what their processes use."""

import os
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

RELEASE = "867a274"
ROOT = Path(__file__).parents[2]
NODE_FOLDER = ROOT / "bench" / "node"
# Stores are kept in the checkout, since the system's temporary folder may be in memory, where a sync costs nothing.
SCRATCH = ROOT / "build"
# Nothing is sent there: the players who subscribe stay in their rooms.
PUSH_ORIGIN = "http://127.0.0.1:9"
SOURCES = "protocol", "server", "client"


@dataclass(slots=True)
class Running:
    """A server under test. `judges` is false for one that knows no rules, and so reports no results."""

    driver: str
    folder: Path
    stack: ExitStack
    judges: bool = True
    ports: list[int] = field(default_factory=list)
    processes: list[psutil.Process] = field(default_factory=list)
    redis: psutil.Process | None = None
    start_seconds: float = 0
    whole_games: bool = True
    driver_variables: dict[str, str] = field(default_factory=dict)

    def launch(self, command: Callable[[str], list[str | Path]], **variables: str) -> int:
        """Start a program on a free port, and wait until it listens there."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port: int = probe.getsockname()[1]
        began = time.perf_counter()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SHOREWALK_")}
        process = subprocess.Popen(
            command(str(port)),
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            env={**environment, "NODE_ENV": "production", **variables},
        )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        self.processes.append(psutil.Process(process.pid))
        while not _answers(port):
            if process.poll() is not None or time.perf_counter() - began > 60:
                raise RuntimeError(f"{command(str(port))} did not start")
            time.sleep(0.005)
        self.start_seconds = time.perf_counter() - began
        return port

    def cpu(self) -> float:
        """The seconds that the whole process tree has used, in the kernel too."""
        return sum(map(_cpu, self._tree()))

    def redis_cpu(self) -> float:
        return _cpu(self.redis) if self.redis else 0

    def settle(self) -> None:
        """Wait until the server has finished what it was doing, such as greeting new connections."""
        for _ in range(50):
            before = self.cpu()
            time.sleep(0.06)
            if self.cpu() - before < 0.006:
                return

    def memory(self) -> int:
        return sum(process.memory_info().rss for process in self._tree())

    def _tree(self) -> list[psutil.Process]:
        return [each for process in self.processes for each in (process, *process.children(recursive=True))]


def _answers(port: int) -> bool:
    # An open port is not yet a server that serves. Any reply will do, and Redis just hangs up on HTTP.
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        connection.recv(1)
        return True
    return False


def _cpu(process: psutil.Process) -> float:
    times = process.cpu_times()
    ended_children = times.children_user + times.children_system
    if sys.platform == "linux":
        # The process's own CPU clock counts nanoseconds, where its times count hundredths of a second.
        return time.clock_gettime(~process.pid << 3 | 2) + ended_children
    return times.user + times.system + ended_children


def find_checkout(name: str) -> Path:
    """The folder with this name or else a copy of this git revision. Raises ValueError."""
    if (Path(name) / "server" / "shorewalk_server").is_dir():
        return Path(name).resolve()
    git: list[str | Path] = ["git", "-C", ROOT]
    commit = subprocess.run([*git, "rev-parse", "--verify", f"{name}^{{commit}}"], capture_output=True, text=True)
    if commit.returncode:
        raise ValueError(f"{name!r} is neither a checkout of Shorewalk nor a revision in this one.")
    folder = SCRATCH / commit.stdout.strip()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output([*git, "archive", folder.name, "pyproject.toml", *SOURCES])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def command_of(checkout: Path, script: str) -> tuple[list[str], str]:
    """The command line and PYTHONPATH that run a checkout's script on this Python, so that only its code differs."""
    scripts = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))["project"]["scripts"]
    program = "from {0} import {1}; {1}()".format(*scripts[script].split(":"))
    return [sys.executable, "-c", program], os.pathsep.join(str(checkout / source) for source in SOURCES)


def _shorewalk(
    running: Running, store: str | Path, checkout: Path, *flags: str, limited: bool = False, preload: Path | None = None
) -> None:
    program, path = command_of(checkout, "shorewalk-server")
    command = *program, "--store", store, *flags, *([] if limited else ["--no-rate-limits"])
    variables = {"PYTHONPATH": path, "SHOREWALK_LOG_LEVEL": "warning", "SHOREWALK_BACKUP_EVERY": "never"} | (
        {"LD_PRELOAD": str(preload)} if preload else {}
    )
    running.ports.append(running.launch(lambda port: [*command, "--port", port], **variables))


@contextmanager
def _scratch(driver: str, judges: bool = True) -> Iterator[Running]:
    SCRATCH.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder, ExitStack() as stack:
        yield Running(driver, Path(folder), stack, judges)


@contextmanager
def on_sqlite(store: Path | None = None, checkout: Path = ROOT, *, limited: bool = False) -> Iterator[Running]:
    with _scratch("shorewalk") as running:
        _shorewalk(running, store or running.folder / "rooms.sqlite", checkout, limited=limited)
        yield running


@contextmanager
def on_slow_disk(milliseconds: int, checkout: Path = ROOT) -> Iterator[Running]:
    with _scratch("shorewalk") as running:
        source, library = Path(__file__).with_name("slow_disk.c"), running.folder / "slow_disk.so"
        subprocess.run(["cc", "-shared", "-fPIC", f"-DSYNC_MS={milliseconds}", "-o", library, source], check=True)
        _shorewalk(running, running.folder / "rooms.sqlite", checkout, preload=library)
        yield running


@contextmanager
def with_people(players: str) -> Iterator[Running]:
    """Run a server for special players. `bench/node/drivers/shorewalk.js` lists the values of `players`."""
    with _scratch("shorewalk") as running:
        running.driver_variables = {"PLAYERS": players, "PUSH_ORIGIN": PUSH_ORIGIN}
        _shorewalk(running, running.folder / "rooms.sqlite", ROOT, "--push-origin", PUSH_ORIGIN)
        yield running


@contextmanager
def at_tables(*, in_clubs: bool, whole_games: bool) -> Iterator[Running]:
    with on_sqlite() as running:
        running.driver_variables, running.whole_games = {"PLAYERS": "club"} if in_clubs else {}, whole_games
        yield running


@contextmanager
def on_redis(nodes: int = 1, checkout: Path = ROOT) -> Iterator[Running]:
    with _scratch("shorewalk") as running:
        synced = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
        port = running.launch(lambda port: ["redis-server", "--port", port, "--bind", "127.0.0.1", *synced])
        running.redis = running.processes[-1]
        for _ in range(nodes):
            _shorewalk(running, f"redis://127.0.0.1:{port}", checkout)
        yield running


@contextmanager
def relay() -> Iterator[Running]:
    with _scratch("shorewalk", judges=False) as running:
        running.ports.append(running.launch(lambda port: [sys.executable, ROOT / "bench" / "relay.py", port]))
        yield running


@contextmanager
def peer(name: str, *arguments: str) -> Iterator[Running]:
    with _scratch(name) as running:
        running.ports.append(
            running.launch(lambda port: ["node", NODE_FOLDER / "peers" / f"{name}.js", port, *arguments])
        )
        yield running
