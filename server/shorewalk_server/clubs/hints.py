"""Keeping an engine's opinion from a club that plays without hints.

A request to an engine names no room, so the position or challenge in it is compared with those at such tables. `rooms`
are those that the asker's connection is in.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from shorewalk_protocol.errors import Refused, not_allowed
from shorewalk_protocol.four_shore import FourShoreRecord, Position

from ..games.four_shore.table import FourShoreTable
from ..games.walk_the_dog.table import WalkTheDogTable
from ..rooms.document import Room
from ..rooms.records import decode_record
from ..runtime.documents.kind import Unreadable
from .document import Club

# Gives a room's latest records, as they are stored.
LatestRecords = Callable[[Room], Awaitable[list[bytes]]]


def check_challenge(challenge: str, player: str, rooms: Sequence[Room]) -> None:
    if any(_puzzle_without_hints(room, player) == challenge for room in rooms):
        raise _no_hints()


async def check_position(position: Position, rooms: Sequence[Room], records: LatestRecords) -> None:
    if any(_gives_away(position, room) for room in rooms) and not await _is_from_elsewhere(position, rooms, records):
        raise _no_hints()


def _no_hints() -> Refused:
    return not_allowed("no-hints", "That is about a game under way, in a club that plays without hints.")


def _is_without_hints(room: Room) -> bool:
    return room.club is not None and not (room.club.shown.hints or room.club.shown.closed)


def _puzzle_without_hints(room: Room, player: str) -> str | None:
    table = room.table
    if isinstance(table, Club):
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
    """Whether the position also came up in a finished game or at a table with hints, since games often open alike."""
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
