"""Fair queueing: flows of jobs get equal shares of the workers' time, however many jobs each has."""

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

JobT = TypeVar("JobT")


@dataclass(slots=True)
class Flow(Generic[JobT]):
    """The jobs that share one key. `used` is the seconds that they have had, and whoever runs one adds to it."""

    used: float
    # Each job, with the seconds that it is expected to take.
    jobs: OrderedDict[JobT, float] = field(default_factory=OrderedDict)


class FairQueue(Generic[JobT]):
    """Serves the flow that will have had the least time once its next job is done, so short jobs pass long ones."""

    def __init__(self) -> None:
        self._flows: dict[Hashable, Flow[JobT]] = {}
        self._flow_of: dict[JobT, Flow[JobT]] = {}
        # What the flow that went last had used. A new flow starts here, so that it earns no credit by being idle.
        self._virtual_time = 0.0

    def __len__(self) -> int:
        return len(self._flow_of)

    def add(self, key: Hashable, job: JobT, seconds: float) -> None:
        if not self._flow_of:
            self._flows.clear()
        flow = self._flow_of[job] = self._flows.setdefault(key, Flow(self._virtual_time))
        flow.used = max(flow.used, self._virtual_time)
        flow.jobs[job] = seconds

    def discard(self, job: JobT) -> None:
        if flow := self._flow_of.pop(job, None):
            del flow.jobs[job]

    def pop(self) -> tuple[JobT, Flow[JobT]]:
        waiting = (flow for flow in self._flows.values() if flow.jobs)
        flow = min(waiting, key=lambda flow: flow.used + next(iter(flow.jobs.values())))
        job = next(iter(flow.jobs))
        self.discard(job)
        self._virtual_time = max(self._virtual_time, flow.used)
        # An empty flow that is ahead is remembered, or asking one question at a time would jump the queue.
        self._flows = {key: each for key, each in self._flows.items() if each.jobs or each.used >= self._virtual_time}
        return job, flow
