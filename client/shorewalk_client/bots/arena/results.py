"""What an arena found, as a table for people and as JSON for programs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from msgspec import to_builtins
from rich import box
from rich.table import Column, Table
from rich.text import Text

from shorewalk_protocol.four_shore import BOT_LEVELS
from shorewalk_protocol.records import write_record
from shorewalk_protocol.text import for_reading

from .entrants import Entrant
from .plan import Plan, Played
from .ratings import Rating, rate

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Standing:
    entrant: Entrant
    games: Sequence[Played]
    rating: Rating

    def tally(self, rival: Entrant | None = None) -> dict[str, int]:
        """Count the wins, draws and losses against everyone, or against one rival."""
        games = [game for game in self.games if rival is None or rival.name in game.names]
        points = [game.points(self.entrant.name) for game in games]
        return {"wins": points.count(1), "draws": points.count(0.5), "losses": points.count(0)}

    @property
    def forfeits(self) -> int:
        return sum(game.forfeit is not None and not game.points(self.entrant.name) for game in self.games)

    def thinking(self) -> dict[str, float]:
        seconds = [each for game in self.games for each in game.seconds_of(self.entrant.name)] or [0]
        return {"mean_seconds": round(fmean(seconds), 6), "worst_seconds": max(seconds)}


def standings(plan: Plan, games: Sequence[Played]) -> list[Standing]:
    """Rate the entrants, and list the best first."""
    # Bots that never vary play the same game again when an opening comes back. That is no new evidence, so the margin
    # of error comes from the distinct games only.
    different = {(game.names, game.record.moves): game for game in games}.values()
    found = [
        Standing(entrant, [game for game in games if entrant.name in game.names], Rating(rating.elo, cautious.error))
        for entrant, rating, cautious in zip(plan.entrants, _rated(plan, games), _rated(plan, different), strict=True)
    ]
    # Levels that did equally well against a bot stand in their own order.
    levels: list[str | None] = [*BOT_LEVELS[::-1], None]
    return sorted(found, key=lambda each: (-round(each.rating.elo, 3), levels.index(each.entrant.level)))


def _rated(plan: Plan, games: Iterable[Played]) -> list[Rating]:
    place = {entrant.name: number for number, entrant in enumerate(plan.entrants)}
    return rate(len(place), [(place[g.record.starfish], place[g.record.crab], g.points(g.names[0])) for g in games])


def standings_table(ranked: Sequence[Standing]) -> Table:
    table = _table("Wins", "Draws", "Losses", "Forfeits", "Rating", "95%", "Mean", "Worst")
    for rank, standing in enumerate(ranked, 1):
        counts = map(str, (*standing.tally().values(), standing.forfeits))
        rating = f"{round(standing.rating.elo):+}", f"±{standing.rating.error:.0f}"
        table.add_row(
            str(rank),
            Text(for_reading(standing.entrant.name)),
            *counts,
            *rating,
            *map(_time, standing.thinking().values()),
        )
    return table


def pairs_table(ranked: Sequence[Standing]) -> Table:
    """Each row's wins, draws and losses against each column."""
    table = _table(*(f"v {rank}" for rank in range(1, len(ranked) + 1)))
    for rank, standing in enumerate(ranked, 1):
        tallies = ("" if rival is standing else _short(standing.tally(rival.entrant)) for rival in ranked)
        table.add_row(str(rank), Text(for_reading(standing.entrant.name)), *tallies)
    return table


def _table(*headers: str) -> Table:
    figures = (Column(header, justify="right", overflow="fold") for header in headers)
    return Table(
        "", Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1)
    )


def _short(tally: dict[str, int]) -> str:
    return "-".join(map(str, tally.values())) if any(tally.values()) else ""


def _time(seconds: float) -> str:
    return f"{seconds:.1f}s" if seconds >= 1 else f"{seconds * 1000:.{int(seconds < 0.01)}f}ms"


def as_json(plan: Plan, games: Sequence[Played], stronger: Entrant | None) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "complete": len(games) == plan.total or stronger is not None,
        "stronger": stronger and stronger.name,
        "seed": plan.seed,
        "options": plan.options,
        "left_out": [{"name": name, **to_builtins(fault)} for name, fault in plan.left_out.items()],
        "standings": [
            {
                "name": standing.entrant.name,
                **standing.tally(),
                "forfeits": standing.forfeits,
                "rating": round(standing.rating.elo),
                "error": round(standing.rating.error),
                **standing.thinking(),
                "function": plan.functions.get(standing.entrant.name),
            }
            for standing in standings(plan, games)
        ],
        "games": [_game_as_json(game) for game in games],
    }


def _game_as_json(game: Played) -> dict[str, Any]:
    record = game.record
    return {
        "number": game.number,
        "starfish": record.starfish,
        "crab": record.crab,
        "opening": game.opening,
        "moves": record.moves,
        "seconds": game.seconds,
        "winner": record.result.winner,
        "reason": record.result.reason,
        "forfeit": to_builtins(game.forfeit),
        "record": write_record(record),
    }
