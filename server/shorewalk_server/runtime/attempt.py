"""One attempt at a command. It never waits: it says what is needed next, and the runner gets that and tries again.

| The copy in memory, or the step             | Next                                   |
|---------------------------------------------|----------------------------------------|
| is missing or in doubt                      | `NeedLoad`                             |
| would be judged by an old reading of time   | `NeedClock`                            |
| makes a change                              | `Save`, which works only on a copy that is current |
| makes none, on a copy older than the job    | `NeedLoad`: another process may have written |
| is the one that a write from the feed replaced | `Adopt`                             |
| asks an engine                              | `NeedEngine`                           |
| refuses, or has nothing to do               | `Done`                                 |
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.errors import Refused

from ..limits import slow_down
from ..stores.interface import Write, Written
from .documents.effects import MOST_PENDING, MOST_TRIES, Pending, first_tries, next_try
from .documents.kind import Change, Due, Kind, Unreadable
from .documents.questions import Question, Unanswered
from .documents.snapshot import Snapshot, decode_next, encode_document, snapshot_of
from .documents.world import World


class Sender(Protocol):
    """The client that a command came from."""

    address: str

    def pay(self, size: int, optional: bool) -> None:
        """Charge for bytes that are about to be stored. Raises `Refused`, but only if they are `optional`."""


class Read(Struct, frozen=True):
    """Get the document as the store has it now. A copy of the revision `unless` will do, and so will `written`."""

    unless: int | None = None
    written: Written | None = None


class Expire(Struct, frozen=True):
    """The document's lifetime is over, if it still has this revision. See `Kind.expired`."""

    revision: int
    needed: bool


class Rewrite(Struct, frozen=True):
    """Store the document in today's format, with today's index entries."""


class ClearEffects(Struct, frozen=True):
    """These have been carried out."""

    ids: frozenset[str]


class Job(Struct, gc=False):
    """A command in a document's queue.

    `on_done` gets the document once the result is stored, or `Refused`, `Unavailable` or `Unreadable`. `stored` then
    says whether this job wrote that revision. `confirmed` says that the copy was read after the command arrived.
    """

    command: Any
    on_done: Callable[[Snapshot[Any] | Exception], None] = lambda outcome: None
    sender: Sender | None = None
    stored: bool = False
    confirmed: bool = False
    attempts: int = 0
    answers: Mapping[Question[Any], Any] | None = None


class Save(Struct, frozen=True, gc=False):
    """Swap this in, and then try the effects in `to_try`. With `again`, the job's own command is still to come."""

    write: Write
    snapshot: Snapshot[Any]
    again: bool
    to_try: Pending
    given_up: Pending = ()


class Drop(Struct, frozen=True):
    revision: int


class Adopt(Struct, frozen=True, gc=False):
    """The store has had this revision since the copy in memory."""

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
_OWN_COMMANDS = frozenset({Read, Expire, Rewrite, ClearEffects, Due})


def attempt(kind: Kind[Any], id: str, copy: Snapshot[Any], job: Job, world: World | None, revision: int) -> Next:
    """`world` is None while the clock's reading is too old. `revision` is what a write would get."""
    command = job.command
    if type(command) in _OWN_COMMANDS and (own := _own_command(kind, id, copy, job, world, revision)):
        return own
    if world is None:
        return NeedClock()
    unchanged: Next
    try:
        # One reading of the time decides between a fallen flag and the move that raced it.
        due = copy.due_at is not None and copy.due_at <= world.uptime
        overdue = due and type(command) is not Due and kind.is_overdue(copy.value, world)
        change = kind.step(copy.value, Due() if overdue else command, world)
        if change is not None:
            new = _new_effects(copy, change, f"{id} {revision:x}", world) if change.effects else ()
            if change.cost and job.sender is not None:
                job.sender.pay(change.cost, change.optional)
            return _save(kind, id, copy, change, revision, copy.effects + new, new, overdue)
        unchanged = Done(copy)
    except Refused as refusal:
        unchanged = Done(refusal)
    except Unanswered as unanswered:
        unchanged = NeedEngine(unanswered.question)
    return unchanged if job.confirmed else NeedLoad()


def _own_command(
    kind: Kind[Any], id: str, copy: Snapshot[Any], job: Job, world: World | None, revision: int
) -> Next | None:
    """What every kind gets for nothing. None hands the command on to the kind's step."""
    match job.command:
        case Read(_, written) if written is not None and written.expected == copy.revision:
            # The read that follows instead reports it.
            with suppress(Unreadable):
                return Adopt(decode_next(kind, id, copy, written.revision, written.document))
        case Read(unless) if unless is not None and unless == copy.revision:
            return Done(copy)
        case Expire(idle, needed) if idle == copy.revision and not copy.effects:
            kept = kind.expired(copy.value, needed)
            if kept is None:
                return Drop(idle)
            return _save(kind, id, copy, Change(kept, drop_records=kind.is_deleted(kept)), revision, (), (), False)
        case Rewrite() if copy.value is not None:
            save = _save(kind, id, copy, Change(copy.value), revision, copy.effects, (), False)
            return replace(save, write=replace(save.write, listing=kind.listing(None, copy.value)))
        case ClearEffects(ids) if any(effect.id in ids for effect in copy.effects):
            left = tuple(effect for effect in copy.effects if effect.id not in ids)
            return _save(kind, id, copy, Change(copy.value), revision, left, (), False)
        case Due():
            if world is None or not (due := [effect for effect in copy.effects if effect.retry_at <= world.uptime]):
                return None
            to_try = tuple(next_try(effect, world.uptime) for effect in due if effect.tries < MOST_TRIES)
            waiting = tuple(effect for effect in copy.effects if effect.retry_at > world.uptime)
            save = _save(kind, id, copy, Change(copy.value), revision, waiting + to_try, to_try, True)
            return Save(
                save.write, save.snapshot, True, to_try, tuple(each for each in due if each.tries >= MOST_TRIES)
            )
    return Done(copy) if job.confirmed else NeedLoad()


def _new_effects(copy: Snapshot[Any], change: Change[Any], cause: str, world: World) -> Pending:
    if len(copy.effects) + len(change.effects) > MOST_PENDING:
        raise slow_down("too-many-effects", "The server has too much left to do for this. Try again shortly.", 1)
    return first_tries(change.effects, cause, world.uptime)


def _save(
    kind: Kind[Any],
    id: str,
    copy: Snapshot[Any],
    change: Change[Any],
    revision: int,
    effects: Pending,
    to_try: Pending,
    again: bool,
) -> Save:
    value = change.value
    if effects:
        after, data = snapshot_of(kind, value, revision, effects), encode_document(kind, value, effects)
    else:
        after, data = Snapshot(value, revision, (), kind.due_at(value)), kind.encode(value)
    listing = kind.listing(copy.value, value)
    write = Write(id, copy.revision, revision, data, after.due_at, listing, change.records, change.drop_records)
    return Save(write, after, again, to_try)
