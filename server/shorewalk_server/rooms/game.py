"""What a game adds to `Contents`, and the helpers that games share."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol import wire
from shorewalk_protocol.codecs import explain
from shorewalk_protocol.errors import ErrorCode, Refused, refused_as
from shorewalk_protocol.text import quoted

from ..limits import Limits
from ..runtime.documents.world import World
from .contents import Contents, RoomFields, TableT
from .document import Round
from .events import Step
from .records import add_record, record_bytes

OptionsT = TypeVar("OptionsT", bound=Struct)
GameT = TypeVar("GameT", bound=Contents[Any])
# A stand-in for where the time does not matter, such as a view whose clocks nobody will read.
ANY_WORLD = World(0, 0, int, {}, Limits())


class Game(Contents[TableT]):
    """A game that a room can hold. The defaults suit one that has no house bots, and is never put away."""

    house_bots = False

    @abstractmethod
    def replay(self, record: Any) -> tuple[Any, ...]:
        """The views before a record's first step, and after each."""

    def options_after(self, table: TableT, options: dict[str, Any]) -> dict[str, Any]:
        """The options of a switch from this table to the same game, with what carries over."""
        return options

    def put_away(self, table: TableT) -> TableT | None:
        """What to keep of a table that the room switches away from."""
        return None

    def unfinished(self, table: TableT) -> wire.Unfinished | None:
        """How a view lists a table that was put away."""
        return None

    def continued(self, table: TableT, earlier: TableT) -> TableT | None:
        """A new table with the progress of an earlier one in it, if the two are the same task."""
        return None


def game_named(games: Mapping[str, GameT], name: str) -> GameT:
    if name not in games:
        message = f"There is no game {quoted(name)}. The games are {' and '.join(games)}."
        raise Refused(ErrorCode.BAD_OPTIONS, message, "unknown-game")
    return games[name]


def new_table(contents: Contents[TableT], options: dict[str, Any] | None, world: World) -> TableT:
    with refused_as(ErrorCode.BAD_OPTIONS):
        return contents.set_up(options or {}, world)


def replay_fields(players: tuple[wire.Member, ...]) -> RoomFields:
    """The room's part of a view, for a replayed record, which belongs to no room."""
    return players, "", False, (), wire.Score({}, 0, ()), 0, 0


def next_round(step: Step, table: Any) -> None:
    """Begin a new round. The last round's record is charged only now, so that no game is refused its final move."""
    room = step.room
    step.cost += max(1, room.round.unpaid_bytes)
    room.table, room.round, room.moved_at = table, Round(room.round.number + 1, room.version), room.version
    room.declined = None
    step.note("round")


def note_play(step: Step, *players: str) -> None:
    """Note that the room has been played in, and that these members have played here themselves."""
    room = step.room
    for player in players:
        if not (room.members[player].has_played or room.members[player].level):
            room.update(player, has_played=True)
    if room.trial or not room.cared_for:
        room.trial, room.cared_for = False, True
        step.note("changed")


def end_round(step: Step, record: wire.GameRecord, played_by: tuple[str, ...]) -> None:
    """End the round and store its record. `played_by` has the player for each name in the record."""
    step.record, step.played_by = record, played_by
    step.room.round = replace(step.room.round, unpaid_bytes=record_bytes(record))
    add_record(step, record, played_by)
    note_play(step, *played_by)
    step.note("over")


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
