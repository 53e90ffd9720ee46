"""A node's part in the backups: it claims one that is due, has it made, and stores how that went."""

import asyncio
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ...hub import Hub
from ...runtime.background_tasks import BackgroundTasks
from ...runtime.documents.kind import Unreadable
from ...runtime.runner import Observer
from ...stores import is_redis
from ...stores.interface import Unavailable
from ..children.process import child_process
from .folder import Folder
from .state import BACKUP_STATE, CLAIM_LASTS, ID, BackupState, ClaimIfDue, Finish, NoteOutdated, Renew
from .status import backup_status
from .worker import JOB_VARIABLE, Job, Outcome

log = logging.getLogger(__name__)

# How often to look whether a backup is due, in seconds. One timer for the period would stand still as a laptop sleeps.
LOOK_EVERY = 30
# A backup that takes longer is stuck, as on a network drive that has gone.
GIVE_UP_AFTER = 6 * 3600
# How long a stop waits for the latest backup, and for each step of tidying up after one that was broken off.
STOP_WAITS, TIDYING_WAITS = 10, 1


class BackupSchedule(Observer):
    def __init__(self, hub: Hub, place: str, folder: Path, period: float) -> None:
        self._hub, self._place, self._folder, self._period = hub, place, folder, period
        self._node = hub.settings.rng.getrandbits(62)
        home = "" if is_redis(place) else Path(place).expanduser().resolve().as_uri()
        self._claim = ClaimIfDue(self._node, max(1, round(period * 1000)), home=home)
        self._restarted = hub.store.feed is None
        self._outdated = False
        self._next_look = 0.0
        self._last_why: str | None = None

    def start(self) -> None:
        self._hub.runner.observe(BACKUP_STATE, ID, self)
        self._hub.tasks.every(min(1, max(0.1, self._period / 10)), self._look)

    def changed(self, state: BackupState | None) -> None:
        self._outdated = state is not None and state.outdated

    async def _look(self) -> None:
        if self._outdated or time.monotonic() >= self._next_look:
            missing = self._restarted and await self._daily_is_missing()
            state = await self._run(replace(self._claim, restarted=self._restarted, daily_is_missing=missing))
            self._restarted, self._next_look = False, time.monotonic() + min(LOOK_EVERY, self._period / 10)
            await self._back_up_if_claimed(state)

    async def renew_latest(self) -> None:
        """Make one last backup. The hub must have stopped, so that nothing more is acknowledged and no clock runs."""
        # Use a new hub, since the stopped one may have commands in its queues that will never end. It is not started.
        self._hub = hub = Hub(self._hub.store, self._hub.engines, self._hub.settings)
        try:
            async with asyncio.timeout(STOP_WAITS):
                await hub.clock.tick()
                # This is stored first, so that another node or the next start makes the backup if this one cannot.
                await self._run(NoteOutdated())
                while True:
                    state = await self._run(replace(self._claim, restarted=hub.store.feed is None, stopping=True))
                    if await self._back_up_if_claimed(state) or not state.outdated:
                        return
                    # Another node is making one. If that began after the note, it will do for this node too.
                    await asyncio.sleep(0.1)
        except TimeoutError:
            log.warning("The latest backup was not ready in %d seconds. The one before stays.", STOP_WAITS)
            with suppress(TimeoutError, Unavailable, Unreadable):
                await asyncio.wait_for(self._run(Finish(self._node, None, None)), TIDYING_WAITS)
        except (Unavailable, Unreadable) as error:
            log.warning("The store fails, so the latest backup may be out of date: %s", error)
        finally:
            await hub.stop()

    async def _back_up_if_claimed(self, state: BackupState) -> bool:
        if not state.claim or state.claim.node != self._node:
            return False
        outcome = await self._back_up(state, state.claim.daily)
        if outcome.made:
            log.info("Backed up to %s", outcome.made.file)
        # Tries can come twice a minute, so a reason is logged once for as long as it lasts.
        if outcome.why and outcome.why != self._last_why:
            log.error("The automatic backup failed. %s", outcome.why)
        self._last_why = outcome.why
        await self._run(Finish(self._node, outcome.made, outcome.why))
        return True

    async def _daily_is_missing(self) -> bool:
        daily = (await backup_status(self._hub.store)).daily
        return daily is None or await _fails((self._folder / Path(daily.file).name).stat)

    async def _run(self, command: ClaimIfDue | NoteOutdated | Renew | Finish) -> BackupState:
        store = self._hub.store
        try:
            state = (await self._hub.runner.run(BACKUP_STATE, ID, command)).value
        except Unreadable:
            # The state is damaged. Nothing in it is worth going without backups for, so it is made anew.
            if stored := await store.load(ID):
                await store.drop(ID, stored.revision)
            state = (await self._hub.runner.run(BACKUP_STATE, ID, command)).value
        state = state or await backup_status(store)
        self._hub.settings.metrics.backups_seen(state.last.at / 1000 if state.last else 0, state.failure is not None)
        return state

    async def _renew(self) -> None:
        await self._run(Renew(self._node))

    async def _back_up(self, state: BackupState, daily: bool) -> Outcome:
        after, now = state.last.number if state.last else 0, self._hub.runner.world().now
        job = msgspec.json.encode(Job(self._place, str(self._folder), state.series, after, now, daily)).decode()
        command = sys.executable, "-P", "-m", f"{__package__}.worker"
        renewing, outcome = BackgroundTasks(), None
        renewing.every(CLAIM_LASTS / 3000, self._renew)
        try:
            async with (
                asyncio.timeout(GIVE_UP_AFTER),
                child_process(command, os.environ | {JOB_VARIABLE: job}) as output,
            ):
                # Warnings may come first.
                outcome = msgspec.json.decode((await output.read()).rpartition(b"\n")[2], type=Outcome)
                return outcome
        except TimeoutError:
            return Outcome(why=f"It was stopped after {GIVE_UP_AFTER // 3600} hours.")
        except OSError as error:
            return Outcome(why=f"Its process cannot start: {error.strerror or error}.")
        except msgspec.DecodeError:
            return Outcome(why="Its process ended half-way. `shorewalk-server backup` may show why.")
        finally:
            await renewing.stop()
            if outcome is None:
                await _fails(Folder(self._folder, state.series).remove_unfinished)


async def _fails(work: Callable[[], object]) -> bool:
    """Whether this work in the folder fails within a moment. On a drive that has gone, it may never end."""
    failed = threading.Event()

    def attempt() -> None:
        try:
            work()
        except OSError:
            failed.set()

    # One of asyncio's own threads would keep the process from ending.
    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    await asyncio.to_thread(thread.join, TIDYING_WAITS)
    return failed.is_set()
