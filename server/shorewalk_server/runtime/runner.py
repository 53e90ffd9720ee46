"""Every command goes into its document's queue, through the kind's step and to the store, and only then is answered.

An attempt at a command never waits. It says what is needed next, and the runner gets that and tries again.

| The copy in memory, or the step           | Next                                               |
|-------------------------------------------|----------------------------------------------------|
| is missing or in doubt                    | `NeedLoad`                                         |
| would be judged by an old reading of time | `NeedClock`                                        |
| makes a change                            | `Save`, which works only on a copy that is current |
| makes none, on a copy older than the job  | `NeedLoad`: another process may have written       |
| asks an engine                            | `NeedEngine`                                       |
| refuses, or has nothing to do             | `Done`                                             |

It works by callbacks, because a task for each move would cost a third more. `run` wraps that for a caller that awaits.
"""

import asyncio
import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol.errors import Refused, not_allowed

from ..limits import Limits, slow_down
from ..logs import Outages
from ..metrics import Metrics
from ..stores.interface import Store, Unavailable, Write, Written, settle
from .background_tasks import BackgroundTasks
from .clock import Clock
from .documents.effects import MOST_PENDING, Effect, Pending, first_tries
from .documents.kind import Due, Kind, T, Unreadable, kind_name
from .documents.questions import Engines, Question, Unanswered
from .documents.snapshot import AMENDMENT, Snapshot, decode_document, encode_document, snapshot_of
from .documents.world import World
from .jobs import (
    COMMON_COMMANDS,
    Adopt,
    Done,
    Drop,
    Job,
    NeedClock,
    NeedEngine,
    NeedLoad,
    Next,
    Read,
    Save,
    Sender,
    attempt_common,
)

log = logging.getLogger(__name__)

# How often a command is attempted, while other nodes write first or the position moves under an engine.
MOST_ATTEMPTS = 100


class Observer(ABC):
    __slots__ = ()

    @abstractmethod
    def changed(self, value: Any) -> None:
        """Called with the document's newly stored value, or with None if there is no such document."""

    def amended(self, value: Any) -> None:
        """Called instead of `changed` when only an amendment lies between the last value and this one."""
        self.changed(value)


@dataclass(slots=True, eq=False)
class Loaded:
    """A document in this node's memory, for as long as it has a job or an observer.

    `copy` is the last revision that was seen in the store. Other processes write too, so it is only ever a guess.
    The first job in `queue` is being worked on.
    """

    kind: Kind[Any]
    id: str
    copy: Snapshot[Any] = field(default_factory=Snapshot)
    needs_reload: bool = True
    queue: list[Job] = field(default_factory=list)
    observer: Observer | None = None


