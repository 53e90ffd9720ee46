"""Connections between the real client and the real session. Like TCP, each keeps its frames in order."""

import asyncio
import math
from collections import deque

from shorewalk_client.errors import Unreachable
from shorewalk_client.sockets import Dropped
from shorewalk_server.net.limits.bandwidth import Bandwidth
from shorewalk_server.net.websocket.outbox import Outbox
from shorewalk_server.net.websocket.session import Session
from shorewalk_server.rate_limits import Buckets

from .chaos import Fault

_EITHER_WAY = Fault.CUT, Fault.SILENCE, Fault.LATE_FRAME, Fault.CRASH, Fault.FREEZE


async def dial(nodes, chaos, codec, on_send):
    """Reach any of the nodes, as through a load balancer."""
    await asyncio.sleep(chaos.latency())
    node = chaos.rng.choice(nodes)
    if node.service is None:
        raise Unreachable("No server is running there.")
    return SimulatedSocket(node, chaos, codec, on_send)


class _InOrder(set):
    """The order of a set of strings differs from one process to the next."""

    def __iter__(self):
        return iter(sorted(super().__iter__()))


class SimulatedSocket:
    """The client's socket, and the transport of the server's outbox."""

    def __init__(self, node, chaos, codec, on_send):
        self._node, self._chaos, self._codec, self._on_send = node, chaos, codec, on_send
        self._loop = asyncio.get_running_loop()
        self._on_node = node.process.context
        self._carrying = self._client_open = self._server_open = True
        self._up_at = self._down_at = 0.0
        self._inbox, self._arrival = deque(), None
        node.sockets.append(self)
        self._to_server(0, self._accept, node.service, node.flusher)

    def _to_server(self, delay, callback, *arguments):
        self._up_at = max(self._up_at, self._loop.now + delay)
        self._loop.call_at(self._up_at, callback, *arguments, context=self._on_node)

    def _to_client(self, delay, frames):
        self._down_at = max(self._down_at, self._loop.now + delay)
        self._loop.call_at(self._down_at, self._arrive, frames, context=self._loop.outside)

    def cut(self):
        if self._carrying:
            self._carrying = False
            self._to_server(self._chaos.latency(), self._lost)
            self._to_client(self._chaos.latency(), [None])

    def _delay(self, *more_faults):
        """How long the next frame takes, or None if it is lost."""
        chaos = self._chaos
        fault = chaos.draw(0.04, *_EITHER_WAY, *more_faults) if self._carrying else None
        if fault is Fault.CUT:
            self.cut()
        elif fault is Fault.SILENCE:
            self._carrying = False
            self._to_server(chaos.span(20), self._lost)
        elif fault in (Fault.CRASH, Fault.FREEZE):
            self._node.strike(fault)
        elif fault is Fault.STALLED_READER:
            self._outbox.stalled = True
            self._loop.call_later(chaos.span(), self._resume, context=self._on_node)
        elif fault is Fault.STRAGGLER:
            self._loop.call_soon(self.cut, context=self._loop.outside)
        if not self._carrying:
            return None
        return chaos.span() if fault in (Fault.LATE_FRAME, Fault.STRAGGLER) else chaos.latency()

    # The client's end.

    async def send(self, frame):
        if not self._client_open:
            raise Dropped
        self._on_send(frame)
        if (delay := self._delay(Fault.STRAGGLER, Fault.STRAGGLER)) is not None:
            self._to_server(delay, self._receive, frame)

    async def receive(self):
        while not self._inbox:
            self._arrival = self._loop.create_future()
            await self._arrival
        if self._inbox[0] is None:
            self._client_open = False
            raise Dropped
        return self._inbox.popleft()

    async def close(self):
        self._client_open = False
        self.cut()

    def _arrive(self, frames):
        self._inbox.extend(frames)
        if self._arrival is not None and not self._arrival.done():
            self._arrival.set_result(None)

    # The server's end.

    def _accept(self, service, flusher):
        self._outbox = Outbox(flusher, self, self._codec, Bandwidth(Buckets(math.inf, 1, None), ""), lambda held: None)
        self._outbox.rooms = _InOrder()
        self._session = Session(service, self._outbox, "192.0.2.1", self.cut)

    def _receive(self, frame):
        self._session.receive(frame, self._codec)

    def _resume(self):
        self._outbox.stalled = False
        self._outbox.flush()

    def _lost(self):
        self._server_open = False
        self._outbox.close()
        self._session.lost()

    def is_closing(self):
        return not self._server_open

    def write(self, data):
        if (delay := self._delay(Fault.STALLED_READER)) is not None:
            self._to_client(delay, _payloads(data))


def _payloads(data):
    """The messages in a run of websocket frames. None is near 64 KiB."""
    payloads, at = [], 0
    while at < len(data):
        length, at = data[at + 1], at + 2
        if length == 126:
            length, at = int.from_bytes(data[at : at + 2]), at + 2
        payloads.append(data[at : at + length])
        at += length
    return payloads
