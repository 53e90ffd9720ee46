"""Run the trials, and set their figures beside the targets."""

import resource
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import click
from rich.table import Table

from . import club_round, hello, trials
from .chart import chart
from .figures import Figures, console, spread
from .million import fill
from .servers import SCRATCH, at_tables, find_checkout, on_redis, on_slow_disk, on_sqlite, with_people
from .trials import BESIDE, COLYSEUS, MOVE, REDIS, RELAY, SQLITE, WATCHER, Contestants

PARTS = "peers", "memory", "growth", "nodes", "disks", "people", "clubs"
PLAIN, NAMED, SUBSCRIBED = "Players who only say hello", "Named, and listening", "Subscribed too"
ALONE, IN_CLUB, ALONE_TO_END, IN_CLUB_TO_END = "Any table", "A club's table", "Any, to the end", "A club's, to the end"
PAIR, CROWD = "A room of 2", "A room of 100"
NODES = {nodes: f"{nodes} on Redis" for nodes in (1, 2, 4)}
SLOW_DISK, SLOW_SYNCS_MS = "A slow disk", (5, 30)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "move"]))
@click.option("--runs", default=3, show_default=True, type=click.IntRange(1))
@click.option("--chart", "picture", default=SCRATCH / "cost.svg", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--beside", type=find_checkout, metavar="FOLDER|REVISION", help="Another Shorewalk to measure.")
def main(parts: tuple[str, ...], runs: int, picture: Path, beside: Path | None) -> None:
    """Measure Shorewalk beside its peers. Each figure is the median of the runs, with the least and the most."""
    if not shutil.which("node"):
        raise click.ClickException("The load is made by Node. Install Node 22 or later.")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    figures = Figures()
    other: Contestants = {BESIDE: partial(on_sqlite, checkout=beside)} if beside else {}
    if "move" in parts and "peers" not in parts:
        for _ in range(runs):
            trials.compare(figures, {SQLITE: on_sqlite} | other, only_moves=True)
        figures.show([SQLITE, *other], [MOVE, trials.THROUGHPUT])
    if "peers" in (parts or PARTS):
        _peers(figures, other, runs, picture)
        if parts != ("peers",):
            # The rest takes a while, and these are the figures that most people came for.
            _show_targets(figures)
    if "memory" in (parts or PARTS):
        for _ in range(runs):
            trials.idle_memory(figures)
    if "growth" in (parts or PARTS):
        _growth(figures, runs)
    if "nodes" in (parts or PARTS) and _can_run(REDIS):
        clusters: Contestants = {name: partial(on_redis, nodes) for nodes, name in NODES.items()}
        for _ in range(runs):
            trials.compare(figures, clusters, only_moves=True)
        figures.show(list(clusters), [MOVE, trials.IN_REDIS, trials.THROUGHPUT])
    if "disks" in (parts or PARTS) and _can_run(SLOW_DISK):
        _disks(figures, beside, runs)
    if "people" in (parts or PARTS):
        _people(figures, other, runs)
    if "clubs" in (parts or PARTS):
        _clubs(figures, runs)
    _show_targets(figures)


def _disks(figures: Figures, beside: Path | None, runs: int) -> None:
    contestants: Contestants = {}
    for delay in SLOW_SYNCS_MS:
        contestants[f"A sync of {delay} ms"] = partial(on_slow_disk, delay)
        if beside:
            contestants[f"{BESIDE}, {delay} ms"] = partial(on_slow_disk, delay, beside)
    for _ in range(runs):
        trials.slow_disks(figures, contestants)
    figures.show(list(contestants), [trials.THROUGHPUT, trials.PACED, trials.MEDIAN, trials.TAIL])


def _people(figures: Figures, other: Contestants, runs: int) -> None:
    contestants: Contestants = {f"{name}, beside people": start for name, start in other.items()} | {
        PLAIN: on_sqlite,
        NAMED: partial(with_people, "named"),
        SUBSCRIBED: partial(with_people, "subscribed"),
    }
    for _ in range(runs):
        trials.compare(figures, contestants, only_moves=True)
    figures.show(list(contestants), [MOVE])
    for _ in range(runs):
        trials.crowds(figures, {PAIR: on_sqlite, CROWD: partial(with_people, "crowd")})
    figures.show([PAIR, CROWD], [MOVE])
    hello.measure(figures, runs)
    figures.show(list(hello.COUNTS), [hello.HELLO])


def _clubs(figures: Figures, runs: int) -> None:
    contestants: Contestants = {
        ALONE: partial(at_tables, in_clubs=False, whole_games=False),
        IN_CLUB: partial(at_tables, in_clubs=True, whole_games=False),
        ALONE_TO_END: partial(at_tables, in_clubs=False, whole_games=True),
        IN_CLUB_TO_END: partial(at_tables, in_clubs=True, whole_games=True),
    }
    for _ in range(runs):
        trials.compare(figures, contestants, only_moves=True)
        club_round.measure(figures)
    figures.show(list(contestants), [MOVE])
    figures.show([club_round.NAME], [club_round.FIRST, club_round.LATER])


def _can_run(server: str) -> bool:
    missing = None
    if server == REDIS and not shutil.which("redis-server"):
        missing = "redis-server"
    if server == SLOW_DISK and not (sys.platform == "linux" and shutil.which("cc")):
        missing = "Linux and a C compiler"
    if server == COLYSEUS and int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"])) < 22:
        missing = "Node 22 or later"
    if missing:
        console.print(f"Left out: {server}, which needs {missing}.")
    return not missing


def _peers(figures: Figures, other: Contestants, runs: int, picture: Path) -> None:
    contestants = other | {name: start for name, start in trials.SERVERS.items() if _can_run(name)}
    for _ in range(runs):
        trials.disk(figures)
        trials.compare(figures, contestants)
    names = sorted(contestants, key=lambda name: not name.startswith("Shorewalk"))
    figures.show(names, [MOVE, WATCHER, trials.THROUGHPUT])
    console.print(f"At {trials.RATE:,} moves a second, where one sync takes {spread(figures['Disk', trials.SYNC])} ms:")
    figures.show(names, [trials.PACED, trials.MEDIAN, trials.TAIL])
    titles = {
        MOVE: f"Server CPU for a move, in µs ({trials.ROOMS} rooms)",
        WATCHER: "For an update to a watcher, in µs",
    }
    picture.write_text(chart(figures, names, titles), encoding="utf-8")
    console.print(f"The chart is in {picture}")


def _growth(figures: Figures, runs: int) -> None:
    SCRATCH.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        console.print("Storing a million rooms. It takes a few minutes, and some 1.5 GB.")
        store = Path(folder) / "million.sqlite"
        fill(store, 1_000_000)
        console.print(f"They take {store.stat().st_size / 1e9:.2f} GB.")
        for _ in range(runs):
            trials.growth(figures, store)
    figures.show([trials.FEW, trials.MANY, trials.STORED], [MOVE, trials.START])


def _show_targets(figures: Figures) -> None:
    ratios = figures.ratios

    def over(peer: str, measure: str) -> list[float]:
        return ratios((SQLITE, measure), (peer, measure))

    tail = [p99 - sync for p99, sync in zip(figures[SQLITE, trials.TAIL], figures["Disk", trials.SYNC], strict=True)]
    targets: list[tuple[str, list[float], float, float | None]] = [
        ("A stored move, over the other Shorewalk", over(BESIDE, MOVE), 1.0, None),
        ("A stored move, over Colyseus", over(COLYSEUS, MOVE), 1.25, 0.9),
        ("A stored move, over the relay", over(RELAY, MOVE), 1.0, 0.75),
        (f"A move at {trials.RATE:,} a second, over Colyseus", over(COLYSEUS, trials.PACED), 1.5, 1.0),
        ("Median latency at that rate, over Colyseus", over(COLYSEUS, trials.MEDIAN), 2.0, 1.2),
        ("A watcher's update, over Colyseus", over(COLYSEUS, WATCHER), 0.8, 0.6),
        ("A watcher's update, over the relay", over(RELAY, WATCHER), 0.9, None),
        ("99th percentile above one sync, ms", tail, 20, 5),
        ("An idle connection, kB", figures[SQLITE, trials.MEMORY], 30, 15),
        ("A move on Redis, over SQLite", ratios((REDIS, MOVE), (SQLITE, MOVE)), 2.5, 1.5),
        ("A move between two nodes, over one node", ratios((NODES[2], MOVE), (NODES[1], MOVE)), 1.8, 1.3),
        ("A move with ten times the rooms", ratios((trials.MANY, MOVE), (trials.FEW, MOVE)), 1.2, 1.0),
        ("A move with a million stored", ratios((trials.STORED, MOVE), (trials.FEW, MOVE)), 1.2, 1.0),
        ("Start with a million stored, s", figures[trials.STORED, trials.START], 1, 0.5),
        ("A move between named players, over a plain one", ratios((NAMED, MOVE), (PLAIN, MOVE)), 1.05, None),
        ("The same, with Web Push on", ratios((SUBSCRIBED, MOVE), (PLAIN, MOVE)), 1.05, None),
        ("A move at a club's table, over any other", ratios((IN_CLUB, MOVE), (ALONE, MOVE)), 1.1, None),
        ("A first round for 100, s", figures[club_round.NAME, club_round.FIRST], 1, None),
        ("The slowest later round for 100, s", figures[club_round.NAME, club_round.LATER], 1, None),
        ("Hello with 100,000 people, over 100", ratios((hello.MANY, hello.HELLO), (hello.FEW, hello.HELLO)), 1.2, None),
    ]
    table = Table("", "Measured", "Target", "Goal", "")
    for name, values, target, goal in targets:
        if values:
            middle = median(values)
            verdict = "MISSED" if middle > target else "goal met" if goal and middle <= goal else "holds"
            table.add_row(name, spread(values), f"{target:g}", f"{goal:g}" if goal else "", verdict)
    console.print(table)


if __name__ == "__main__":
    main()
