"""What a room can hold: one of the games in the protocol's list, or a club."""

from importlib import import_module
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol import games as protocol
from shorewalk_protocol.games import Frame, Record, View

from ..clubs.adapter import CLUB
from ..runtime.documents.world import World
from .document import Room
from .game import ANY_WORLD, Game, game_named, new_table

# The game "four-shore" is the `ADAPTER` in four_shore/adapter.py.
GAMES: dict[str, Game[Any]] = {
    name: import_module(f"..games.{name.replace('-', '_')}.adapter", __package__).ADAPTER for name in protocol.GAMES
}
BY_TABLE: dict[type, Game[Any]] = {game.table_type: game for game in (*GAMES.values(), CLUB)}


def game_of(room: Room) -> Game[Any]:
    return BY_TABLE[type(room.table)]


def game_at(table: object) -> Game[Any]:
    return BY_TABLE[type(table)]


def set_up(name: str, options: dict[str, Any] | None, world: World) -> Any:
    """A new table."""
    return new_table(game_named(GAMES, name), options, world)


def view_of(room: Room, world: World = ANY_WORLD) -> View:
    view: View = BY_TABLE[type(room.table)].view(room, room.table, world)
    if room.club:
        view = replace(view, club=room.club.shown)
    if room.put_away or room.knocks or room.declined:
        listed = (game_at(table).unfinished(table) for table in room.put_away)
        return replace(view, unfinished=tuple(filter(None, listed)), knocks=len(room.knocks), declined=room.declined)
    return view


def due_at(room: Room) -> int | None:
    return None if room.deleted else BY_TABLE[type(room.table)].due_at(room, room.table)


def replay(record: Record) -> tuple[Frame, ...]:
    return GAMES[protocol.definition_of(record).name].replay(record)


def is_cared_for(room: Room) -> bool:
    """Whether it is more than a room that one person made and left alone."""
    labelled = any(each.label for each in room.preferences.values())
    return len(room.people()) > 1 or bool(room.departed) or labelled or game_of(room).is_own_work(room.table)
