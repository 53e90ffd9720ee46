"""Requests for an engine's opinion. They name no room, so one about a table without hints is known by what it asks."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from shorewalk_protocol.errors import ErrorCode, Illegal, Malformed, Refused, not_allowed
from shorewalk_protocol.four_shore import FourShoreOptions, FourShoreRecord, Position
from shorewalk_protocol.four_shore.position import played_through
from shorewalk_protocol.replies import Analysis, Checked, Reviewed
from shorewalk_protocol.requests import Analyse, Check, Review

from ..clubs.table import ClubTable
from ..rooms.document import Room
from ..rooms.game import read_options
from ..rooms.storing import decode_record
from ..runtime.documents.kind import Unreadable
from ..runtime.documents.questions import Engines
from .four_shore.questions import MoveValues, Turnings
from .four_shore.table import FourShoreTable
from .walk_the_dog.questions import Draft
from .walk_the_dog.table import WalkTheDogTable

EngineRequest = Analyse | Review | Check
# Gives a room's latest records, as they are stored.
LatestRecords = Callable[[Room], Awaitable[list[bytes]]]


async def analyse(
    engines: Engines, request: EngineRequest, address: str, player: str, rooms: Sequence[Room], records: LatestRecords
) -> Analysis | Reviewed | Checked:
    """`rooms` are those that the asker's connection is in."""
    if isinstance(request, Check):
        checked = Checked(request.id, *await engines.ask(Draft(request.challenge), address))
        if any(_puzzle_without_hints(room, player) == checked.challenge for room in rooms):
            raise _no_hints()
        return checked
    position = _position(request)
    if any(_gives_away(position, room) for room in rooms) and not await _is_from_elsewhere(position, rooms, records):
        raise _no_hints()
    if isinstance(request, Review):
        return Reviewed(
            request.id, *await engines.ask(Turnings(position.rules, position.moves), address, analysis=True)
        )
    return Analysis(request.id, await engines.ask(MoveValues(position.rules, position.moves), address, analysis=True))


def _no_hints() -> Refused:
    return not_allowed("no-hints", "That is about a game under way, in a club that plays without hints.")


def _is_without_hints(room: Room) -> bool:
    return room.club is not None and not (room.club.shown.hints or room.club.shown.closed)


def _puzzle_without_hints(room: Room, player: str) -> str | None:
    table = room.table
    if isinstance(table, ClubTable):
        # The club shows its puzzle for all to every member. The host may have written it, and may go on checking it.
        is_kept_back = not table.hints and table.is_puzzling and player != room.host
        return table.puzzle.challenge if table.puzzle and is_kept_back else None
    if isinstance(table, WalkTheDogTable) and _is_without_hints(room) and not table.park.solved:
        return table.challenge
    return None


def _game_without_hints(room: Room) -> Position | None:
    table = room.table
    return (
        table.position if isinstance(table, FourShoreTable) and _is_without_hints(room) and not table.result else None
    )


def _gives_away(asked: Position, room: Room) -> bool:
    """Whether it is the position at a table without hints, an earlier one of that game, or one a move later."""
    game = _game_without_hints(room)
    if game is None or game.rules != asked.rules:
        return False
    # Every game begins on the empty beach, so having that in common says nothing.
    if not asked.moves or not game.moves:
        return asked.moves == game.moves
    return _came_up(asked.moves[: len(game.moves)], game.moves) and len(asked.moves) <= len(game.moves) + 1


async def _is_from_elsewhere(asked: Position, rooms: Sequence[Room], records: LatestRecords) -> bool:
    """Games often open alike. Whether this position also came up in a finished one, or at another kind of table."""
    if any(_is_in(asked, room.table) for room in rooms if _game_without_hints(room) is None):
        return True
    for room in rooms:
        for stored in await records(room) if room.records else ():
            with suppress(Unreadable):
                if _is_in(asked, decode_record(stored)):
                    return True
    return False


def _is_in(asked: Position, game: object) -> bool:
    if not isinstance(game, FourShoreTable | FourShoreRecord):
        return False
    return _came_up(asked.moves, game.moves) and game.options.to_rules() == asked.rules


def _came_up(moves: tuple[str, ...], game: tuple[str, ...]) -> bool:
    """Whether the game has had just these pieces on the beach, in whatever order they were played."""
    return all(set(moves[side::2]) == set(game[side : len(moves) : 2]) for side in (0, 1))


def _position(request: Analyse | Review) -> Position:
    options = read_options(request.options or {}, FourShoreOptions)
    code = ErrorCode.BAD_OPTIONS
    try:
        empty = Position.start(options.to_rules())
        code = ErrorCode.ILLEGAL_MOVE
        return played_through(empty, request.moves)
    except (Malformed, Illegal) as error:
        raise Refused(code, str(error), error.reason) from None
