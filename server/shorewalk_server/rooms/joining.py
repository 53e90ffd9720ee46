"""Getting into a room: by one of its codes, or as someone who belongs to it."""

from msgspec.structs import replace

from shorewalk_protocol.errors import Refused, not_allowed
from shorewalk_protocol.text import quoted
from shorewalk_protocol.wire import AtClub, Member

from ..runtime.documents.world import World
from .commands import Join
from .document import Room
from .games import game_of
from .keys import is_replaced, seat_codes, unknown_code, with_kept_codes
from .members import free_seat, with_member
from .profiles import shown_name, with_profile
from .returning import former_host, replace_member

# Joining keeps a room from expiring. To save writes, a join that changes nothing else is stored once a day at most.
VISIT_NOTED_AFTER = 24 * 3600 * 1000


def not_a_member() -> Refused:
    # The same words whether or not the room exists.
    return not_allowed("not-a-member", "You are not a member of this room. Join it with its play code.")


def join(room: Room, command: Join, world: World) -> Room:
    """The room with this player in it. It is the same object where nothing had to change."""
    player, code, keys = command.player, command.code, room.keys
    if room.club is not None and room.member(player) is None:
        _check_club_watcher(room.club.shown, command)
        return room
    if code == keys.watch:
        return room
    if command.watch_code_only:
        raise not_watch_code()
    if command.watch:
        _check_watcher(room, player, code)
        return room
    joined = with_profile(room, player, command.profile)
    newcomer = Member(player, command.name, None, command.bot)
    owner = next((owner for owner, its_code in seat_codes(room, world).items() if its_code == code), None)
    if player == former_host(room, world):
        joined = replace(replace_member(joined, room.host, newcomer), takeover=None)
    elif code is None:
        if not room.knows(player):
            raise not_a_member()
    elif code == keys.recovery:
        _check_merge(room, room.host, command)
        joined = replace_member(joined, room.host, newcomer)
        joined = replace(joined, takeover=None) if room.takeover else joined
    elif owner is not None:
        _check_merge(room, owner, command)
        joined = replace_member(joined, owner, newcomer)
        if owner != player:
            # If the reply is lost, the same join must work again.
            joined = replace(joined, keys=with_kept_codes(joined.keys, player, code))
    elif code != keys.play and code not in keys.kept.get(player, ()):
        raise unknown_code("code-replaced" if is_replaced(keys, code) else None)
    joined = _add_or_update_member(joined, newcomer, world)
    if player in joined.invited:
        joined = replace(joined, invited=tuple(each for each in joined.invited if each != player))
    # The difference can be negative, since the clock may have been wrong when the room was last used.
    if joined is room and abs(world.now - room.active_at) > VISIT_NOTED_AFTER:
        return replace(room, active_at=world.now)
    return joined


def _check_club_watcher(club: AtClub, command: Join) -> None:
    if command.code is not None:
        raise not_allowed("club-table", "This link is for a table in a club. Open the club's own link instead.")
    if not command.watch or club.room not in command.joined:
        raise not_a_member()
    if not club.may_be_watched:
        raise not_allowed("puzzle-for-all", "Nobody can watch the tables of a puzzle for all until it has ended.")


def _check_watcher(room: Room, player: str, code: str | None) -> None:
    if not room.knows(player):
        if code is None:
            raise not_a_member()
        if code == room.keys.play and room.locked:
            raise _locked()
    if code not in (None, room.keys.play, *room.keys.kept.get(player, ())):
        raise unknown_code()


def _check_merge(room: Room, owner: str, command: Join) -> None:
    """Ann's link may have been opened on Ben's tablet. Making the two one player cannot be undone."""
    player = command.player
    if command.merge or owner in (player, room.vouched_as.get(player)):
        return
    if player in room.movers or player in room.score.wins or player in room.departed_wins:
        member = room.member(owner)
        whose = quoted(member.name) if member else "the host"
        message = (
            f"This link is for {whose}, and you have played in this room yourself. It would make you two one player."
        )
        raise not_allowed("would-merge", message)


def not_watch_code() -> Refused:
    return not_allowed("not-watch-code", "This is not a room's watch code.")


def _locked() -> Refused:
    return not_allowed("locked", "This room is locked. Ask its host to unlock it.")


def _add_or_update_member(room: Room, newcomer: Member, world: World) -> Room:
    known = room.member(newcomer.player)
    if known is None and newcomer.player != room.host:
        if room.locked:
            raise _locked()
        if len(room.members) >= world.limits.members_per_room:
            raise not_allowed("room-full", f"This room is full, with {len(room.members)} members. Use the watch link.")
    seat = known.seat if known else None
    if seat is None and newcomer.player not in room.standing:
        seat = free_seat(room, game_of(room).seats)
    member = replace(newcomer, seat=seat, name=shown_name(room, newcomer.player) or newcomer.name)
    return room if member == known else with_member(room, member)
