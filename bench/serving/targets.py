"""The main targets: what a move may cost, and a club. Each row measures only what it needs."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from . import lesson, trials
from .figures import Figures, Target, console
from .servers import RELEASE, ROOT, SCRATCH, find_checkout, on_redis, on_slow_disk, on_sqlite, with_people
from .trials import BESIDE, COLYSEUS, MEDIAN, MOVE, PACED, SQLITE, SYNCING, TAIL, THROUGHPUT, Contestants

SLOW_SYNCS_MS = 5, 30


@dataclass(frozen=True, slots=True)
class Plan:
    """How to measure the rows. A row that compares with another Shorewalk uses `beside`, or else the release."""

    runs: int
    beside: Path | None

    def measure(self, trial: Callable[[Figures, Contestants], None], who: Contestants, *shown: str) -> Figures:
        figures = Figures()
        for _ in range(self.runs):
            trial(figures, who)
        figures.show(list(who), list(shown))
        return figures

    def with_peer(self, peer: str) -> Contestants:
        other: Contestants = {BESIDE: partial(on_sqlite, checkout=self.beside)} if self.beside else {}
        return {SQLITE: on_sqlite} | other | {peer: trials.SERVERS[peer]}

    def other(self) -> tuple[str, Path] | None:
        try:
            return ("the other Shorewalk", self.beside) if self.beside else ("the release", find_checkout(RELEASE))
        except ValueError:
            console.print(f"Left out: a comparison with the release, since this checkout lacks {RELEASE}.")
            return None


def _flat(plan: Plan) -> list[Target]:
    if not trials.can_run(COLYSEUS):
        return []
    over = plan.measure(trials.flat_out, plan.with_peer(COLYSEUS), MOVE, THROUGHPUT).over
    return [
        Target("A move flat out, over Colyseus", over(SQLITE, COLYSEUS, MOVE), 1.15, 0.85),
        Target("Moves a second, over Colyseus", over(SQLITE, COLYSEUS, THROUGHPUT), 0.8, 1.05, at_least=True),
        Target("A move flat out, over the other Shorewalk", over(SQLITE, BESIDE, MOVE), 1),
    ]


def _paced(plan: Plan) -> list[Target]:
    if not trials.can_run(SYNCING):
        return []
    over = plan.measure(trials.paced, plan.with_peer(SYNCING), PACED, MEDIAN, TAIL).over
    move = f"A move at {trials.RATE:,} a second"
    return [
        Target(f"{move}, over the Colyseus that syncs", over(SQLITE, SYNCING, PACED), 1.05, 0.85),
        Target(f"{move}, over the other Shorewalk", over(SQLITE, BESIDE, PACED), 1),
    ]


def _crowd(plan: Plan) -> list[Target]:
    who: Contestants = {"A room of 100": partial(with_people, "crowd"), "A room of 2": on_sqlite}
    ratios = plan.measure(trials.crowds, who, MOVE).over("A room of 100", "A room of 2", MOVE)
    return [Target("A move in a room of 100, over one of 2", ratios, 1.3, 1)]


def _push(plan: Plan) -> list[Target]:
    who: Contestants = {"With Web Push": partial(with_people, "subscribed"), "Plain": on_sqlite}
    ratios = plan.measure(trials.flat_out, who, MOVE).over("With Web Push", "Plain", MOVE)
    return [Target("A move between people who listen, with Web Push on, over a plain one", ratios, 1.1, 1)]


def _disks(plan: Plan) -> list[Target]:
    if not (trials.can_run(trials.SLOW_DISK) and (other := plan.other())):
        return []
    name, checkout = other
    targets = []
    for delay in SLOW_SYNCS_MS:
        ours, theirs = f"A sync of {delay} ms", f"The same, on {name}"
        who: Contestants = {ours: partial(on_slow_disk, delay), theirs: partial(on_slow_disk, delay, checkout)}
        over = plan.measure(trials.slow_disks, who, MOVE, THROUGHPUT, PACED, MEDIAN, TAIL).over
        targets += [
            Target(f"{ours}: a move flat out, over {name}", over(ours, theirs, MOVE), 1),
            Target(f"{ours}: a move at {trials.RATE:,} a second, over {name}", over(ours, theirs, PACED), 1),
            Target(f"{ours}: the median latency at that rate, over {name}", over(ours, theirs, MEDIAN), 1),
        ]
    return targets


def _nodes(plan: Plan) -> list[Target]:
    if not (trials.can_run(trials.REDIS) and (other := plan.other())):
        return []
    name, checkout = other
    ours, theirs = "Two nodes", f"The same, on {name}"
    who: Contestants = {ours: partial(on_redis, 2), theirs: partial(on_redis, 2, checkout)}
    ratios = plan.measure(trials.flat_out, who, MOVE, trials.IN_REDIS, THROUGHPUT).over(ours, theirs, MOVE)
    return [Target(f"A move across two nodes, over {name}", ratios, 1)]


def _club(plan: Plan) -> list[Target]:
    def named(size: int, past: int, checkout: Path = ROOT) -> str:
        return f"{size} pupils, {past or 'no'} past tournaments" + ("" if checkout == ROOT else ", other")

    figures, checkouts = Figures(), dict.fromkeys([ROOT, plan.beside or ROOT])
    SCRATCH.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        console.print("Storing the clubs and their past.")
        clubs = {
            (name := named(size, past, checkout)): lesson.make_club(checkout, Path(folder) / name, size, past)
            for checkout, past, size in product(checkouts, (0, lesson.PAST), lesson.SIZES)
        }
        for _, (name, club) in product(range(plan.runs), clubs.items()):
            lesson.measure(figures, name, club)
    figures.show(list(clubs), lesson.MEASURES)
    few, *_, many = lesson.SIZES
    slowing = [
        Target(
            f"{move} with {named(many, past)}, over {few} pupils",
            figures.over(named(many, past), named(few, past), measure),
            2,
        )
        for past in (0, lesson.PAST)
        for move, measure in (("A pupil's move", lesson.IN_CLUB), ("A move in another room", lesson.ELSEWHERE))
    ]
    # Every size is checked, since a large class hits its limit of bytes, which would hide what the past costs.
    wall = [
        Target(
            f"Bytes to the wall with {named(size, lesson.PAST)}, over none",
            figures.over(named(size, lesson.PAST), named(size, 0), lesson.TO_WALL),
            1,
        )
        for size in lesson.SIZES
    ]
    return slowing + wall


ROWS = {"flat": _flat, "paced": _paced, "crowd": _crowd, "push": _push, "disks": _disks, "nodes": _nodes, "club": _club}
