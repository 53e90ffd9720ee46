"""A node's part in the backups: it claims one that is due, has it made, and stores how that went."""

import asyncio
import logging
import os
import sys
from pathlib import Path

import msgspec

from ..children.process import child_process
from ..documents.kind import Unreadable
from ..hub.background_tasks import BackgroundTasks
from ..hub.hub import Hub
from ..server_settings.backups import BACKUP_STATE, CLAIM_LASTS, ID, BackupState, ClaimIfDue, Finish, Renew
from .status import backup_status
from .worker import JOB_VARIABLE, Job, Outcome

log = logging.getLogger(__name__)

# In seconds. A timer for the whole period would stand still while a laptop sleeps.
LOOK_EVERY = 30
# A backup that takes longer is stuck, as on a network drive that has gone.
GIVE_UP_AFTER = 6 * 3600


class BackupSchedule:
    def __init__(self, hub: Hub, place: str, folder: Path, period: float) -> None:
        self._hub, self._place, self._folder, self._period = hub, place, folder, period
        self._node = hub.settings.rng.getrandbits(62)
        self._restarted = hub.store.feed is None

    def start(self) -> None:
        self._hub.tasks.every(min(LOOK_EVERY, max(0.1, self._period / 10)), self.back_up_if_due)

    async def back_up_if_due(self) -> None:
        missing = self._restarted and await self._last_is_missing()
        state = await self._run(ClaimIfDue(self._node, max(1, round(self._period * 1000)), self._restarted, missing))
        self._restarted = False
        if state.claim and state.claim.node == self._node:
            outcome = await self._back_up(state)
            if outcome.made:
                log.info("Backed up to %s", outcome.made.file)
            if outcome.why:
                log.error("The automatic backup failed. %s", outcome.why)
            await self._run(Finish(self._node, outcome.made, outcome.why))

    async def _last_is_missing(self) -> bool:
        last = (await backup_status(self._hub.store)).last
        return last is None or not await asyncio.to_thread(os.path.exists, self._folder / Path(last.file).name)

    async def _run(self, command: ClaimIfDue | Renew | Finish) -> BackupState:
        store = self._hub.store
        try:
            state = (await self._hub.runner.run(BACKUP_STATE, ID, command)).value
        except Unreadable:
            # It holds nothing that is worth going without backups for. The next round makes it anew.
            if stored := await store.load(ID):
                await store.drop(ID, stored.revision)
            raise
        state = state or await backup_status(store)
        self._hub.settings.metrics.backups_seen(state.last.at / 1000 if state.last else 0, state.failure is not None)
        return state

    async def _renew(self) -> None:
        await self._run(Renew(self._node))

    async def _back_up(self, state: BackupState) -> Outcome:
        after, (now, _) = state.last.number if state.last else 0, self._hub.clock.read()
        job = msgspec.json.encode(Job(self._place, str(self._folder), state.series, after, now)).decode()
        command = sys.executable, "-P", "-m", f"{__package__}.worker"
        renewing = BackgroundTasks()
        renewing.every(CLAIM_LASTS / 3000, self._renew)
        try:
            async with (
                asyncio.timeout(GIVE_UP_AFTER),
                child_process(command, os.environ | {JOB_VARIABLE: job}) as output,
            ):
                # Warnings may come first.
                return msgspec.json.decode((await output.read()).rpartition(b"\n")[2], type=Outcome)
        except TimeoutError:
            return Outcome(why=f"It was stopped after {GIVE_UP_AFTER // 3600} hours.")
        except OSError as error:
            return Outcome(why=f"Its process cannot start: {error.strerror or error}.")
        except msgspec.DecodeError:
            return Outcome(why="Its process ended half-way. `shorewalk-server backup` may show why.")
        finally:
            await renewing.stop()
