"""Getting one's place back after losing the token: by a claim from inside the room, or a knock from outside."""

from msgspec.structs import replace

from shorewalk_protocol.actions import Admit, ClaimSeat, TurnAway, Vouch
from shorewalk_protocol.errors import Refused, not_allowed
from shorewalk_protocol.text import fold_to_ascii, quoted

from ..runtime.documents.effects import Effect
from ..runtime.documents.world import World
from . import tallies
from .document import FORGOTTEN, Comeback, Leaver, Member, Room, Takeover
from .events import Command, Step
from .keys import is_replaced, keep_codes, unknown_code
from .members import add_member, need_member, need_seat_or_host, remove_member, set_seats
from .profiles import set_name

TAKEOVER_PERIOD = 7 * 24 * 3600 * 1000
NEWCOMER_PERIOD = 30 * 60 * 1000
KNOCKS_KEPT = 20
KNOCK_DIGITS = 4
# Someone who was removed can knock with a new token, and must not be able to keep the others' phones ringing.
KNOCK_NEWS_EVERY = 6 * 3600 * 1000


class NameInherited(Effect, frozen=True, tag="name"):
    """Make the name of a place that a player took their chosen name, unless they have one, or have other rooms."""

    player: str
    name: str


class Knock(Command, frozen=True):
    """A player's `knock`."""

    player: str
    code: str

    def without_room(self) -> Refused:
        return unknown_code()

    def apply(self, step: Step) -> None:
        room, door, world = step.room, step.room.door, step.world
        if self.code != door.play and not is_replaced(room, self.code):
            raise unknown_code()
        if self.player in room.members or comeback_of(room, self.player):
            return
        if room.former.get(self.player, Leaver()).reason == "removed":
            message = "You were removed from this room. Only a new link from its host lets you back in."
            raise not_allowed("removed", message)
        knocks = [each for each in door.comebacks if each.number]
        while (number := f"{world.roll(10**KNOCK_DIGITS):0{KNOCK_DIGITS}}") in (each.number for each in knocks):
            pass
        knock = Comeback(self.player, room.version, code=self.code, number=number)
        room.update_door(comebacks=(*room.door.claims, *knocks[1 - KNOCKS_KEPT :], knock))
        if world.is_before(door.knock_announced_at + KNOCK_NEWS_EVERY, KNOCK_NEWS_EVERY):
            step.note("changed")
        else:
            room.update_door(knock_announced_at=world.now)
            step.note("asked-back", self.player)


def comeback_of(room: Room, player: str) -> Comeback | None:
    return next((each for each in room.door.comebacks if each.player == player), None)


def claim_seat(step: Step, player: str, action: ClaimSeat) -> None:
    room, earlier = step.room, comeback_of(step.room, player)
    need_member(room, player)
    _need_other_person(room, player, action.player)
    need_no_play_of_their_own(room, player, action.player)
    others = (each for each in room.door.comebacks if each != earlier)
    room.update_door(comebacks=(*others, Comeback(player, room.version, of=action.player)))
    if earlier is None or earlier.of != action.player:
        step.note("asked-back", player)


def vouch(step: Step, player: str, action: Vouch) -> None:
    room, claim = step.room, comeback_of(step.room, action.player)
    if claim is None or claim.of is None:
        raise not_allowed("no-claim", "That member has not asked for a seat.")
    if not action.yes:
        if player not in (claim.player, claim.of):
            need_seat_or_host(room, player)
        room.update_door(comebacks=tuple(each for each in room.door.comebacks if each != claim))
        return
    if player == claim.player and player != room.host:
        raise not_allowed("own-claim", "Someone else at the table has to agree.")
    need_seat_or_host(room, player)
    need_no_play_of_their_own(room, claim.player, claim.of)
    if claim.of == room.host and player != room.host and not action.host:
        _transfer_place(step, claim.of, claim.player)
        room.update(claim.player, vouched_as=claim.of)
    else:
        _give_place(step, player, claim.of, claim.player)


