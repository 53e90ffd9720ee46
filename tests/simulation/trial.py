"""One seed: start the nodes, play through the faults, and wait for every screen to agree with the store."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from shorewalk_client import Client, Unreachable
from shorewalk_protocol import Refused
from shorewalk_protocol.codecs import JSON, MSGPACK
from shorewalk_server.news.service import NEWS_CHANNEL
from shorewalk_server.owner.settings import ID
from shorewalk_server.people.bots import AWAKE_CHANNEL
from shorewalk_server.rooms.held import table_due_at
from shorewalk_server.rooms.members import DEPARTURES_KEPT
from tests.support.hubs import in_memory

from .chaos import Chaos, Fault
from .club import CLUB_SEEDS, Club
from .history import Broken, History, deadline, require
from .household import Household, StandInPushService
from .loop import VirtualLoop
from .network import dial
from .nodes import Node
from .payments import Payments
from .store import Disk
from .tables import Table
from .witness import Witness

# In simulated seconds. Nothing that works takes nearly so long.
PATIENCE = 300


@dataclass
class Outcome:
    """`seen` counts what happened, to show that the trial reaches what it claims to."""

    seen: Counter
    seconds: float


def simulate(seed, trace=None, only=()):
    """Raises `Broken`. `trace`, if given, is called with a line for each event.

    With `only`, just those kinds of fault strike, and one always comes last. That finds a known bug sooner.
    """
    loop = VirtualLoop()

    def note(*words):
        if trace is not None:
            trace(" ".join([f"{loop.now:9.4f}", *map(str, words)]))

    log, mistakes = logging.getLogger("shorewalk_server"), _Mistakes(loop)
    propagate, log.propagate = log.propagate, False
    log.addHandler(mistakes)
    try:
        return loop.run(_Trial(seed, note).run(only))
    finally:
        log.removeHandler(mistakes)
        log.propagate = propagate


class _Mistakes(logging.Handler):
    def __init__(self, loop):
        super().__init__()
        self._loop = loop

    def emit(self, record):
        if record.exc_info:
            self._loop.fail(Broken("the server makes no mistake", self.format(record)))


class _Trial:
    def __init__(self, seed, note):
        self._rng, self._note = Random(seed), note
        self._has_club = seed in CLUB_SEEDS
        self._feed_carries_documents = seed % 4 > 0
        self._history = History(note)
        self._clients = []

    async def run(self, only):
        rng, loop = self._rng, asyncio.get_running_loop()
        kinds = only or rng.sample(list(Fault), rng.randint(2, 7))
        self._chaos = chaos = Chaos(rng, self._note, kinds, rng.randint(1, 8))
        # No seed lasts nearly long enough for a room to expire.
        self._disk = Disk(self._history.wrote, partial(require, False, "no room is lost"))
        self._disk.carries_documents = self._feed_carries_documents
        count = rng.choice([1, 2, 2, 2, 3])
        push_service = StandInPushService(chaos)
        self._nodes = [Node(self._disk, chaos, count > 1, push_service) for _ in range(count)]
        self._tables = [Table(chaos, rng.randint(8, 30))] if rng.random() < 0.9 else [Table(chaos, 8), Table(chaos, 8)]
        self._note("nodes:", count)

        stuck = loop.call_later(PATIENCE, require, False, "play goes on", "the tables did not get through their acts")
        payments = Payments(rng, self._nodes, self._disk, self._history.seen) if rng.random() < 0.3 else None
        at_home = rng.random() < 0.25
        household = Household(chaos, self._client, self._history, push_service, self._disk) if at_home else None
        club = Club(chaos, self._client, self._history) if self._has_club else None
        await asyncio.gather(
            self._play(), *([payments.make()] if payments else []), *(each.play() for each in (household, club) if each)
        )
        stuck.cancel()
        if only or rng.random() < 0.2:
            # With nobody left to act, the server has to put this one right by itself.
            chaos.insist()
            await asyncio.sleep(0.3)
        chaos.stop()
        await asyncio.sleep(chaos.calm_at - loop.time() + 0.05)
        await self._until_none(self._disagreement, "all screens end the same")
        if payments:
            await self._until_none(payments.pending, "no effect is lost")
            payments.check()
        if household:
            await self._until_none(household.missing_notification, "no notification is lost")
            await self._until_none(household.wrong_name, "a chosen name reaches every room")
            await self._until_none(household.wrong_tick, "a tick is for whoever earned it")
            await self._until_none(household.still_signed_in, "a signed-out device stays out")
        if club:
            await self._until_none(partial(club.pending, self._disk.documents), "no effect is lost")
            club.check(self._disk.records)
        made = (
            len(self._history.versions) - (household.rooms if household else 0) - (1 + len(club.tables) if club else 0)
        )
        require(made == len(self._tables), "a create makes one room", made, "rooms for", len(self._tables))
        # Leases take half a minute to run out, and idle time is dear.
        if rng.random() < 0.05:
            for client in self._clients:
                if client.name.startswith("Guest"):
                    await client._connection.close()
            await self._until_none(self._wrong_presence, "everyone sees who is here")
            for client in self._clients:
                await client._connection.close()
            await self._until_none(self._leftover, "an empty room leaves nothing behind")
        return Outcome(self._history.seen + chaos.struck, loop.time())

    async def _play(self):
        rng = self._rng
        # The second Ann is the host on another device.
        chances = [("Ann", 1), ("Ben", 0.75), ("Cy", 0.4), ("Ann", 0.15)]
        people = await asyncio.gather(*(self._client(name, rng.random() < chance) for name, chance in chances))
        crowd = range(DEPARTURES_KEPT + 1) if rng.random() < 0.08 else ()
        passers_by = await asyncio.gather(*(self._client(f"Guest{number}") for number in crowd))
        await asyncio.gather(*(table.play(*people, passers_by) for table in self._tables))

    async def _client(self, name, comes=True):
        if not comes:
            return None
        codec = self._rng.choice([MSGPACK, JSON])
        witness = Witness(name, codec, self._history, self._note)
        dial_any = partial(dial, self._nodes, self._chaos, codec, witness.sent)
        hello = {"name": name, "token": name * 12}
        client = Client("http://shorewalk.test/", dial_any, witness, hello, Random(self._rng.getrandbits(64)))
        self._clients.append(client)
        # The library reports a first connection that fails. Its user tries again.
        while not client.connected:
            with suppress(Unreachable, Refused):
                await client._connection.open()
                break
            await asyncio.sleep(0.2)
        return client

    async def _until_none(self, complaint, rule):
        give_up, pause = asyncio.get_running_loop().time() + PATIENCE / 3, 0.02
        while (found := complaint()) and require(asyncio.get_running_loop().time() < give_up, rule, found):
            await asyncio.sleep(pause)
            pause = min(0.5, pause * 2)

    def _disagreement(self):
        time = self._disk.time()
        for table in self._tables:
            room = self._history.versions[table.id][-1]
            if (due := table_due_at(room)) is not None and due <= time.uptime:
                return f"work that was due at {due} is not done"
            if len(self._disk.records[room.id]) != room.records:
                return "a record is missing"
            for screen in table.screens:
                if found := _wrong_on(screen, room, time):
                    return found
        return None

    def _wrong_presence(self):
        for table in self._tables:
            room = self._history.versions[table.id][-1]
            screens = [screen for screen in table.screens if screen.left is None]
            here = tuple(member.player for member in room.joined if not member.name.startswith("Guest"))
            watchers = sum(not screen.member for screen in screens)
            for screen in screens:
                if (screen.presence.here, screen.presence.watchers) != (here, watchers):
                    return f"{screen.presence}, not {here} and {watchers}"
        return None

    def _leftover(self):
        for node in self._nodes:
            if node.service is None:
                return "a node has not started again"
            followed = set(node.store.feed.followed) - {ID, NEWS_CHANNEL, AWAKE_CHANNEL} if node.store.feed else None
            if found := in_memory(node.service.hub) or followed:
                return found
        return None


def _wrong_on(screen, room, time):
    shut_out = room.deleted or (not screen.member and room.door.watch != room.door.first[1])
    if shut_out or screen.left is not None:
        return None if shut_out and screen.left else f"shut out: {shut_out}, but told: {screen.left}"
    if screen.version != room.version:
        return f"a screen shows version {screen.version} of {room.version}"
    if deadline(room.table) is not None:
        error = (time.now - screen.view.clock.since) - (time.uptime - room.table.since)
        if abs(error) > 500:
            return f"a screen's clock is off by {error} ms"
    return None
