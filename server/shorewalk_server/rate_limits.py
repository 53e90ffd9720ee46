"""Token buckets: how much each address has left of what the limits allow."""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shorewalk_protocol.errors import Refused

from .limits import Limits, slow_down

# With more addresses than this in one table, the oldest entry is dropped, and so starts afresh.
MOST_ADDRESSES = 10000
# An address may look up, or be sent, this many seconds' worth at once: the page, say, for a whole class.
BURST_SECONDS = 5


class Bucket:
    """Holds up to `size`, and fills again in `period` seconds. Taking more than there is leaves a debt."""

    __slots__ = ("_at", "_level", "_per_second", "_size")

    def __init__(self, size: float, period: float, now: float) -> None:
        self._size = self._level = max(size, 1)
        self._per_second = size / period
        self._at = now

    def wait(self, now: float) -> float:
        """The seconds until the bucket holds at least 1."""
        self._level = min(self._size, self._level + (now - self._at) * self._per_second)
        self._at = now
        return 0 if self._level >= 1 else (1 - self._level) / self._per_second

    def take_up_to(self, most: int) -> int:
        taken = int(min(most, self._level))
        self._level -= taken
        return taken

    def spend(self, amount: float, now: float) -> float:
        """Take the amount, even if that leaves a debt. Returns the seconds until the bucket holds at least 1."""
        self.wait(now)
        self._level -= amount
        return self.wait(now)

    def is_full(self, now: float) -> bool:
        return not self.wait(now) and self._level >= self._size


class Buckets:
    """A bucket for each address."""

    def __init__(self, size: float, period: float, time: Callable[[], float]) -> None:
        self._size, self._period, self._time = size, period, time
        self._buckets: dict[str, Bucket] = {}

    def __len__(self) -> int:
        return len(self._buckets)

    def wait(self, address: str) -> float:
        bucket = self._buckets.get(address)
        return 0 if bucket is None else bucket.wait(self._time())

    def spend(self, address: str, amount: float = 1) -> float:
        """Take the amount from the address's bucket, or give a negative one back. Returns the seconds to wait."""
        if self._size == math.inf:
            return 0
        now, bucket = self._time(), self._buckets.get(address)
        if bucket is None:
            if len(self._buckets) >= MOST_ADDRESSES:
                del self._buckets[next(iter(self._buckets))]
            bucket = self._buckets[address] = Bucket(self._size, self._period, now)
        return bucket.spend(amount, now)

    def forget_full(self) -> None:
        """A full bucket is the same as none, so its address need not be remembered."""
        now = self._time()
        self._buckets = {address: bucket for address, bucket in self._buckets.items() if not bucket.is_full(now)}


class RateLimit(Buckets):
    """Buckets that refuse a request when they are empty."""

    def __init__(self, size: float, period: float, time: Callable[[], float], reason: str, message: str) -> None:
        super().__init__(size, period, time)
        self._reason, self._message = reason, message

    def check(self, address: str) -> None:
        """Raises `slow-down` if the address has none left."""
        if wait := self.wait(address):
            raise slow_down(self._reason, self._message, wait)

    def take(self, address: str, amount: float = 1) -> None:
        self.check(address)
        self.spend(address, amount)

    @contextmanager
    def taken_unless_refused(self, address: str) -> Iterator[None]:
        """Take one, and give it back if the block refuses. Taking first keeps connections from racing for the last."""
        self.take(address)
        try:
            yield
        except Refused:
            self.spend(address, -1)
            raise


class RateLimits:
    def __init__(self, limits: Limits) -> None:
        time = asyncio.get_running_loop().time
        self.frames = Buckets(limits.frames_per_second, 1, time)
        self.sent_bytes = Buckets(limits.sent_bytes_per_second * BURST_SECONDS, BURST_SECONDS, time)
        self.stored_bytes = Buckets(limits.stored_bytes_per_hour, 3600, time)
        self.new_rooms = RateLimit(
            limits.new_rooms_per_hour, 3600, time, "too-many-rooms", "Too many rooms were made from this address."
        )
        self.imports = RateLimit(
            limits.imports_per_hour, 3600, time, "too-many-imports", "Too many records came from this address."
        )
        self.wrong_codes = RateLimit(
            limits.wrong_codes_per_minute, 60, time, "too-many-codes", "Too many wrong codes came from this address."
        )
        lookups = limits.lookups_per_second * BURST_SECONDS
        self.lookups = RateLimit(
            lookups, BURST_SECONDS, time, "too-many-lookups", "This address has looked up too much at once."
        )

    def forget_full(self) -> None:
        for buckets in vars(self).values():
            buckets.forget_full()
