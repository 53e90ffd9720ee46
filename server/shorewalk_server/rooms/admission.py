"""Who may come into a room, and who may stay.

It depends on two things: the code that they bring, and who they are to this room. `_OUTCOMES` has a row for each sort
of code, and a column for each sort of person.

- `enter` makes them a member, or finds that they are one. A newcomer needs a room that is not full.
- `look` lets them watch, for as long as the watch code stays the same. It is also what `enter` becomes for a join
  that asks only to watch.
- `take` gives them the host's place, unless they have played here themselves: two people are never made one.
- `take-back` gives the host's place back to the one from whom a guest gave it away, within seven days.
- `from-club` lets them watch a club's table, for as long as their connection is in that club.
- Any other is a refusal, by its reason. After `locked` and `code-replaced` they can knock: see returning.py.

An `own` code is one that was replaced, and still works for this member. For anyone else it is `replaced`.
"""

from collections.abc import Container

from shorewalk_protocol.errors import Refused, not_allowed

from ..runtime.documents.world import World
from .document import Leaver, Profile, Room
from .events import Command, Step
from .held import contents_of
from .keys import is_replaced, unknown_code
from .members import add_member, free_seats, need_space, set_seats
from .profiles import set_name, set_profile
from .returning import former_host, need_no_play_of_their_own, replace_member

# fmt: off
_MEMBER, _STRANGER, _LOCKED_OUT, _FORMER_HOST, _AT_CLUB = range(5)
_OUTCOMES = {
    #            A member         A stranger       One, if locked   The former host  One, at a club's table
    "none":     ("enter",         "not-a-member",  "not-a-member",  "take-back",     "from-club"),
    "play":     ("enter",         "enter",         "locked",        "take-back",     "club-table"),
    "watch":    ("look",          "look",          "look",          "look",          "club-table"),
    "recovery": ("take",          "take",          "take",          "take-back",     "club-table"),
    "own":      ("enter",         "unknown",       "unknown",       "take-back",     "club-table"),
    "replaced": ("code-replaced", "code-replaced", "code-replaced", "take-back",     "club-table"),
    "unknown":  ("unknown",       "unknown",       "unknown",       "take-back",     "club-table"),
}
# fmt: on
_REFUSALS = {
    # The message is the same whether or not the room exists, so that it reveals nothing.
    "not-a-member": "You are not a member of this room. Join it with its play code.",
    "locked": "This room is locked. Ask its host to unlock it.",
    "not-watch-code": "This is not a room's watch code.",
    "club-table": "This link is for a table in a club. Open the club's own link instead.",
    "puzzle-for-all": "Nobody can watch the tables of a puzzle for all until it has ended.",
}
# Joining keeps a room from expiring. To save writes, a join that changes nothing else is stored once a day at most.
VISIT_NOTED_AFTER = 24 * 3600 * 1000


class Join(Command, frozen=True):
    """A player's `join`. `joined` has the rooms that their connection is in."""

    player: str
    name: str
    bot: bool
    code: str | None
    watch: bool = False
    profile: Profile | None = None
    watch_code_only: bool = False
    joined: frozenset[str] = frozenset()

    def without_room(self) -> Refused:
        return refusal("not-a-member" if self.code is None else "unknown")

    def apply(self, step: Step) -> None:
        room, world, step.by = step.room, step.world, self.player
        outcome, declined = _outcome(room, self, world), room.declined
        if outcome == "look":
            return
        if outcome not in ("enter", "take", "take-back"):
            raise refusal(outcome)
        _enter(step, self, outcome)
        # The difference can be negative, since the clock may have been wrong when the room was last used.
        if step.events or abs(world.now - room.active_at) > VISIT_NOTED_AFTER:
            room.active_at = world.now
            step.note("changed")
        if self.player == room.host:
            # A bot can decline a new room before its host has joined, and the host still has to see why.
            room.declined = declined


