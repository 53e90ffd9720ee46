"""A room's codes."""

from shorewalk_protocol.errors import ErrorCode, Refused

from ..runtime.documents.world import World
from .document import Door, Room
from .events import Step

# Each member keeps the first code that they knew and the latest ones, so that the document stays small.
CODES_KEPT = 8


def new_door(world: World) -> Door:
    codes = world.new_code(), world.new_code(), world.new_code()
    return Door(*codes, codes)


def all_codes(room: Room) -> frozenset[str]:
    door, members = room.door, room.members.values()
    kept = (code for member in members for code in member.codes)
    return frozenset({door.play, door.watch, door.members_watch or door.watch, door.recovery, *kept})


def keep_codes(room: Room, player: str, *codes: str) -> None:
    """Let these codes go on working for this member after they are replaced."""
    known = tuple(dict.fromkeys([*room.members[player].codes, *codes]))
    room.update(player, codes=known[:1] + known[1:][1 - CODES_KEPT :])


def replace_codes(step: Step, *, keep_wall: bool = False) -> None:
    door, new_code = step.room.door, step.world.new_code
    for player in step.room.people():
        keep_codes(step.room, player, door.play)
    watch = door.watch if keep_wall and door.members_watch else new_code()
    step.room.update_door(play=new_code(), watch=watch, members_watch=door.members_watch and new_code())
    step.note("revoked")


def replace_recovery(step: Step) -> None:
    step.room.update_door(recovery=step.world.new_code())
    step.note("revoked")


def watch_code_for(room: Room, player: str) -> str:
    return room.door.watch if player == room.host else room.door.members_watch or room.door.watch


def is_replaced(room: Room, code: str) -> bool:
    return any(code in member.codes for member in room.members.values())


def unknown_code(reason: str | None = None) -> Refused:
    message = "No room has this code. It may be mistyped, or replaced, or the room may be gone: ask for a new link."
    return Refused(ErrorCode.UNKNOWN_CODE, message, reason)
