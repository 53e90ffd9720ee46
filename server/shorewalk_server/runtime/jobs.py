"""A command in its document's queue, what an attempt at it can lead to, and the commands that every kind takes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Protocol

from msgspec import Struct

from ..stores.interface import Written
from .documents.effects import MOST_TRIES, Pending, next_try
from .documents.kind import Change, Due, Kind, Unreadable
from .documents.questions import Question
from .documents.snapshot import Snapshot, decode_next
from .documents.world import World


class Sender(Protocol):
    """The client that a command came from."""

    address: str

    def pay(self, size: int, optional: bool) -> None:
        """Charge for bytes that are about to be stored. Raises `Refused`, but only if they are `optional`."""


class Job(Struct, gc=False):
    """A queued command. `on_done` gets the stored document, or `Refused`, `Unavailable` or `Unreadable`.

    `stored` then says whether this job wrote that revision. `confirmed` says that the copy in memory was read after
    the command arrived.
    """

    command: Any
    on_done: Callable[["Job", Snapshot[Any] | Exception], None] = lambda job, outcome: None
    sender: Sender | None = None
    stored: bool = False
    confirmed: bool = False
    attempts: int = 0
    answers: Mapping[Question[Any], Any] | None = None


class Save(Struct, frozen=True, gc=False):
    """Store the change with these pending `effects`, and then try those in `to_try`.

    With `again`, this is due work, and the job's own command runs after it. With `relist`, all index entries are
    written anew.
    """

    change: Change[Any]
    effects: Pending
    to_try: Pending = ()
    again: bool = False
    given_up: Pending = ()
    relist: bool = False


class Drop(Struct, frozen=True):
    revision: int


class Adopt(Struct, frozen=True, gc=False):
    """Replace the copy in memory with this newer revision, which another node has stored."""

    copy: Snapshot[Any]


class Done(Struct, frozen=True):
    outcome: Snapshot[Any] | Exception


class NeedLoad(Struct, frozen=True):
    pass


class NeedClock(Struct, frozen=True):
    pass


class NeedEngine(Struct, frozen=True):
    question: Question[Any]


Next = Save | Drop | Adopt | Done | NeedLoad | NeedClock | NeedEngine


class Read(Struct, frozen=True):
    """Get the current document. No read is needed if the copy has the revision `unless`, or `written` follows on it."""

    unless: int | None = None
    written: Written | None = None


class Expire(Struct, frozen=True):
    """The document's lifetime is over, if it still has this revision. See `Kind.expired`."""

    revision: int
    needed: bool


class Rewrite(Struct, frozen=True):
    """Store the document in today's format, with today's index entries."""


class ClearEffects(Struct, frozen=True):
    """Remove these effects, which have been carried out."""

    ids: frozenset[str]


COMMON_COMMANDS = frozenset({Read, Expire, Rewrite, ClearEffects, Due})


def attempt_common(kind: Kind[Any], id: str, copy: Snapshot[Any], job: Job, world: World | None) -> Next | None:
    """Attempt one of `COMMON_COMMANDS`. None leaves it to the kind's step. `world` is None while the clock is stale."""
    match job.command:
        case Read(_, written) if written is not None and written.expected == copy.revision:
            # If the write cannot be decoded, the document is read from the store, and that reports the damage.
            with suppress(Unreadable):
                return Adopt(decode_next(kind, id, copy, written.revision, written.document))
        case Read(unless) if unless is not None and unless == copy.revision:
            return Done(copy)
        case Expire(idle, needed) if idle == copy.revision and not copy.effects:
            kept = kind.expired(copy.value, needed)
            return Drop(idle) if kept is None else Save(Change(kept, drop_records=kind.is_deleted(kept)), ())
        case Rewrite() if copy.value is not None:
            return Save(Change(copy.value), copy.effects, relist=True)
        case ClearEffects(ids) if any(effect.id in ids for effect in copy.effects):
            return Save(Change(copy.value), tuple(effect for effect in copy.effects if effect.id not in ids))
        case Due():
            if world is None or not (due := [effect for effect in copy.effects if effect.retry_at <= world.uptime]):
                return None
            to_try = tuple(next_try(effect, world.uptime) for effect in due if effect.tries < MOST_TRIES)
            given_up = tuple(effect for effect in due if effect.tries >= MOST_TRIES)
            waiting = tuple(effect for effect in copy.effects if effect.retry_at > world.uptime)
            return Save(Change(copy.value), waiting + to_try, to_try, True, given_up)
    return Done(copy) if job.confirmed else NeedLoad()
