"""Deleting the documents that nobody has used for long.

The time of day can be wrong by years, so it plays no part. Servers count the time for which they run, in the store's
`time_served`. Now and then they note each document's revision, and a document is deleted once its revision has stayed
the same for long enough. Any inaccuracy makes that happen later, never sooner.
"""

import logging
import math
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from ..stores.interface import Store
from .background_tasks import BackgroundTasks
from .documents.kind import Lifetime, Unreadable
from .jobs import Expire
from .runner import Runner

log = logging.getLogger(__name__)

DAY = 24 * 3600
# The documents are looked through this many times in the shorter of the two periods.
SCANS = 16
# Time is counted in steps, each of which is a write. In seconds.
SHORTEST_STEP, LONGEST_STEP = 0.05, 600
TIDY_EVERY = 2


@dataclass(frozen=True, slots=True)
class Expiry:
    """For how many seconds of serving a document is kept after its last change: see `Lifetime`."""

    unplayed: float = 7 * DAY
    idle: float = math.inf


class Expirer:
    def __init__(self, store: Store, runner: Runner, tasks: BackgroundTasks, expiry: Expiry) -> None:
        self._store = store
        self._runner = runner
        self._tasks = tasks
        self._expiry = expiry
        between_scans = max(SHORTEST_STEP, min(DAY, expiry.unplayed / SCANS, expiry.idle / SCANS))
        # In milliseconds, as the store counts.
        self._between_scans = round(between_scans * 1000)
        self._step = min(self._between_scans, LONGEST_STEP * 1000)
        self._served: int | None = None
        self._next_scan = 0

    def start(self) -> None:
        self._tasks.every(self._step / 1000, self._count_and_scan)
        self._tasks.every(TIDY_EVERY, self._store.tidy)

    async def _count_and_scan(self) -> None:
        # Add one step however long the pause was, since a machine that slept served nobody. A node that starts adds a
        # millisecond, which makes other nodes' next additions fail: their steps may be longer than its own.
        before, self._served = self._served, None
        served = self._served = await self._store.add_time_served(before, 1 if before is None else self._step)
        if served >= self._next_scan:
            kinds = self._runner.kinds
            await self._expire(served, Lifetime.SHORT, kinds, self._expiry.unplayed, "--expire-unplayed")
            periods = {name: min(self._expiry.idle, kind.longest_idle) for name, kind in kinds.items()}
            for period in sorted(set(periods.values()) - {math.inf}):
                names = [name for name in kinds if periods[name] == period]
                await self._expire(served, Lifetime.LONG, names, period, "--expire-idle")
            self._next_scan = served + self._between_scans

    async def _expire(self, served: int, lifetime: Lifetime, kinds: Container[str], seconds: float, flag: str) -> None:
        # The step during which a revision was noted may have begun before the revision did, and so does not count.
        until = math.floor(max(-1, served - self._step - seconds * 1000))
        for id, revision in await self._store.idle(lifetime, until):
            if (kind := self._runner.kind_of(id)) is None or kind.name not in kinds:
                continue
            needed = any([await self._store.tagged(tag, "", 1) for tag in kind.kept_by(id)])
            with suppress(Unreadable):
                kept = (await self._runner.run(kind, id, Expire(revision, needed))).value
                if kept is None or kind.is_deleted(kept):
                    unused, name = timedelta(seconds=math.ceil(seconds)), kind.name.capitalize()
                    log.info("%s %s has expired: it was not used for %s (%s).", name, id, unused, flag)