class Runner:
    def __init__(
        self,
        kinds: Iterable[Kind[Any]],
        store: Store,
        engines: Engines,
        clock: Clock,
        tasks: BackgroundTasks,
        limits: Limits,
        rng: Random,
        metrics: Metrics,
    ) -> None:
        self.kinds = {kind.name: kind for kind in kinds}
        self.loaded: dict[str, Loaded] = {}
        self.unreadable: set[str] = set()
        # These are called after a write: the first if the document has or had a due time, the second if there are
        # effects to try, and the third if the step had events.
        self.on_due_at: Callable[[Loaded, Sender | None], None] = lambda document, sender: None
        self.on_effects: Callable[[Kind[Any], str, Pending], None] = lambda kind, id, effects: None
        self.on_events: dict[Kind[Any], Callable[[Any, tuple[Any, ...]], None]] = {}
        self._store = store
        self._engines = engines
        self._clock = clock
        self._tasks = tasks
        self._limits, self._roll = limits, rng.randrange
        # Revisions need only differ. They are not secret, and a system call for each would show in a move's cost.
        self._random_bits = Random(rng.getrandbits(128)).getrandbits
        self._metrics = metrics
        self._given_up = Outages(log, logging.ERROR)
        self._time = asyncio.get_running_loop().time
        # Commands that arrive at one moment of the event loop share one reading of the clock.
        self._moment = -math.inf
        self._world: World
        self._fresh = False
        # Observed documents whose last read or write failed, in order.
        self._in_doubt: dict[str, None] = {}

    def submit(self, kind: Kind[Any], id: str, job: Job) -> None:
        document = self.loaded.get(id)
        if document is None or document.kind is not kind:
            document = self._open(kind, id)
        document.queue.append(job)
        if len(document.queue) == 1:
            self._advance(document)

    async def run(self, kind: Kind[T], id: str, command: object, sender: Sender | None = None) -> Snapshot[T]:
        done: asyncio.Future[Snapshot[T]] = asyncio.get_running_loop().create_future()
        self.submit(kind, id, Job(command, lambda job, outcome: settle(done, outcome), sender))
        return await done

    async def read(self, kind: Kind[T], id: str) -> T | None:
        return (await self.run(kind, id, Read())).value

    def world(self) -> World:
        if (moment := self._time()) != self._moment:
            clock, milliseconds = self._clock, round(moment * 1000)
            now, uptime = milliseconds + clock.now_offset, milliseconds + clock.uptime_offset
            self._world = World(now, uptime, self._roll, {}, self._limits)
            self._moment, self._fresh = moment, moment <= clock.fresh_until
        return self._world

    def kind_of(self, id: str) -> Kind[Any] | None:
        """The document's kind, or None if the kind is unknown or the document has proved unreadable."""
        return None if id in self.unreadable else self.kinds.get(kind_name(id))

    def observe(self, kind: Kind[Any], id: str, observer: Observer) -> None:
        """Keep a document in memory, and tell its one observer of each change that this node learns of."""
        document = self._open(kind, id)
        document.observer = observer
        if document.copy.value is not None:
            observer.changed(document.copy.value)

    def unobserve(self, id: str) -> None:
        document = self.loaded[id]
        document.observer = None
        if not document.queue:
            self._rest(document)

    def is_observed(self, id: str) -> bool:
        return id in self.loaded and self.loaded[id].observer is not None

    def reload(self, id: str, unless: int | None = None) -> None:
        """Read a document again if it is in memory, unless this node turns out to have that revision already."""
        if (document := self.loaded.get(id)) and (unless is None or unless != document.copy.revision):
            self.submit(document.kind, id, Job(Read(unless)))

    def catch_up(self, id: str, written: Written) -> None:
        """Take another node's write without a read, if it follows on the copy in memory. Otherwise read."""
        if document := self.loaded.get(id):
            self.submit(document.kind, id, Job(Read(written.revision, written)))

    async def reload_in_doubt(self) -> None:
        """Reload observed documents whose last read or write failed. A failed write may have been stored after all."""
        ids, self._in_doubt = self._in_doubt, {}
        for id in ids:
            self.reload(id)

    async def reload_observed(self) -> None:
        """Reload every observed document, one at a time to spread the load."""
        for document in list(self.loaded.values()):
            if document.observer is not None and document.copy.value is not None:
                with suppress(Unavailable, Unreadable):
                    await self.read(document.kind, document.id)

    def _open(self, kind: Kind[Any], id: str) -> Loaded:
        if kind_name(id) != kind.name:
            # The id may be a client's, and must not reach a document of another kind.
            raise not_allowed("not-a-member", f"That is not the id of a {kind.name}.")
        document = self.loaded.get(id)
        if document is None:
            document = self.loaded[id] = Loaded(kind, id)
            self._metrics.document_loaded(kind.name, +1)
        return document

    def _advance(self, document: Loaded) -> None:
        """Work through the queue until something has to be waited for. Whatever ends that wait calls this again."""
        while document.queue:
            try:
                needed = self._attempt(document, document.queue[0])
                if type(needed) is Save:
                    self._save(document, needed)
                    return
            except Exception as error:
                needed = Done(error)
            match needed:
                case Adopt(copy):
                    self._adopt(document, copy, copy.is_amended)
                    self._finish(document, copy)
                    continue
                case Done(outcome):
                    self._finish(document, outcome)
                    continue
                case NeedEngine(question):
                    # The job leaves the queue, so that play goes on while the engine thinks.
                    self._tasks.start(self._ask(document.kind, document.id, document.queue.pop(0), question))
                    continue
                case NeedLoad():
                    self._tasks.start(self._wait(document, self._load))
                case NeedClock():
                    self._tasks.start(self._wait(document, self._refresh_clock))
                case Drop(revision):
                    self._tasks.start(self._wait(document, partial(self._drop, revision)))
            return
        self._rest(document)

    def _attempt(self, document: Loaded, job: Job) -> Next:
        job.attempts += 1
        if job.attempts > MOST_ATTEMPTS:
            raise Unavailable("the document keeps changing")
        if document.needs_reload:
            return NeedLoad()
        kind, copy, command = document.kind, document.copy, job.command
        world = self.world() if job.answers is None else replace(self.world(), answers=job.answers)
        if type(command) in COMMON_COMMANDS and (
            needed := attempt_common(kind, document.id, copy, job, world if self._fresh else None)
        ):
            return needed
        if not self._fresh:
            return NeedClock()
        try:
            # One reading of the time decides the race between a move and its player's clock running out.
            due = copy.due_at is not None and copy.due_at <= world.uptime
            overdue = due and type(command) is not Due and kind.is_overdue(copy.value, world)
            change = kind.step(copy.value, Due() if overdue else command, world)
            if change is not None:
                new = self._first_tries(document, change.effects, world) if change.effects else ()
                if change.cost and job.sender is not None:
                    job.sender.pay(change.cost, change.optional)
                return Save(change, copy.effects + new, new, overdue)
            needed = Done(copy)
        except Refused as refusal:
            needed = Done(refusal)
        except Unanswered as unanswered:
            needed = NeedEngine(unanswered.question)
        return needed if job.confirmed else NeedLoad()

    def _first_tries(self, document: Loaded, effects: tuple[Effect, ...], world: World) -> Pending:
        if len(document.copy.effects) + len(effects) > MOST_PENDING:
            raise slow_down("too-many-effects", "The server has too much left to do for this. Try again shortly.", 1)
        return first_tries(effects, f"{document.id} {self._random_bits(62):x}", world.uptime)

    def _save(self, document: Loaded, save: Save) -> None:
        kind, before, change, revision = document.kind, document.copy, save.change, self._random_bits(62)
        value = change.value
        if change.amendment is not None and not save.effects:
            after = Snapshot(value, revision, (), kind.due_at(value), True)
            data, base = AMENDMENT + change.amendment, None if before.is_amended else kind.encode(value)
            write = Write(document.id, before.revision, revision, data, after.due_at, None, change.records, False, base)
        else:
            after = snapshot_of(kind, value, revision, save.effects)
            data, base = encode_document(kind, value, save.effects), b"" if before.is_amended else None
            listing = None if change.same_listing else kind.listing(None if save.relist else before.value, value)
            records = change.records, change.drop_records
            write = Write(document.id, before.revision, revision, data, after.due_at, listing, *records, base)
        # Unless the swap is seen to succeed, the next attempt starts from what the store has.
        document.needs_reload = True
        self._store.swap_then(write, partial(self._swapped, document, save, after, self._moment))

    def _swapped(
        self, document: Loaded, save: Save, after: Snapshot[Any], began: float, swapped: bool | Exception
    ) -> None:
        if swapped is True:
            if self._metrics.are_kept:
                self._metrics.stored(self._time() - began)
            before, job = document.copy, document.queue[0]
            self._adopt(document, after, after.is_amended)
            if after.due_at is not None or before.due_at is not None:
                self.on_due_at(document, job.sender)
            if self.on_events and save.change.events and document.kind in self.on_events:
                self.on_events[document.kind](after.value, save.change.events)
            if save.to_try:
                self.on_effects(document.kind, document.id, save.to_try)
            for effect in save.given_up:
                message = f"Gave up the effect {effect.id} ({effect.tag}) after {effect.tries} tries."
                self._given_up.failed(effect.tag, message)
            if not save.again:
                job.stored = True
                self._finish(document, after)
        elif swapped is not False:
            self._finish(document, swapped)
        if document.queue or document.needs_reload or document.observer is None:
            self._advance(document)

    async def _wait(self, document: Loaded, get: Callable[[Loaded], Coroutine[Any, Any, None]]) -> None:
        waiting = len(document.queue)
        try:
            await get(document)
        except Exception as error:
            # The jobs behind this one fail too, or each in turn would wait for the store to time out.
            for _ in range(waiting):
                self._finish(document, error)
        self._advance(document)

    async def _load(self, document: Loaded) -> None:
        kind, id, arrived = document.kind, document.id, list(document.queue)
        document.needs_reload = True
        try:
            stored, copy = await self._store.load(id), document.copy
            if stored is None:
                copy = Snapshot()
            elif stored.revision != copy.revision:
                value, effects = decode_document(kind, id, stored.document, stored.base)
                copy = snapshot_of(kind, value, stored.revision, effects, bool(stored.base))
        except Unreadable as error:
            if id not in self.unreadable:
                self.unreadable.add(id)
                log.error("%s %s cannot be read, and is left as it is: %s.", kind.name.capitalize(), id, error)
            raise
        self.unreadable.discard(id)
        for job in arrived:
            job.confirmed = True
        self._adopt(document, copy)

    async def _refresh_clock(self, document: Loaded) -> None:
        await self._clock.refresh()
        self._moment = -math.inf

    async def _drop(self, revision: int, document: Loaded) -> None:
        document.needs_reload = True
        if await self._store.drop(document.id, revision):
            self._adopt(document, Snapshot())
            self._finish(document, document.copy)

    async def _ask(self, kind: Kind[Any], id: str, job: Job, question: Question[Any]) -> None:
        try:
            answer = await self._engines.ask(question, job.sender.address if job.sender else "")
        except Exception as error:
            job.on_done(job, error)
        else:
            job.answers, job.confirmed = {**(job.answers or {}), question: answer}, False
            self.submit(kind, id, job)

    def _adopt(self, document: Loaded, copy: Snapshot[Any], by_amendment: bool = False) -> None:
        before, document.copy, document.needs_reload = document.copy, copy, False
        if document.observer is not None and copy.value is not before.value:
            try:
                if by_amendment:
                    document.observer.amended(copy.value)
                else:
                    document.observer.changed(copy.value)
            except Exception:
                log.exception("A change could not be passed on.")

    def _finish(self, document: Loaded, outcome: Snapshot[Any] | Exception) -> None:
        # The job stays in the queue during its callback, so that one which the callback submits waits for its turn.
        try:
            job = document.queue[0]
            job.on_done(job, outcome)
        except Exception:
            log.exception("A command's outcome could not be passed on.")
        del document.queue[0]

    def _rest(self, document: Loaded) -> None:
        if document.observer is None:
            del self.loaded[document.id]
            self._metrics.document_loaded(document.kind.name, -1)
        elif document.needs_reload and document.id not in self.unreadable:
            self._in_doubt[document.id] = None
