"""What only a room's host may do."""

from msgspec.structs import replace

from shorewalk_protocol.actions import Delete, DeleteRecord, HandOver, Lock, Remove, ReplaceCodes
from shorewalk_protocol.errors import Refused, not_allowed
from shorewalk_protocol.wire import Score

from ..runtime.documents.world import World
from .document import Keys, Room
from .game import ANY_WORLD, need_host, need_member
from .games import set_up
from .keys import replace_codes, replace_recovery
from .members import without_member
from .returning import former_host


def lock(room: Room, player: str, action: Lock, world: World) -> Room:
    need_host(room, player)
    return replace(room, locked=action.locked)


def _need_established_host(room: Room, player: str, world: World) -> None:
    need_host(room, player)
    if former_host(room, world):
        message = "A guest made you the host less than 7 days ago. Wait until then, or open the room's recovery link."
        raise not_allowed("new-host", message)


def remove(room: Room, player: str, action: Remove, world: World) -> Room:
    need_host(room, player)
    member = need_member(room, action.player)
    if member.level is None:
        _need_established_host(room, player, world)
    if member.player == player:
        raise not_allowed("host-stays", "The host cannot be removed. Hand the room over first, or delete it.")
    room = without_member(room, member.player, "removed")
    # A house bot knows no code, so removing one replaces none.
    return room if member.level else replace_codes(room, world)


def new_codes(room: Room, player: str, action: ReplaceCodes, world: World) -> Room:
    need_host(room, player)
    if action.recovery:
        _need_established_host(room, player, world)
        room = replace_recovery(room, world)
    return replace_codes(room, world)


def hand_over(room: Room, player: str, action: HandOver, world: World) -> Room:
    _need_established_host(room, player, world)
    new_host = need_member(room, action.player)
    if new_host.player == player or new_host.level is not None:
        raise not_allowed("cannot-host", "Hand the room over to another person in it.")
    if room.member(player) is None:
        room = without_member(room, player, "left")
    # The former host knows the recovery code, and could take the room back with it.
    return replace_recovery(replace(room, host=new_host.player), world)


def delete_record(room: Room, player: str, action: DeleteRecord, world: World) -> Room:
    """kind.py empties the record, in the same write."""
    _need_established_host(room, player, world)
    if action.number > room.records:
        raise no_such_record(action.number)
    return replace(room, record_edits=room.record_edits + 1)


def no_such_record(number: int) -> Refused:
    return not_allowed("no-such-record", f"This room has no record {number}.")


def delete(room: Room, player: str, action: Delete, world: World) -> Room:
    _need_established_host(room, player, world)
    return deleted(room, world.now)


def deleted(room: Room, now: int) -> Room:
    emptied = Room(
        format=room.format,
        id=room.id,
        version=room.version,
        host=room.host,
        keys=Keys("", "", ""),
        first_keys=room.first_keys,
        # A room always has a table, and this one needs no engine.
        table=set_up("four-shore", None, ANY_WORLD),
        score=Score({}, 0, ()),
        active_at=now,
        receipts=room.receipts,
        deleted=True,
    )
    if not room.revoked_at:
        return emptied
    return replace(
        emptied,
        keys=replace(room.keys, seats={}),
        locked=room.locked,
        former=room.former,
        revoked_at=room.revoked_at,
        last_members=tuple(room.people()),
    )
