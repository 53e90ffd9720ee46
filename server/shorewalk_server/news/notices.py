"""News that waits to go out by Web Push.

A notice is stored in the write that caused it, so no crash loses it. It goes when its player next acts, in that write:
a quick game brings no push and no further write. Otherwise it becomes an effect for each of the player's devices: at
once if the hub finds that they are not in the room, and after a grace period if they are, since a sleeping tablet's
socket still looks open.
"""

from collections.abc import Container

from msgspec.structs import replace

from ..rooms import receipts
from ..rooms.document import Notice, Room, Stepped
from ..rooms.members import without_key
from ..rooms.profiles import NO_PREFERENCES
from ..runtime.documents.effects import Effect
from ..runtime.documents.world import World
from .concerns import news, waiting_for


class Notification(Effect, frozen=True, tag="push"):
    """`version` is the room's at the time of the news."""

    player: str
    device: str
    what: str
    version: int


def are_possible(room: Room) -> bool:
    """Whether `with_notices` can have anything to do."""
    for profile in room.profiles.values():
        if profile.devices:
            return True
    return bool(room.preferences or room.notices)


def with_notices(before: Room | None, after: Room, actor: str | None, world: World) -> Room:
    """Notices for the change's news. It also brings an archived room back to those whom it concerns."""
    notices, preferences = after.notices, after.preferences
    # Only an act, which leaves a receipt, shows that someone is looking. A sleeping tablet joins again by itself.
    if actor in notices and before is not None and after.receipts is not before.receipts:
        notices = notices.copy()
        del notices[actor]
    for player, what in news(before, after):
        if player == actor:
            continue
        preferred = preferences.get(player, NO_PREFERENCES)
        if preferred.archived:
            preferences = {**preferences, player: replace(preferred, archived=False)}
        if preferred.muted or player not in after.profiles or not after.profiles[player].devices:
            continue
        if earlier := notices.get(player):
            notice = Notice(tuple(dict.fromkeys([*earlier.news, what])), after.version, earlier.due)
        else:
            notice = Notice((what,), after.version, world.uptime + int(world.limits.push_grace_seconds * 1000))
        notices = {**notices, player: notice}
    if notices is after.notices and preferences is after.preferences:
        return after
    return replace(after, notices=notices, preferences=preferences)


def seen(room: Room, player: str, version: int) -> Stepped | None:
    if player not in room.notices or version < room.notices[player].version:
        return None
    return Stepped(replace(room, notices=without_key(room.notices, player)))


def send(room: Room, players: Container[str]) -> Stepped | None:
    """These players' notices become effects."""
    kept = {player: notice for player, notice in room.notices.items() if player not in players}
    if len(kept) == len(room.notices):
        return None
    effects = (
        Notification(player, device, what, notice.version)
        for player, notice in room.notices.items()
        if player in players and player in room.profiles
        for what in notice.news
        for device in room.profiles[player].devices
    )
    return Stepped(replace(room, notices=kept), None, tuple(each for each in effects if is_current(room, each)))


def is_current(room: Room, notification: Notification) -> bool:
    """Whether it is still worth sending. The push service may have been down for a while."""
    player, what, version = notification.player, notification.what, notification.version
    if room.deleted or not room.knows(player) or room.preferences.get(player, NO_PREFERENCES).muted:
        return False
    if max(receipts.of(room, player).values(), default=0) > version:
        return False
    if what in ("over", "arrived"):
        return room.began_at <= version and (player == room.host or room.seat_of(player) is not None)
    return what in waiting_for(room, player) and (what == "claim" or room.moved_at <= version)
