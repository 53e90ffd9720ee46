"""Rooms, as a kind of document."""

from contextlib import suppress

from msgspec.structs import replace

from shorewalk_protocol.actions import DeleteRecord

from ..documents.kind import Change, Kind, Lifetime, Listing, Unreadable
from ..documents.world import World
from . import receipts
from .club.table import ClubTable, club_tag, keeping_tag
from .commands import Act, Command
from .cost import cost
from .document import Room
from .games import BY_TABLE, due_at, game_of, view_of
from .keys import all_codes
from .step import is_overdue, step
from .storing import decode_room, encode_record, encode_room


class RoomKind(Kind[Room]):
    name = "room"
    encode = staticmethod(encode_room)
    is_overdue = staticmethod(is_overdue)

    def decode(self, id: str, data: bytes) -> Room:
        room = decode_room(data)
        # Damage can leave a document that is well formed, and holds a game that the rules cannot have led to.
        with suppress(Exception):
            view_of(room)
            due_at(room)
            for player in room.receipts:
                receipts.of(room, player)
            if room.id == id:
                return room
        raise Unreadable("it is damaged")

    def decode_next(self, id: str, data: bytes, before: Room) -> Room:
        room = decode_room(data)
        if type(room.table) is type(before.table):
            BY_TABLE[type(room.table)].reuse(before.table, room.table)
        return room

    def step(self, room: Room | None, command: Command, world: World) -> Change[Room] | None:
        stepped = step(room, command, world)
        if stepped is None:
            return None
        after, record = stepped.room, stepped.record
        if room and not record and after.moved_at > room.moved_at and after.round == room.round:
            return Change(after, 0, (), False, stepped.effects)  # A move, which is never charged for.
        records = ((after.records, encode_record(record)),) if record else ()
        if type(command) is Act and type(command.action) is DeleteRecord:
            records = ((command.action.number, b""),)
        return Change(after, cost(room, stepped), records, after.deleted, stepped.effects)

    def due_at(self, room: Room) -> int | None:
        due = None if room.deleted else BY_TABLE[type(room.table)].due_at(room, room.table)
        if room.notices:
            for notice in room.notices.values():
                if due is None or notice.due < due:
                    due = notice.due
        return due

    def listing(self, before: Room | None, after: Room) -> Listing | None:
        if before and after.keys is before.keys and after.members is before.members and after.host == before.host:
            if type(after.table) is ClubTable or after.club is not before.club:
                return None if (entries := listing(after)) == listing(before) else entries
            return None if after.played == before.played else replace(listing(after), same_keys=True)
        return listing(after)

    def kept_by(self, id: str) -> tuple[str, ...]:
        return (keeping_tag(id),)

    def expired(self, room: Room, needed: bool) -> Room | None:
        return room if needed else None

    def record_count(self, room: Room) -> int:
        return room.records

    def is_deleted(self, room: Room) -> bool:
        return room.deleted

    def restored(self, room: Room, replaced: Room | None, saved_at: int, uptime: int) -> Room:
        if isinstance(room.table, ClubTable):
            room = replace(room, table=replace(room.table, restored=bool(room.table.slots)))
        elif due_at(room) is not None:
            room = replace(room, table=game_of(room).resumed(room.table, saved_at, uptime))
        room = replace(room, notices={player: replace(each, due=uptime) for player, each in room.notices.items()})
        if replaced is None:
            return room
        # Connected clients must see the version rise, and an act chosen on the replaced room must be stale.
        version = max(room.version, replaced.version) + 1
        return replace(room, version=version, began_at=version, moved_at=version)


def listing(room: Room) -> Listing:
    if room.deleted:
        return Listing(frozenset(), frozenset(), Lifetime.SHORT)
    tags = room.people() + ([room.takeover.former] if room.takeover else [])
    lifetime = Lifetime.LONG if room.played else Lifetime.SHORT
    if room.club is not None:
        # A closed table leaves its players' lists of rooms.
        tags = [club_tag(room.club.shown.room), *(() if room.club.shown.closed else tags)]
    elif isinstance(club := room.table, ClubTable):
        tags += (keeping_tag(slot.id) for slot in club.slots)
        if club.running:
            tags, lifetime = [*tags, keeping_tag(club.running.prefix)], Lifetime.ENDLESS
    return Listing(all_codes(room.keys), frozenset(tags), lifetime)


ROOMS = RoomKind()
