"""Playing a game of 4 Shore: its start, its moves, its end and its view."""

from typing import cast

from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Illegal, Refused
from shorewalk_protocol.four_shore.coach import Exercise
from shorewalk_protocol.four_shore.position import Creature, Position, Result
from shorewalk_protocol.four_shore.wire import FourShoreOptions, FourShoreRecord, FourShoreView, Place
from shorewalk_protocol.wire import Member, Phase

from ...people.achievements import Achieved, Achievements
from ...rooms.contents import RoomFields
from ...rooms.document import Room
from ...rooms.events import Step
from ...rooms.game import end_round, note_play
from ...rooms.members import need_seat
from ...rooms.tallies import count_game
from ...runtime.documents.world import World
from . import clock
from .table import FourShoreTable, TimeLeft


def new_table(options: FourShoreOptions, first: Creature) -> FourShoreTable:
    return FourShoreTable(options, first, options.opening, time_left=clock.initial_time(options.clock))


def place(step: Step, table: FourShoreTable, player: str, action: Place) -> None:
    """Play a person's or a house bot's move, and end the game if that decides it."""
    room, position = step.room, table.position
    member = room.members[player]
    if member.seat != position.turn or len(room.seats) < 2 or table.result is not None:
        need_turn(room, table, player, turn(room, table) or early_turn(room, table))
    position = position.play(action.cell)
    if not (member.has_played and room.cared_for) and not table.exercise:
        note_play(step, player)
    move_to(step, table, position, table.options.clock.increment if table.options.clock else 0)
    if position.result is not None:
        finish(step, room.table, position.result)


def move_to(step: Step, table: FourShoreTable, position: Position, increment: float = 0) -> None:
    room, world = step.room, step.world
    if time_left := table.time_left:
        both_moved = len(position.moves) - len(table.options.opening) >= 2
        time_left = clock.charged(table, world, position.turn if both_moved else None, increment)
    room.table, room.moved_at = table_at(table, position, position.result, time_left, world.uptime), room.version
    step.events += (("moved", room.seats.get(position.turn)),)  # type: ignore[arg-type]


def table_at(
    table: FourShoreTable,
    position: Position,
    result: Result | None,
    time_left: TimeLeft | None,
    since: int,
    played_by: tuple[Member, ...] = (),
) -> FourShoreTable:
    """The table at another position, or at its end. Nothing that was asked or hinted before holds there."""
    options, first, exercise = table.options, table.first, table.exercise
    table = FourShoreTable(
        options, first, position.moves, result, since, time_left, None, (), None, 0, played_by, None, exercise
    )
    # Fill in the cached `position`, so that the next view does not replay the game.
    table.__dict__["position"] = position
    return table


def finish(step: Step, table: FourShoreTable, result: Result) -> None:
    """End the game, count it in the score, and store its record."""
    room, world = step.room, step.world
    starfish, crab = room.seated("starfish"), room.seated("crab")
    if starfish is None or crab is None:
        raise Refused(ErrorCode.NOT_YOUR_TURN, "That would end the game, and the other seat is still empty.", "waiting")
    room.table = ended(table, result, world, (starfish.in_view, crab.in_view))
    winner, loser = (starfish, crab) if result.winner == "starfish" else (crab, starfish)
    if table.exercise:
        return _finish_exercise(step, room.table, table.exercise, starfish.player)
    count_game(room, (starfish, crab), winner if result.winner else None)
    # A win over a house bot counts even with an opening, a takeback or a beach of one's own, as a child would expect.
    if result.winner and loser.level and not winner.bot:
        step.add_effect(Achieved((winner.player,), Achievements(robots=(loser.level,))))
    # Two house bots of one level are the same player, and readers know them by their exact name.
    names = [each.name if each.level else each.shown or each.name for each in (starfish, crab)]
    record = FourShoreRecord(
        world.now, table.options.of_the_game(), names[0], names[1], table.first, table.moves, result
    )
    return end_round(step, record, (starfish.player, crab.player))


def _finish_exercise(step: Step, table: FourShoreTable, exercise: Exercise, solver: str) -> None:
    """End an exercise. It leaves no record and no score, and only a solution is noted, in the solver's progress."""
    if table.result == Result("starfish", "line") and exercise.astray is None:
        step.room.table = replace(table, exercise=replace(exercise, solved=True))
        step.add_effect(Achieved((solver,), Achievements(exercises=(exercise.number,))))
    step.note("over")


def ended(table: FourShoreTable, result: Result, world: World, played_by: tuple[Member, ...]) -> FourShoreTable:
    return table_at(table, table.position, result, clock.charged(table, world, None), world.uptime, played_by)


def view(room: Room, table: FourShoreTable, fields: RoomFields, world: World) -> FourShoreView:
    position, result = table.position, table.result
    phase: Phase = "over" if result is not None else "playing" if len(room.seats) == 2 else "waiting"
    on_turn = position.turn if phase == "playing" else early_turn(room, table)
    have_left = table.played_by and any(room.seat_of(each.player) != each.seat for each in table.played_by)
    return FourShoreView(
        phase,
        *fields,
        table.options,
        position.rules.area,
        table.first,
        on_turn,
        table.moves,
        position.legal if on_turn else (),
        result,
        position.line,
        table.offer,
        clock.shown(table, world) if table.time_left else None,
        table.hint,
        table.played_by if have_left else (),
        None if table.offer else table.withdrawn,
        table.exercise,
        table.clue,
    )


def due_at(room: Room, table: FourShoreTable) -> int | None:
    if table.result is None and len(room.seats) == 2 and room.members[room.seats[table.position.turn]].level:  # type: ignore[index]
        return table.since
    return clock.deadline(table) if table.time_left else None


def turn(room: Room, table: FourShoreTable) -> Creature | None:
    """The side that is on turn, or None unless a game is being played."""
    return table.position.turn if table.result is None and len(room.seats) == 2 else None


def early_turn(room: Room, table: FourShoreTable) -> Creature | None:
    """Who may make the first move without waiting for the other seat to be taken."""
    if not table.options.early_move or table.moves_played or table.result is not None:
        return None
    starter = room.seated(table.position.turn)
    return table.position.turn if starter and starter.level is None else None


def need_turn(room: Room, table: FourShoreTable, player: str, on_turn: Creature | None) -> None:
    if creature_of(room, player) == on_turn:
        return
    if table.result is not None:
        raise Illegal("The game is over.", "game-over")
    if on_turn is None:
        raise Refused(ErrorCode.NOT_YOUR_TURN, "The other seat is still empty.", "waiting")
    raise Refused(ErrorCode.NOT_YOUR_TURN, f"It is the {on_turn}'s turn.")


def creature_of(room: Room, player: str) -> Creature:
    return cast(Creature, need_seat(room, player))


def level_at(room: Room, creature: Creature) -> str | None:
    """The level of the house bot in this seat, or None for anyone else. The seat must be taken."""
    return room.members[room.seats[creature]].level
