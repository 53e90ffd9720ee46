"""Due work: ending a game whose clock has run out, house bots' turns, and effects that have to be tried again.

All of it follows from the store's index of due times, so a restart loses none. Timers here only make it prompt.
"""

import asyncio
from typing import Any, NamedTuple

from ..stores.interface import Store
from .background_tasks import BackgroundTasks
from .clock import TICK
from .documents.kind import Due, Kind
from .jobs import Read, Sender
from .runner import Runner

# The node that wrote a document does its due work. The others leave it this many milliseconds before they step in: a
# moment if a clock has run out, and otherwise the time that a house bot takes to think.
SHORT_HEAD_START = 400
LONG_HEAD_START = 2000
# A sweep looks at so many due documents, and loads at most a batch of them.
MOST_DUE = 20_000
BATCH = 200
# A timer is set anew after this many seconds, so that one for a long clock does not outlive its document.
LONGEST_WAIT = 60


class _Timer(NamedTuple):
    due: int
    handle: asyncio.TimerHandle


class _Attempt(NamedTuple):
    """What was known of a document when work on it began. `due` is None if that was not known."""

    due: int | None
    observed: bool


class DueWork:
    def __init__(self, store: Store, runner: Runner, tasks: BackgroundTasks) -> None:
        self._store = store
        self._runner = runner
        self._tasks = tasks
        self._timers: dict[str, _Timer] = {}
        self._working: dict[str, _Attempt] = {}
        self._stopped = False

    def start(self) -> None:
        self._tasks.every(TICK, self._sweep)

    def stop(self) -> None:
        self._stopped = True
        for timer in self._timers.values():
            timer.handle.cancel()

    def expect(self, id: str, due: int | None, sender: Sender | None) -> None:
        """Set a timer for a document's due work. Any engine's time counts against `sender`, who last changed it."""
        if (timer := self._timers.get(id)) is not None:
            # Most moves only postpone the due time. Letting the old timer fire early is cheaper than a new one each
            # move.
            if due is not None and timer.due <= due:
                return
            self._timers.pop(id).handle.cancel()
        if due is not None and not self._stopped:
            wait = min(LONGEST_WAIT, max(1, due - self._runner.world().uptime) / 1000)
            self._timers[id] = _Timer(due, asyncio.get_running_loop().call_later(wait, self._on_timer, id, due, sender))

    def _on_timer(self, id: str, due: int, sender: Sender | None) -> None:
        del self._timers[id]
        self._begin(id, due, sender, head_start=False)

    async def _sweep(self) -> None:
        shared, loads = self._store.feed is not None, 0
        until = self._runner.world().uptime - shared * SHORT_HEAD_START
        # The latest come first, so that a clock that has just run out does not wait while a backlog is loaded.
        for id in reversed(await self._store.due(until, MOST_DUE)):
            due = self._runner.loaded[id].copy.due_at if self._runner.is_observed(id) else None
            if due is not None and due <= until:
                self._begin(id, due, None, head_start=shared)
            elif id not in self._working and loads < BATCH:
                loads += self._begin(id, None, None, head_start=shared)

    def _begin(self, id: str, due: int | None, sender: Sender | None, *, head_start: bool) -> bool:
        """Start the work, unless an attempt at the same due time is under way. Returns whether it was started."""
        kind, attempt = self._runner.kind_of(id), _Attempt(due, self._runner.is_observed(id))
        if kind is None or self._working.get(id) == attempt:
            return False
        self._working[id] = attempt
        self._tasks.start(self._work(kind, id, attempt, sender, head_start))
        return True

    async def _work(self, kind: Kind[Any], id: str, attempt: _Attempt, sender: Sender | None, head_start: bool) -> None:
        try:
            if head_start and not await self._is_left_undone(kind, id):
                return
            after = await self._runner.run(kind, id, Due(), sender)
        finally:
            if self._working.get(id) is attempt:
                del self._working[id]
        # A timer can fire a little early, or while the document was being worked on. A later write has set its own.
        if id not in self._timers:
            self.expect(id, after.due_at, sender)

    async def _is_left_undone(self, kind: Kind[Any], id: str) -> bool:
        """Whether the work is still due when another node's head start ends."""
        found = await self._runner.run(kind, id, Read())
        world = self._runner.world()
        if found.due_at is None or found.due_at > world.uptime:
            return False
        wait = found.due_at + LONG_HEAD_START - world.uptime
        if wait <= 0 or kind.is_overdue(found.value, world):
            return True
        await asyncio.sleep(wait / 1000)
        return (await self._runner.run(kind, id, Read())).due_at == found.due_at
