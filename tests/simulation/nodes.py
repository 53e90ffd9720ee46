"""A node: the real hub on a simulated store, with an engine that does not think. It is restarted when it crashes."""

import asyncio
from random import Random

from shorewalk_protocol import ErrorCode, Refused
from shorewalk_protocol.four_shore import Position
from shorewalk_protocol.walk_the_dog import BOOKLET
from shorewalk_server.games.walk_the_dog.questions import Deal
from shorewalk_server.hub import Hub, Settings
from shorewalk_server.limits import Limits
from shorewalk_server.net.websocket.outbox import Flusher
from shorewalk_server.net.websocket.session import Service
from shorewalk_server.rate_limits import RateLimits
from shorewalk_server.stores.interface import Unavailable
from tests.support.ledgers import WITH_LEDGERS

from .chaos import Fault
from .loop import Process
from .store import SimulatedStore

CHALLENGES = [letters for _, letters in list(BOOKLET.values())[:4]]


class StandInEngines:
    """Its answers differ each time, so that a question that is answered twice shows."""

    def __init__(self, chaos):
        self._chaos = chaos

    async def ask(self, question, address, *, analysis=False):
        chaos = self._chaos
        if chaos.draw(0.7, Fault.ENGINE_FAILS):
            await asyncio.sleep(chaos.span())
            raise Refused(ErrorCode.UNAVAILABLE, "The engine failed.", "engine-failed", 0.1)
        await asyncio.sleep(chaos.latency() * 5)
        if isinstance(question, Deal):
            return chaos.rng.choice(CHALLENGES)
        return chaos.rng.choice(Position.start(question.rules, question.moves).legal)


class Node:
    """`service` is None while it is down."""

    def __init__(self, disk, chaos, shared, push_service):
        self.service = None
        self.sockets = []
        self._disk, self._chaos, self._shared, self._push_service = disk, chaos, shared, push_service
        self._loop = asyncio.get_running_loop()
        self._start()

    def _start(self):
        self.process = Process()
        self._booting = self._loop.create_task(self._boot(), context=self.process.context.copy())

    async def _boot(self):
        self.store = SimulatedStore(self._disk, self._chaos, self._shared, self.strike)
        rng = Random(self._chaos.rng.getrandbits(64))
        # A short grace period, because idle seconds are what a seed costs.
        settings = Settings(Limits(push_grace_seconds=1), rng=rng, push=self._push_service, **WITH_LEDGERS)
        hub = Hub(self.store, StandInEngines(self._chaos), settings)
        try:
            await hub.start()
        except Unavailable:
            self.strike(Fault.CRASH)
        except Exception as error:
            self._loop.fail(error)
        else:
            self.flusher, self.service = Flusher(), Service(hub, RateLimits(settings.limits))

    def strike(self, fault):
        loop, process = self._loop, self.process
        if not process.running:
            return
        if fault is Fault.FREEZE:
            process.freeze()
            # Now and then for so long that its clients give up on it, and go to another node.
            seconds = self._chaos.span(25 if self._chaos.rng.random() < 0.3 else 3)
            loop.call_later(seconds, process.thaw, context=loop.outside)
            return
        process.kill()
        loop.call_soon(self._clear_away, context=loop.outside)
        loop.call_later(self._chaos.span(), self._start, context=loop.outside)

    def _clear_away(self):
        self.service = None
        if self.store.feed in self._disk.feeds:
            self._disk.feeds.remove(self.store.feed)
        sockets, self.sockets = self.sockets, []
        for socket in sockets:
            socket.cut()
