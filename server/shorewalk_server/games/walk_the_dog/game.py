"""Walk the Dog, as a room sees it."""

from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Illegal, Refused
from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, Park, Placement, wire
from shorewalk_protocol.walk_the_dog.definition import DEFINITION
from shorewalk_protocol.walk_the_dog.wire import WalkTheDogOptions, WalkTheDogRecord, WalkTheDogView
from shorewalk_protocol.walk_the_dog.words import describe_conflict
from shorewalk_protocol.wire import Depends, Hint, Member, Phase, Unfinished

from ...people.achievements import Achieved, Achievements
from ...rooms.contents import RoomFields
from ...rooms.document import Room
from ...rooms.events import Step
from ...rooms.game import Game, end_round, next_round, note_play, read_options, replay_fields
from ...rooms.members import need_seat
from ...runtime.documents.world import World
from . import history
from .questions import Deal, Draft, NextHint
from .table import WalkTheDogTable

SEATS = tuple(str(seat) for seat in range(1, 9))
# Enough for the daily challenge at every level, on the two dates that a family's time zones can have at once.
DAILIES_KEPT = 8
Action = wire.Put | wire.Lift | wire.Undo | wire.Reset | Hint


def _act(step: Step, table: WalkTheDogTable, player: str, action: Action) -> None:
    room = step.room
    need_seat(room, player)
    if table.park.solved:
        if not isinstance(action, wire.Reset):
            raise Illegal("This challenge is solved. Choose another, or reset to solve it again.", "game-over")
        next_round(step, WalkTheDogTable(table.challenge, table.level, table.number, table.day))
    elif isinstance(action, Hint):
        room.table = _hinted(table, step.world)
    else:
        room.table = table = _changed(room, table, player, action)
        if isinstance(action, wire.Put) and player not in table.solvers:
            room.table = table = replace(table, solvers=(*filter(room.member, table.solvers), player))
        note_play(step, player)
        step.note("moved")
        if table.park.solved:
            _finish(step, table)


