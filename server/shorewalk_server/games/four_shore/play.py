"""A game of 4 Shore begins, goes on and ends."""

from typing import cast

from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.four_shore.position import Creature, Position, Result
from shorewalk_protocol.four_shore.wire import FourShoreOptions, FourShoreRecord
from shorewalk_protocol.wire import Member

from ...rooms.document import Room, Stepped
from ...rooms.game import need_seat, recorded_names, scored
from ...runtime.documents.world import World
from . import clock
from .table import FourShoreTable


def new_table(options: FourShoreOptions, first: Creature) -> FourShoreTable:
    return FourShoreTable(options, first, options.opening, time_left=clock.initial_time(options.clock))


def turn(room: Room, table: FourShoreTable) -> Creature | None:
    seated = 0
    for member in room.members:
        if member.seat:
            seated += 1
            if seated == 2:
                return table.position.turn if table.result is None else None
    return None


def early_turn(room: Room, table: FourShoreTable) -> Creature | None:
    """Who may make the first move without waiting for the other seat to be taken."""
    if not table.options.early_move or table.moves_played or table.result is not None:
        return None
    starter = room.seated(table.position.turn)
    return table.position.turn if starter and starter.level is None else None


def creature_of(room: Room, player: str) -> Creature:
    return cast(Creature, need_seat(room, player))


def member_at(room: Room, creature: Creature) -> Member:
    member = room.seated(creature)
    assert member is not None, "a game is only played with both seats taken"
    return member


def place(room: Room, table: FourShoreTable, cell: str, world: World) -> Stepped:
    increment = table.options.clock.increment if table.options.clock else 0
    table = moved_to(table, table.position.play(cell), world, increment)
    room = replace(room, table=table, moved_at=room.version, played=True)
    return Stepped(room) if table.result is None else finish(room, table, table.result, world)


def moved_to(table: FourShoreTable, position: Position, world: World, increment: float = 0) -> FourShoreTable:
    if time_left := table.time_left:
        both_moved = len(position.moves) - len(table.options.opening) >= 2
        time_left = clock.charged(table, world, position.turn if both_moved else None, increment)
    return table.at(position, position.result, time_left, world.uptime)


def finish(room: Room, table: FourShoreTable, result: Result, world: World) -> Stepped:
    """End the game, count it in the score, and hand out its record."""
    starfish, crab = room.seated("starfish"), room.seated("crab")
    if starfish is None or crab is None:
        raise Refused(ErrorCode.NOT_YOUR_TURN, "That would end the game, and the other seat is still empty.", "waiting")
    table = table.at(table.position, result, clock.charged(table, world, None), world.uptime, (starfish, crab))
    score = scored(room, room.seated(result.winner))
    options = table.options.of_the_game()
    names = recorded_names(room)
    record = FourShoreRecord(
        world.now, options, names[starfish.player], names[crab.player], table.first, table.moves, result
    )
    return Stepped(replace(room, table=table, score=score, played=True), record, (), (starfish.player, crab.player))
