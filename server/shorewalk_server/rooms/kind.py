"""Rooms, as a kind of document."""

import math
from collections.abc import Callable
from functools import reduce

from msgspec.structs import replace

from ..clubs.document import keeping_tag
from ..runtime.documents.kind import Change, Forgotten, Kind, Lifetime, Listing
from ..runtime.documents.world import World
from . import forgetting, host_actions, receipts, revocations, step, storing
from .document import Room, named_tag
from .events import Step, draft
from .following import follow_members
from .game import ANY_WORLD
from .held import contents_of, policy_of, table_due_at, view_of
from .keys import all_codes


class RoomKind(Kind[Room]):
    name = "room"
    longest_idle = math.inf
    encode = staticmethod(storing.encode_room)
    amended = staticmethod(storing.amended)
    due_at = staticmethod(step.due_at)
    is_overdue = staticmethod(step.is_overdue)
    step = staticmethod(step.step)

    def decode(self, id: str, data: bytes) -> Room:
        return storing.decode_room(data)

    def is_sound(self, id: str, room: Room) -> bool:
        """Replay the room's game too: a damaged document can be well formed, and hold moves that the rules forbid."""
        view_of(room)
        self.due_at(room)
        for player in (*room.members, *room.former):
            receipts.of(room, player)
        seats = {member.seat: member.player for member in room.members.values() if member.seat}
        return room.id == id and room.seats == seats and list(room.members) == [m.player for m in room.members.values()]

    def listing(self, before: Room | None, after: Room) -> Listing | None:
        entries = listing(after)
        return None if before and entries == listing(before) else entries

    def kept_by(self, id: str) -> tuple[str, ...]:
        return (keeping_tag(id),)

    def expired(self, room: Room, needed: bool) -> Room | None:
        if needed:
            return room
        return host_actions.deleted(room, room.active_at) if room.door.revoked_at else None

    def part_of(self, room: Room) -> str | None:
        return policy_of(room).part_of(room)

    def record_count(self, room: Room) -> int:
        return room.records

    def is_deleted(self, room: Room) -> bool:
        return room.deleted

    def restored(self, saved: Room, replaced: Room | None, saved_at: int, uptime: int) -> Room:
        room = draft(saved)
        if table_due_at(room) is not None:
            room.table = contents_of(room).resumed(room.table, saved_at, uptime)
        for player, member in saved.members.items():
            if member.notice:
                room.update(player, notice=replace(member.notice, due=uptime))
        room.check_notices()
        if replaced is not None:
            # Connected clients must see the version rise, and an act chosen on the replaced room must be stale.
            room.version = room.moved_at = max(room.version, replaced.version) + 1
            room.round = replace(room.round, began_at=room.version)
        return room

    def with_revocations(
        self, room: Room, present: Room | None, forgotten: Forgotten, world: World
    ) -> Change[Room] | None:
        if room.deleted:
            return None if present else Change(room)
        made = Step(draft(room), world)
        if present is not None:
            revocations.carry_over(made, present)
            follow_members(made)
        made = Step(made.room, world)
        _forget(made, forgotten)
        follow_members(made)
        policy_of(room).restored(made)
        return Change(made.room, effects=made.effects)

    def record_filter(self, room: Room, forgotten: Forgotten) -> Callable[[bytes], bytes] | None:
        if effects := _forget(Step(draft(room), ANY_WORLD), forgotten):
            return lambda record: reduce(lambda each, effect: effect.applied_to(each), effects, record)
        return None


def _forget(made: Step, forgotten: Forgotten) -> list[forgetting.ForgetInRecords]:
    players = [player for player in made.room.members | made.room.former if player in forgotten]
    return [forgetting.forget(made, player, forgotten[player]) for player in players]


def listing(room: Room) -> Listing:
    if room.deleted:
        return Listing(frozenset(), frozenset(), Lifetime.ENDLESS if room.door.revoked_at else Lifetime.SHORT)
    people = room.people() + ([room.door.takeover.former] if room.door.takeover else [])
    tags, lifetime = policy_of(room).listed(room, people, Lifetime.LONG if room.cared_for else Lifetime.SHORT)
    tags += (named_tag(player) for player, each in room.former.items() if each.named and player not in room.members)
    return Listing(all_codes(room), frozenset(tags), lifetime)


ROOMS = RoomKind()
