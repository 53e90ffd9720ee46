"""What a room can hold: one of the games in the protocol's list, or a club."""

from importlib import import_module
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol import games as protocol
from shorewalk_protocol import wire
from shorewalk_protocol.games import Frame, Record, View

from ..clubs.club import CLUB
from ..clubs.tables import CLUBS_TABLE
from ..runtime.documents.world import World
from .contents import Contents, Policy, RoomFields
from .document import Room
from .game import ANY_WORLD, Game, game_named, new_table
from .tallies import of_the_seated

# The game "four-shore" is the `GAME` in games/four_shore/game.py.
GAMES: dict[str, Game[Any]] = {
    name: import_module(f"..games.{name.replace('-', '_')}.game", __package__).GAME for name in protocol.GAMES
}
GAME_AT: dict[type, Game[Any]] = {game.table_type: game for game in GAMES.values()}
CONTENTS: dict[type, Contents[Any]] = {**GAME_AT, CLUB.table_type: CLUB}


def contents_of(room: Room) -> Contents[Any]:
    return CONTENTS[type(room.table)]


def policy_of(room: Room) -> Policy:
    return CLUBS_TABLE if room.club else CONTENTS[type(room.table)]


def set_up(name: str, options: dict[str, Any] | None, world: World) -> Any:
    """The table of a new room."""
    return new_table(CLUB if name == CLUB.definition.name else game_named(GAMES, name), options, world)


def members_in_view(room: Room) -> tuple[wire.Member, ...]:
    return tuple([member.in_view for member in room.joined])


def room_fields(room: Room, in_view: Any) -> tuple[RoomFields, dict[str, Any]]:
    """All of a view that a plain move cannot change: the fields that every view has, and those that only some have."""
    members, door, score = room.members.values(), room.door, room.score
    wins = {member.player: member.wins for member in members if member.wins}
    claims = tuple(wire.Claim(each.player, each.of) for each in door.comebacks if each.of)
    rare = {
        "unfinished": tuple(filter(None, (GAME_AT[type(table)].unfinished(table) for table in room.put_away))),
        "knocks": len(door.comebacks) - len(claims),
        "declined": room.declined,
        "club": room.club and room.club.shown,
    }
    shown_score = wire.Score(wins, score.draws, score.solved, score.dailies, of_the_seated(room))
    fields = in_view, room.host, door.locked, claims, shown_score, room.round.number, room.records
    return fields, {name: value for name, value in rare.items() if value}


def view_of(room: Room, world: World = ANY_WORLD) -> View:
    fields, rare = room_fields(room, members_in_view(room))
    view: View = replace(contents_of(room).view(room, room.table, fields, world), **rare)
    return view


def table_due_at(room: Room) -> int | None:
    return None if room.deleted else contents_of(room).due_at(room, room.table)


def is_cared_for(room: Room) -> bool:
    """Whether it is more than a room that one person made and left alone, even if nothing was played in it."""
    labelled = any(member.label for member in room.members.values())
    return len(room.people()) > 1 or bool(room.former) or labelled or contents_of(room).is_own_work(room.table)


def replay(record: Record) -> tuple[Frame, ...]:
    return GAMES[protocol.definition_of(record).name].replay(record)
