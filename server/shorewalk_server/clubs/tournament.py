"""A tournament as it is stored, and its standings."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.club import wire
from shorewalk_protocol.club.wire import StandingsRow, System, TournamentGame
from shorewalk_protocol.four_shore.position import Creature, Result
from shorewalk_protocol.names import distinct_names
from shorewalk_protocol.wire import Member

from ..games.four_shore.table import FourShoreTable
from ..rooms.document import FORGOTTEN
from .pairing import History

# The reasons for a result that was not played out. With no winner, the first is a draw, the second a loss for both,
# and the third counts for nothing.
DECISION, FORFEIT, CANCELLED = RULINGS = "decision", "forfeit", "cancelled"
PODIUM = 3
# A table's id has three digits for each of its round and its two entrants.
MOST_ROUNDS, MOST_ENTRANTS = 999, 1000
_TABLE_ID = re.compile("([0-9]{3})" * 3)


class Entrant(Struct, frozen=True, array_like=True):
    """A player in a tournament. Their names are kept here, in case they leave the club."""

    player: str
    name: str
    withdrawn: bool = False
    shown: str | None = None

    @classmethod
    def of(cls, member: Member, withdrawn: bool = False) -> "Entrant":
        return cls(member.player, member.name, withdrawn, member.shown)


class Pairing(Struct, frozen=True, array_like=True):
    """Two entrants by their number, or one who has a bye. There is a result once there is a `reason`."""

    starfish: int
    crab: int | None
    winner: Creature | None = None
    reason: str | None = None
    record: int | None = None

    @property
    def result(self) -> Result | None:
        return None if self.reason is None else Result(self.winner, self.reason)

    @property
    def is_open(self) -> bool:
        return self.crab is not None and self.reason is None

    def ended(self, result: Result) -> "Pairing":
        return replace(self, winner=result.winner, reason=result.reason)


class Tournament(Struct, frozen=True, omit_defaults=True, dict=True):
    """A tournament. `pairings` has the games of each round so far. The ids of its tables begin with `prefix`."""

    number: int
    system: System
    prefix: str
    start: FourShoreTable
    entrants: tuple[Entrant, ...]
    rounds: int
    started: int
    held: bool = False
    pairings: tuple[tuple[Pairing, ...], ...] = ()
    finished: int | None = None

    @property
    def present_round(self) -> tuple[Pairing, ...]:
        return self.pairings[-1] if self.pairings else ()

    def table_id(self, round: int, game: Pairing) -> str:
        """A game's table id. It has the entrants' numbers, since after a restore a round may be paired differently."""
        return f"{self.prefix}{round:03}{game.starfish:03}{game.crab:03}"

    def game_at(self, id: str) -> Pairing | None:
        if id.startswith(self.prefix) and (found := _TABLE_ID.fullmatch(id, len(self.prefix))):
            round, starfish, crab = map(int, found.groups())
            for game in self.pairings[round - 1] if 0 < round <= len(self.pairings) else ():
                if game.starfish == starfish and game.crab == crab:
                    return game
        return None

    def with_game(self, id: str, game: Pairing) -> "Tournament":
        rounds, round = list(self.pairings), int(id.removeprefix(self.prefix)[:3]) - 1
        rounds[round] = tuple(game if each.starfish == game.starfish else each for each in rounds[round])
        return replace(self, pairings=tuple(rounds))

    def games(self, from_round: int = 1) -> Iterator[TournamentGame]:
        for round, pairings in enumerate(self.pairings[from_round - 1 :], from_round):
            for game in pairings:
                if game.crab is not None:
                    starfish, crab = self.entrants[game.starfish].player, self.entrants[game.crab].player
                    yield TournamentGame(round, self.table_id(round, game), starfish, crab, game.result, game.record)

    def histories(self) -> dict[int, History]:
        """The history of each entrant who is not withdrawn, by their number."""
        return {
            number: History(tally.half_points, frozenset(tally.met), tally.lead, tally.was_starfish, tally.byes)
            for number, tally in enumerate(self._tallies())
            if not self.entrants[number].withdrawn
        }

    @cached_property
    def shown(self) -> wire.Tournament:
        bye = next((self.entrants[each.starfish].player for each in self.present_round if each.crab is None), None)
        return wire.Tournament(
            self.number,
            self.system,
            self.start.options,
            len(self.pairings),
            self.rounds,
            self.finished is not None,
            self._standings(),
            self.started,
            self.finished,
            self.held,
            bye,
        )

    @cached_property
    def podium(self) -> wire.Tournament:
        # Leave out those with no points: a tournament that was ended at once has everyone in first place.
        rows = (row for row in self.shown.standings if row.place <= PODIUM and row.points)
        return replace(self.shown, standings=tuple(rows))

    def _standings(self) -> tuple[StandingsRow, ...]:
        tallies, rows = self._tallies(), []
        # Someone who has left may have been shown under the name that another has now.
        names = distinct_names(each.shown or each.name for each in self.entrants)
        for entrant, tally, name in zip(self.entrants, tallies, names, strict=True):
            shown = None if entrant.name in (name, FORGOTTEN) else name
            scores = [score for _, score in tally.scores]
            buchholz = sum(tallies[opponent].half_points for opponent, _ in tally.scores) / 2
            berger = sum(tallies[opponent].half_points * score for opponent, score in tally.scores) / 4
            counts = scores.count(2), scores.count(1), scores.count(0), tally.byes, entrant.withdrawn, shown
            rows.append(StandingsRow(entrant.player, tally.half_points / 2, entrant.name, 0, buchholz, berger, *counts))
        rows.sort(key=_rank, reverse=True)
        places: dict[tuple[float, ...], int] = {}
        return tuple(replace(row, place=places.setdefault(_rank(row), place)) for place, row in enumerate(rows, 1))

    def _tallies(self) -> list["_Tally"]:
        tallies = [_Tally() for _ in self.entrants]
        for game in (game for pairings in self.pairings for game in pairings):
            if game.crab is None:
                tallies[game.starfish].byes += 1
                tallies[game.starfish].half_points += 2 * (self.system == "swiss")
            else:
                tallies[game.starfish].add(game, "starfish", game.crab)
                tallies[game.crab].add(game, "crab", game.starfish)
        return tallies


def _rank(row: StandingsRow) -> tuple[float, ...]:
    return row.points, row.buchholz, row.sonneborn_berger, row.wins


class _Tally(Struct):
    """One entrant's results. `scores` has each game's opponent, and the half points that were won."""

    half_points: int = 0
    scores: list[tuple[int, int]] = []
    met: list[int] = []
    lead: int = 0
    was_starfish: bool = False
    byes: int = 0

    def add(self, game: Pairing, creature: Creature, opponent: int) -> None:
        self.met.append(opponent)
        self.was_starfish = creature == "starfish"
        self.lead += 1 if self.was_starfish else -1
        if game.reason is not None and game.reason != CANCELLED:
            score = 2 * (game.winner == creature) if game.winner else int(game.reason != FORFEIT)
            self.scores.append((opponent, score))
            self.half_points += score
