"""What a restore must not undo in a room: a replaced code, a removed member, and a place that has changed hands.

A room notes when it last had such a revocation, and keeps that note even once it is deleted. If the note is later than
a backup's, the restored room gets today's codes and host, and whoever is no longer in the room stays out.
"""

from msgspec.structs import replace

from .document import Leaver, Member, Room
from .events import Step
from .members import add_member, remove_member
from .returning import replace_member


def carry_over(step: Step, present: Room) -> None:
    """Give the room from a backup the revocations that the store's copy has had since."""
    room = step.room
    room.update_door(locked=room.door.locked or present.door.locked)
    if present.door.revoked_at <= room.door.revoked_at:
        return
    for member in [each for each in room.members.values() if each.level is None]:
        leaver = present.former.get(member.player, Leaver())
        if leaver.successor in present.members and member.name:
            add_member(step, leaver.successor, member.name, bot=member.bot)
            replace_member(step, member.player, leaver.successor)
        elif leaver.successor or member.player not in present.members:
            remove_member(step, member.player, leaver.reason or "removed")
    room.host = present.host
    room.members.setdefault(room.host, Member(room.host))
    for player in room.members.keys() & present.members.keys():
        room.update(player, codes=present.members[player].codes)
    room.door = replace(present.door, locked=room.door.locked, comebacks=room.door.claims)
