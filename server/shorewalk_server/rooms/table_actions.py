"""What members do at any table: change the game, sit, get up, leave."""

from shorewalk_protocol.actions import FreeSeat, Import, Leave, Sit, Switch
from shorewalk_protocol.errors import not_allowed

from .document import Room
from .events import Step
from .game import game_named, new_table, next_round, note_play
from .held import GAME_AT, GAMES, contents_of
from .members import (
    free_seats,
    need_host,
    need_member,
    need_no_game,
    need_seat_or_host,
    remove_member,
    seat_only,
    set_seats,
)
from .records import add_record, checked_record, record_bytes

# A room keeps more unfinished tables than the booklet has challenges. Each is charged as `PUT_AWAY_BYTES`.
TABLES_KEPT, PUT_AWAY_BYTES = 120, 300


def switch(step: Step, player: str, action: Switch) -> None:
    """Switch to another game or challenge. Work on the old table is put away, and any on the new one is resumed."""
    room, old_game = step.room, contents_of(step.room)
    need_seat_or_host(room, player)
    need_no_game(old_game.under_way(room, room.table))
    game, put_away = game_named(GAMES, action.game), []
    options = game.options_after(room.table, action.options or {}) if game is old_game else action.options
    table = new_table(game, options, step.world)
    for earlier in room.table, *room.put_away:
        if type(earlier) is type(table) and (resumed := game.continued(table, earlier)):
            table = resumed
        elif kept := GAME_AT[type(earlier)].put_away(earlier):
            put_away.append(kept)
    if len(put_away) > TABLES_KEPT:
        message = f"This room keeps {TABLES_KEPT} unfinished challenges. Finish one, or start one over, to make room."
        raise not_allowed("too-many-unfinished", message)
    step.cost += PUT_AWAY_BYTES * (len(put_away) > len(room.put_away))
    room.put_away = tuple(put_away)
    seats = room.seats
    old_game.clear(step, room.table)
    next_round(step, table)
    if game is not old_game or room.seats != seats:
        # Those who were playing go on playing, in the order of their seats, and people come before house bots.
        members = [each for each in room.joined if not each.stood_up and (game.house_bots or not each.level)]
        order = [*old_game.seats, None]
        members.sort(key=lambda member: (order.index(member.seat), member.level is not None))
        seat_only(step, {member.player: seat for member, seat in zip(members, game.seats, strict=False)})
    game.begin(step, table, player)


def sit(step: Step, player: str, action: Sit) -> None:
    if need_member(step.room, player).seat is not None:
        raise not_allowed("seated", "You have a seat already.")
    if not (free := free_seats(step.room, contents_of(step.room).seats)):
        raise not_allowed("no-free-seat", "Every seat is taken.")
    set_seats(step, {player: free[0]})


def vacate_seat(step: Step, player: str, action: FreeSeat) -> None:
    room, whose = step.room, player if action.player is None else action.player
    if whose != player:
        need_host(room, player)
    member = need_member(room, whose)
    if member.seat is None:
        raise not_allowed("not-seated", "That member has no seat to free.")
    if member.level is not None:
        remove_member(step, whose, "removed")
    else:
        _need_free_to_leave(room, player)
        room.update(whose, stood_up=True)
        set_seats(step, {whose: None})


def leave(step: Step, player: str, action: Leave) -> None:
    room = step.room
    if player == room.host:
        raise not_allowed("host-stays", "The host cannot leave. Hand the room over first, or delete it.")
    # Someone who has not played may always leave: a link seats a newcomer unasked, perhaps in a game that has begun.
    if room.members[player].seat is not None and room.members[player].has_played:
        _need_free_to_leave(room, player)
    remove_member(step, player, "left")


def _need_free_to_leave(room: Room, player: str) -> None:
    # An empty seat stops the clock, which would let a player dodge a loss.
    need_no_game(player != room.host and contents_of(room).under_way(room, room.table))


def import_record(step: Step, player: str, action: Import) -> None:
    need_seat_or_host(step.room, player)
    record = checked_record(action.text)
    add_record(step, record, ())
    note_play(step)
    step.cost += record_bytes(record)
