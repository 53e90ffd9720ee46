"""Getting one's place back after losing the token: by a claim from inside the room, or a knock from outside."""

from msgspec.structs import replace

from shorewalk_protocol.actions import Admit, ClaimSeat, TurnAway, Vouch
from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.text import fold_to_ascii
from shorewalk_protocol.wire import Claim, Member

from ..runtime.documents.world import World
from .document import Knock, Room, Takeover
from .game import need_member, need_seat_or_host
from .games import game_at
from .keys import is_replaced, unknown_code, with_kept_codes
from .members import with_member, without_key, without_member
from .profiles import inherit, shown_name

TAKEOVER_PERIOD = 7 * 24 * 3600 * 1000
KNOCKS_KEPT = 20
KNOCK_DIGITS = 4
# Someone who was removed can knock with a new token, and must not be able to keep the others' phones ringing.
KNOCK_NEWS_EVERY = 6 * 3600 * 1000


def replace_member(room: Room, old: str, new: Member) -> Room:
    """`new` takes the place of the player `old`, who is gone afterwards."""
    if old == new.player:
        return room
    room = _transfer_place(room, old, new)
    return without_member(replace(room, host=new.player if room.host == old else room.host), old, "moved")


def _transfer_place(room: Room, old: str, new: Member) -> Room:
    """`new` gets the seat, the wins and the chosen name of `old`, and the replaced codes that still work for `old`."""
    seat = room.seat_of(old) or room.seat_of(new.player)
    if former := room.member(old):
        room = with_member(room, replace(former, seat=None))
    room = inherit(room, old, new.player)
    new = replace(new, seat=seat, name=shown_name(room, new.player) or new.name)
    room = with_member(room, new)
    wins = without_key(room.score.wins, old)
    if old in room.score.wins:
        wins[new.player] = wins.get(new.player, 0) + room.score.wins[old]
    standing = [player for player in room.standing if player != new.player]
    table, *put_away = (game_at(each).renamed(each, old, new) for each in (room.table, *room.put_away))
    return replace(
        room,
        table=table,
        former={**{each: new.player if to == old else to for each, to in room.former.items()}, old: new.player},
        put_away=tuple(put_away),
        score=replace(room.score, wins=wins),
        movers=tuple(dict.fromkeys(new.player if player == old else player for player in room.movers)),
        keys=with_kept_codes(room.keys, new.player, *room.keys.kept.get(old, ())),
        claims=tuple(claim for claim in room.claims if claim.player != new.player and claim.of != old),
        vouched_as={new.player if player == old else player: of for player, of in room.vouched_as.items()},
        standing=(*standing, new.player) if seat is None and old in standing else tuple(standing),
    )


def is_newcomer(room: Room, player: str) -> bool:
    """Whether this guest has neither acted here nor taken the place of someone who has played."""
    return not (player == room.host or player in room.receipts or player in room.movers or player in room.score.wins)


def claim_seat(room: Room, player: str, action: ClaimSeat, world: World) -> Room:
    need_member(room, player)
    claimed = _need_other_person(room, player, action.player)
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
    if claim.of == room.host and player != room.host and not action.host:
        room = _transfer_place(room, claim.of, claimant)
        return replace(room, vouched_as={**room.vouched_as, claim.player: claim.of})
    return _give_place(room, player, claim.of, claimant, world)


def knock(room: Room, player: str, code: str, world: World) -> Room:
    if code != room.keys.play and not is_replaced(room.keys, code):
        raise unknown_code()
    if room.knows(player) or any(each.player == player for each in room.knocks):
        return room
    if room.departed.get(player) == "removed":
        raise not_allowed("removed", "You were removed from this room. Only a new link from its host lets you back in.")
    taken = {each.number for each in room.knocks}
    while (number := f"{world.roll(10**KNOCK_DIGITS):0{KNOCK_DIGITS}}") in taken:
        pass
    quiet = world.is_before(room.knock_announced_at + KNOCK_NEWS_EVERY, KNOCK_NEWS_EVERY)
    knocks = (*room.knocks[1 - KNOCKS_KEPT :], Knock(player, code, number))
    return replace(room, knocks=knocks, knock_announced_at=room.knock_announced_at if quiet else world.now)


def admit(room: Room, player: str, action: Admit, world: World) -> Room:
    """No view shows a knock's number. Whoever gives it has heard from the one outside, and knows who it is."""
    need_seat_or_host(room, player)
    place = _need_other_person(room, player, action.player)
    number = "".join(filter(str.isdigit, fold_to_ascii(action.number)))
    found = next((each for each in room.knocks if each.number == number), None)
    if found is None:
        raise not_allowed("wrong-number", "Nobody who asks to come back has that number. Ask them to read it again.")
    room = _give_place(room, player, place.player, replace(place, player=found.player), world)
    return replace(room, keys=with_kept_codes(room.keys, found.player, found.code))


def turn_away(room: Room, player: str, action: TurnAway, world: World) -> Room:
    need_seat_or_host(room, player)
    return replace(room, knocks=())


def former_host(room: Room, world: World) -> str | None:
    """Who can still take the host's place back. Until they cannot, the new host can do nothing that is for good."""
    takeover = room.takeover
    return takeover.former if takeover and world.is_before(takeover.until, TAKEOVER_PERIOD) else None


def _give_place(room: Room, by: str, old: str, new: Member, world: World) -> Room:
    if old == room.host != by:
        # Any guest with two tokens can do this, so it has to be reversible.
        room = replace(room, takeover=Takeover(former_host(room, world) or old, world.now + TAKEOVER_PERIOD))
    return replace_member(room, old, new)


def _need_other_person(room: Room, player: str, other: str) -> Member:
    member = need_member(room, other)
    if member.player == player or member.level is not None:
        raise not_allowed("cannot-claim", "Only the place of another person in this room can be asked for or given.")
    return member
