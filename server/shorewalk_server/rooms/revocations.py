"""What a restore must not undo in a room: a replaced code, a removed member, and a place that has changed hands.

A room notes when it last had such a revocation, and keeps that note even once it is deleted. If the note is later than
a backup's, the restored room gets today's codes and host, and whoever is no longer in the room stays out.
"""

from msgspec.structs import replace

from ..runtime.documents.world import World
from .document import Room
from .games import game_of
from .members import seating, without_member
from .returning import replace_member


def noted(before: Room, after: Room, world: World) -> Room:
    """The same room, unless the change is a revocation. A club's table has none: it follows its club."""
    if after.club or after.deleted or _rights(before) == _rights(after):
        return after
    return replace(after, revoked_at=max(before.revoked_at + 1, world.now))


def _rights(room: Room) -> tuple[object, ...]:
    """Removing someone replaces the codes."""
    moved = {old: new for old, new in room.former.items() if new}
    return room.keys.play, room.keys.watch, room.keys.recovery, room.host, moved


def carried_over(saved: Room, present: Room, world: World) -> Room:
    """The room from a backup, with the revocations that the store's copy has had since."""
    # A seat link works once, and may have been used.
    room = replace(saved, keys=replace(saved.keys, seats={}), locked=saved.locked or present.locked)
    if present.revoked_at <= saved.revoked_at:
        return room
    staying = present.last_members if present.deleted else present.people()
    for member in saved.members:
        successor = present.former.get(member.player)
        if member.level or (member.player in staying and not successor):
            continue
        if successor in staying:
            room = replace_member(room, member.player, replace(member, player=successor))
        else:
            room = without_member(room, member.player, present.departed.get(member.player, "removed"))
    if seating(room) != seating(saved):
        room = replace(room, table=game_of(room).reseated(room, room.table, world))
    keys = replace(present.keys, seats={})
    return replace(
        room, keys=keys, host=present.host, takeover=present.takeover, knocks=(), revoked_at=present.revoked_at
    )
