"""A standing bot in a room: it is invited, and it may decline."""

from msgspec import Struct

from shorewalk_protocol.actions import Decline
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.wire import Declination

from .document import Profile
from .events import Step
from .held import contents_of
from .members import add_member, free_seats, need_host, need_member, need_no_game, need_space, remove_member, set_seats
from .profiles import set_name, set_profile


class InvitedBot(Struct, frozen=True):
    """The standing bot whose code a request held."""

    player: str
    name: str
    profile: Profile


def unknown_bot() -> Refused:
    message = "No bot has this code. It may be mistyped, or replaced: ask the bot's author for its link."
    return Refused(ErrorCode.UNKNOWN_CODE, message, "no-such-bot")


def invite_bot(step: Step, player: str, bot: InvitedBot | None) -> None:
    """Bring a standing bot into the room, and seat it. `bot` is None if the code was no bot's."""
    room = step.room
    need_host(room, player)
    if bot is None:
        raise unknown_bot()
    if bot.player == player:
        raise not_allowed("own-bot", "This is your own bot code. Someone else has to use it.")
    if room.seat_of(bot.player) is not None:
        return
    seat = _clear_a_seat(step) if contents_of(room).seats else None
    if bot.player not in room.members:
        need_space(step)
    add_member(step, bot.player, bot.name)
    set_profile(step, bot.player, bot.profile)
    set_name(step, bot.player, bot.name)
    set_seats(step, {bot.player: seat})
    if not room.members[bot.player].invited:
        step.note("invited", bot.player)
    room.update(bot.player, bot=True, invited=True)


def _clear_a_seat(step: Step) -> str:
    room, game = step.room, contents_of(step.room)
    if free := free_seats(room, game.seats):
        # The first seat is left for a host who is yet to join.
        return free[1] if len(free) > 1 and room.member(room.host) is None else free[0]
    for member in room.joined:
        if member.level and member.seat:
            need_no_game(game.under_way(room, room.table))
            remove_member(step, member.player, "removed")
            return member.seat
    raise not_allowed("no-free-seat", "Every seat is taken. Free one for the bot first.")


def decline(step: Step, player: str, action: Decline) -> None:
    room, member = step.room, need_member(step.room, player)
    if not member.bot or player == room.host:
        raise not_allowed("cannot-decline", "Only a bot can decline, and not one that is the host.")
    # A bot that was seated in the middle of a game may decline. One that has moved may not, or it could dodge a loss.
    need_no_game(member.seat is not None and member.has_played and contents_of(room).under_way(room, room.table))
    remove_member(step, player, "left")
    room.declined = Declination(member.name, action.reason)
