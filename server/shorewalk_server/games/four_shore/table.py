"""A 4 Shore table, as it is stored."""

from functools import cached_property

from msgspec import Struct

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
    """`since` is the uptime at which the clocks were last read, or at which a house bot's turn began."""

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

    @cached_property
    def position(self) -> Position:
        return Position.start(self.options.to_rules(), self.moves, self.first)

    @property
    def moves_played(self) -> int:
        """How many moves the players made themselves."""
        return len(self.moves) - len(self.options.opening)

    def at(
        self,
        position: Position,
        result: Result | None,
        time_left: TimeLeft | None,
        since: int,
        played_by: tuple[Member, ...] = (),
    ) -> "FourShoreTable":
        """The table at another position, or at its end. Nothing that was asked or hinted before holds there."""
        table = FourShoreTable(
            self.options, self.first, position.moves, result, since, time_left, None, (), None, 0, played_by
        )
        # Hand the position on, so that the next view does not replay the game.
        table.__dict__["position"] = position
        return table


def reuse_position(before: FourShoreTable, table: FourShoreTable) -> None:
    """Where `table` is one move on, play that move, so that its view does not replay the game."""
    moves = table.moves
    if moves and moves[:-1] == before.moves and table.first == before.first and table.options == before.options:
        table.__dict__["position"] = before.position.play(moves[-1])
