"""Rooms, as a kind of document."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import reduce

from msgspec.structs import replace

from shorewalk_protocol.actions import DeleteRecord

from ..clubs.messages import AlignTable
from ..clubs.table import ClubTable, club_tag, keeping_tag
from ..runtime.documents.effects import Effect, Revoked
from ..runtime.documents.kind import Change, Forgotten, Kind, Lifetime, Listing, Unreadable
from ..runtime.documents.world import World
from . import forgetting, host_actions, receipts, revocations
from .commands import Act, Command, ReplaceRecords
from .cost import cost, is_optional
from .document import Room, named_tag
from .games import BY_TABLE, due_at, game_of, is_cared_for, view_of
from .keys import all_codes
from .step import is_overdue, step
from .storing import decode_room, encode_record, encode_room


class RoomKind(Kind[Room]):
    name = "room"
    longest_idle = math.inf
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

    def step(self, room: Room | None, command: Command | ReplaceRecords, world: World) -> Change[Room] | None:
        if isinstance(command, ReplaceRecords):
            if room is None or room.deleted or room.record_edits != command.record_edits:
                return None
            return Change(replace(room, record_edits=room.record_edits + 1), 0, command.records, False, (Revoked(),))
        stepped = step(room, command, world)
        if stepped is None:
            return None
        after, record = stepped.room, stepped.record
        if room and not record and after.moved_at > room.moved_at and after.round == room.round:
            return Change(after, 0, (), False, stepped.effects)  # A move, which is never charged for.
        records = ((after.records, encode_record(record, stepped.played_by)),) if record else ()
        if type(command) is Act and type(command.action) is DeleteRecord:
            records = ((command.action.number, b""),)
        effects = stepped.effects
        if room and (noted := revocations.noted(room, after, world)) is not after:
            after, effects = noted, (*effects, Revoked())
        if not after.cared_for and is_cared_for(after):
            after = replace(after, cared_for=True)
        return Change(after, cost(room, stepped), records, after.deleted, effects, is_optional(room, after))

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
            same = after.played == before.played and after.cared_for == before.cared_for
            return None if same else replace(listing(after), same_keys=True)
        return listing(after)

    def kept_by(self, id: str) -> tuple[str, ...]:
        return (keeping_tag(id),)

    def expired(self, room: Room, needed: bool) -> Room | None:
        if needed:
            return room
        return host_actions.deleted(room, room.active_at) if room.revoked_at else None

    def part_of(self, room: Room) -> str | None:
        return room.club.shown.room if room.club else None

    def record_count(self, room: Room) -> int:
        return room.records

    def is_deleted(self, room: Room) -> bool:
        return room.deleted

    def restored(self, room: Room, replaced: Room | None, saved_at: int, uptime: int) -> Room:
        if isinstance(room.table, ClubTable):
            room = replace(room, table=replace(room.table, restored=True))
        elif due_at(room) is not None:
            room = replace(room, table=game_of(room).resumed(room.table, saved_at, uptime))
        room = replace(room, notices={player: replace(each, due=uptime) for player, each in room.notices.items()})
        if replaced is None:
            return room
        # Connected clients must see the version rise, and an act chosen on the replaced room must be stale.
        version = max(room.version, replaced.version) + 1
        return replace(room, version=version, began_at=version, moved_at=version)

    def with_revocations(
        self, room: Room, present: Room | None, forgotten: Forgotten, world: World
    ) -> Change[Room] | None:
        if room.deleted:
            return None if present else Change(room)
        if present is not None:
            room = revocations.carried_over(room, present, world)
        for player in _forgotten_in(room, forgotten):
            room, _ = forgetting.forget(room, player, forgotten[player])
        effects: tuple[Effect, ...] = (AlignTable(),) if room.club and not room.club.shown.closed else ()
        return Change(room, effects=effects)

    def record_filter(self, room: Room, forgotten: Forgotten) -> Callable[[bytes], bytes] | None:
        effects = [forgetting.forget(room, player, forgotten[player])[1] for player in _forgotten_in(room, forgotten)]
        return (
            (lambda record: reduce(lambda each, effect: effect.applied_to(each), effects, record)) if effects else None
        )


def _forgotten_in(room: Room, forgotten: Forgotten) -> list[str]:
    return [player for player in (*room.people(), *room.former) if player in forgotten]


def listing(room: Room) -> Listing:
    if room.deleted:
        return Listing(frozenset(), frozenset(), Lifetime.ENDLESS if room.revoked_at else Lifetime.SHORT)
    tags = room.people() + ([room.takeover.former] if room.takeover else [])
    lifetime = Lifetime.LONG if room.played or room.cared_for else Lifetime.SHORT
    if room.club is not None:
        if room.club.shown.closed:
            # It leaves its players' lists of rooms, and its club has what came of it.
            tags, lifetime = list(map(named_tag, tags)), Lifetime.SHORT
        tags.append(club_tag(room.club.shown.room))
    elif isinstance(club := room.table, ClubTable):
        tags += (keeping_tag(slot.id) for slot in club.slots)
        if club.running:
            tags, lifetime = [*tags, keeping_tag(club.running.prefix)], Lifetime.ENDLESS
    tags += (named_tag(player) for player in room.former if not room.knows(player))
    return Listing(all_codes(room.keys), frozenset(tags), lifetime)


ROOMS = RoomKind()
