"""Sending a large view to many, without sending each version to each.

A club's view grows with its members, and so do its changes and its audience. So a connection is sent at once only what
concerns its player. For any other change it waits its turn in a queue that sends so many bytes a second, and then gets
the latest view. Watchers and the host have a queue of their own, so that the wall does not wait behind a whole class.
"""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

T = TypeVar("T")

# A queue that has been idle sends this many seconds' worth at once, so a small club never waits.
BURST_SECONDS = 1
SHORTEST_WAIT = 0.02


class Pacer(Generic[T]):
    def __init__(self, send: Callable[[T], int], is_in_front: Callable[[T], bool], bytes_per_second: float) -> None:
        """`send` sends the latest view, and returns its size."""
        self._send, self._is_in_front = send, is_in_front
        self._queues = _Queue(send, bytes_per_second), _Queue(send, bytes_per_second)
        self._concerns: Mapping[str | None, Hashable] = {}

    def changed_concerns(self, concerns: Mapping[str | None, Hashable]) -> set[str | None]:
        before, self._concerns = self._concerns, concerns
        return {whose for whose, what in concerns.items() if what != before.get(whose)}

    def send(self, listeners: Iterable[T], at_once: Iterable[T]) -> None:
        """Queue everyone for a new version, but send it to those `at_once`. Anyone queued keeps their place."""
        for listener in listeners:
            self._queues[self._is_in_front(listener)].waiting[listener] = None
        for listener in at_once:
            self.forget(listener)
            self._send(listener)
        for queue in self._queues:
            if queue.timer is None:
                queue.run()

    def forget(self, listener: T) -> None:
        for queue in self._queues:
            queue.waiting.pop(listener, None)


class _Queue(Generic[T]):
    def __init__(self, send: Callable[[T], int], bytes_per_second: float) -> None:
        self.waiting: dict[T, None] = {}
        self.timer: asyncio.TimerHandle | None = None
        self._send, self._bytes_per_second = send, bytes_per_second
        self._loop = asyncio.get_running_loop()
        self._busy_until = self._loop.time() - BURST_SECONDS

    def run(self) -> None:
        now = self._loop.time()
        self._busy_until = max(self._busy_until, now - BURST_SECONDS)
        while self.waiting and self._busy_until <= now:
            del self.waiting[listener := next(iter(self.waiting))]
            self._busy_until += self._send(listener) / self._bytes_per_second
        wait = max(SHORTEST_WAIT, self._busy_until - now)
        self.timer = self._loop.call_later(wait, self.run) if self.waiting else None
