"""How fast one connection is read. The excess waits in the sender's TCP buffers, and costs the server nothing."""

import asyncio
import math
from collections.abc import Callable

from ...limits import Limits
from ...rate_limits import Bucket

# Reading is counted in frames. So many bytes take about as long to read as a frame does, and count as one more.
BYTES_PER_FRAME = 256
# What an HTTP request counts as, and what a new websocket does.
DOWNLOAD_FRAMES = 4
UPGRADE_FRAMES = 8
# Frames are charged in batches of this size, so that most moves skip the arithmetic.
BATCH_FRAMES = 8
# Requests are read this many times as fast as they are allowed, so that the excess is refused quickly.
HEADROOM = 5
# A connection that is paused for less than this share of the time never counts as flooding.
TOLERATED_SHARE = 1 / 6
# With the limits lifted, a client that sends faster than it is answered is simply not read for a while.
BACKLOG = 1024
BACKLOG_SECONDS = 0.02


class Flooding(Exception):
    """The connection has been paused for too long."""


class Throttle:
    __slots__ = ("_frames", "_pause_budget")

    def __init__(self, limits: Limits, now: float) -> None:
        # Whatever the rate, the largest frame is read in one go.
        per_second = max(limits.requests_per_second * HEADROOM, limits.frame_bytes / BYTES_PER_FRAME + BATCH_FRAMES * 2)
        self._frames = Bucket(per_second, 1, now)
        # The bucket counts milliseconds. It cannot be infinite, so a huge number stands in for `inf`.
        seconds = min(limits.flood_seconds, 1e12)
        self._pause_budget = Bucket(seconds * 1000, seconds / TOLERATED_SHARE, now)

    def pause_after(self, frames: float, now: float) -> float:
        """For how many seconds to stop reading, after this many frames. Raises `Flooding`."""
        pause = self._frames.spend(frames, now)
        if pause and self._pause_budget.spend(pause * 1000, now):
            raise Flooding
        return pause


class FlowControl:
    """Pauses reading while a client sends too fast, does not read its replies, or is out of bandwidth."""

    __slots__ = ("_limits", "_stalled", "_throttle", "_timer", "_transport", "held")

    def __init__(self, transport: asyncio.Transport, limits: Limits) -> None:
        self._transport = transport
        self._limits = limits
        self._throttle: Throttle | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._stalled = self.held = False

    def pause_after(self, frames: float) -> float:
        """Like `Throttle.pause_after`. The throttle is made on first use, since many connections send little."""
        if self._limits.requests_per_second == math.inf:
            return 0
        now = asyncio.get_running_loop().time()
        self._throttle = self._throttle or Throttle(self._limits, now)
        return self._throttle.pause_after(frames, now)

    def pause(self, seconds: float, backlog: Callable[[], int]) -> None:
        """Leave the connection unread for this long, and for as long as its `backlog` of requests is too long."""
        if backlog() >= BACKLOG:
            seconds = max(seconds, BACKLOG_SECONDS)
        if seconds and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._resume, backlog)
            self._apply()

    def stall(self, stalled: bool) -> None:
        """Set whether the write buffer is full."""
        self._stalled = stalled
        self._apply()

    def hold(self, held: bool) -> None:
        """Set whether a reply waits for the address's bandwidth."""
        if held != self.held:
            self.held = held
            self._apply()

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _resume(self, backlog: Callable[[], int]) -> None:
        self._timer = None
        self.pause(0, backlog)
        self._apply()

    def _apply(self) -> None:
        if self._transport.is_closing():
            return
        if self._timer is not None or self._stalled or self.held:
            self._transport.pause_reading()
        else:
            self._transport.resume_reading()
