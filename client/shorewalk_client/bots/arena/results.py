"""What an arena found, as a table for people and as JSON for programs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rich import box
from rich.table import Column, Table
from rich.text import Text

from shorewalk_protocol.records import write_record

from ..calls import BotError
from .entrants import Entrant
from .games import Plan, Played
from .ratings import Rating, rate

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Standing:
    entrant: Entrant
    games: Sequence[Played]
    rating: Rating

    def tally(self, rival: Entrant | None = None) -> dict[str, int]:
        """Against everyone, or against one rival."""
        games = [game for game in self.games if rival is None or _plays(rival, game)]
        points = [game.points(self.entrant) for game in games]
        return {"wins": points.count(1), "draws": points.count(0.5), "losses": points.count(0)}

    @property
    def forfeits(self) -> int:
        return sum(game.forfeit is not None and not game.points(self.entrant) for game in self.games)


def standings(plan: Plan, games: Sequence[Played]) -> list[Standing]:
    """The best first."""
    # Bots that never vary play the same game again when an opening comes back. That is no new evidence.
    different = {(game.pairing.starfish, game.pairing.crab, game.record.moves): game for game in games}.values()
    found = [
        Standing(entrant, [game for game in games if _plays(entrant, game)], Rating(rating.elo, cautious.error))
        for entrant, rating, cautious in zip(plan.entrants, _rated(plan, games), _rated(plan, different), strict=True)
    ]
    return sorted(found, key=lambda standing: -round(standing.rating.elo, 3))


def _rated(plan: Plan, games: Iterable[Played]) -> list[Rating]:
    place = plan.entrants.index
    results = [(place(g.pairing.starfish), place(g.pairing.crab), g.points(g.pairing.starfish)) for g in games]
    return rate(len(plan.entrants), results)


def _plays(entrant: Entrant, game: Played) -> bool:
    return entrant in (game.pairing.starfish, game.pairing.crab)


def standings_table(ranked: Sequence[Standing]) -> Table:
    table = _table("Wins", "Draws", "Losses", "Forfeits", "Rating", "95%")
    for rank, standing in enumerate(ranked, 1):
        counts = map(str, (*standing.tally().values(), standing.forfeits))
        rating = f"{round(standing.rating.elo):+}", f"±{standing.rating.error:.0f}"
        table.add_row(str(rank), Text(standing.entrant.name), *counts, *rating)
    return table


def pairs_table(ranked: Sequence[Standing]) -> Table:
    """Each row's wins, draws and losses against each column."""
    table = _table(*(f"v {rank}" for rank in range(1, len(ranked) + 1)))
    for rank, standing in enumerate(ranked, 1):
        tallies = ("" if rival is standing else _short(standing.tally(rival.entrant)) for rival in ranked)
        table.add_row(str(rank), Text(standing.entrant.name), *tallies)
    return table


def _table(*headers: str) -> Table:
    figures = (Column(header, justify="right", overflow="fold") for header in headers)
    return Table(
        "", Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1)
    )


def _short(tally: dict[str, int]) -> str:
    return "-".join(map(str, tally.values()))


def as_json(
    plan: Plan, games: Sequence[Played], left_out: Mapping[Entrant, BotError], stronger: Entrant | None
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "complete": len(games) == plan.total or stronger is not None,
        "stronger": stronger and stronger.name,
        "seed": plan.seed,
        "options": plan.options,
        "left_out": [{"name": each.name, **_fault_as_json(error)} for each, error in left_out.items()],
        "standings": [
            {
                "name": standing.entrant.name,
                **standing.tally(),
                "forfeits": standing.forfeits,
                "rating": round(standing.rating.elo),
                "error": round(standing.rating.error),
            }
            for standing in standings(plan, games)
        ],
        "games": [_game_as_json(game) for game in sorted(games, key=lambda game: game.pairing.number)],
    }


def _game_as_json(game: Played) -> dict[str, Any]:
    record, forfeit = game.record, game.forfeit
    return {
        "number": game.pairing.number,
        "starfish": record.starfish,
        "crab": record.crab,
        "opening": game.pairing.opening,
        "moves": record.moves,
        "winner": record.result.winner,
        "reason": record.result.reason,
        "forfeit": forfeit and _fault_as_json(forfeit),
        "record": write_record(record),
    }


def _fault_as_json(error: BotError) -> dict[str, Any]:
    return {"reason": error.reason, "message": str(error)}
