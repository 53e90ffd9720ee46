"""What an arena is to play, and what it has played. Its folder keeps both."""

from collections.abc import Iterator
from itertools import combinations, cycle, islice
from typing import Any

from msgspec import Struct

from shorewalk_protocol.four_shore import FourShoreRecord
from shorewalk_protocol.four_shore.position import CREATURES, Creature

from ..calls import BotError
from .entrants import Entrant
from .openings import Opening


class Fault(Struct, frozen=True):
    reason: str | None
    message: str

    @classmethod
    def of(cls, error: BotError) -> "Fault":
        return cls(error.reason, str(error))


class Pairing(Struct, frozen=True):
    """One planned game. The starfish always starts."""

    number: int
    starfish: Entrant
    crab: Entrant
    opening: Opening

    def side(self, creature: Creature) -> Entrant:
        return self.starfish if creature == "starfish" else self.crab


class Plan(Struct, frozen=True):
    """All that is needed to play an arena, or to resume it.

    `games` is for each pair, and `seconds` for each move. If the `openings` run out, they are used again. With
    `until_decided`, the games end once one of two entrants is shown to be stronger. `directory` is the working
    directory. `digests` (of the files), `functions` and `left_out` are keyed by an entrant's name.
    """

    entrants: list[Entrant]
    options: dict[str, Any]
    games: int
    openings: list[Opening]
    seed: int
    seconds: float | None
    at_once: int
    until_decided: bool = False
    directory: str = "."
    digests: dict[str, str] = {}
    functions: dict[str, str | None] = {}
    left_out: dict[str, Fault] = {}

    @property
    def pairs(self) -> list[tuple[Entrant, Entrant]]:
        """The house plays itself only if nobody else is there: those games tell nothing about an author's bot."""
        pairs = list(combinations(self.entrants, 2))
        return [(one, another) for one, another in pairs if one.file or another.file] or pairs

    @property
    def total(self) -> int:
        return self.games * len(self.pairs)

    def pairings(self) -> Iterator[Pairing]:
        """Each pair plays each opening from both sides. The order is by opening, so that an arena cut short is fair."""
        openings, pairs = islice(cycle(self.openings), self.games // 2), self.pairs
        sides = ((*seated, opening) for opening in openings for pair in pairs for seated in (pair, pair[::-1]))
        return (Pairing(number, *side) for number, side in enumerate(sides, 1))


class Played(Struct, frozen=True):
    """A finished game. `seconds` has the time of each turn after the opening, also of one that brought no move.

    `forfeit` is the loser's fault, if it made one.
    """

    number: int
    opening: Opening
    record: FourShoreRecord
    seconds: list[float]
    forfeit: Fault | None

    @property
    def names(self) -> tuple[str, str]:
        return self.record.starfish, self.record.crab

    def points(self, name: str) -> float:
        winner = self.record.result.winner
        return 0.5 if winner is None else float(self.names[CREATURES.index(winner)] == name)

    def seconds_of(self, name: str) -> list[float]:
        return self.seconds[(self.names.index(name) + len(self.opening)) % 2 :: 2]
