"""Adding, seating and removing a room's members, and checking that a member may do something."""

from collections.abc import Mapping

from msgspec.structs import replace

from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.text import quoted

from .document import Leaver, Member, Room
from .events import Step

# So many of those who left are remembered with their receipts.
DEPARTURES_KEPT = 16
# Everyone who has played in a room is remembered, so that their name can be erased. At this many, it takes no newcomer.
MOST_FORMER = 5000


def add_member(step: Step, player: str, name: str, *, bot: bool = False, level: str | None = None) -> None:
    """Add a member, with no seat. This does nothing for someone who has joined already."""
    room = step.room
    if room.member(player):
        return
    member = room.members.pop(player, None) or (Member(player) if level else _returning_or_new(step, player))
    room.members[player] = replace(member, name=name, bot=bot, level=level, came_at=step.world.now)
    room.trial = room.trial and (player == room.host or level is not None)
    room.update_door(comebacks=tuple(each for each in room.door.comebacks if each.player != player))
    step.note("came", player)


def _returning_or_new(step: Step, player: str) -> Member:
    room, leaver = step.room, step.room.former.get(player)
    if leaver is None and len(room.former) >= MOST_FORMER:
        raise not_allowed("room-full", f"This room has had {MOST_FORMER:,} players, and takes no more. Make a new one.")
    if leaver is not None:
        room.former = {each: its for each, its in room.former.items() if each != player}
        if leaver.named:
            room.former[player] = Leaver(named=True)
        if leaver.successor:
            step.note("revoked")
        if leaver.reason:
            kept = {"wins": leaver.wins, "receipts": leaver.receipts, "receipts_since": leaver.receipts_since}
            return replace(Member(player, has_played=leaver.has_played), **kept)
    # This player may have been here before and had their receipts dropped, so acts from back then must be refused.
    return Member(player, receipts_since=room.receipts_dropped_at, has_played=bool(leaver and leaver.has_played))


def remove_member(step: Step, player: str, reason: str) -> None:
    room = step.room
    member = room.members.pop(player)
    room.update_door(comebacks=tuple(each for each in room.door.comebacks if player not in (each.player, each.of)))
    set_seats(step, {})
    step.note("left", player)
    # A house bot never comes back, and must not push a person out of the few who are remembered.
    if member.level:
        return
    room.former = former = room.former.copy()
    known = former.pop(player, Leaver())
    former[player] = Leaver(
        known.named or member.has_played,
        known.successor,
        reason,
        member.wins,
        member.receipts,
        member.receipts_since,
        member.has_played,
    )
    for earliest in [each for each, its in former.items() if its.reason][:-DEPARTURES_KEPT]:
        leaver = former.pop(earliest)
        if leaver.receipts:
            room.receipts_dropped_at = room.version
        if leaver.named:
            former[earliest] = Leaver(True, leaver.successor, has_played=leaver.has_played)


def set_seats(step: Step, changes: Mapping[str, str | None]) -> None:
    """Give each of these players a seat, or none. The caller sees to it that no two end up in one."""
    room = step.room
    for player, seat in changes.items():
        room.update(player, seat=seat, stood_up=seat is None and room.members[player].stood_up)
    seats = {member.seat: player for player, member in room.members.items() if member.seat}
    if seats != room.seats:
        room.seats, room.declined = seats, None
        step.note("seats")


def seat_only(step: Step, seats: Mapping[str, str]) -> None:
    """Seat exactly these players, and nobody else."""
    set_seats(step, dict.fromkeys(step.room.seats.values()) | dict(seats))


def free_seats(room: Room, seats: tuple[str, ...]) -> list[str]:
    return [seat for seat in seats if seat not in room.seats]


def need_space(step: Step) -> None:
    if (count := len(step.room.joined)) >= step.world.limits.members_per_room:
        raise not_allowed("room-full", f"This room is full, with {count} members. Use the watch link.")


def need_seat(room: Room, player: str) -> str:
    seat = room.seat_of(player)
    if seat is None:
        raise not_allowed("not-seated", "Only someone with a seat can do that.")
    return seat


def need_seat_or_host(room: Room, player: str) -> None:
    if player != room.host:
        need_seat(room, player)


def need_host(room: Room, player: str) -> None:
    if player != room.host:
        raise not_allowed("not-host", "Only the room's host can do that.")


def need_no_game(under_way: bool) -> None:
    if under_way:
        raise not_allowed("under-way", "A game is under way. Finish it, or resign, first.")


def need_member(room: Room, player: str) -> Member:
    member = room.member(player)
    if member is None:
        raise not_allowed("no-such-member", f"{quoted(player)} is not a member of this room.")
    return member
