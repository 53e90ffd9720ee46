"""Adding, seating and removing a room's members."""

from collections.abc import Container, Mapping
from typing import TypeVar

from msgspec.structs import replace

from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.wire import Member

from .document import Room

T = TypeVar("T")

# So many of those who left are remembered, with their receipts.
DEPARTURES_KEPT = 16
# Everyone who has played in a room is remembered, so that their name can be found. Past so many it takes no newcomer.
MOST_FORMER = 5000


def with_member(room: Room, member: Member) -> Room:
    """The room with this member added, or changed in place."""
    if room.member(member.player) is None:
        return _admitted(room, member)
    return replace(room, members=tuple(member if each.player == member.player else each for each in room.members))


def _admitted(room: Room, member: Member) -> Room:
    player = member.player
    if len(room.former) >= MOST_FORMER and not (member.level or player == room.host or player in room.former):
        raise not_allowed("room-full", f"This room has had {MOST_FORMER:,} players, and takes no more. Make a new one.")
    if wins := room.departed_wins.get(player):
        room = replace(room, score=replace(room.score, wins={**room.score.wins, player: wins}))
    # This player may have been here before and had their receipts dropped, so acts from back then must be refused.
    if room.receipts_dropped_at and player not in room.departed and player != room.host and not member.level:
        room = replace(room, receipts_since={**room.receipts_since, player: room.receipts_dropped_at})
    return replace(
        room,
        members=(*room.members, member),
        trial=room.trial and (player == room.host or member.level is not None),
        knocks=tuple(knock for knock in room.knocks if knock.player != player),
        former={**room.former, player: ""} if player in room.former else room.former,
        departed=without_key(room.departed, player),
        departed_wins=without_key(room.departed_wins, player),
    )


def with_seats(room: Room, seats: Mapping[str, str]) -> Room:
    """The room with exactly these players seated."""
    members = tuple(replace(member, seat=seats.get(member.player)) for member in room.members)
    return replace(room, members=members, standing=tuple(player for player in room.standing if player not in seats))


def seating(room: Room) -> dict[str, str]:
    return {member.player: member.seat for member in room.members if member.seat is not None}


def free_seat(room: Room, seats: tuple[str, ...]) -> str | None:
    return next((seat for seat in seats if room.seated(seat) is None), None)


def without_member(room: Room, player: str, reason: str) -> Room:
    """The room with no trace of this player but why they went, their wins and their receipts."""
    leaver, departed = room.member(player), room.departed
    # A house bot never comes back, and must not push a person out of the few who are remembered.
    if leaver is None or leaver.level is None:
        departed = dict([*without_key(departed, player).items(), (player, reason)][-DEPARTURES_KEPT:])
    members = tuple(member for member in room.members if member.player != player)
    remembered = {room.host, *departed, *(member.player for member in members)}
    receipts, keys = _only(room.receipts, remembered), room.keys
    return replace(
        room,
        members=members,
        departed=departed,
        former={player: "", **room.former} if player in room.movers else room.former,
        departed_wins=_only({**room.departed_wins, **room.score.wins}, departed),
        receipts=receipts,
        receipts_dropped_at=room.version if len(receipts) < len(room.receipts) else room.receipts_dropped_at,
        receipts_since=_only(room.receipts_since, remembered),
        keys=replace(keys, kept=without_key(keys.kept, player), seats=without_key(keys.seats, player)),
        score=replace(room.score, wins=without_key(room.score.wins, player)),
        movers=tuple(each for each in room.movers if each != player),
        claims=tuple(claim for claim in room.claims if player not in (claim.player, claim.of)),
        claimed_at=without_key(room.claimed_at, player),
        vouched_as={new: old for new, old in room.vouched_as.items() if player not in (new, old)},
        standing=tuple(each for each in room.standing if each != player),
        invited=tuple(each for each in room.invited if each != player),
        profiles=without_key(room.profiles, player),
        preferences=without_key(room.preferences, player),
        notices=without_key(room.notices, player),
    )


def _only(mapping: Mapping[str, T], players: Container[str]) -> dict[str, T]:
    return {player: value for player, value in mapping.items() if player in players}


def without_key(mapping: Mapping[str, T], player: str) -> dict[str, T]:
    return {key: value for key, value in mapping.items() if key != player}
