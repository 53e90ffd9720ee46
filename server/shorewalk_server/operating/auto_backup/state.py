"""The state of the automatic backups, as one document. A node claims a backup here before it makes it.

A "daily" backup is made once in each `--backup-every`. The "latest" is made in between, after a revocation or a stop.
"""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...runtime.documents.kind import Change, Kind, Lifetime, Listing, Unreadable, decode_format
from ...runtime.documents.world import World

ID = "backups:state"
FORMAT = 3
# In milliseconds: how long a claim lasts unless it is renewed, and the longest pause after a failure.
CLAIM_LASTS, RETRY_AFTER = 30_000, 600_000
# The pause before a latest backup is this many times what the last took, so that a large store is not copied nonstop.
REST_FACTOR = 4
# Pauses before a latest backup, in milliseconds. Both leave time for one within ten minutes of a revocation.
LONGEST_REST, REST_AFTER_FAILURE = 180_000, 30_000


class Backup(Struct, frozen=True):
    """A backup that began `at` this Unix time, in milliseconds. `number` counts a series' daily backups from 1."""

    at: int
    number: int
    file: str
    size: int


class Failure(Struct, frozen=True):
    at: int
    why: str


class Claim(Struct, frozen=True):
    """A node's claim to make a backup. `overtaken` says that the backup went out of date while it was being made."""

    node: int
    until: int
    began: int = 0
    daily: bool = True
    overtaken: bool = False


class BackupState(Struct, frozen=True):
    """`last` is the last backup, daily or latest, and `failure` is set if the last try failed.

    `series` is in the files' names, and tells them from another store's. `home` is the SQLite file that it belongs to.
    `outdated` says that the latest has to be renewed, which waits for `rest_until`.
    """

    format: int
    series: str = ""
    last: Backup | None = None
    failure: Failure | None = None
    claim: Claim | None = None
    daily: Backup | None = None
    home: str = ""
    outdated: bool = False
    rest_until: int = 0


class ClaimIfDue(Struct, frozen=True):
    """Claim a backup if one is due. With `restarted`, a lone server ignores its earlier run's claim and failure.

    A node that is `stopping` has no time for a pause, and leaves the daily backup to the next start.
    """

    node: int
    period: int
    restarted: bool = False
    daily_is_missing: bool = False
    home: str = ""
    stopping: bool = False


class NoteOutdated(Struct, frozen=True):
    """Note that every backup so far is out of date, including one that is being made."""


class Renew(Struct, frozen=True):
    node: int


class Finish(Struct, frozen=True):
    """End a claim. A backup that lacks a document has both `made` and `why`. One that broke off has neither."""

    node: int
    made: Backup | None
    why: str | None


class BackupStateKind(Kind[BackupState]):
    name = "backups"
    in_every_store = True

    def decode(self, id: str, data: bytes) -> BackupState:
        state = decode_format(msgspec.msgpack.Decoder(BackupState).decode, data, FORMAT)
        # The series goes into file names.
        if id != ID or state.series.strip("0123456789abcdef"):
            raise Unreadable("it is damaged")
        return state if state.format == FORMAT else replace(state, format=FORMAT, daily=state.last)

    def step(self, state: BackupState | None, command: object, world: World) -> Change[BackupState] | None:
        state = state or BackupState(FORMAT)
        claim = state.claim
        match command:
            case ClaimIfDue():
                return _claimed(state, command, world)
            case NoteOutdated() if claim and not claim.overtaken:
                return Change(replace(state, outdated=True, claim=replace(claim, overtaken=True)))
            # Without a series, this store has never made backups, and its first will be new enough.
            case NoteOutdated() if state.series and not state.outdated:
                return Change(replace(state, outdated=True))
            case Renew(node) if claim and node == claim.node:
                return Change(replace(state, claim=replace(claim, until=world.now + CLAIM_LASTS)))
            case Finish(node) if claim and node == claim.node:
                return Change(_finished(state, claim, command, world))
        return None

    def listing(self, before: BackupState | None, after: BackupState) -> Listing:
        return Listing(frozenset(), frozenset(), Lifetime.ENDLESS)

    def restored(self, state: BackupState, replaced: BackupState | None, saved_at: int, uptime: int) -> BackupState:
        """Never use a backup's own state. A new store begins a new series, and so never deletes the old one's files."""
        return replaced or BackupState(FORMAT)


def _claimed(state: BackupState, asked: ClaimIfDue, world: World) -> Change[BackupState] | None:
    if state.home and state.home != asked.home:
        # This file may be a copy, and must not replace the backups of its original.
        state = BackupState(FORMAT)
    claim = state.claim
    if claim and claim.node != asked.node and not asked.restarted and world.is_before(claim.until, CLAIM_LASTS):
        return None
    daily = not asked.stopping and _daily_is_due(state, asked, world)
    pause = min(asked.period, RETRY_AFTER)
    may_retry = asked.restarted or not (state.failure and world.is_before(state.failure.at + pause, pause))
    rested = asked.restarted or asked.stopping or not world.is_before(state.rest_until, LONGEST_REST)
    if state.series and not (daily and may_retry) and not (state.outdated and rested):
        # A store of an older format learns its home here, so that a copy of it can be told from now on.
        return None if state.home == asked.home else Change(replace(state, home=asked.home))
    series = state.series or f"{world.roll(2**24):06x}"
    claim = Claim(asked.node, world.now + CLAIM_LASTS, world.now, daily)
    return Change(replace(state, series=series, home=asked.home, claim=claim))


def _daily_is_due(state: BackupState, asked: ClaimIfDue, world: World) -> bool:
    """Whether a daily backup is due. This goes by the time of day, which moves on while a laptop sleeps."""
    daily = state.daily
    return not daily or asked.daily_is_missing or not world.is_before(daily.at + asked.period, asked.period)


def _finished(state: BackupState, claim: Claim, finish: Finish, world: World) -> BackupState:
    made, why = finish.made, finish.why
    if made:
        state = replace(state, last=made, daily=made if claim.daily else state.daily, outdated=claim.overtaken)
    if made or why:
        rest = min(max(REST_FACTOR * (world.now - claim.began), 0 if made else REST_AFTER_FAILURE), LONGEST_REST)
        state = replace(state, failure=Failure(world.now, why) if why else None, rest_until=world.now + rest)
    return replace(state, claim=None)


BACKUP_STATE = BackupStateKind()
