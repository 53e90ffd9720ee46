"""Run the trials, and set their figures beside the targets."""

import resource
import shutil
import tempfile
from functools import partial
from pathlib import Path

import click

from . import club_round, hello, trials
from .chart import chart
from .figures import Figures, Target, console, show_targets, spread
from .million import fill
from .servers import SCRATCH, at_tables, find_checkout, on_redis
from .targets import ROWS, Plan
from .trials import COLYSEUS, MOVE, REDIS, RELAY, SQLITE, WATCHER, Contestants

PARTS = "targets", "peers", "memory", "growth", "nodes", "people", "clubs"
ALONE, IN_CLUB, ALONE_TO_END, IN_CLUB_TO_END = "Any table", "A club's table", "Any, to the end", "A club's, to the end"
NODES = {nodes: f"{nodes} on Redis" for nodes in (1, 2, 4)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--row", "rows", multiple=True, type=click.Choice(list(ROWS)), help="Of the targets, only this one.")
@click.option("--runs", default=5, show_default=True, type=click.IntRange(1))
@click.option("--chart", "picture", default=SCRATCH / "cost.svg", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--beside", type=find_checkout, metavar="FOLDER|REVISION", help="Another Shorewalk, for the targets.")
def main(parts: tuple[str, ...], rows: tuple[str, ...], runs: int, picture: Path, beside: Path | None) -> None:
    """Measure Shorewalk beside its peers. Each figure is the median of the runs, with the least and the most."""
    if not shutil.which("node"):
        raise click.ClickException("The load is made by Node. Install Node 22 or later.")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    parts = (*parts, "targets") if rows else parts or PARTS
    figures, targets = Figures(), list[Target]()
    if "targets" in parts:
        for row in rows or ROWS:
            targets += ROWS[row](Plan(runs, beside))
        if set(parts) != {"targets"}:
            # The rest takes a while, and these are the figures that most people came for.
            show_targets(targets)
    if "peers" in parts:
        _peers(figures, runs, picture)
    if "memory" in parts:
        for _ in range(runs):
            trials.idle_memory(figures)
    if "growth" in parts:
        _growth(figures, runs)
    if "nodes" in parts and trials.can_run(REDIS):
        clusters: Contestants = {name: partial(on_redis, nodes) for nodes, name in NODES.items()}
        for _ in range(runs):
            trials.flat_out(figures, clusters)
        figures.show(list(clusters), [MOVE, trials.IN_REDIS, trials.THROUGHPUT])
    if "people" in parts:
        hello.measure(figures, runs)
        figures.show(list(hello.COUNTS), [hello.HELLO])
    if "clubs" in parts:
        _clubs(figures, runs)
    show_targets(targets + _further_targets(figures))


def _clubs(figures: Figures, runs: int) -> None:
    contestants: Contestants = {
        ALONE: partial(at_tables, in_clubs=False, whole_games=False),
        IN_CLUB: partial(at_tables, in_clubs=True, whole_games=False),
        ALONE_TO_END: partial(at_tables, in_clubs=False, whole_games=True),
        IN_CLUB_TO_END: partial(at_tables, in_clubs=True, whole_games=True),
    }
    for _ in range(runs):
        trials.flat_out(figures, contestants)
        club_round.measure(figures)
    figures.show(list(contestants), [MOVE])
    figures.show([club_round.NAME], [club_round.FIRST, club_round.LATER])


def _peers(figures: Figures, runs: int, picture: Path) -> None:
    contestants = {name: start for name, start in trials.SERVERS.items() if trials.can_run(name)}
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


def _further_targets(figures: Figures) -> list[Target]:
    over = figures.over
    tail = [p99 - sync for p99, sync in zip(figures[SQLITE, trials.TAIL], figures["Disk", trials.SYNC], strict=True)]
    return [
        Target("A stored move, over the relay", over(SQLITE, RELAY, MOVE), 1, 0.75),
        Target(
            f"Median latency at {trials.RATE:,} a second, over Colyseus", over(SQLITE, COLYSEUS, trials.MEDIAN), 2, 1.2
        ),
        Target("A watcher's update, over Colyseus", over(SQLITE, COLYSEUS, WATCHER), 0.8, 0.6),
        Target("A watcher's update, over the relay", over(SQLITE, RELAY, WATCHER), 0.9),
        Target("99th percentile above one sync, ms", tail, 20, 5),
        Target("An idle connection, kB", figures[SQLITE, trials.MEMORY], 30, 15),
        Target("A move on Redis, over SQLite", over(REDIS, SQLITE, MOVE), 2.5, 1.5),
        Target("A move between two nodes, over one node", over(NODES[2], NODES[1], MOVE), 1.8, 1.3),
        Target("A move with ten times the rooms", over(trials.MANY, trials.FEW, MOVE), 1.2, 1),
        Target("A move with a million stored", over(trials.STORED, trials.FEW, MOVE), 1.2, 1),
        Target("Start with a million stored, s", figures[trials.STORED, trials.START], 1, 0.5),
        Target("A move at a club's table, over any other", over(IN_CLUB, ALONE, MOVE), 1.1),
        Target("A first round for 100, s", figures[club_round.NAME, club_round.FIRST], 1),
        Target("The slowest later round for 100, s", figures[club_round.NAME, club_round.LATER], 1),
        Target("Hello with 100,000 people, over 100", over(hello.MANY, hello.FEW, hello.HELLO), 1.2),
    ]


if __name__ == "__main__":
    main()
