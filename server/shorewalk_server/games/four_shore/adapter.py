"""4 Shore, as a room sees it."""

from collections.abc import Callable
from typing import Any, cast

from msgspec.structs import replace

from shorewalk_protocol.errors import Illegal, not_allowed
from shorewalk_protocol.four_shore import wire
from shorewalk_protocol.four_shore.definition import DEFINITION
from shorewalk_protocol.four_shore.position import CREATURES, Position, Result, other, played_through
from shorewalk_protocol.four_shore.rules import WAVES
from shorewalk_protocol.four_shore.wire import Advice, BotLevel, FourShoreOptions, FourShoreRecord, FourShoreView
from shorewalk_protocol.wire import Depends, Hint, Member, Phase

from ...rooms.document import Room, Stepped
from ...rooms.game import Game, RoomFields, need_turn, note_move, phase_of, read_options, replay_fields, room_fields
from ...runtime.documents.world import World
from . import clock, house_bot, offers, play, seats
from .questions import BestMove
from .table import FourShoreTable, reuse_position


def _place(room: Room, table: FourShoreTable, player: str, action: wire.Place, world: World) -> Stepped:
    need_turn(room, player, play.turn(room, table) or play.early_turn(room, table), table.result is not None)
    return play.place(room if player in room.movers else note_move(room, player), table, action.cell, world)


def _hint(room: Room, table: FourShoreTable, player: str, action: Hint, world: World) -> Stepped:
    creature = play.creature_of(room, player)
    if not table.options.hints:
        raise not_allowed("no-hints", "This table plays without hints.")
    need_turn(room, player, play.turn(room, table), table.result is not None)
    hint = table.hint or Advice(world.ask(BestMove(table.position.rules, table.moves)), creature)
    return Stepped(replace(room, table=replace(table, hint=hint)))


_ACTIONS: dict[type, Callable[[Room, FourShoreTable, str, Any, World], Stepped]] = {
    wire.Place: _place,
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
    house_bots = True
    under_way = staticmethod(seats.under_way)
    deadline = staticmethod(clock.deadline)
    reuse = staticmethod(reuse_position)
    seats = CREATURES

    def set_up(self, options: dict[str, Any], world: World) -> FourShoreTable:
        chosen = read_options(options, FourShoreOptions)
        position = played_through(Position.start(chosen.to_rules()), chosen.opening)
        if position.result is not None:
            raise Illegal("The opening ends the game.", "game-over")
        kept = {name: getattr(chosen, name) for name in ("free_takebacks", "hints", "early_move")}
        return play.new_table(
            replace(chosen.of_the_game(), opening=position.moves, **kept), chosen.starts or "starfish"
        )

    def act(self, room: Room, table: FourShoreTable, player: str, action: Any, world: World) -> Stepped:
        return _ACTIONS[type(action)](room, table, player, action, world)

    def status(self, room: Room, table: FourShoreTable) -> tuple[bool, str | None, str | None]:
        turn = play.turn(room, table) or play.early_turn(room, table)
        return table.result is not None, turn, other(table.offer.by) if table.offer else None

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
        return table.options.area not in (None, WAVES.area) or bool(table.options.opening)

    def resumed(self, table: FourShoreTable, stopped_at: int, uptime: int) -> FourShoreTable:
        return replace(table, since=uptime - max(0, stopped_at - table.since))

    def due_at(self, room: Room, table: FourShoreTable) -> int | None:
        for member in room.members:
            if member.level is not None and member.seat is not None and member.seat == play.turn(room, table):
                return table.since
        return clock.deadline(table) if table.time_left else None

    def when_due(self, room: Room, table: FourShoreTable, world: World) -> Stepped:
        creature = play.turn(room, table)
        assert creature is not None, "nothing is due unless a game is being played"
        level = play.member_at(room, creature).level
        if level is None:
            return play.finish(room, table, Result(other(creature), "time"), world)
        return house_bot.take_turn(room, table, cast(BotLevel, level), world)

    def view(self, room: Room, table: FourShoreTable, world: World) -> FourShoreView:
        shown = clock.shown(table, world) if table.time_left else None
        view = _view(table, phase_of(room, table.result is not None, 2), room_fields(room), shown)
        if table.played_by and any(room.seat_of(member.player) != member.seat for member in table.played_by):
            return replace(view, played_by=table.played_by)
        if view.turn is None and (early := play.early_turn(room, table)):
            return replace(view, turn=early, legal=table.position.legal)
        return view

    def replay(self, record: FourShoreRecord) -> tuple[FourShoreView, ...]:
        players = (Member("starfish", record.starfish, "starfish"), Member("crab", record.crab, "crab"))
        fields = replay_fields(players)
        tables = [FourShoreTable(record.options, record.first, ())]
        for move in record.moves:
            tables.append(tables[-1].at(tables[-1].position.play(move), None, None, 0))
        last = _view(replace(tables.pop(), result=record.result), "over", fields, None)
        return (*(_view(table, "playing", fields, None) for table in tables), last)


ADAPTER = FourShore()


def _view(table: FourShoreTable, phase: Phase, fields: RoomFields, clock: wire.Clock | None) -> FourShoreView:
    position, playing = table.position, phase == "playing"
    return FourShoreView(
        phase,
        *fields,
        table.options,
        position.rules.area,
        table.first,
        position.turn if playing else None,
        table.moves,
        position.legal if playing else (),
        table.result,
        position.line,
        table.offer,
        clock,
        table.hint,
        (),
        None if table.offer else table.withdrawn,
    )
