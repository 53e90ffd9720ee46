"""A 4 Shore table, as it is stored."""

from functools import cached_property

from msgspec import Struct

from shorewalk_protocol.four_shore.coach import Clue, Exercise
from shorewalk_protocol.four_shore.position import Creature, Position, Result
from shorewalk_protocol.four_shore.wire import GAME, Advice, FourShoreOptions, Offer
from shorewalk_protocol.wire import Member


class TimeLeft(Struct, frozen=True):
    """Each side's milliseconds, as they stood at the table's `since`."""

    starfish: int
    crab: int
    running: Creature | None = None


class Declined(Struct, frozen=True):
    offer: Offer
    at: int


class FourShoreTable(Struct, frozen=True, omit_defaults=True, dict=True, tag_field="game", tag=GAME):
    """A game of 4 Shore. `since` is the uptime at which the clocks were last read, or a house bot's turn began."""

    options: FourShoreOptions
    first: Creature
    moves: tuple[str, ...]
    result: Result | None = None
    since: int = 0
    time_left: TimeLeft | None = None
    offer: Offer | None = None
    declined: tuple[Declined, ...] = ()
    hint: Advice | None = None
    # The version in which `offer` was made.
    offered_at: int = 0
    # The two who finished the game. Their seats may have changed hands since.
    played_by: tuple[Member, ...] = ()
    # The last offer that ended in this position, if it ended by being withdrawn.
    withdrawn: Offer | None = None
    exercise: Exercise | None = None
    clue: Clue | None = None

    @cached_property
    def position(self) -> Position:
        return Position.start(self.options.to_rules(), self.moves, self.first)

    @property
    def moves_played(self) -> int:
        """How many moves the players made themselves."""
        return len(self.moves) - len(self.options.opening)