class WalkTheDog(Game[WalkTheDogTable]):
    definition = DEFINITION
    table_type = WalkTheDogTable
    actions = dict.fromkeys(DEFINITION.actions, _act)
    seats = SEATS
    renamed = staticmethod(history.renamed)

    def set_up(self, options: dict[str, Any], world: World) -> WalkTheDogTable:
        chosen = read_options(options, WalkTheDogOptions)
        if [chosen.number, chosen.challenge, chosen.level or chosen.daily or None].count(None) < 2:
            raise Illegal("Give only one of number, level and challenge. Daily goes with a level.", "one-challenge")
        if chosen.day and not chosen.daily:
            raise Illegal("A day goes with daily.", "one-challenge")
        if chosen.number is not None:
            level, letters = BOOKLET[chosen.number]
            return WalkTheDogTable(letters, level, chosen.number)
        if chosen.challenge is not None:
            return _own_challenge(chosen.challenge, world)
        level = chosen.level or "starter"
        today = chosen.day or datetime.fromtimestamp(world.now // 1000, UTC).date()
        day = today.isoformat() if chosen.daily else None
        return WalkTheDogTable(world.ask(Deal(level, day)), level, day=day)

    def shown_since(self, room: Room, table: WalkTheDogTable, player: str, what: Depends) -> int:
        if what is Depends.LAST_STEP:
            return history.undo_shown_since(room, table, player)
        return table.changed_at if table.park.solved else 0

    def is_own_work(self, table: WalkTheDogTable) -> bool:
        return table.own

    def put_away(self, table: WalkTheDogTable) -> WalkTheDogTable | None:
        return history.put_away(table) if table.pieces and not table.park.solved else None

    def unfinished(self, table: WalkTheDogTable) -> Unfinished:
        options: dict[str, Any] = {"number": table.number} if table.number else {"challenge": table.challenge}
        if table.day:
            options = {"level": table.level, "daily": True, "day": table.day}
        return Unfinished(wire.GAME, options, len(table.pieces))

    def continued(self, table: WalkTheDogTable, earlier: WalkTheDogTable) -> WalkTheDogTable | None:
        if table.challenge != earlier.challenge or earlier.park.solved:
            return None
        # Keep its number or day, even if it was asked for by its letters this time.
        return replace(history.restarted(earlier), number=table.number or earlier.number, day=table.day or earlier.day)

    def view(self, room: Room, table: WalkTheDogTable, fields: RoomFields, world: World) -> WalkTheDogView:
        phase: Phase = "over" if table.park.solved else "playing" if room.seats else "waiting"
        view = _view(phase, fields, table, table.park, _next_number(table.number, room.score.solved))
        return replace(view, cleared_by=history.cleared_by(room, table)) if table.cleared_by else view

    def replay(self, record: WalkTheDogRecord) -> tuple[WalkTheDogView, ...]:
        fields = replay_fields(tuple(map(Member, SEATS, record.solvers, SEATS)))
        table = WalkTheDogTable(record.challenge, record.level, record.number)
        parks = accumulate(record.steps, Park.play, initial=Park.of(record.challenge))
        return tuple(_view("over" if park.solved else "playing", fields, table, park, None) for park in parks)


GAME = WalkTheDog()


def _view(phase: Phase, fields: RoomFields, table: WalkTheDogTable, park: Park, next: int | None) -> WalkTheDogView:
    return WalkTheDogView(
        phase,
        *fields,
        challenge=table.challenge,
        level=table.level,
        number=table.number,
        day=table.day,
        next=next,
        pieces=park.pieces,
        leashes=park.leashes,
        put_by={piece: placed.by for piece, placed in table.pieces.items()},
        problems=park.problems,
        hint=table.hint and table.hint.up_to(table.hint.stage),
    )


def _own_challenge(text: str, world: World) -> WalkTheDogTable:
    letters, solutions, level, conflict = world.ask(Draft(str(Challenge.parse(text))))
    if not solutions:
        message = f"This challenge has no solution. {describe_conflict(conflict)}"
        raise Refused(ErrorCode.NO_SOLUTION, message, "no-solution")
    if len(solutions) > 1:
        message = "This challenge has more than one solution. Add a clue, a cat or the tree."
        raise Refused(ErrorCode.MANY_SOLUTIONS, message, "many-solutions")
    return WalkTheDogTable(letters, level, own=True)


def _changed(room: Room, table: WalkTheDogTable, player: str, action: Action) -> WalkTheDogTable:
    if isinstance(action, wire.Put):
        return history.play(
            room, table, player, wire.Step(action.piece, Placement(walker=action.walker, dog=action.dog))
        )
    if isinstance(action, wire.Lift):
        return history.play(room, table, player, wire.Step(action.piece, None))
    return history.undo(room, table, player) if isinstance(action, wire.Undo) else history.reset(room, table, player)


def _hinted(table: WalkTheDogTable, world: World) -> WalkTheDogTable:
    if table.hint is None:
        return replace(table, hint=replace(world.ask(NextHint(table.park)), stage=1))
    return replace(table, hint=replace(table.hint, stage=min(table.hint.stage + 1, wire.LAST_STAGE)))


def _finish(step: Step, table: WalkTheDogTable) -> None:
    room = step.room
    names = {each.player: each.shown or each.name for each in room.joined if each.player in table.solvers}
    steps = tuple(each.step for each in table.steps)
    score = room.score
    if table.number is not None:
        score = replace(score, solved=tuple(sorted({*score.solved, table.number})))
    earned = Achievements(
        (table.number,) if table.number else (), dailies=(f"{table.day} {table.level}",) if table.day else ()
    )
    score = replace(score, dailies=tuple(dict.fromkeys(score.dailies + earned.dailies))[-DAILIES_KEPT:])
    if earned != Achievements():
        # Someone who has left may have put a piece too.
        putters = dict.fromkeys([*table.solvers, *(placed.by for placed in table.pieces.values())])
        step.add_effect(Achieved(tuple(putters), earned))
    room.table, room.score = replace(table, changes=(), steps=(), solvers=()), score
    record = WalkTheDogRecord(step.world.now, table.challenge, table.level, table.number, tuple(names.values()), steps)
    end_round(step, record, tuple(names))


def _next_number(number: int | None, solved: tuple[int, ...]) -> int | None:
    """The first unsolved challenge after this one, going round to the booklet's start."""
    unsolved = sorted(BOOKLET.keys() - {*solved, number})
    return next((later for later in unsolved if later > (number or 0)), min(unsolved, default=None))
