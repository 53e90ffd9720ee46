"""A standing bot in a room: it is invited, and it may decline."""

from msgspec.structs import replace

from shorewalk_protocol.actions import Decline
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.wire import Declination, Member

from ..runtime.documents.world import World
from .commands import InvitedBot
from .document import Room
from .game import need_host, need_member, need_no_game
from .games import game_of
from .members import with_member, without_member
from .profiles import with_profile


def unknown_bot() -> Refused:
    message = "No bot has this code. It may be mistyped, or replaced: ask the bot's author for its link."
    return Refused(ErrorCode.UNKNOWN_CODE, message, "no-such-bot")


def invite_bot(room: Room, player: str, bot: InvitedBot | None, world: World) -> Room:
    """`bot` is None if the code was no bot's."""
    need_host(room, player)
    if bot is None:
        raise unknown_bot()
    if bot.player == player:
        raise not_allowed("own-bot", "This is your own bot code. Someone else has to use it.")
    if room.seat_of(bot.player) is not None:
        return room
    # A club has members, and no seats.
    room, seat = _with_free_seat(room) if game_of(room).seats else (room, None)
    if room.member(bot.player) is None and len(room.members) >= world.limits.members_per_room:
        raise not_allowed("room-full", f"This room is full, with {len(room.members)} members.")
    room = with_member(with_profile(room, bot.player, bot.profile), Member(bot.player, bot.name, seat, bot=True))
    return replace(
        room,
        invited=tuple(dict.fromkeys([*room.invited, bot.player])),
        standing=tuple(each for each in room.standing if each != bot.player),
    )


def _with_free_seat(room: Room) -> tuple[Room, str]:
    game = game_of(room)
    if free := [seat for seat in game.seats if room.seated(seat) is None]:
        # The first seat is left for a host who is yet to join.
        return room, free[1] if len(free) > 1 and room.member(room.host) is None else free[0]
    for member in room.members:
        if member.level and member.seat:
            need_no_game(game.under_way(room, room.table))
            return without_member(room, member.player, "removed"), member.seat
    raise not_allowed("no-free-seat", "Every seat is taken. Free one for the bot first.")


def decline(room: Room, player: str, action: Decline, world: World) -> Room:
    member = need_member(room, player)
    if not member.bot or player == room.host:
        raise not_allowed("cannot-decline", "Only a bot can decline, and not one that is the host.")
    # It may have been seated in the middle of a game. Once it has moved, it cannot dodge a loss by this.
    need_no_game(member.seat is not None and player in room.movers and game_of(room).under_way(room, room.table))
    return replace(without_member(room, player, "left"), declined=Declination(member.name, action.reason))
