"""How many connections there are, in all and from each address, and what an address's connections share."""

import asyncio
import math
import sys
from collections import Counter
from http import HTTPStatus

from websockets.http11 import Response

from ...limits import Limits
from ...meters import Meters
from ..http.responses import text_response
from .bandwidth import BURST_SECONDS, Bandwidth
from .rate_limits import Buckets, RateLimits

# However many connect, the store and the engines can still open this many files.
SPARE_FILES = 100
RETRY_SECONDS = 10


class ConnectionLimits:
    """A connection counts as a download from its first moment, until it ends or becomes a websocket."""

    def __init__(self, limits: Limits, rations: RateLimits, meters: Meters) -> None:
        self.room_for = min(limits.connections, _most_files() - SPARE_FILES)
        self._limits = limits
        self._frames = rations.frames
        self._meters = meters
        self._downloads: Counter[str] = Counter()
        self._sockets: Counter[str] = Counter()
        self.bandwidths: dict[str, Bandwidth] = {}
        self.sent = Buckets(
            limits.sent_bytes_per_second * BURST_SECONDS, BURST_SECONDS, asyncio.get_running_loop().time
        )

    def let_in(self, address: str, *, socket: bool) -> Response | None:
        """Count a connection, or say why there is no room for it."""
        counts, most, limit = self._downloads, self._limits.downloads_per_address, "downloads-per-address"
        if socket:
            counts, most, limit = self._sockets, self._limits.connections_per_address, "connections-per-address"
        if counts[address] >= most:
            return no_room(
                HTTPStatus.TOO_MANY_REQUESTS,
                "This address has too many connections open. "
                f"The server's host can raise --limit {limit} or, behind a proxy, set --trusted-proxy.",
            )
        counts[address] += 1
        if address not in self.bandwidths:
            self.bandwidths[address] = Bandwidth(self.sent, address)
        if socket:
            self._meters.connected(+1)
        return None

    def let_out(self, address: str, *, socket: bool) -> None:
        counts = self._sockets if socket else self._downloads
        counts[address] -= 1
        if not counts[address]:
            del counts[address]
            if address not in self._sockets and address not in self._downloads:
                self.bandwidths.pop(address).close()
        if socket:
            self._meters.connected(-1)

    def pause_after(self, address: str, frames: float) -> float:
        """How long a connection goes unread after it has sent this much.

        Once an address has used up its allowance, its connections get equal shares. So the quiet ones hardly wait.
        """
        if not self._frames.spend(address, frames):
            return 0
        return frames * (self._sockets[address] + self._downloads[address]) / self._limits.frames_per_second


def no_room(status: HTTPStatus, why: str) -> Response:
    refusal = text_response(status, why)
    refusal.headers["Retry-After"] = str(RETRY_SECONDS)
    return refusal


def _most_files() -> float:
    if sys.platform == "win32":
        return math.inf
    import resource

    most = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return math.inf if most == resource.RLIM_INFINITY else most
