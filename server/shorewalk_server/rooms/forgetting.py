"""Taking the name of someone who has asked to be forgotten out of a room and its records."""

import hashlib
from collections.abc import Collection, Iterable
from typing import TypeVar

from msgspec.structs import replace

from shorewalk_protocol.four_shore.wire import FourShoreRecord
from shorewalk_protocol.games import Record
from shorewalk_protocol.wire import Member

from ..runtime.documents.effects import Effect
from ..runtime.documents.kind import Unreadable
from .document import FORGOTTEN, NO_PROFILE, Room
from .game import recorded_names
from .games import game_of
from .members import without_key
from .storing import decode_stored_record, encode_record

R = TypeVar("R", bound=Record)
MINUTE = 60_000


def fingerprints(names: Iterable[str | None]) -> frozenset[str]:
    """Names as the work of forgetting stores them, so that it does not itself put them into the store or a backup."""
    return frozenset(hashlib.sha256(name.encode()).hexdigest()[:16] for name in names if name and name != FORGOTTEN)


class ForgetInRecords(Effect, frozen=True, tag="forget"):
    """`names` are fingerprints, for the records that do not say who played."""

    players: frozenset[str]
    names: frozenset[str]

    def covers(self, name: str) -> bool:
        return not self.names.isdisjoint(fingerprints([name]))

    def applied_to(self, document: bytes) -> bytes:
        """The same bytes, if there is nothing to take out."""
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
            # An older record does not say whether it was imported, but a text's date has no seconds.
            imported = players == () or (record.finished or 0) % MINUTE == 0
            gone = [self.covers(name) and not imported for name in names]
        kept = tuple(FORGOTTEN if is_gone else name for name, is_gone in zip(names, gone, strict=True))
        if isinstance(record, FourShoreRecord):
            return replace(record, starfish=kept[0], crab=kept[1])
        return replace(record, solvers=kept)


def names_in(room: Room, player: str) -> frozenset[str]:
    """The fingerprints of the names that this room knows the player by."""
    profile = room.profiles.get(player, NO_PROFILE)
    names = [name for whose, name in _named(room) if whose == player]
    return fingerprints([*names, profile.name, profile.given])


def forget(room: Room, player: str, names: Collection[str]) -> tuple[Room, ForgetInRecords]:
    """`names` are those that the player has had elsewhere. Their places in the room stay, with no name."""
    players = frozenset({player, *(old for old, new in room.former.items() if new == player and not room.knows(old))})
    recorded = recorded_names(room)
    others = fingerprints(name for whose, name in (*_named(room), *recorded.items()) if whose not in players)
    mine = {*names, *(name for each in players for name in names_in(room, each))} - others
    effect = ForgetInRecords(players, fingerprints(_own_recorded(room, player)) | mine)
    table = room.table
    for each in players:
        table = game_of(room).renamed(table, each, Member(each, FORGOTTEN, None))
    if room.knows(player):
        profile = replace(room.profiles.get(player, NO_PROFILE), name=FORGOTTEN, devices=(), given=None, forgotten=True)
        room = replace(room, profiles={**room.profiles, player: profile})
    if room.club is not None and room.club.record is not None:
        record = effect.without_names(room.club.record, room.club.played_by)
        room = replace(room, club=replace(room.club, record=record))
    return replace(
        room,
        table=table,
        members=tuple(replace(each, name=FORGOTTEN) if each.player == player else each for each in room.members),
        preferences=without_key(room.preferences, player),
        declined=None if room.declined and effect.covers(room.declined.name) else room.declined,
    ), effect


def _own_recorded(room: Room, player: str) -> set[str]:
    """Of two Sams, the second is "Sam 2" in the records. A club's older records do not tell the two apart."""
    if (member := room.member(player)) is None:
        return set()
    return {recorded_names(room)[player] if game_of(room).seats else member.name}


def _named(room: Room) -> list[tuple[str, str]]:
    return [*((each.player, each.name) for each in room.members), *game_of(room).names(room.table)]
