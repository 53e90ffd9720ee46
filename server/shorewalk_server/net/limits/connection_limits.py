"""How many connections there are, in all and from each address, and what an address's connections share."""

import math
import sys
from collections import Counter

from ...limits import Limits
from ...metrics import Metrics
from ...rate_limits import RateLimits
from .bandwidth import Bandwidth

# However many connect, the store and the engines can still open this many files.
SPARE_FILES = 100


class ConnectionLimits:
    """Each connection counts as a download, until it ends or becomes a websocket."""

    def __init__(self, limits: Limits, rate_limits: RateLimits, metrics: Metrics) -> None:
        self.capacity = min(limits.connections, _most_files() - SPARE_FILES)
        self._limits = limits
        self._rate_limits = rate_limits
        self._metrics = metrics
        self._downloads: Counter[str] = Counter()
        self._sockets: Counter[str] = Counter()
        self.bandwidths: dict[str, Bandwidth] = {}

    def add(self, address: str, *, socket: bool) -> str | None:
        """Count a connection. If the address may have no more, returns the name of that limit instead."""
        counts, most, limit = self._downloads, self._limits.downloads_per_address, "downloads-per-address"
        if socket:
            counts, most, limit = self._sockets, self._limits.connections_per_address, "connections-per-address"
        if counts[address] >= most:
            return limit
        counts[address] += 1
        if address not in self.bandwidths:
            self.bandwidths[address] = Bandwidth(self._rate_limits.sent_bytes, address)
        if socket:
            self._metrics.connected(+1)
        return None

    def remove(self, address: str, *, socket: bool) -> None:
        counts = self._sockets if socket else self._downloads
        counts[address] -= 1
        if not counts[address]:
            del counts[address]
            if address not in self._sockets and address not in self._downloads:
                self.bandwidths.pop(address).close()
        if socket:
            self._metrics.connected(-1)

    def pause_after(self, address: str, frames: float) -> float:
        """For how many seconds to stop reading a connection that has just sent this many frames.

        Once an address has used up its allowance, its connections get equal shares. So the quiet ones hardly wait.
        """
        if not self._rate_limits.frames.spend(address, frames):
            return 0
        return frames * (self._sockets[address] + self._downloads[address]) / self._limits.frames_per_second


def _most_files() -> float:
    if sys.platform == "win32":
        return math.inf
    import resource

    most = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return math.inf if most == resource.RLIM_INFINITY else most
