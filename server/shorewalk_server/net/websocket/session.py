"""One client's requests, in order: each gets one reply. It knows nothing of sockets."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from shorewalk_protocol import replies, requests
from shorewalk_protocol.codecs import BadMessage, Codec
from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.replies import Error, Reply
from shorewalk_protocol.requests import Request

from ...caller import Caller, Listener
from ...handlers import HANDLERS, OUT_OF_ORDER
from ...hub import Hub
from ...limits import slow_down
from ...rate_limits import Bucket, RateLimits
from ...runtime.documents.kind import Unreadable
from ...stores.interface import Unavailable

log = logging.getLogger(__name__)

# A connection may send this many seconds' worth of requests at once.
BURST_SECONDS = 3
# A request that waits counts as one more for every so many bytes.
BYTES_PER_REQUEST = 1024
# So many requests are charged ahead at once, so that most moves skip the arithmetic.
PREPAID = 8


class Peer(Listener, Protocol):
    def reply(self, reply: Reply) -> None:
        """Send soon, and ahead of any push that is waiting."""


@dataclass(frozen=True, slots=True)
class Service:
    """What all sessions share. `url` is what links begin with, where that is known."""

    hub: Hub
    rate_limits: RateLimits
    url: str | None = None


class Session:
    """Requests take effect in order, so each waits in a queue until the one before it is answered.

    Pings and questions to an engine change nothing, and hold up no other request.
    """

    __slots__ = (
        "_analyses",
        "_caller",
        "_current",
        "_hub",
        "_limits",
        "_loop",
        "_on_signed_out",
        "_open",
        "_peer",
        "_prepaid",
        "_queue",
        "_queue_weight",
        "_rate_limit",
        "_signed_out",
        "_task",
        "ended",
    )

    def __init__(self, service: Service, peer: Peer, address: str, on_signed_out: Callable[[], None]) -> None:
        """`on_signed_out` is to close the connection. It is called after the last reply."""
        self._hub = service.hub
        self._limits = service.hub.settings.limits
        self._peer = peer
        self._loop = asyncio.get_running_loop()
        self._caller = Caller(
            service.hub, service.rate_limits, service.url, peer, address, self._sign_out, self._answered
        )
        self._on_signed_out: Callable[[], None] | None = on_signed_out
        self._signed_out = False
        rate = self._limits.requests_per_second
        self._rate_limit = None if rate == math.inf else Bucket(rate * BURST_SECONDS, BURST_SECONDS, self._loop.time())
        self._prepaid = 0 if self._rate_limit else math.inf
        # Requests wait encoded, since a decoded one can take seventy times the memory.
        self._queue: deque[tuple[bytes, Codec]] = deque()
        self._queue_weight = 0
        # The request that is being answered, with its task if it has one.
        self._current: Request | None = None
        self._task: asyncio.Task[None] | None = None
        self._analyses: set[asyncio.Task[None]] = set()
        self._open = True
        # Done once the session has finished, has answered all that it accepted, and has left its rooms.
        self.ended: asyncio.Future[None] = self._loop.create_future()

    @property
    def greeted(self) -> bool:
        return self._caller.login is not None

    @property
    def shut_out(self) -> bool:
        return self._caller.shut_out

    @property
    def waiting(self) -> int:
        return (self._current is not None) + len(self._queue) + self._queue_weight + len(self._analyses)

    def receive(self, frame: bytes | bytearray, codec: Codec) -> None:
        if not self._open:
            return
        try:
            request = codec.decode_request(frame, self._limits.nesting)
        except BadMessage as error:
            self._refuse(error.id, error)
            return
        if not self._prepaid and self._rate_limit is not None:
            if wait := self._rate_limit.wait(self._loop.time()):
                self._refuse(request.id, slow_down("too-fast", "This connection sends too many requests.", wait))
                return
            self._prepaid = self._rate_limit.take_up_to(PREPAID)
        self._prepaid -= 1
        if type(request) is requests.Ping:
            self._peer.reply(replies.Pong(request.id, self._hub.runner.world().now))
        elif (self._current or self._queue or self._analyses) and self.waiting >= self._limits.requests_waiting:
            self._refuse(request.id, slow_down("too-many-waiting", "Too many requests wait for an answer.", 0.1))
        elif self._current is None and not self._queue:
            self._start(request)
        else:
            self._queue.append((bytes(frame), codec))
            self._queue_weight += len(frame) // BYTES_PER_REQUEST

    def finish(self) -> None:
        """Take no more requests, and answer those that wait."""
        self._open = False
        for task in self._analyses:
            task.cancel()
        self._loop.call_soon(self._start_next)

    def lost(self) -> None:
        """The client is gone, and will send again what was not answered. The current request is left to end."""
        self._queue.clear()
        self._queue_weight = 0
        self.finish()

    def _sign_out(self) -> None:
        self._signed_out = True
        self.lost()

    def _start(self, request: Request) -> None:
        caller, its_type = self._caller, type(request)
        self._current = request
        try:
            if caller.login is None and its_type is not requests.Hello:
                caller.need_login()
            if its_type in OUT_OF_ORDER:
                self._start_beside(request)
            elif (reply := HANDLERS[its_type](caller, request)) is not None:
                self._task = self._loop.create_task(_pass_on(reply, self._answered))
        except Exception as error:
            self._answered(error)

    def _start_beside(self, request: Request) -> None:
        async def answer() -> None:
            try:
                if (reply := HANDLERS[type(request)](self._caller, request)) is not None:
                    self._peer.reply(await reply)
            except Exception as error:
                self._fail(request, error)

        if self._open:
            self._analyses.add(task := self._loop.create_task(answer()))
            task.add_done_callback(self._analyses.discard)
        self._current = None
        self._loop.call_soon(self._start_next)

    def _answered(self, outcome: Reply | Exception) -> None:
        request, self._current, self._task = self._current, None, None
        assert request is not None
        if self._queue or not self._open:
            # Go on in the loop's next turn, or a long queue of instant answers would hold up all other connections.
            self._loop.call_soon(self._start_next)
        if isinstance(outcome, Exception):
            self._fail(request, outcome)
        else:
            self._peer.reply(outcome)

    def _start_next(self) -> None:
        if self._current is not None:
            return
        if self._queue:
            frame, codec = self._queue.popleft()
            self._queue_weight -= len(frame) // BYTES_PER_REQUEST
            self._start(codec.decode_request(frame, self._limits.nesting))
        elif not self._open and not self.ended.done():
            for room in list(self._peer.rooms):
                self._hub.rooms.part(self._peer, room)
            self._caller.log_in(None)
            self.ended.set_result(None)
            # These callbacks form reference cycles. Without them, the session is freed without the garbage collector.
            on_signed_out, self._on_signed_out, self._caller.on_signed_out = self._on_signed_out, None, None
            del self._caller.answer
            if self._signed_out and on_signed_out is not None:
                on_signed_out()

    def _fail(self, request: Request, error: Exception) -> None:
        if isinstance(error, Refused):
            self._refuse(request.id, error)
        elif isinstance(error, Unavailable):
            message = "The server cannot reach its store. Send this again, with the same id."
            self._refuse(request.id, Refused(ErrorCode.UNAVAILABLE, message, "store-away", 0.5))
        elif isinstance(error, Unreadable):
            message = f"The server cannot read what it stored: {error}. Tell whoever runs it."
            self._refuse(request.id, Refused(ErrorCode.NOT_ALLOWED, message, "unreadable"))
        else:
            log.error('A request of type "%s" failed.', request.__struct_config__.tag, exc_info=error)
            self._refuse(request.id, Refused(ErrorCode.UNAVAILABLE, "The server made a mistake.", "server-fault", 5))

    def _refuse(self, id: str | None, refusal: Refused) -> None:
        self._hub.settings.metrics.refused(refusal.code)
        self._peer.reply(Error(id, str(refusal.code), str(refusal), refusal.reason, refusal.retry_after))


async def _pass_on(reply: Awaitable[Reply], on_done: Callable[[Reply | Exception], None]) -> None:
    try:
        outcome: Reply | Exception = await reply
    except Exception as error:
        outcome = error
    on_done(outcome)
