"""What only a room's host may do, and whoever runs the server."""

from msgspec.structs import replace

from shorewalk_protocol.actions import Delete, DeleteRecord, HandOver, Lock, Remove, ReplaceCodes
from shorewalk_protocol.errors import not_allowed

from .document import Door, Member, Room
from .events import Command, Step
from .game import ANY_WORLD
from .held import set_up
from .keys import replace_codes, replace_recovery
from .members import need_host, need_member, remove_member
from .records import no_such_record
from .returning import former_host


class Recover(Command, frozen=True):
    """Whoever runs the server issues a new recovery code."""

    def apply(self, step: Step) -> None:
        replace_recovery(step)


class DeleteRoom(Command, frozen=True):
    """Whoever runs the server deletes the room."""

    def apply(self, step: Step) -> None:
        step.note("changed")
        for player in step.room.people():
            step.note("left", player)
        step.room = deleted(step.room, step.world.now)


def lock(step: Step, player: str, action: Lock) -> None:
    need_host(step.room, player)
    step.room.update_door(locked=action.locked)


def need_established_host(step: Step, player: str) -> None:
    need_host(step.room, player)
    if former_host(step.room, step.world):
        message = "A guest made you the host less than 7 days ago. Wait until then, or open the room's recovery link."
        raise not_allowed("new-host", message)


def remove(step: Step, player: str, action: Remove) -> None:
    need_host(step.room, player)
    member = need_member(step.room, action.player)
    if member.level is None:
        need_established_host(step, player)
    if member.player == player:
        raise not_allowed("host-stays", "The host cannot be removed. Hand the room over first, or delete it.")
    remove_member(step, member.player, "removed")
    # A house bot knows no code, so removing one replaces none.
    if member.level is None:
        replace_codes(step, keep_wall=True)


def new_codes(step: Step, player: str, action: ReplaceCodes) -> None:
    need_host(step.room, player)
    if action.recovery:
        need_established_host(step, player)
        replace_recovery(step)
    replace_codes(step)


def hand_over(step: Step, player: str, action: HandOver) -> None:
    need_established_host(step, player)
    new_host = need_member(step.room, action.player)
    if new_host.player == player or new_host.level is not None:
        raise not_allowed("cannot-host", "Hand the room over to another person in it.")
    step.room.host = new_host.player
    if step.room.member(player) is None:
        remove_member(step, player, "left")
    # The former host knows the recovery code, and could take the room back with it.
    replace_recovery(step)


def delete_record(step: Step, player: str, action: DeleteRecord) -> None:
    need_established_host(step, player)
    if action.number > step.room.records:
        raise no_such_record(action.number)
    step.room.record_edits += 1
    step.records = ((action.number, b""),)


def delete(step: Step, player: str, action: Delete) -> None:
    need_established_host(step, player)
    DeleteRoom().apply(step)


def deleted(room: Room, now: int) -> Room:
    has_revoked = bool(room.door.revoked_at)
    door = replace(room.door, comebacks=()) if has_revoked else Door("", "", "", room.door.first)
    members = {
        player: Member(player, receipts=member.receipts, codes=member.codes if has_revoked else ())
        for player, member in room.members.items()
        if member.receipts or has_revoked
    }
    former = {player: leaver for player, leaver in room.former.items() if leaver.receipts or has_revoked}
    # Even a deleted room has a table, and an empty 4 Shore table can be set up without an engine.
    table = set_up("four-shore", None, ANY_WORLD)
    return Room(room.id, room.version, room.host, door, table, now, members, former=former, deleted=True)
