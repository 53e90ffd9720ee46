"""Getting into a room, and getting one's place back."""

from msgspec.structs import replace

from shorewalk_protocol.actions import ClaimSeat, Vouch
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.text import quoted
from shorewalk_protocol.wire import Claim, Member

from ..documents.world import World
from .commands import Join
from .document import Room
from .game import need_member, need_seat_or_host
from .games import game_at, game_of
from .keys import seat_codes, with_kept_codes
from .members import free_seat, with_member, without_key, without_member

# Joining keeps a room from expiring. To save writes, a join that changes nothing else is stored once a day at most.
VISIT_NOTED_AFTER = 24 * 3600 * 1000


def unknown_code() -> Refused:
    message = "No room has this code. It may be mistyped, or replaced, or the room may be gone: ask for a new link."
    return Refused(ErrorCode.UNKNOWN_CODE, message)


def not_a_member() -> Refused:
    # The same words whether or not the room exists.
    return not_allowed("not-a-member", "You are not a member of this room. Join it with its play code.")


def join(room: Room, command: Join, world: World) -> Room:
    """The room with this player in it. It is the same object where nothing had to change."""
    player, code, keys = command.player, command.code, room.keys
    if code == keys.watch:
        return room
    if command.watch:
        _check_watcher(room, player, code)
        return room
    newcomer = Member(player, command.name, None, command.bot)
    owner = next((owner for owner, its_code in seat_codes(room, world.now).items() if its_code == code), None)
    joined = room
    if code is None:
        if not room.knows(player):
            raise not_a_member()
    elif code == keys.recovery:
        _check_merge(room, room.host, command)
        joined = _replace_member(room, room.host, newcomer)
    elif owner is not None:
        _check_merge(room, owner, command)
        joined = _replace_member(room, owner, newcomer)
        if owner != player:
            # If the reply is lost, the same join must work again.
            joined = replace(joined, keys=with_kept_codes(joined.keys, player, code))
    elif code != keys.play and code not in keys.kept.get(player, ()):
        raise unknown_code()
    joined = _add_or_update_member(joined, newcomer, world)
    # The difference can be negative, since the clock may have been wrong when the room was last used.
    if joined is room and abs(world.now - room.active_at) > VISIT_NOTED_AFTER:
        return replace(room, active_at=world.now)
    return joined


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


def _locked() -> Refused:
    return not_allowed("locked", "This room is locked. Ask its host to unlock it.")


def _add_or_update_member(room: Room, newcomer: Member, world: World) -> Room:
    known = room.member(newcomer.player)
    if known is None and newcomer.player != room.host:
        if room.locked:
            raise _locked()
        if len(room.members) >= world.most_members:
            raise not_allowed("room-full", f"This room is full, with {len(room.members)} members. Use the watch link.")
    seat = known.seat if known else None
    if seat is None and newcomer.player not in room.standing:
        seat = free_seat(room, game_of(room).seats)
    member = replace(newcomer, seat=seat)
    return room if member == known else with_member(room, member)


def _replace_member(room: Room, old: str, new: Member) -> Room:
    """`new` takes the place of the player `old`, who is gone afterwards."""
    if old == new.player:
        return room
    room = _transfer_place(room, old, new)
    return without_member(replace(room, host=new.player if room.host == old else room.host), old, "moved")


def _transfer_place(room: Room, old: str, new: Member) -> Room:
    """`new` gets the seat and the wins of `old`, and the replaced codes that still work for `old`."""
    seat = room.seat_of(old) or room.seat_of(new.player)
    if former := room.member(old):
        room = with_member(room, replace(former, seat=None))
    room = with_member(room, replace(new, seat=seat))
    wins = without_key(room.score.wins, old)
    if old in room.score.wins:
        wins[new.player] = wins.get(new.player, 0) + room.score.wins[old]
    standing = [player for player in room.standing if player != new.player]
    table, *put_away = (game_at(each).renamed(each, old, new.player) for each in (room.table, *room.put_away))
    return replace(
        room,
        table=table,
        put_away=tuple(put_away),
        score=replace(room.score, wins=wins),
        movers=tuple(dict.fromkeys(new.player if player == old else player for player in room.movers)),
        keys=with_kept_codes(room.keys, new.player, *room.keys.kept.get(old, ())),
        claims=tuple(claim for claim in room.claims if claim.player != new.player and claim.of != old),
        vouched_as={new.player if player == old else player: of for player, of in room.vouched_as.items()},
        standing=(*standing, new.player) if seat is None and old in standing else tuple(standing),
    )


def claim_seat(room: Room, player: str, action: ClaimSeat, world: World) -> Room:
    need_member(room, player)
    claimed = need_member(room, action.player)
    if claimed.player == player or claimed.level is not None:
        raise not_allowed("cannot-claim", "You can only ask for the place of another person in this room.")
    others = [claim for claim in room.claims if claim.player != player]
    made_at = {claim.player: room.claimed_at[claim.player] for claim in others} | {player: room.version}
    return replace(room, claims=(*others, Claim(player, claimed.player)), claimed_at=made_at)


def vouch(room: Room, player: str, action: Vouch, world: World) -> Room:
    claim = next((claim for claim in room.claims if claim.player == action.player), None)
    if claim is None:
        raise not_allowed("no-claim", "That member has not asked for a seat.")
    if not action.yes:
        if player not in (claim.player, claim.of):
            need_seat_or_host(room, player)
        return replace(room, claims=tuple(each for each in room.claims if each != claim))
    if player == claim.player and player != room.host:
        raise not_allowed("own-claim", "Someone else at the table has to agree.")
    need_seat_or_host(room, player)
    claimant = need_member(room, claim.player)
    if claim.of == room.host and player != room.host:
        # Otherwise any guest with two tokens could take the room. Only the seat moves, not the host's role.
        room = _transfer_place(room, claim.of, claimant)
        return replace(room, vouched_as={**room.vouched_as, claim.player: claim.of})
    return _replace_member(room, claim.of, claimant)
