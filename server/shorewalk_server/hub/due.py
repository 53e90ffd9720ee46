"""Work that nobody asks for: flags, and house bots' turns.

All of it follows from the store's indexes, so a restart loses none. Timers here only make it prompt.
"""

import asyncio
from typing import NamedTuple

from ..rooms.commands import Due
from ..rooms.games import due_at
from ..rooms.step import is_overdue
from ..stores.interface import Store
from .chores import Chores
from .clock import TICK, Clock
from .keeper import Keeper

# The node that wrote a room does its due work. The others leave it this many milliseconds before they step in: a moment
# for a flag, and for a house bot the time to think.
FLAG_HEAD_START = 400
BOT_HEAD_START = 2000
# A sweep looks at so many due rooms, and loads at most a batch of them.
MOST_DUE = 20_000
BATCH = 200
# A timer is set anew after this many seconds, so that one for a long clock does not outlive its room.
LONGEST_WAIT = 60


class _Attempt(NamedTuple):
    """What was known of a room when work on it began. `due` is None if that was not known."""

    due: int | None
    attended: bool


def is_attended(keeper: Keeper, room: str) -> bool:
    live = keeper.rooms.get(room)
    return live is not None and bool(live.visits)


class DueWork:
    def __init__(self, store: Store, keeper: Keeper, clock: Clock, chores: Chores) -> None:
        self._store = store
        self._keeper = keeper
        self._clock = clock
        self._chores = chores
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._working: dict[str, _Attempt] = {}
        self._stopped = False

    def start(self) -> None:
        self._chores.every(TICK, self._sweep)

    def stop(self) -> None:
        self._stopped = True
        for timer in self._timers.values():
            timer.cancel()

    def expect(self, room: str, due: int | None) -> None:
        if timer := self._timers.pop(room, None):
            timer.cancel()
        if due is not None and not self._stopped:
            wait = min(LONGEST_WAIT, max(1, due - self._clock.read()[1]) / 1000)
            self._timers[room] = asyncio.get_running_loop().call_later(wait, self._on_timer, room, due)

    def _on_timer(self, room: str, due: int) -> None:
        del self._timers[room]
        self._begin(room, due, head_start=False)

    async def _sweep(self) -> None:
        shared, loads = self._store.feed is not None, 0
        until = self._clock.read()[1] - shared * FLAG_HEAD_START
        # The latest first: a flag that has just fallen must not wait while a backlog is loaded.
        for room in reversed(await self._store.due(until, MOST_DUE)):
            if room in self._keeper.unreadable:
                continue
            live = self._keeper.rooms.get(room)
            due = due_at(live.room) if live is not None and live.visits and live.room is not None else None
            if due is not None and due <= until:
                self._begin(room, due, head_start=shared)
            elif room not in self._working and loads < BATCH:
                loads += 1
                self._begin(room, None, head_start=shared)

    def _begin(self, room: str, due: int | None, *, head_start: bool) -> None:
        """An earlier attempt may wait long for an engine. If the room has changed since, another begins beside it."""
        attempt = _Attempt(due, is_attended(self._keeper, room))
        if self._working.get(room) != attempt:
            self._working[room] = attempt
            self._chores.start(self._work(room, attempt, head_start))

    async def _work(self, room: str, attempt: _Attempt, head_start: bool) -> None:
        try:
            if head_start and not await self._is_left_undone(room):
                return
            after = await self._keeper.run(room, Due())
        finally:
            if self._working.get(room) is attempt:
                del self._working[room]
        # A timer can fire a little early, or while the room was being worked on.
        self.expect(room, due_at(after) if after else None)

    async def _is_left_undone(self, room: str) -> bool:
        """Whether the room's work is still due when another node's head start ends."""
        found = await self._keeper.read(room)
        if found is None or (due := due_at(found)) is None:
            return False
        world = self._keeper.world()
        wait = due + BOT_HEAD_START - world.uptime
        if wait <= 0 or is_overdue(found, world):
            return True
        if due > world.uptime:
            return False
        await asyncio.sleep(wait / 1000)
        found = await self._keeper.read(room)
        return found is not None and due_at(found) == due
