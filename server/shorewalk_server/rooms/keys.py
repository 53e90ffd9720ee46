"""A room's codes."""

from shorewalk_protocol.errors import ErrorCode, Refused

from ..runtime.documents.world import World
from .document import Door, Member, Room
from .events import Step

SEAT_CODE_LIFE = 10 * 60 * 1000
# Each member keeps the first code that they knew and the latest ones, so that the document stays small.
CODES_KEPT = 8


def new_door(world: World) -> Door:
    codes = world.new_code(), world.new_code(), world.new_code()
    return Door(*codes, codes)


def all_codes(room: Room) -> frozenset[str]:
    door, members = room.door, room.members.values()
    kept = (code for member in members for code in member.codes)
    return frozenset({door.play, door.watch, door.recovery, *kept, *(m.seat_code.code for m in members if m.seat_code)})


def keep_codes(room: Room, player: str, *codes: str) -> None:
    """These codes go on working for this member."""
    known = tuple(dict.fromkeys([*room.members[player].codes, *codes]))
    room.update(player, codes=known[:1] + known[1:][1 - CODES_KEPT :])


def replace_codes(step: Step) -> None:
    for player in step.room.people():
        keep_codes(step.room, player, step.room.door.play)
    step.room.update_door(play=step.world.new_code(), watch=step.world.new_code())
    step.note("revoked")


def replace_recovery(step: Step) -> None:
    step.room.update_door(recovery=step.world.new_code())
    step.note("revoked")


def seat_code(member: Member, world: World) -> str | None:
    """If it still works."""
    code = member.seat_code
    return code.code if code and world.is_before(code.expires, SEAT_CODE_LIFE) else None


def is_replaced(room: Room, code: str) -> bool:
    return any(code in member.codes for member in room.members.values())


def unknown_code(reason: str | None = None) -> Refused:
    message = "No room has this code. It may be mistyped, or replaced, or the room may be gone: ask for a new link."
    return Refused(ErrorCode.UNKNOWN_CODE, message, reason)
