"""How fast one connection is read. What it sends beyond that waits in its own machine, and costs the server nothing."""

import asyncio
import math

from ...limits import Limits
from ..websocket.session import Session
from .rate_limits import Bucket

# Reading is counted in frames. So many bytes take about as long to read as a frame does, and count as one more.
BYTES_A_FRAME = 256
# What an HTTP request counts as, and what a new websocket does.
DOWNLOAD_FRAMES = 4
UPGRADE_FRAMES = 8
# The accounts are made up after this many frames, which keeps them off the way of most moves.
FRAMES_A_BILL = 8
# Requests are read this many times as fast as they are allowed, so that the ones too many are refused quickly.
HEADROOM = 5
# The time that a connection has been held back is forgiven at this share of the time that passes.
FORGIVEN = 1 / 6
# With the limits lifted, a client that sends faster than it is answered is simply not read for a while.
BACKLOG = 1024
BACKLOG_SECONDS = 0.02


class Flooding(Exception):
    """The connection has been held back for too long."""


class Throttle:
    __slots__ = ("_frames", "_patience")

    def __init__(self, limits: Limits, now: float) -> None:
        # Whatever the rate, the largest frame is read in one go.
        per_second = max(limits.requests_per_second * HEADROOM, limits.frame_bytes / BYTES_A_FRAME + FRAMES_A_BILL * 2)
        self._frames = Bucket(per_second, 1, now)
        # In milliseconds. A bucket cannot be endless, but it can outlast the server.
        seconds = min(limits.flood_seconds, 1e12)
        self._patience = Bucket(seconds * 1000, seconds / FORGIVEN, now)

    def pause_after(self, frames: float, now: float) -> float:
        """How long the connection goes unread after it has sent this much. Raises `Flooding`."""
        pause = self._frames.spend(frames, now)
        if pause and self._patience.spend(pause * 1000, now):
            raise Flooding
        return pause


class Pace:
    """A connection is read only while its client takes its replies, and keeps to its share."""

    __slots__ = ("_limits", "_resting", "_stalled", "_throttle", "_transport", "held")

    def __init__(self, transport: asyncio.Transport, limits: Limits) -> None:
        self._transport = transport
        self._limits = limits
        self._throttle: Throttle | None = None
        self._resting: asyncio.TimerHandle | None = None
        self._stalled = self.held = False

    def pause_after(self, frames: float) -> float:
        """As for a `Throttle`, which a connection gets only once it has sent a few frames."""
        if self._limits.requests_per_second == math.inf:
            return 0
        now = asyncio.get_running_loop().time()
        self._throttle = self._throttle or Throttle(self._limits, now)
        return self._throttle.pause_after(frames, now)

    def rest(self, seconds: float, session: Session | None) -> None:
        """Leave the connection unread for this long, and for as long as the session has a backlog."""
        if session is not None and session.waiting >= BACKLOG:
            seconds = max(seconds, BACKLOG_SECONDS)
        if seconds and self._resting is None:
            self._resting = asyncio.get_running_loop().call_later(seconds, self._wake, session)
            self._apply()

    def stall(self, stalled: bool) -> None:
        self._stalled = stalled
        self._apply()

    def hold(self, held: bool) -> None:
        """Whether an answer waits for the address's bandwidth."""
        if held != self.held:
            self.held = held
            self._apply()

    def stop(self) -> None:
        if self._resting is not None:
            self._resting.cancel()

    def _wake(self, session: Session | None) -> None:
        self._resting = None
        self.rest(0, session)
        self._apply()

    def _apply(self) -> None:
        if self._transport.is_closing():
            return
        if self._resting is not None or self._stalled or self.held:
            self._transport.pause_reading()
        else:
            self._transport.resume_reading()
