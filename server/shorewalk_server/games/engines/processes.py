"""The worker processes, as the server sees them."""

import asyncio
import logging
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from typing import Any

from shorewalk_protocol.errors import ErrorCode, Refused

from ...runtime.documents.questions import Question

log = logging.getLogger(__name__)

# Every search has a budget far below this. A worker that overruns it is stuck.
TIMEOUT = 30


class Search:
    """One question's time with a worker. `share` is how much of the question's usual time it may take."""

    def __init__(self, question: Question[Any], share: float) -> None:
        self.question = question
        self._share = share
        self._worker: Process | None = None

    def hurry(self) -> None:
        """Have the worker answer with what it has found so far."""
        if self._share and self._worker is not None:
            # A worker that has died is noticed by whoever waits for its answer.
            with suppress(OSError, RuntimeError):
                _send(self._worker, None)
        self._share = 0

    async def run_on(self, worker: Process) -> object:
        assert worker.stdout is not None
        self._worker = worker
        try:
            _send(worker, (self.question, self._share))
            length = int.from_bytes(await worker.stdout.readexactly(4))
            return pickle.loads(await worker.stdout.readexactly(length))
        finally:
            self._worker = None


class Processes:
    """The workers. A new one starts when none is idle, and is kept for later questions."""

    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._all: set[Process] = set()

    async def run(self, search: Search) -> object:
        """Run a search on a worker. Returns the answer, or a `Refused`."""
        # The second try is with a new worker: whatever killed one may have killed the idle ones too.
        for again in False, True:
            worker = None
            try:
                worker = self._idle.pop() if self._idle and not again else await self._start()
                async with asyncio.timeout(TIMEOUT):
                    outcome = await search.run_on(worker)
                self._idle.append(worker)
                return outcome
            except (OSError, EOFError, RuntimeError) as error:
                asked = type(search.question).__name__
                log.warning("An engine failed on %s (%s), and is replaced.", asked, type(error).__name__)
                if worker is not None:
                    self._end(worker)
        return Refused(ErrorCode.UNAVAILABLE, "The server's engine failed. Try again.", "engine-failed", 1)

    async def _start(self) -> Process:
        # A session of its own keeps Ctrl-C from reaching the worker. -P keeps the current folder off the path.
        command = sys.executable, "-P", "-m", f"{__package__}.worker"
        worker = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, start_new_session=True)
        self._all.add(worker)
        return worker

    def _end(self, worker: Process) -> None:
        self._all.discard(worker)
        with suppress(ProcessLookupError):
            worker.kill()
        if worker.stdin is not None:
            worker.stdin.close()

    async def close(self) -> None:
        workers = list(self._all)
        for worker in workers:
            self._end(worker)
        await asyncio.gather(*(worker.wait() for worker in workers))


def _send(worker: Process, message: object) -> None:
    assert worker.stdin is not None
    worker.stdin.write(pickle.dumps(message))
