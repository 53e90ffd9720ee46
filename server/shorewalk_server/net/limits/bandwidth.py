"""How fast the server sends to one address."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable

from ...rate_limits import Buckets

# Bytes are charged in batches of this size, so that most moves skip the arithmetic. A sender's turn is one batch.
BATCH_BYTES = 16 * 1024
SHORTEST_WAIT = 0.02


class Bandwidth:
    """The bytes that an address may be sent. While it is `exhausted`, the address's connections take turns to send."""

    __slots__ = ("_address", "_buckets", "_timer", "_waiting", "exhausted", "uncharged")

    def __init__(self, buckets: Buckets, address: str) -> None:
        self.exhausted = False
        self._buckets = buckets
        self._address = address
        # Whoever sends adds to this, and calls `charge`.
        self.uncharged = 0
        self._waiting: OrderedDict[Hashable, Callable[[], None]] = OrderedDict()
        self._timer: asyncio.TimerHandle | None = None
        # Connecting anew must not clear what the address owes.
        self._pause(buckets.wait(address))

    def in_turn(self, sender: Hashable, send: Callable[[], None]) -> None:
        """Call `send` now, or when it is this sender's turn. One that already waits keeps its place."""
        if self.exhausted:
            self._waiting[sender] = send
        else:
            send()

    def forget(self, sender: Hashable) -> None:
        self._waiting.pop(sender, None)

    def close(self) -> None:
        """Charge what is left, when the address's last connection has gone."""
        self._buckets.spend(self._address, self.uncharged)
        if self._timer is not None:
            self._timer.cancel()

    def charge(self) -> None:
        sent, self.uncharged = self.uncharged, 0
        self._pause(self._buckets.spend(self._address, sent))

    def _pause(self, seconds: float) -> None:
        if seconds and not self.exhausted:
            self.exhausted = True
            self._timer = asyncio.get_running_loop().call_later(max(seconds, SHORTEST_WAIT), self._resume)

    def _resume(self) -> None:
        self.exhausted = False
        self.charge()
        while self._waiting and not self.exhausted:
            self._waiting.popitem(last=False)[1]()
