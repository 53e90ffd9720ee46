"""What a room needs from a game, and what it lends to one."""

from typing import Any, Protocol, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.codecs import explain
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.games import View
from shorewalk_protocol.text import quoted
from shorewalk_protocol.wire import Claim, Depends, Member, Phase, Score, Unfinished

from ..documents.world import World
from .document import Room, Stepped

TableT = TypeVar("TableT")
OptionsT = TypeVar("OptionsT", bound=Struct)
Surroundings = tuple[tuple[Member, ...], str, bool, tuple[Claim, ...], Score, int, int]

# A replayed game is shown as views of no room.
NO_SURROUNDINGS: Surroundings = ((), "", False, (), Score({}, 0, ()), 0, 0)


class Game(Protocol[TableT]):
    """A game's adapter. `table` is always `room.table`, with its type known.

    A method that changes the room gets it with `version` already raised. It may raise `Refused`, or the rules'
    `Malformed` and `Illegal`, and may call `world.ask`.
    """

    name: str
    seats: tuple[str, ...]
    house_bots: bool
    table_type: type[TableT]
    record_type: type
    actions: frozenset[type]

    def set_up(self, options: dict[str, Any], world: World) -> TableT:
        """The table for a new room, or for a `switch`."""

    def act(self, room: Room, table: TableT, player: str, action: Any, world: World) -> Stepped:
        """One of `actions`, by a member or the host. A move calls `note_move`."""

    def shown_since(self, room: Room, table: TableT, player: str, what: Depends) -> int | None:
        """The first version whose view shows `what` as it is now, for those that only the game knows.

        None where there is no such thing now.
        """

    def put_away(self, table: TableT) -> TableT | None:
        """What is worth keeping of a table that the room switches away from."""

    def unfinished(self, table: TableT) -> Unfinished:
        """How a view lists a table that was put away."""

    def taken_up(self, table: TableT, earlier: TableT) -> TableT | None:
        """A table that was just set up, with the work of an earlier one in it, if the two are the same task."""

    def reseated(self, room: Room, table: TableT, world: World) -> TableT:
        """The table, after a seat was taken, freed or changed hands."""

    def renamed(self, table: TableT, old: str, new: str) -> TableT:
        """The table, after the player `old` became `new` on another device."""

    def resumed(self, table: TableT, stopped_at: int, uptime: int) -> TableT:
        """The table that stood still at one store's uptime `stopped_at`, going on at another's `uptime`."""

    def under_way(self, room: Room, table: TableT) -> bool:
        """Whether putting the table away now would take a game from someone."""

    def phase(self, room: Room, table: TableT) -> Phase: ...

    def turn(self, room: Room, table: TableT) -> str | None:
        """The seat that everyone is waiting for."""

    def deadline(self, table: TableT) -> int | None:
        """The uptime from which `when_due` comes before any other command."""

    def due_at(self, room: Room, table: TableT) -> int | None:
        """The uptime at which the table next changes by itself. It is no later than `deadline`."""

    def when_due(self, room: Room, table: TableT, world: World) -> Stepped:
        """The change that `due_at` promised."""

    def view(self, room: Room, table: TableT, world: World) -> View: ...

    def replay(self, record: Any) -> tuple[View, ...]:
        """The table before a record's first step, and after each."""


def surroundings(room: Room) -> Surroundings:
    """The fields that follow `phase` in every view."""
    return room.members, room.host, room.locked, room.claims, room.score, room.round, room.records


def next_round(room: Room, table: Any) -> Room:
    return replace(
        room, table=table, round=room.round + 1, began_at=room.version, moved_at=room.version, unpaid_bytes=0
    )


def note_move(room: Room, player: str) -> Room:
    return room if player in room.movers else replace(room, movers=(*room.movers, player))


def need_seat(room: Room, player: str) -> str:
    seat = room.seat_of(player)
    if seat is None:
        raise not_allowed("not-seated", "Only someone with a seat can do that.")
    return seat


def need_seat_or_host(room: Room, player: str) -> None:
    if player != room.host:
        need_seat(room, player)


def need_host(room: Room, player: str) -> None:
    if player != room.host:
        raise not_allowed("not-host", "Only the room's host can do that.")


def need_no_game(under_way: bool) -> None:
    if under_way:
        raise not_allowed("under-way", "A game is under way. Finish it, or resign, first.")


def need_member(room: Room, player: str) -> Member:
    member = room.member(player)
    if member is None:
        raise not_allowed("no-such-member", f"{quoted(player)} is not a member of this room.")
    return member


def read_options(given: dict[str, Any], kind: type[OptionsT]) -> OptionsT:
    try:
        options = msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise Refused(ErrorCode.BAD_OPTIONS, f"These options are wrong: {explain(error)}.") from None
    _refuse_unknown(given, options)
    return options


def _refuse_unknown(given: dict[str, Any], options: Struct) -> None:
    # A misspelt option would otherwise start a different game without a word.
    for name, value in given.items():
        if name not in options.__struct_fields__:
            known = ", ".join(options.__struct_fields__)
            message = f"There is no option {quoted(str(name))}. The options here are {known}."
            raise Refused(ErrorCode.BAD_OPTIONS, message, "unknown-option")
        if isinstance(inner := getattr(options, name), Struct):
            _refuse_unknown(value, inner)
