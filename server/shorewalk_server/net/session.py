"""One client's conversation, with no transport: frames come in, and each gets one reply."""

import asyncio
import logging
import math
from collections import deque
from contextvars import copy_context
from dataclasses import dataclass
from typing import Protocol

from shorewalk_protocol import replies, requests
from shorewalk_protocol.codecs import BadMessage, Codec
from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.replies import Error, Reply
from shorewalk_protocol.requests import Request

from ..engines.pool import asker
from ..hub.hub import Hub
from ..hub.live import Listener
from ..hub.study import Study
from ..limits import slow_down
from ..rooms.storing import Unreadable
from ..stores.interface import Unavailable
from .answering import Answerer
from .rations import Bucket, Rations

log = logging.getLogger(__name__)

# A connection may send this many seconds' worth of requests at once.
BURST_SECONDS = 3
# A request that waits counts as one more for every so many bytes.
BYTES_A_REQUEST = 1024


class Peer(Listener, Protocol):
    def reply(self, reply: Reply) -> None:
        """Send soon, and ahead of any push that is waiting."""


@dataclass(frozen=True, slots=True)
class Service:
    """What all sessions share. `url` is what links begin with, where that is known."""

    hub: Hub
    rations: Rations
    url: str | None = None


class Session:
    """Requests wait in line and take effect in order. Pings and questions to an engine change nothing, and skip it.

    One task serves the line. An act that finds it asleep is started without waking it.
    """

    __slots__ = (
        "_acting",
        "_allowance",
        "_answerer",
        "_called",
        "_context",
        "_hub",
        "_limits",
        "_line",
        "_line_weight",
        "_loop",
        "_open",
        "_peer",
        "_studies",
        "serving",
    )

    def __init__(self, service: Service, peer: Peer, address: str) -> None:
        self._hub = service.hub
        self._limits = service.hub.settings.limits
        self._peer = peer
        self._loop = asyncio.get_running_loop()
        self._answerer = Answerer(service.hub, service.rations, service.url, peer, address)
        rate = self._limits.requests_per_second
        self._allowance = None if rate == math.inf else Bucket(rate * BURST_SECONDS, BURST_SECONDS, self._loop.time())
        # Decoded, a frame can take seventy times its size. So only a request that is served at once is kept that way.
        self._line: deque[Request | tuple[bytes, Codec]] = deque()
        self._line_weight = 0
        self._studies: set[asyncio.Task[None]] = set()
        # What the task sleeps on, until it is woken.
        self._called: asyncio.Future[None] | None = None
        self._acting: requests.Act | None = None
        self._open = True
        self._context = copy_context()
        self._context.run(asker.set, address)
        self.serving = self._loop.create_task(self._serve(), context=self._context)

    @property
    def greeted(self) -> bool:
        return self._answerer.player is not None

    @property
    def waiting(self) -> int:
        return len(self._line) + self._line_weight + len(self._studies)

    def receive(self, frame: bytes | bytearray, codec: Codec) -> None:
        if not self._open:
            return
        try:
            request = codec.decode_request(frame, self._limits.nesting)
        except BadMessage as error:
            self._refuse(error.id, error)
            return
        if self._allowance is not None:
            if wait := self._allowance.wait(self._loop.time()):
                self._refuse(request.id, slow_down("too-fast", "This connection sends too many requests.", wait))
                return
            self._allowance.take()
        idle = self._called is not None and self._acting is None
        if idle and type(request) is requests.Act and self._answerer.start(request, self._acted, self._context):
            self._acting = request
        elif isinstance(request, requests.Ping):
            self._peer.reply(replies.Pong(request.id, self._hub.clock.read()[0]))
        elif self.waiting >= self._limits.requests_waiting:
            self._refuse(request.id, slow_down("too-many-waiting", "Too many requests wait for an answer.", 0.1))
        elif idle:
            self._line.append(request)
            self._wake()
        else:
            self._line.append((bytes(frame), codec))
            self._line_weight += len(frame) // BYTES_A_REQUEST

    def finish(self) -> None:
        """Take no more requests. `serving` ends once those in line are answered."""
        self._open = False
        for task in self._studies:
            task.cancel()
        self._wake()

    def lost(self) -> None:
        """The client is gone, and will send again what was not answered. A write that has begun is left to end."""
        self._line.clear()
        self._line_weight = 0
        self.finish()

    def _acted(self, outcome: int | Exception | None) -> None:
        act, self._acting = self._acting, None
        assert act is not None
        if type(outcome) is int:
            self._peer.reply(self._answerer.done(act, outcome))
        elif isinstance(outcome, Exception):
            self._fail(act, outcome)
        else:
            self._line.appendleft(act)
        if self._line or not self._open:
            self._wake()

    def _wake(self) -> None:
        if self._called is not None and self._acting is None:
            called, self._called = self._called, None
            if not called.cancelled():
                called.set_result(None)

    async def _serve(self) -> None:
        try:
            while self._open or self._line:
                if not self._line:
                    self._called = self._loop.create_future()
                    await self._called
                    continue
                request = self._line.popleft()
                if isinstance(request, tuple):
                    self._line_weight -= len(request[0]) // BYTES_A_REQUEST
                    request = request[1].decode_request(request[0], self._limits.nesting)
                if not isinstance(request, Study):
                    await self._answer(request)
                elif self._open:
                    task = self._loop.create_task(self._answer(request))
                    self._studies.add(task)
                    task.add_done_callback(self._studies.discard)
                # Or an idle connection would hold on to its last request, however large.
                del request
                if self._line:
                    # An answer that waited for nothing has not let any other connection have a turn.
                    await asyncio.sleep(0)
        finally:
            for room in list(self._peer.rooms):
                self._hub.part(self._peer, room)

    async def _answer(self, request: Request) -> None:
        try:
            self._peer.reply(await self._answerer.answer(request))
        except Exception as error:
            self._fail(request, error)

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
            log.error("A %s request failed.", request.__struct_config__.tag, exc_info=error)
            self._refuse(request.id, Refused(ErrorCode.UNAVAILABLE, "The server made a mistake.", "server-fault", 5))

    def _refuse(self, id: str | None, refusal: Refused) -> None:
        self._hub.settings.meters.refused(refusal.code)
        self._peer.reply(Error(id, str(refusal.code), str(refusal), refusal.reason, refusal.retry_after))
