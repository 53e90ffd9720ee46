"""Measurements, run by run, and how they are shown."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from rich.console import Console
from rich.table import Table

console = Console(width=130, highlight=False, markup=False)


class Figures:
    """`figures[server, measure]` has one number for each run."""

    def __init__(self) -> None:
        self._runs: dict[tuple[str, str], list[float]] = defaultdict(list)

    def note(self, server: str, measure: str, value: float) -> None:
        self._runs[server, measure].append(value)
        console.print(f"  {server}: {measure} {value:,.2f}", style="dim")

    def add(self, server: str, measure: str, values: list[float]) -> None:
        self._runs[server, measure] += values

    def __getitem__(self, key: tuple[str, str]) -> list[float]:
        return self._runs.get(key, [])

    def over(self, top: str, bottom: str, measure: str) -> list[float]:
        """The ratios of `top` to `bottom`. They are taken run by run, since a machine's speed drifts."""
        return [above / below for above, below in zip(self[top, measure], self[bottom, measure], strict=False)]

    def show(self, servers: list[str], measures: list[str]) -> None:
        table = Table("", *measures)
        for server in servers:
            table.add_row(server, *(spread(self[server, measure]) for measure in measures))
        console.print(table)


@dataclass(frozen=True, slots=True)
class Target:
    """The median of `values` may be `target` at most, or with `at_least` must be that or more."""

    name: str
    values: list[float]
    target: float
    goal: float | None = None
    at_least: bool = False

    def meets(self, bound: float | None) -> bool:
        middle = round(median(self.values), 2)
        return bound is not None and (middle >= bound if self.at_least else middle <= bound)


def show_targets(targets: list[Target]) -> None:
    table = Table("CPU, unless said", "Measured", "Target", "Goal", "")
    for each in targets:
        if each.values:
            verdict = "goal met" if each.meets(each.goal) else "holds" if each.meets(each.target) else "MISSED"
            table.add_row(
                each.name, spread(each.values), f"{each.target:g}", f"{each.goal:g}" if each.goal else "", verdict
            )
    if table.rows:
        console.print(table)


def spread(values: list[float]) -> str:
    """The median, and the least and the most."""
    if not values:
        return "not measured"
    middle = median(values)
    digits = 0 if middle >= 100 else 1 if middle >= 3 else 2
    return f"{middle:,.{digits}f} ({min(values):,.{digits}f} to {max(values):,.{digits}f})"