def refusal(reason: str) -> Refused:
    if reason in _REFUSALS:
        return not_allowed(reason, _REFUSALS[reason])
    return unknown_code(None if reason == "unknown" else reason)


def what_code_is(room: Room | None, player: str, code: str) -> str:
    """What sort of code this is, for the request `open`. Raises what `join` would if the code no longer works."""
    sort = _sort_of_code(room, player, code) if room and not room.deleted else "unknown"
    if sort in ("replaced", "unknown"):
        raise refusal(_OUTCOMES[sort][_STRANGER])
    return "play" if sort == "own" else sort


def _sort_of_code(room: Room, player: str, code: str | None) -> str:
    """The code's row in `_OUTCOMES`."""
    door = room.door
    if sort := {None: "none", door.play: "play", door.watch: "watch", door.recovery: "recovery"}.get(code):
        return sort
    if code == door.members_watch:
        return "watch"
    if player in room.members and code in room.members[player].codes:
        return "own"
    return "replaced" if code and is_replaced(room, code) else "unknown"


def _outcome(room: Room, join: Join, world: World) -> str:
    if join.player == former_host(room, world) and not join.watch:
        who = _FORMER_HOST
    elif join.player in room.members:
        who = _MEMBER
    else:
        who = _AT_CLUB if room.club else _LOCKED_OUT if room.door.locked else _STRANGER
    outcome = _OUTCOMES[_sort_of_code(room, join.player, join.code)][who]
    if outcome == "look" and room.door.members_watch and room.former.get(join.player, Leaver()).reason == "removed":
        # The code of a club's wall is not replaced when someone is removed, so it must not let them back in.
        return "look" if join.code == room.door.members_watch else "unknown"
    if outcome == "from-club":
        return (_kept_from_table(room, join.joined) or "look") if join.watch else "not-a-member"
    if join.watch_code_only and outcome not in ("look", "club-table"):
        return "not-watch-code"
    if join.watch:
        return {"enter": "look", "take": "unknown", "code-replaced": "unknown"}.get(outcome, outcome)
    return outcome


def _kept_from_table(room: Room, joined: Container[str]) -> str | None:
    if room.club is None or room.club.shown.room not in joined:
        return "not-a-member"
    return None if room.club.shown.may_be_watched else "puzzle-for-all"


def club_to_ask(room: Room, player: str) -> str | None:
    """The club in which to check the player's membership. A closed table is not told when its club removes someone."""
    return room.club.shown.room if room.club and room.club.shown.closed and player in room.members else None


def why_sent_away(room: Room | None, player: str, watch_code: str | None, joined: Container[str]) -> str | None:
    """Why a connection must leave the room, or None if it may stay. A watcher came in with `watch_code`."""
    if room is None or room.deleted:
        return "deleted" if room else "expired"
    if room.member(player):
        return None
    if room.club and watch_code:
        return "left-club" if _kept_from_table(room, joined) else None
    leaver = room.former.get(player)
    if watch_code and watch_code in (room.door.watch, room.door.members_watch):
        return None
    return leaver.reason if leaver and leaver.reason else "codes-replaced" if watch_code else "removed"


def _enter(step: Step, join: Join, outcome: str) -> None:
    room, player = step.room, join.player
    place = player if outcome == "enter" else room.host
    if outcome == "enter" and player not in room.members:
        need_space(step)
    add_member(step, player, join.name, bot=join.bot)
    if outcome == "take":
        need_no_play_of_their_own(room, player, place)
    set_profile(step, player, join.profile)
    replace_member(step, place, player)
    if outcome != "enter" and room.door.takeover:
        room.update_door(takeover=None)
        step.note("changed")
    set_name(step, player, join.name)
    member = room.members[player]
    if member.invited or member.bot != join.bot:
        room.update(player, invited=False, bot=join.bot)
        step.note("changed")
    if member.seat is None and not member.stood_up and (free := free_seats(room, contents_of(room).seats)):
        set_seats(step, {player: free[0]})