def admit(step: Step, player: str, action: Admit) -> None:
    """Let in someone who has knocked. No view shows a knock's number, so whoever gives it has spoken to them."""
    room = step.room
    need_seat_or_host(room, player)
    place = _need_other_person(room, player, action.player)
    number = "".join(filter(str.isdigit, fold_to_ascii(action.number)))
    knock = next((each for each in room.door.comebacks if each.number == number), None)
    if knock is None or knock.code is None:
        raise not_allowed("wrong-number", "Nobody who asks to come back has that number. Ask them to read it again.")
    add_member(step, knock.player, place.name, bot=place.bot)
    need_no_play_of_their_own(room, knock.player, place.player)
    _give_place(step, player, place.player, knock.player)
    keep_codes(room, knock.player, knock.code)


def turn_away(step: Step, player: str, action: TurnAway) -> None:
    need_seat_or_host(step.room, player)
    step.room.update_door(comebacks=step.room.door.claims)


def former_host(room: Room, world: World) -> str | None:
    """Who can still take the host's place back, if anyone. Meanwhile the new host can do nothing irreversible."""
    takeover = room.door.takeover
    return takeover.former if takeover and world.is_before(takeover.until, TAKEOVER_PERIOD) else None


def is_newcomer(room: Room, player: str, world: World) -> bool:
    """Whether this guest has come lately, and has neither acted here nor taken someone's place."""
    member = room.members[player]
    is_known = player == room.host or member.card or member.kept_name or member.receipts or member.has_played
    return not is_known and world.is_before(member.came_at + NEWCOMER_PERIOD, NEWCOMER_PERIOD)


def need_no_play_of_their_own(room: Room, player: str, place: str) -> None:
    """Refuse if the player has played here. Taking another's place would merge two people, which cannot be undone."""
    member, other = room.members[player], room.members[place]
    # A host who was vouched into their own seat has played on in that same place.
    is_same_place = place == player or (place == member.vouched_as and not other.has_played)
    if (member.has_played or member.wins) and not is_same_place:
        who, whose = quoted(member.shown or member.name), quoted(other.shown or other.name or "the host")
        message = f"{who} has played in this room, and so cannot take the place of {whose}. Come in as a new person."
        raise not_allowed("would-merge", message)


def _give_place(step: Step, by: str, old: str, new: str) -> None:
    room, world = step.room, step.world
    if old == room.host != by:
        # Any guest with two tokens can do this, so it has to be reversible.
        room.update_door(takeover=Takeover(former_host(room, world) or old, world.now + TAKEOVER_PERIOD))
    replace_member(step, old, new)


def replace_member(step: Step, old: str, new: str) -> None:
    """The member `new` takes the place of the member `old`, who is gone afterwards."""
    if old != new:
        _transfer_place(step, old, new)
        if step.room.host == old:
            step.room.host = new
        remove_member(step, old, "moved")


def _transfer_place(step: Step, old: str, new: str) -> None:
    """`new` gets the name, the seat, the wins and the codes of `old`. They keep any preferences of their own."""
    room = step.room
    was, now = room.members[old], room.members[new]
    if (name := was.profile.name) and name != FORGOTTEN and now.profile.name is None:
        step.add_effect(NameInherited(new, name))
    if not (now.label or now.archived or now.muted):
        room.update(new, label=was.label, archived=was.archived, muted=was.muted)
    room.update(old, wins=0, has_played=False, vouched_as=None)
    room.update(
        new,
        given=was.given,
        kept_name=was.name if was.name not in ("", FORGOTTEN) else None,
        wins=was.wins + now.wins,
        has_played=was.has_played or now.has_played,
        stood_up=was.stood_up,
        vouched_as=was.vouched_as or now.vouched_as,
    )
    set_name(step, new, now.name)
    set_seats(step, {old: None, new: was.seat or now.seat})
    keep_codes(room, new, *was.codes)
    tallies.hand_on(room, old, new)
    room.update_door(comebacks=tuple(each for each in room.door.comebacks if each.player != new and each.of != old))
    former = {each: replace(its, successor=new) if its.successor == old else its for each, its in room.former.items()}
    room.former = {**former, old: Leaver(named=True, successor=new)}
    step.handed_on += ((old, new),)
    step.note("revoked")


def _need_other_person(room: Room, player: str, other: str) -> Member:
    member = need_member(room, other)
    if member.player == player or member.level is not None:
        raise not_allowed("cannot-claim", "Only the place of another person in this room can be asked for or given.")
    return member
