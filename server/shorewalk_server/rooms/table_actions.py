"""What members do at any table: change the game, sit, get up, leave."""

from msgspec.structs import replace

from shorewalk_protocol.actions import FreeSeat, Leave, MoveSeat, Sit, Switch
from shorewalk_protocol.errors import not_allowed

from ..runtime.documents.world import World
from .document import Room, SeatCode
from .game import need_host, need_member, need_no_game, need_seat_or_host, next_round
from .games import game_at, game_of, set_up
from .keys import SEAT_CODE_LIFE
from .members import free_seat, seating, with_seats, without_key, without_member

TABLES_KEPT = 5


def switch(room: Room, player: str, action: Switch, world: World) -> Room:
    need_seat_or_host(room, player)
    old_game = game_of(room)
    if not old_game.seats:
        raise not_allowed("club", "A club stays a club. Challenge a member to get a table.")
    need_no_game(old_game.under_way(room, room.table))
    room = _with_table(room, set_up(action.game, action.options, world))
    game = game_of(room)
    if game is old_game:
        return room
    # Those who were playing go on playing, in the order of their seats, and people come before house bots.
    candidates = [
        each for each in room.members if each.player not in room.standing and (game.house_bots or not each.level)
    ]
    order = [*old_game.seats, None]
    candidates.sort(key=lambda member: (order.index(member.seat), member.level is not None))
    return with_seats(room, {member.player: seat for member, seat in zip(candidates, game.seats, strict=False)})


def _with_table(room: Room, table: object) -> Room:
    """The next round at this table. Work on the old one is put away, and earlier work on this one is continued."""
    game, put_away = game_at(table), []
    for earlier in room.table, *room.put_away:
        if type(earlier) is type(table) and (resumed := game.continued(table, earlier)):
            table = resumed
        elif kept := game_at(earlier).put_away(earlier):
            put_away.append(kept)
    return replace(next_round(room, table), put_away=tuple(put_away[:TABLES_KEPT]))


def sit(room: Room, player: str, action: Sit, world: World) -> Room:
    if need_member(room, player).seat is not None:
        raise not_allowed("seated", "You have a seat already.")
    seat = free_seat(room, game_of(room).seats)
    if seat is None:
        raise not_allowed("no-free-seat", "Every seat is taken.")
    return with_seats(room, {**seating(room), player: seat})


def vacate_seat(room: Room, player: str, action: FreeSeat, world: World) -> Room:
    whose = player if action.player is None else action.player
    if whose != player:
        need_host(room, player)
    member = need_member(room, whose)
    if member.seat is None:
        raise not_allowed("not-seated", "That member has no seat to free.")
    if member.level is not None:
        return without_member(room, whose, "removed")
    _need_free_to_leave(room, player)
    return replace(with_seats(room, without_key(seating(room), whose)), standing=(*room.standing, whose))


def leave(room: Room, player: str, action: Leave, world: World) -> Room:
    if player == room.host:
        raise not_allowed("host-stays", "The host cannot leave. Hand the room over first, or delete it.")
    # The link seats a newcomer unasked, perhaps behind the host's first move.
    if room.seat_of(player) is not None and player in room.movers:
        _need_free_to_leave(room, player)
    return without_member(room, player, "left")


def _need_free_to_leave(room: Room, player: str) -> None:
    # An empty seat stops the clock, which would let a player dodge a loss.
    need_no_game(player != room.host and game_of(room).under_way(room, room.table))


def move_seat(room: Room, player: str, action: MoveSeat, world: World) -> Room:
    need_member(room, player)
    seats = {**room.keys.seats, player: SeatCode(world.new_code(), world.now + SEAT_CODE_LIFE)}
    return replace(room, keys=replace(room.keys, seats=seats))
