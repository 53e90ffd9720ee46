"""How fast the server sends to one address."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable

from .rate_limits import Buckets

# An address may be sent this many seconds' worth at once: the page, say, for a whole class.
BURST_SECONDS = 5
# The bucket is looked at after this many bytes, which keeps it off the way of most moves. A turn is about as many.
BYTES_A_BILL = 16 * 1024
SHORTEST_WAIT = 0.02


class Bandwidth:
    """All connections of an address share one. While it is `exhausted`, they send only in turn."""

    __slots__ = ("_address", "_buckets", "_timer", "_unbilled", "_waiting", "exhausted")

    def __init__(self, buckets: Buckets, address: str) -> None:
        self.exhausted = False
        self._buckets = buckets
        self._address = address
        self._unbilled = 0
        self._waiting: OrderedDict[Hashable, Callable[[], None]] = OrderedDict()
        self._timer: asyncio.TimerHandle | None = None
        # A debt outlasts the connections that ran it up.
        self._pause(buckets.wait(address))

    def count(self, sent: int) -> None:
        self._unbilled += sent
        if self._unbilled >= BYTES_A_BILL:
            self._bill()

    def in_turn(self, sender: Hashable, send: Callable[[], None]) -> None:
        """Call `send` now, or when it is this sender's turn. One that already waits keeps its place."""
        if self.exhausted:
            self._waiting[sender] = send
        else:
            send()

    def forget(self, sender: Hashable) -> None:
        self._waiting.pop(sender, None)

    def close(self) -> None:
        """The address's last connection has gone."""
        self._buckets.spend(self._address, self._unbilled)
        if self._timer is not None:
            self._timer.cancel()

    def _bill(self) -> None:
        sent, self._unbilled = self._unbilled, 0
        self._pause(self._buckets.spend(self._address, sent))

    def _pause(self, seconds: float) -> None:
        if seconds and not self.exhausted:
            self.exhausted = True
            self._timer = asyncio.get_running_loop().call_later(max(seconds, SHORTEST_WAIT), self._resume)

    def _resume(self) -> None:
        self.exhausted = False
        self._bill()
        while self._waiting and not self.exhausted:
            self._waiting.popitem(last=False)[1]()
