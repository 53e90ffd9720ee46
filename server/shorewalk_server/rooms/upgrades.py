"""Rooms that an earlier release stored, brought to today's format as they are read."""

import hashlib
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol import wire
from shorewalk_protocol.codes import CODES, spell_code
from shorewalk_protocol.four_shore.position import Result

from ..games.four_shore.table import FourShoreTable
from ..games.walk_the_dog.table import WalkTheDogTable
from . import document
from .document import ClubLink, Comeback, Door, Leaver, Member, Notice, Room, Round, Table, Takeover
from .events import Step
from .following import follow_members
from .game import ANY_WORLD
from .held import contents_of, is_cared_for
from .members import DEPARTURES_KEPT


class _Keys(Struct):
    play: str
    watch: str
    recovery: str
    kept: dict[str, tuple[str, ...]] = {}


class _Profile(Struct, array_like=True):
    version: int = 0
    name: str | None = None
    devices: tuple[str, ...] = ()
    inherited: bool = False
    given: str | None = None


class _Preferences(Struct):
    label: str | None = None
    archived: bool = False
    muted: bool = False


class OldRoom(Struct, Generic[Table]):
    """A room in format 1 or 2, which had a separate collection for each thing that a member has."""

    format: int
    id: str
    version: int
    host: str
    keys: _Keys
    first_keys: tuple[str, str, str]
    table: Table
    score: wire.Score
    active_at: int
    members: tuple[wire.Member, ...] = ()
    receipts: dict[str, bytes] = {}
    began_at: int = 0
    moved_at: int = 0
    round: int = 1
    records: int = 0
    unpaid_bytes: int = 0
    put_away: tuple[Table, ...] = ()
    played: bool = False
    trial: bool = False
    movers: tuple[str, ...] = ()
    locked: bool = False
    claims: tuple[wire.Claim, ...] = ()
    claimed_at: dict[str, int] = {}
    vouched_as: dict[str, str] = {}
    standing: tuple[str, ...] = ()
    departed: dict[str, str] = {}
    departed_wins: dict[str, int] = {}
    receipts_dropped_at: int = 0
    receipts_since: dict[str, int] = {}
    deleted: bool = False
    profiles: dict[str, _Profile] = {}
    preferences: dict[str, _Preferences] = {}
    notices: dict[str, Notice] = {}
    knocks: tuple[Comeback, ...] = ()
    knock_announced_at: int = 0
    takeover: Takeover | None = None
    invited: tuple[str, ...] = ()
    declined: wire.Declination | None = None
    by_uninvited: bool = False
    club: ClubLink | None = None


def upgraded(old: OldRoom[Any]) -> Room:
    if old.format == 1:
        _to_format_2(old)
    elif old.format != 2:
        raise ValueError("no release had this format")
    room = Room(old.id, old.version, old.host, _door(old), _table(old), old.active_at, deleted=old.deleted)
    room.round, room.moved_at = Round(old.round, old.began_at, old.unpaid_bytes), old.moved_at
    room.score = document.Score(old.score.draws, old.score.solved, old.score.dailies)
    room.records, room.put_away, room.declined, room.club = old.records, old.put_away, old.declined, old.club
    room.receipts_dropped_at, room.trial = old.receipts_dropped_at, old.trial and not old.played
    joined = {each.player: each for each in old.members}
    # A deleted room has only receipts, and the host of a club's table is no person.
    others = old.receipts if old.deleted else () if old.club else [old.host]
    named = [player for player, _ in contents_of(room).names(room.table)]
    for player in dict.fromkeys([*joined, *others]):
        room.members[player] = _member(old, joined.get(player, wire.Member(player, "", None)), player in named)
    room.seats = {each.seat: each.player for each in old.members if each.seat}
    for player in [each for each in dict.fromkeys([*old.departed, *named]) if each not in room.members]:
        wins, receipts = old.departed_wins.get(player, 0), old.receipts.get(player, b"")
        since = old.receipts_since.get(player, 0)
        room.former[player] = Leaver(
            True, None, old.departed.get(player), wins, receipts, since, bool(wins) or player in (*named, *old.movers)
        )
    room.owes_ticks = bool(old.score.solved or old.score.dailies) and not old.deleted
    room.score = replace(room.score, tally=_tally(old))
    if contents_of(room).has_wall:
        # Reading a room must give the same each time, so this code is made of the secret ones, and not at random.
        digest = hashlib.sha256(f"members {old.keys.watch} {old.keys.recovery}".encode()).digest()
        room.update_door(members_watch=spell_code(int.from_bytes(digest) % CODES))
    room.cared_for = not old.deleted and (old.played or is_cared_for(room))
    follow_members(Step(room, ANY_WORLD, events=(("came", None),)))
    room.check_notices()
    return room


