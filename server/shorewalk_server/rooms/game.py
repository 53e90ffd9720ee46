"""The interface that a game implements for rooms, and the helpers that games share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.codecs import explain
from shorewalk_protocol.definition import RoomDefinition
from shorewalk_protocol.errors import ErrorCode, Illegal, Malformed, Refused, not_allowed
from shorewalk_protocol.names import distinct_names
from shorewalk_protocol.text import quoted
from shorewalk_protocol.wire import Claim, Depends, Member, Phase, Score, Unfinished

from ..limits import Limits
from ..runtime.documents.world import World
from .document import Room, Stepped

TableT = TypeVar("TableT")
OptionsT = TypeVar("OptionsT", bound=Struct)
RoomFields = tuple[tuple[Member, ...], str, bool, tuple[Claim, ...], Score, int, int]
# For a view whose clocks nobody will read.
ANY_WORLD = World(0, 0, int, {}, Limits())


class Game(ABC, Generic[TableT]):
    """A table is the game's stored state: a frozen struct, tagged with the game's name in `game`.

    `table` is always `room.table`, with its type known. A method that changes the room gets it with `version` already
    raised. It may raise `Refused`, or the rules' `Malformed` and `Illegal`, and may call `world.ask`.

    The defaults suit a game that has no clock and no house bots, and is never put away.
    """

    definition: RoomDefinition
    table_type: type[TableT]
    seats: tuple[str, ...]
    house_bots = False

    @abstractmethod
    def set_up(self, options: dict[str, Any], world: World) -> TableT:
        """The table for a new room, or for a `switch`."""

    @abstractmethod
    def act(self, room: Room, table: TableT, player: str, action: Any, world: World) -> Stepped:
        """One of the definition's actions, by a member or the host. A move calls `note_move`."""

    @abstractmethod
    def under_way(self, room: Room, table: TableT) -> bool:
        """Whether switching games or leaving a seat now would take a game from someone."""

    @abstractmethod
    def view(self, room: Room, table: TableT, world: World) -> Any:
        """An instance of the definition's view."""

    @abstractmethod
    def replay(self, record: Any) -> tuple[Any, ...]:
        """The views before a record's first step, and after each."""

    def reuse(self, before: TableT, table: TableT, /) -> None:
        """Fill the caches of a table that was just decoded from those of the version before it. It only saves time."""
        return

    def status(self, room: Room, table: TableT) -> tuple[bool, str | None, str | None]:
        """Whether the round is over, the seat that the others wait for, and the seat that has an offer to answer."""
        view = self.view(room, table, ANY_WORLD)
        return view.phase == "over", next(filter(view.waits_for, self.seats), None), None

    def shown_since(self, room: Room, table: TableT, player: str, what: Depends) -> int | None:
        """The first version whose view shows `what` as it is now, or None if there is no such thing now.

        The room itself answers for the round, the position and claims.
        """
        return room.moved_at

    def reseated(self, room: Room, table: TableT, world: World) -> TableT:
        """The table, after a seat was taken, freed or changed hands."""
        return table

    def renamed(self, table: TableT, old: str, new: Member, /) -> TableT:
        """The table, after the player `old` became `new`: with another token, or another name."""
        return table

    def names(self, table: TableT) -> Iterable[tuple[str, str]]:
        """The players whose names the table itself holds, each with that name. They may have left."""
        return ()

    def is_own_work(self, table: TableT) -> bool:
        """Whether someone wrote or drew something to set this table up."""
        return False

    def put_away(self, table: TableT) -> TableT | None:
        """What to keep of a table that the room switches away from."""
        return None

    def unfinished(self, table: TableT) -> Unfinished | None:
        """How a view lists a table that was put away."""
        return None

    def continued(self, table: TableT, earlier: TableT) -> TableT | None:
        """A new table with the progress of an earlier one in it, if the two are the same task."""
        return None

    def due_at(self, room: Room, table: TableT) -> int | None:
        """The uptime at which the table next changes by itself. It is no later than `deadline`."""
        return None

    def deadline(self, table: TableT) -> int | None:
        """The uptime from which `when_due` comes before any other command."""
        return None

    def when_due(self, room: Room, table: TableT, world: World) -> Stepped:
        """The change that is due at `due_at`."""
        return Stepped(room)

    def resumed(self, table: TableT, stopped_at: int, uptime: int) -> TableT:
        """A table that was backed up at one store's uptime `stopped_at`, restored at another's `uptime`."""
        return table


def game_named(games: Mapping[str, Game[Any]], name: str) -> Game[Any]:
    if name not in games:
        message = f"There is no game {quoted(name)}. The games are {' and '.join(games)}."
        raise Refused(ErrorCode.BAD_OPTIONS, message, "unknown-game")
    return games[name]


def new_table(game: Game[TableT], options: dict[str, Any] | None, world: World) -> TableT:
    try:
        return game.set_up(options or {}, world)
    except (Malformed, Illegal) as error:
        raise Refused(ErrorCode.BAD_OPTIONS, str(error), error.reason) from None


def room_fields(room: Room) -> RoomFields:
    """The fields that follow `phase` in every view."""
    return room.members, room.host, room.locked, room.claims, room.score, room.round, room.records


def replay_fields(players: tuple[Member, ...]) -> RoomFields:
    """The same for a replayed record, which belongs to no room."""
    return players, "", False, (), Score({}, 0, ()), 0, 0


def phase_of(room: Room, over: bool, players_needed: int) -> Phase:
    if over:
        return "over"
    for member in room.members:
        if member.seat:
            players_needed -= 1
            if players_needed == 0:
                return "playing"
    return "waiting"


def recorded_names(room: Room) -> dict[str, str]:
    """Each member's name for a record, where a second Sam is "Sam 2" as on the screens.

    A club's table does not know the order of the club's members, so a number there could name the wrong Sam.
    """
    given = [member.name for member in room.members]
    names = given if room.club else distinct_names(given)
    # Two house bots of one level are the same player, and readers know them by their exact name.
    return {each.player: each.name if each.level else name for each, name in zip(room.members, names, strict=True)}


def scored(room: Room, winner: Member | None) -> Score:
    """The room's score with one more win, or with one more draw."""
    score = room.score
    if winner is None:
        return replace(score, draws=score.draws + 1)
    return replace(score, wins={**score.wins, winner.player: score.wins.get(winner.player, 0) + 1})


def next_round(room: Room, table: Any) -> Room:
    return replace(
        room, table=table, round=room.round + 1, began_at=room.version, moved_at=room.version, unpaid_bytes=0
    )


def note_move(room: Room, player: str) -> Room:
    """Remember that this player has played here, so that a seat link does not merge them with another unasked."""
    return room if player in room.movers else replace(room, movers=(*room.movers, player))


def need_seat(room: Room, player: str) -> str:
    seat = room.seat_of(player)
    if seat is None:
        raise not_allowed("not-seated", "Only someone with a seat can do that.")
    return seat


def need_turn(room: Room, player: str, turn: str | None, over: bool) -> None:
    """`turn` is the seat on turn, and None unless a game is being played."""
    if turn is not None and room.seat_of(player) == turn:
        return
    need_seat(room, player)
    if over:
        raise Illegal("The game is over.", "game-over")
    if turn is None:
        raise Refused(ErrorCode.NOT_YOUR_TURN, "The other seat is still empty.", "waiting")
    raise Refused(ErrorCode.NOT_YOUR_TURN, f"It is the {turn}'s turn.")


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
