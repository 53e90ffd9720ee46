"""Taking the name of someone who has asked to be forgotten out of a room and its records."""

import hashlib
from collections.abc import Collection, Iterable
from typing import TypeVar

from msgspec.structs import replace

from shorewalk_protocol import wire
from shorewalk_protocol.four_shore.wire import FourShoreRecord
from shorewalk_protocol.games import Record

from ..runtime.documents.effects import Effect, Revoked
from ..runtime.documents.kind import Records, Unreadable
from .document import FORGOTTEN, Profile, Room
from .events import Command, Step
from .held import contents_of, policy_of
from .records import decode_stored_record, encode_record

R = TypeVar("R", bound=Record)
MINUTE = 60_000


def fingerprints(names: Iterable[str | None]) -> frozenset[str]:
    """Short hashes of names. Effects hold these, so that forgetting does not itself store the names again."""
    return frozenset(hashlib.sha256(name.encode()).hexdigest()[:16] for name in names if name and name != FORGOTTEN)


class ForgetInRecords(Effect, frozen=True, tag="forget"):
    """Erase these players' names from a room's records. `names` has fingerprints, for records without player ids."""

    players: frozenset[str]
    names: frozenset[str]

    def covers(self, name: str) -> bool:
        return not self.names.isdisjoint(fingerprints([name]))

    def applied_to(self, document: bytes) -> bytes:
        """A stored record with the names erased, or the same bytes if there is nothing to erase."""
        try:
            stored = decode_stored_record(document)
        except Unreadable:
            return document
        record = self.without_names(stored.record, stored.players)
        return document if record == stored.record else encode_record(record, stored.players)

    def without_names(self, record: R, players: tuple[str, ...] | None) -> R:
        names = (record.starfish, record.crab) if isinstance(record, FourShoreRecord) else record.solvers
        if players:
            gone = [player in self.players for player in players]
        else:
            # An older record does not say whether it was imported, but an imported one's time is in whole minutes.
            imported = players == () or (record.finished or 0) % MINUTE == 0
            gone = [self.covers(name) and not imported for name in names]
        kept = tuple(FORGOTTEN if is_gone else name for name, is_gone in zip(names, gone, strict=True))
        if isinstance(record, FourShoreRecord):
            return replace(record, starfish=kept[0], crab=kept[1])
        return replace(record, solvers=kept)


class Forget(Command, frozen=True):
    """Erase a player's name from a room. `names` has the fingerprints of the names that they have had elsewhere."""

    player: str
    names: frozenset[str]

    def apply(self, step: Step) -> None:
        effect = forget(step, self.player, self.names)
        if step.room.records:
            step.add_effect(effect)


class ReplaceRecords(Command, frozen=True):
    """Overwrite these records, unless any has been changed since the room had this count of `record_edits`."""

    records: Records
    record_edits: int

    def apply(self, step: Step) -> None:
        if step.room.record_edits == self.record_edits:
            step.room.record_edits += 1
            step.records = self.records
            step.add_effect(Revoked())


def names_in(room: Room, player: str) -> frozenset[str]:
    """The fingerprints of the names that this room knows the player by."""
    member = room.members.get(player)
    names = [name for whose, name in _named(room) if whose == player]
    return fingerprints([*names, member.profile.name, member.given, member.kept_name] if member else names)


def forget(step: Step, player: str, names: Collection[str]) -> ForgetInRecords:
    """Erase a player's name from the room, where they keep their place. Returns the effect for its records."""
    room, contents, policy = step.room, contents_of(step.room), policy_of(step.room)
    earlier = (old for old, leaver in room.former.items() if leaver.successor == player and old not in room.members)
    players, member = frozenset({player, *earlier}), room.members.get(player)
    shown = ((each.player, each.shown) for each in room.joined)
    others = fingerprints(name for whose, name in (*_named(room), *shown) if whose not in players)
    mine = {*names, *(name for each in players for name in names_in(room, each))} - others
    # Of two Sams, the second is "Sam 2" in the records. A club's older records do not tell the two apart.
    is_numbered = contents.seats and not policy.part_of(room)
    recorded = [member.shown if member.shown and is_numbered else member.name] if member else []
    effect = ForgetInRecords(players, fingerprints(recorded) | mine)
    before = room.table, room.declined
    for each in players:
        room.table = contents.renamed(room.table, each, wire.Member(each, FORGOTTEN, None))
    policy.change_record(room, effect.without_names)
    if room.declined and effect.covers(room.declined.name):
        room.declined = None
    if member and not member.forgotten:
        profile = Profile(member.profile.version, FORGOTTEN, ())
        room.update(
            player,
            name=member.name and FORGOTTEN,
            shown=None,
            given=None,
            kept_name=None,
            forgotten=True,
            profile=profile,
        )
        room.update(player, label=None, archived=False, muted=False)
        step.note("renamed", player)
    elif before != (room.table, room.declined):
        step.note("changed")
    return effect


def _named(room: Room) -> list[tuple[str, str]]:
    return [*((each.player, each.name) for each in room.joined), *contents_of(room).names(room.table)]
