"""The interface between a room and the game or club that it holds. held.py lists the implementations."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from shorewalk_protocol import wire
from shorewalk_protocol.actions import Action
from shorewalk_protocol.definition import RoomDefinition

from ..runtime.documents.kind import Lifetime
from ..runtime.documents.world import World
from .document import Room
from .events import Step

TableT = TypeVar("TableT")
# The fields that follow `phase` in every view.
RoomFields = tuple[tuple[wire.Member, ...], str, bool, tuple[wire.Claim, ...], wire.Score, int, int]


class Policy:
    """How a room deals with other rooms. The defaults suit one that stands alone. Clubs and their tables differ."""

    def part_of(self, room: Room) -> str | None:
        """The room that this one belongs to, and whose names and revocations it follows."""
        return None

    def title(self, room: Room) -> str | None:
        """The room's name in a list of rooms, if it has one."""
        return None

    def check_action(self, room: Room, action: Action) -> None:
        """Raises `Refused` for what nobody may do here."""

    def follow_up(self, before: Room, step: Step, /) -> None:
        """Add the effects that other rooms need, at the end of a step. A plain move calls it only at a club's table."""

    def listed(self, room: Room, tags: list[str], lifetime: Lifetime) -> tuple[list[str], Lifetime]:
        """The room's tags and lifetime, given those that it would have if it stood alone."""
        return tags, lifetime

    def restored(self, step: Step) -> None:
        """Bring a restored room in line with related rooms, which the backup may have saved earlier or later."""

    def change_record(self, room: Room, change: Callable[[Any, tuple[str, ...] | None], Any]) -> None:
        """Take names out of a record that the room itself still holds."""


class Contents(Policy, ABC, Generic[TableT]):
    """A game or a club. Its stored state is a table: a frozen struct, tagged with its name in the field `game`.

    `table` is always `room.table`, with its type known. A method that gets a step may raise `Refused`, or the rules'
    `Malformed` and `Illegal`, and may call `world.ask`.
    """

    definition: RoomDefinition
    table_type: type[TableT]
    # For each of the definition's actions, what carries it out. It is given the player, who is a member or the host.
    actions: Mapping[type, Callable[[Step, TableT, str, Any], None]]
    seats: tuple[str, ...] = ()
    # Whether the host has a separate watch code, for the wall: a screen that shows a club to the whole class.
    has_wall = False

    @abstractmethod
    def set_up(self, options: dict[str, Any], world: World) -> TableT:
        """The table for a new room, or for a `switch`."""

    def begin(self, step: Step, table: TableT, player: str, /) -> None:
        """Called when this player has just set the table up."""

    def clear(self, step: Step, table: TableT, /) -> None:
        """Called just before the room switches away from this table."""

    @abstractmethod
    def view(self, room: Room, table: TableT, fields: RoomFields, world: World, /) -> Any:
        """The table as clients are shown it, in the definition's type of view."""

    def for_watchers(self, view: Any, /) -> Any:
        return view

    def concerns(self, room: Room, table: TableT, /) -> Mapping[str | None, Hashable] | None:
        """What each player has to see at once when it changes, and under None what everyone has to.

        Any other change can wait: see pacing.py. With no such map, everyone is sent each version at once.
        """
        return None

    def waits_for(self, room: Room, table: TableT) -> tuple[str | None, str | None]:
        """The seat that is on turn, and the seat that has an offer to answer."""
        return None, None

    def under_way(self, room: Room, table: TableT, /) -> bool:
        """Whether switching games or leaving a seat now would take a game from someone."""
        return False

    def shown_since(self, room: Room, table: TableT, player: str, what: wire.Depends) -> int | None:
        """The first version whose view shows `what` as it is now, or None if there is no such thing now.

        step.py works this out itself for the round, the position and claims.
        """
        return room.moved_at

    def reseated(self, room: Room, table: TableT, world: World) -> TableT:
        """The table, after a seat was taken, freed or changed hands."""
        return table

    def renamed(self, table: TableT, old: str, new: wire.Member, /) -> TableT:
        """The table, after the player `old` became `new`: with another token, or another name."""
        return table

    def names(self, table: TableT, /) -> Iterable[tuple[str, str]]:
        """The players whose names the table itself holds, each with that name. They may have left."""
        return ()

    def reserved_names(self, room: Room, table: TableT, /) -> Iterable[str]:
        """The names under which the table still shows people who have left. No member is shown under one of them."""
        return ()

    def is_own_work(self, table: TableT, /) -> bool:
        """Whether someone wrote or drew something to set this table up."""
        return False

    def moved(self, before: TableT, moving_part: TableT, /) -> TableT:
        """Rebuild the table after a plain move, from the part that the move stored and an earlier version's table."""
        return moving_part

    def due_at(self, room: Room, table: TableT, /) -> int | None:
        """The uptime at which the table next changes by itself. It is no later than `deadline`."""
        return None

    def deadline(self, table: TableT, /) -> int | None:
        """The uptime from which `when_due` comes before any other command."""
        return None

    def time_for_turn(self, table: TableT, /) -> int:
        """The milliseconds until `deadline` that whoever is on turn began with, or 0 if no clock runs."""
        return 0

    def when_due(self, step: Step, table: TableT, /) -> None:
        """Make the change that is due at `due_at`."""

    def resumed(self, table: TableT, stopped_at: int, uptime: int) -> TableT:
        """A table that was backed up at one store's uptime `stopped_at`, restored at another's `uptime`."""
        return table
