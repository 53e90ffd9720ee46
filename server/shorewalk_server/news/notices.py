"""News that waits to go out by Web Push.

A notice is stored in the write that caused it, so no crash loses it. Its player's next act removes it in that act's own
write, so a quick game brings no push and no further write. Otherwise it becomes an effect for each of the player's
devices: at once if the node finds that they are not in the room, and after a grace period if they are, since a sleeping
tablet's socket still looks open.

The reminder of a slow clock needs no notice. Its time follows from the table, and only that it was sent is stored.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from ..rooms import receipts
from ..rooms.document import Notice, Room
from ..rooms.events import Command, Step
from ..rooms.held import contents_of
from ..runtime.documents.effects import Effect
from .concerns import news, person_on_turn, waiting_for

# A turn that begins with at least `SLOW_TURN` on its clock has a reminder. That comes when half of the time is left,
# but at most `LONGEST_WARNING` before the end. Both are in milliseconds.
SLOW_TURN, LONGEST_WARNING = 3600 * 1000, 24 * 3600 * 1000


class Notification(Effect, frozen=True, tag="push"):
    """Send one piece of news to one device. `version` is the room's at the time of the news."""

    player: str
    device: str
    what: str
    version: int


class Seen(Command, frozen=True):
    """A player's `seen`."""

    player: str
    version: int

    def apply(self, step: Step) -> None:
        member = step.room.members.get(self.player)
        if member and member.notice and member.notice.version <= self.version:
            step.room.update(self.player, notice=None)


class Notify(Command, frozen=True):
    """These players are not in the room, so their notices need not wait."""

    players: frozenset[str]

    def apply(self, step: Step) -> None:
        _send(step, [player for player in step.room.members if player in self.players])


def give_all(step: Step) -> None:
    members = step.room.members
    for player, what in news(step.room, step.events):
        if (member := members.get(player)) and (member.profile.devices or member.archived):
            give(step, player, what)


def give(step: Step, player: str, what: str) -> None:
    """Give a player a notice of news, unless they caused it. This also takes the room out of their archive."""
    room = step.room
    if player == step.by:
        return
    member = room.members[player]
    if member.archived:
        room.update(player, archived=False)
    if member.muted or not member.profile.devices:
        return
    if earlier := member.notice:
        notice = Notice(tuple(dict.fromkeys([*earlier.news, what])), room.version, earlier.due)
    else:
        notice = Notice((what,), room.version, step.world.uptime + int(step.world.limits.push_grace_seconds * 1000))
    room.members[player] = replace(member, archived=False, notice=notice)


def reminder_at(room: Room) -> int | None:
    """The uptime at which whoever is on turn is reminded of their clock."""
    contents = contents_of(room)
    if (left := contents.time_for_turn(room.table)) < SLOW_TURN or room.reminded_of == room.moved_at:
        return None
    member, deadline = room.member(person_on_turn(room)), contents.deadline(room.table)
    if deadline is None or member is None or member.muted or not member.profile.devices:
        return None
    return deadline - min(left // 2, LONGEST_WARNING)


def send_due(step: Step) -> None:
    room = step.room
    if (due := reminder_at(room)) is not None and due <= step.world.uptime and (player := person_on_turn(room)):
        room.reminded_of = room.moved_at
        room.update(player, archived=False)
        devices = room.members[player].profile.devices
        step.effects += tuple(Notification(player, device, "clock", room.moved_at) for device in devices)
    members = room.members.values()
    _send(step, [each.player for each in members if each.notice and each.notice.due <= step.world.uptime])


def _send(step: Step, players: Iterable[str]) -> None:
    """Turn these players' notices into effects, one for each device and piece of news."""
    room = step.room
    for member in map(room.members.__getitem__, players):
        if notice := member.notice:
            room.update(member.player, notice=None)
            for what in notice.news:
                sent = (Notification(member.player, device, what, notice.version) for device in member.profile.devices)
                step.effects += tuple(each for each in sent if is_current(room, each))


def is_current(room: Room, notification: Notification) -> bool:
    """Whether a notification is still worth sending. The push service may have been down for a while."""
    player, what, version = notification.player, notification.what, notification.version
    if room.deleted or player not in room.members or room.members[player].muted:
        return False
    if what == "clock":
        return room.moved_at == version and person_on_turn(room) == player
    if max(receipts.of(room, player).values(), default=0) > version:
        return False
    if what in ("over", "arrived"):
        return room.round.began_at <= version and (player == room.host or room.seat_of(player) is not None)
    return what in waiting_for(room, player) and (what == "claim" or room.moved_at <= version)