def _member(old: OldRoom[Any], seen: wire.Member, is_named: bool) -> Member:
    player = seen.player
    profile, preferred = old.profiles.get(player, _Profile()), old.preferences.get(player, _Preferences())
    member = Member(
        *(player, seen.name, seen.seat, seen.bot, seen.level),
        given=profile.given,
        receipts=old.receipts.get(player, b""),
        receipts_since=old.receipts_since.get(player, 0),
        wins=old.score.wins.get(player, 0),
        has_played=is_named or player in old.movers,
        stood_up=player in old.standing,
        invited=player in old.invited,
        label=preferred.label,
        archived=preferred.archived,
        muted=preferred.muted,
        notice=old.notices.get(player),
        codes=old.keys.kept.get(player, ()),
        vouched_as=old.vouched_as.get(player),
    )
    if player not in old.profiles:
        return member
    return replace(member, profile=document.Profile(profile.version, profile.name, profile.devices))


def _tally(old: OldRoom[Any]) -> document.Tally | None:
    """The room's score is that between its two members, unless it shows signs of another opponent."""
    wins = {each.level or each.player: old.score.wins.get(each.player, 0) for each in old.members}
    # A house bot's id has the version in which it came, and a room's first one comes in the third.
    others = old.departed or any(each.level and each.player != "bot-3" for each in old.members)
    has_games = old.score.wins or old.score.draws
    return document.Tally(wins, old.score.draws) if len(wins) == 2 and has_games and not others else None


def _door(old: OldRoom[Any]) -> Door:
    codes = old.keys.play, old.keys.watch, old.keys.recovery
    claims = (Comeback(each.player, old.claimed_at.get(each.player, old.version), each.of) for each in old.claims)
    has_revoked = (codes != old.first_keys or "moved" in old.departed.values()) and not (old.deleted or old.club)
    # No time was noted. The version is below any time of day, and tells which of two copies is the later.
    revoked_at = old.version if has_revoked else 0
    comebacks = (*claims, *old.knocks)
    return Door(
        *codes,
        old.first_keys,
        None,
        old.locked,
        comebacks,
        old.knock_announced_at,
        old.takeover,
        revoked_at,
        old.by_uninvited,
    )


def _table(old: OldRoom[Any]) -> Any:
    table, ruling = old.table, old.club and old.club.shown.ruling
    if isinstance(table, WalkTheDogTable) and table.number is None and table.day is None:
        # The server may have generated it, but format 2 does not say so. So it counts as someone's own work.
        return replace(table, own=True)
    if isinstance(table, FourShoreTable) and table.result and ruling:
        return replace(table, result=Result(table.result.winner, ruling))
    return table


def _to_format_2(old: OldRoom[Any]) -> None:
    """Convert format 1. It has no version for an offer, a claim or a step, so each counts as made in the latest."""
    table, seated = old.table, tuple(member for member in old.members if member.seat)
    movers = {member.player for member in seated if old.records and member.player in old.receipts}
    if isinstance(table, FourShoreTable):
        for ply in range(len(table.options.opening), len(table.moves)):
            movers.update(member.player for member in seated if (member.seat == table.first) == (ply % 2 == 0))
        table = replace(table, offered_at=old.version if table.offer else 0, played_by=seated if table.result else ())
    else:  # Walk the Dog. Format 1 had no other game.
        movers.update(table.solvers, (placed.by for placed in table.pieces.values()))
        table = replace(table, changed_at=old.version, undo_changed_at={"": old.version})
    old.table, old.began_at = table, old.moved_at
    old.movers = tuple(member.player for member in old.members if member.player in movers and not member.level)
    old.receipts_dropped_at = old.version if len(old.departed) >= DEPARTURES_KEPT else 0
