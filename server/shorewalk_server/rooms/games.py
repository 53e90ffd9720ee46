"""The games that a room can hold."""

from typing import Any

from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Illegal, Malformed, Refused
from shorewalk_protocol.games import Record, View
from shorewalk_protocol.text import quoted

from ..documents.world import World
from .document import Room, Table
from .four_shore.adapter import FourShore
from .game import Game
from .walk_the_dog.adapter import WalkTheDog

GAMES: tuple[Game[Any], ...] = (FourShore(), WalkTheDog())
_BY_TABLE = {game.table_type: game for game in GAMES}


def game_of(room: Room) -> Game[Any]:
    return _BY_TABLE[type(room.table)]


def game_at(table: Table) -> Game[Any]:
    return _BY_TABLE[type(table)]


def set_up(name: str, options: dict[str, Any] | None, world: World) -> Table:
    for game in GAMES:
        if game.name == name:
            try:
                table: Table = game.set_up(options or {}, world)
            except (Malformed, Illegal) as error:
                raise Refused(ErrorCode.BAD_OPTIONS, str(error), error.reason) from None
            return table
    known = " and ".join(game.name for game in GAMES)
    raise Refused(ErrorCode.BAD_OPTIONS, f"There is no game {quoted(name)}. The games are {known}.", "unknown-game")


def view_of(room: Room, world: World) -> View:
    view = game_of(room).view(room, room.table, world)
    if room.put_away:
        return replace(view, unfinished=tuple(game_at(table).unfinished(table) for table in room.put_away))
    return view


def due_at(room: Room) -> int | None:
    return None if room.deleted else game_of(room).due_at(room, room.table)


def replay(record: Record) -> tuple[View, ...]:
    return next(game for game in GAMES if isinstance(record, game.record_type)).replay(record)
