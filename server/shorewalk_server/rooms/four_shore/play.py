"""A game of 4 Shore begins, goes on and ends."""

from typing import cast

from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Illegal, Refused
from shorewalk_protocol.four_shore.position import Creature, Position, Result
from shorewalk_protocol.four_shore.wire import FourShoreOptions, FourShoreRecord
from shorewalk_protocol.wire import Member, Phase

from ...documents.world import World
from ..document import Room, Stepped
from ..game import need_seat
from . import clock
from .table import FourShoreTable


def new_table(options: FourShoreOptions, first: Creature) -> FourShoreTable:
    return FourShoreTable(options, first, options.opening, time_left=clock.wound_up(options.clock))


def phase(room: Room, table: FourShoreTable) -> Phase:
    if table.result is not None:
        return "over"
    seated = 0
    for member in room.members:
        if member.seat:
            seated += 1
    return "playing" if seated == 2 else "waiting"


def turn(room: Room, table: FourShoreTable) -> Creature | None:
    return table.position.turn if phase(room, table) == "playing" else None


def creature_of(room: Room, player: str) -> Creature:
    return cast(Creature, need_seat(room, player))


def sitter(room: Room, creature: Creature) -> Member:
    member = room.seated(creature)
    assert member is not None, "a game is only played with both seats taken"
    return member


def need_turn(room: Room, table: FourShoreTable, player: str) -> Creature:
    on_turn = turn(room, table)
    if on_turn and room.seat_of(player) == on_turn:
        return on_turn
    need_seat(room, player)
    if table.result is not None:
        raise Illegal("The game is over.", "game-over")
    if on_turn is None:
        raise Refused(ErrorCode.NOT_YOUR_TURN, "The other seat is still empty.", "waiting")
    raise Refused(ErrorCode.NOT_YOUR_TURN, f"It is the {on_turn}'s turn.")


def place(room: Room, table: FourShoreTable, cell: str, world: World) -> Stepped:
    increment = table.options.clock.increment if table.options.clock else 0
    table = moved_to(table, table.position.play(cell), world, increment)
    room = replace(room, table=table, moved_at=room.version, played=True)
    return Stepped(room) if table.result is None else finish(room, table, table.result, world)


def moved_to(table: FourShoreTable, position: Position, world: World, increment: float = 0) -> FourShoreTable:
    if time_left := table.time_left:
        both_moved = len(position.moves) - len(table.options.opening) >= 2
        time_left = clock.pressed(table, world, position.turn if both_moved else None, increment)
    return table.at(position, position.result, time_left, world.uptime)


def finish(room: Room, table: FourShoreTable, result: Result, world: World) -> Stepped:
    """End the game, count it in the score, and hand out its record."""
    starfish, crab = sitter(room, "starfish"), sitter(room, "crab")
    table = table.at(table.position, result, clock.pressed(table, world, None), world.uptime, (starfish, crab))
    if result.winner is None:
        score = replace(room.score, draws=room.score.draws + 1)
    else:
        winner = sitter(room, result.winner).player
        score = replace(room.score, wins={**room.score.wins, winner: room.score.wins.get(winner, 0) + 1})
    options = table.options.of_the_game()
    record = FourShoreRecord(world.now, options, starfish.name, crab.name, table.first, table.moves, result)
    return Stepped(replace(room, table=table, score=score, played=True), record)
