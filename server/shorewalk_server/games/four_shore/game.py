"""4 Shore, as a room sees it."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol.actions import Action, FreeSeat, Remove
from shorewalk_protocol.errors import Illegal, not_allowed
from shorewalk_protocol.four_shore import wire
from shorewalk_protocol.four_shore.definition import DEFINITION
from shorewalk_protocol.four_shore.position import CREATURES, Position, Result, other, played_through
from shorewalk_protocol.four_shore.rules import WAVES
from shorewalk_protocol.four_shore.wire import Advice, FourShoreOptions, FourShoreRecord, FourShoreView
from shorewalk_protocol.wire import Depends, Hint, Member

from ...rooms.document import Door, Room
from ...rooms.events import Step
from ...rooms.game import ANY_WORLD, Game, read_options, replay_fields
from ...runtime.documents.world import World
from . import clock, exercises, house_bot, offers, play, seats
from .questions import BestMove
from .table import FourShoreTable


def _hint(step: Step, table: FourShoreTable, player: str, action: Hint) -> None:
    creature = play.creature_of(step.room, player)
    if not table.options.hints:
        raise not_allowed("no-hints", "This table plays without hints.")
    play.need_turn(step.room, table, player, play.turn(step.room, table))
    if table.exercise:
        exercises.hint(step, table, table.exercise)
    else:
        hint = table.hint or Advice(step.world.ask(BestMove(table.position.rules, table.moves)), creature)
        step.room.table = replace(table, hint=hint)


_ACTIONS: dict[type, Callable[[Step, FourShoreTable, str, Any], None]] = {
    wire.Place: play.place,
    Hint: _hint,
    wire.Resign: offers.resign,
    wire.Ask: offers.ask,
    wire.Answer: offers.answer,
    wire.WithdrawOffer: offers.withdraw,
    wire.Arrange: seats.arrange,
    wire.AddBot: seats.add_bot,
}


class FourShore(Game[FourShoreTable]):
    definition = DEFINITION
    table_type = FourShoreTable
    actions = _ACTIONS
    house_bots = True
    view = staticmethod(play.view)
    due_at = staticmethod(play.due_at)
    deadline = staticmethod(clock.deadline)
    time_for_turn = staticmethod(clock.time_for_turn)
    under_way = staticmethod(seats.under_way)
    seats = CREATURES

    def set_up(self, options: dict[str, Any], world: World) -> FourShoreTable:
        chosen = read_options(options, FourShoreOptions)
        if chosen.exercise is not None:
            return exercises.new_table(chosen.exercise, chosen)
        position = played_through(Position.start(chosen.to_rules()), chosen.opening)
        if position.result is not None:
            raise Illegal("The opening ends the game.", "game-over")
        kept = {name: getattr(chosen, name) for name in ("free_takebacks", "hints", "early_move")}
        return play.new_table(
            replace(chosen.of_the_game(), opening=position.moves, **kept), chosen.starts or "starfish"
        )

    def options_after(self, table: FourShoreTable, options: dict[str, Any]) -> dict[str, Any]:
        if table.exercise or options.get("exercise") is not None:
            return options
        return {"starts": seats.next_to_start(table)} | options

    def begin(self, step: Step, table: FourShoreTable, player: str) -> None:
        if table.exercise:
            exercises.seat(step, player)

    def clear(self, step: Step, table: FourShoreTable) -> None:
        if table.exercise:
            seats.remove_house_bots(step)

    def check_action(self, room: Room, action: Action) -> None:
        if isinstance(action, FreeSeat | Remove) and action.player == room.seats.get("crab"):
            seats.need_no_exercise(room.table)

    def waits_for(self, room: Room, table: FourShoreTable) -> tuple[str | None, str | None]:
        if table.exercise:
            # An exercise keeps nobody waiting, so it makes no news, and lists do not mark its room.
            return None, None
        return play.turn(room, table) or play.early_turn(room, table), other(table.offer.by) if table.offer else None

    def shown_since(self, room: Room, table: FourShoreTable, player: str, what: Depends) -> int | None:
        return table.offered_at if table.offer else None

    def reseated(self, room: Room, table: FourShoreTable, world: World) -> FourShoreTable:
        # An offer was made to whoever sat there before. The clocks wait while a seat is empty.
        running = play.turn(room, table) if table.moves_played >= 2 else None
        return replace(table, offer=None, time_left=clock.charged(table, world, running), since=world.uptime)

    def renamed(self, table: FourShoreTable, old: str, new: Member) -> FourShoreTable:
        played_by = (replace(new, seat=each.seat) if each.player == old else each for each in table.played_by)
        return replace(table, played_by=tuple(played_by))

    def names(self, table: FourShoreTable) -> list[tuple[str, str]]:
        return [(each.player, each.name) for each in table.played_by if each.level is None]

    def is_own_work(self, table: FourShoreTable) -> bool:
        return table.options.area not in (None, WAVES.area) or (bool(table.options.opening) and not table.exercise)

    def resumed(self, table: FourShoreTable, stopped_at: int, uptime: int) -> FourShoreTable:
        return replace(table, since=uptime - max(0, stopped_at - table.since))

    def moved(self, before: FourShoreTable, table: FourShoreTable) -> FourShoreTable:
        """If the table is one move on, play that on the cached position, so that its view need not replay the game."""
        if table.moves[:-1] == before.moves != table.moves:
            table.__dict__["position"] = before.position.play(table.moves[-1])
        return table

    def when_due(self, step: Step, table: FourShoreTable) -> None:
        creature = play.turn(step.room, table)
        assert creature is not None, "nothing is due unless a game is being played"
        if table.exercise and table.exercise.astray is None:
            exercises.defend(step, table, table.exercise)
        elif play.level_at(step.room, creature):
            house_bot.take_turn(step, table, creature)
        else:
            play.finish(step, table, Result(other(creature), "time"))

    def replay(self, record: FourShoreRecord) -> tuple[FourShoreView, ...]:
        players = (Member("starfish", record.starfish, "starfish"), Member("crab", record.crab, "crab"))
        tables = [FourShoreTable(record.options, record.first, ())]
        for move in record.moves:
            tables.append(play.table_at(tables[-1], tables[-1].position.play(move), None, None, 0))
        tables[-1] = replace(tables[-1], result=record.result)
        room = Room("", 0, "", Door("", "", "", ("", "", "")), None, 0, seats={seat: seat for seat in CREATURES})
        return tuple(play.view(room, table, replay_fields(players), ANY_WORLD) for table in tables)


GAME = FourShore()
