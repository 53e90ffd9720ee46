"""Which question a worker takes next, and for how long.

Games come before analyses, and those before house bots in empty rooms. Within a priority, each kind of question from
each address gets an equal share of the workers' time, so an easy bot does not queue behind perfect ones.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import cycle
from typing import Any, cast

from shorewalk_protocol.errors import ErrorCode, Refused

from ...limits import slow_down
from ...runtime.documents.questions import AnswerT, Question
from .fair_queue import FairQueue, Flow
from .processes import Processes, Search

# The queues for hints and for puzzles are this many times as long as the one for analyses.
PLAY_QUEUE_FACTOR = 4


class _Priority(Enum):
    PLAY = auto()
    ANALYSIS = auto()
    # A house bot's turn in a room that nobody is in.
    UNATTENDED = auto()


# Of every eight questions started, each of the lower priorities goes first in one, so that it cannot starve.
_PREFERRED = (*[_Priority.PLAY] * 6, _Priority.ANALYSIS, _Priority.UNATTENDED)


@dataclass(slots=True, eq=False)
class _Job:
    """A question in the pool. Its asker waits for `outcome`. It has a `search` once a worker has taken it."""

    question: Question[Any]
    address: str
    priority: _Priority
    outcome: asyncio.Future[object]
    search: Search | None = None


class Pool:
    """Runs questions on one worker more than `analysis_workers`, so that analyses always leave one for games."""

    def __init__(self, analysis_workers: int, queue: int, per_address: float = math.inf) -> None:
        # Tells whether anyone is in a room.
        self.is_attended: Callable[[str], bool] = lambda room: True
        self._analysis_workers = analysis_workers
        self._queue_length = queue
        self._per_address = per_address
        self._processes = Processes()
        self._queues = {priority: FairQueue[_Job]() for priority in _Priority}
        self._preferred = cycle(_PREFERRED)
        self._running: dict[_Job, asyncio.Task[None]] = {}
        self._by_room: dict[str, _Job] = {}
        # Unanswered questions by address: first those that count against each limit, then the long searches.
        self._limited: dict[Hashable, Counter[str]] = {}
        self._searches: dict[_Priority, Counter[str]] = {priority: Counter() for priority in _Priority}

    async def ask(self, question: Question[AnswerT], address: str = "", *, analysis: bool = False) -> AnswerT:
        if (room := question.turn_in) is None:
            outcome = await self._ask_within_limits(question, address, analysis)
        else:
            outcome = await self._ask_for_a_turn(question, address, room)
        if isinstance(outcome, Refused):
            raise outcome
        return cast(AnswerT, outcome)

    async def close(self) -> None:
        self._queues = {priority: FairQueue() for priority in _Priority}
        tasks = list(self._running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._processes.close()

    async def _ask_within_limits(self, question: Question[Any], address: str, analysis: bool) -> object:
        # Long searches are counted apart, so that a queue full of them refuses no quick question.
        counts = self._limited.setdefault((analysis, question.search_seconds > 0), Counter())
        if counts[address] >= self._per_address:
            raise slow_down("too-many-questions", "This address has too many questions waiting for the engine.", 1)
        # An address that has a limit of its own takes up no more of the common queue than there are workers for.
        most_each = math.inf if self._per_address == math.inf else self._analysis_workers + (not analysis)
        queued = sum(min(count, most_each) for count in counts.values())
        length = self._queue_length * (1 if analysis else PLAY_QUEUE_FACTOR)
        if counts[address] < most_each and queued >= self._analysis_workers + length:
            raise slow_down("engine-busy", "The server has too much to think about. Try again shortly.", 1)
        _count(counts, address, +1)
        try:
            return await self._wait_for(
                self._enqueue(question, address, _Priority.ANALYSIS if analysis else _Priority.PLAY)
            )
        finally:
            _count(counts, address, -1)

    async def _ask_for_a_turn(self, question: Question[Any], address: str, room: str) -> object:
        """Ask for a house bot's move, in place of the room's last. It is never refused, as nobody would ask again."""
        priority = _Priority.PLAY if self.is_attended(room) else _Priority.UNATTENDED
        job = self._by_room.get(room)
        if job is not None and not job.outcome.done():
            job.outcome.set_result(Refused(ErrorCode.STALE, "The room has asked again."))
            if (job.question, job.priority) == (question, priority):
                job.outcome = asyncio.get_running_loop().create_future()
                return await self._wait_for(job)
        job = self._by_room[room] = self._enqueue(question, address, priority)
        return await self._wait_for(job)

    def _enqueue(self, question: Question[Any], address: str, priority: _Priority) -> _Job:
        job = _Job(question, address, priority, asyncio.get_running_loop().create_future())
        _count(self._searches[priority], job.address, question.search_seconds > 0)
        self._queues[priority].add((job.address, question.kind), job, question.search_seconds)
        self._dispatch()
        return job

    async def _wait_for(self, job: _Job) -> object:
        outcome = job.outcome
        try:
            return await outcome
        finally:
            # If the future was replaced, a later asker has taken the job over and will withdraw it.
            if job.outcome is outcome:
                self._withdraw(job)

    def _withdraw(self, job: _Job) -> None:
        _count(self._searches[job.priority], job.address, -(job.question.search_seconds > 0))
        if (room := job.question.turn_in) is not None and self._by_room.get(room) is job:
            del self._by_room[room]
        if job.search is None:
            self._queues[job.priority].discard(job)
        else:
            job.search.hurry()

    def _dispatch(self) -> None:
        while (ready := self._ready()) and len(self._running) <= self._analysis_workers:
            preferred = next(self._preferred)
            job, flow = self._queues[preferred if preferred in ready else ready[0]].pop()
            share = self._share(job)
            job.search = Search(job.question, share)
            # Charged in advance, or one flow could take every worker that comes free before its first answer.
            advance = job.question.search_seconds * share
            flow.used += advance
            self._running[job] = asyncio.create_task(self._run(job, job.search, flow, advance))
        if ready and ready[0] is not _Priority.UNATTENDED:
            for job in self._running:
                if job.priority is _Priority.UNATTENDED and job.search is not None:
                    job.search.hurry()

    def _ready(self) -> list[_Priority]:
        """The priorities with a question that may start, the highest first."""
        barred = _Priority.ANALYSIS if self._running_analyses() >= self._analysis_workers else None
        return [priority for priority, queue in self._queues.items() if queue and priority is not barred]

    def _running_analyses(self) -> int:
        return sum(job.priority is _Priority.ANALYSIS for job in self._running)

    def _share(self, job: _Job) -> float:
        """The share of its usual time that a search gets. With more searches than workers, each is cut short to fit."""
        if job.priority is _Priority.ANALYSIS or not job.question.search_seconds:
            return 1
        searches = self._searches[job.priority]
        # An address with few searches is not cut short for one that has many.
        rivals = min(searches.total(), len(searches) * searches[job.address])
        return min(1, (self._analysis_workers + 1 - self._running_analyses()) / rivals)

    async def _run(self, job: _Job, search: Search, flow: Flow[_Job], advance: float) -> None:
        time = asyncio.get_running_loop().time
        began = time()
        try:
            outcome = await self._processes.run(search)
            if not job.outcome.done():
                job.outcome.set_result(outcome)
        except Exception as error:
            if not job.outcome.done():
                job.outcome.set_exception(error)
        flow.used += time() - began - advance
        del self._running[job]
        self._dispatch()


def _count(counts: Counter[str], address: str, change: int) -> None:
    counts[address] += change
    if not counts[address]:
        del counts[address]
