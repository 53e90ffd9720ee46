"""Work that nobody asks for: flags, and house bots' turns.

All of it follows from the store's indexes, so a restart loses none. Timers here only make it prompt.
"""

import asyncio

from ..rooms.commands import Due
from ..rooms.games import due_at
from ..stores.interface import Store
from .chores import Chores
from .clock import TICK, Clock
from .keeper import Keeper

# The node that wrote a room does its due work. The others leave it this many milliseconds before they step in.
HEAD_START = 2500
BATCH = 200
# A timer is set anew after this many seconds, so that one for a long clock does not outlive its room.
LONGEST_WAIT = 60


class DueWork:
    def __init__(self, store: Store, keeper: Keeper, clock: Clock, chores: Chores) -> None:
        self._store = store
        self._keeper = keeper
        self._clock = clock
        self._chores = chores
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._working: set[str] = set()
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
            self._timers[room] = asyncio.get_running_loop().call_later(wait, self._begin, room)

    async def _sweep(self) -> None:
        until = self._clock.read()[1] - (0 if self._store.feed is None else HEAD_START)
        for room in await self._store.due(until, BATCH + len(self._keeper.unreadable)):
            if room not in self._keeper.unreadable:
                self._begin(room)

    def _begin(self, room: str) -> None:
        self.expect(room, None)
        if room not in self._working:
            self._working.add(room)
            self._chores.start(self._work(room))

    async def _work(self, room: str) -> None:
        try:
            after = await self._keeper.run(room, Due())
        finally:
            self._working.discard(room)
        # A timer can fire a little early, or while the room was being worked on.
        self.expect(room, due_at(after) if after else None)
