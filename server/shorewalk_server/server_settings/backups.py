"""How the automatic backups stand, as one document. The nodes of a cluster claim each backup in it."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..documents.kind import Change, Kind, Lifetime, Listing, Unreadable, decode_format
from ..documents.world import World

ID = "backups:state"
FORMAT = 1
# In milliseconds: how long a claim lasts unless it is renewed, and the longest pause after a failure.
CLAIM_LASTS, RETRY_AFTER = 30_000, 600_000


class Backup(Struct, frozen=True):
    """`at` is when it began, in milliseconds from 1970. `number` counts a series' backups from 1."""

    at: int
    number: int
    file: str
    size: int


class Failure(Struct, frozen=True):
    at: int
    why: str


class Claim(Struct, frozen=True):
    node: int
    until: int


class BackupState(Struct, frozen=True):
    """`failure` is that of the latest try. `series` is in the files' names, and tells them from another store's."""

    format: int
    series: str = ""
    last: Backup | None = None
    failure: Failure | None = None
    claim: Claim | None = None


class ClaimIfDue(Struct, frozen=True):
    """`restarted` is for a server without other nodes: any claim and any failure then come from an earlier run."""

    node: int
    period: int
    restarted: bool = False
    last_is_missing: bool = False


class NoteRevocation(Struct, frozen=True):
    """The latest backup is out of date."""


class Renew(Struct, frozen=True):
    node: int


class Finish(Struct, frozen=True):
    """A backup that lacks an unreadable document has both."""

    node: int
    made: Backup | None
    why: str | None


class BackupStateKind(Kind[BackupState]):
    name = "backups"
    in_every_store = True

    def encode(self, state: BackupState) -> bytes:
        return msgspec.msgpack.encode(state)

    def decode(self, id: str, data: bytes) -> BackupState:
        state = decode_format(msgspec.msgpack.Decoder(BackupState).decode, data, FORMAT)
        # The series goes into file names.
        if id != ID or state.series.strip("0123456789abcdef"):
            raise Unreadable("it is damaged")
        return state

    def step(self, state: BackupState | None, command: object, world: World) -> Change[BackupState] | None:
        state = state or BackupState(FORMAT)
        holder = state.claim.node if state.claim else None
        match command:
            case ClaimIfDue(node) if _is_due(state, command, world):
                series = state.series or f"{world.roll(2**24):06x}"
                return Change(replace(state, series=series, claim=Claim(node, world.now + CLAIM_LASTS)))
            case Renew(node) if node == holder:
                return Change(replace(state, claim=Claim(node, world.now + CLAIM_LASTS)))
            case Finish(node, made, why) if node == holder:
                failure = None if why is None else Failure(world.now, why)
                return Change(replace(state, last=made or state.last, failure=failure, claim=None))
        return None

    def listing(self, before: BackupState | None, after: BackupState) -> Listing:
        return Listing(frozenset(), frozenset(), Lifetime.ENDLESS)

    def restored(self, state: BackupState, replaced: BackupState | None, saved_at: int, uptime: int) -> BackupState:
        """A backup's copy is out of date. A new store begins a new series, and so never thins the old one's files."""
        return replaced or BackupState(FORMAT)


def _is_due(state: BackupState, asked: ClaimIfDue, world: World) -> bool:
    """By the time of day, which goes on while a laptop sleeps. A time far ahead came from a wrong clock."""
    if not asked.restarted:
        if state.claim and state.claim.node != asked.node and world.is_before(state.claim.until, CLAIM_LASTS):
            return False
        pause = min(asked.period, RETRY_AFTER)
        if state.failure and world.is_before(state.failure.at + pause, pause):
            return False
    return not state.last or asked.last_is_missing or not world.is_before(state.last.at + asked.period, asked.period)


BACKUP_STATE = BackupStateKind()
