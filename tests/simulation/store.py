"""A store in memory, and each node's faulty access to it. test_store.py holds it to the real stores' tests."""

import asyncio
from contextlib import nullcontext
from contextvars import copy_context
from functools import partial

from msgspec.structs import replace

from shorewalk_server.runtime.documents.kind import Lifetime
from shorewalk_server.stores.interface import LONGEST_GAP, Stored, StoreTime, Unavailable, Written

from .chaos import Fault

EPOCH = 1_800_000_000_000
_FAULTS = (
    Fault.CRASH,
    Fault.FREEZE,
    Fault.OUTAGE,
    Fault.PARTITION,
    Fault.SLOW_STORE,
    Fault.LOST_ANSWER,
    Fault.WRONG_CLOCK,
)


class Disk:
    """What outlives every node. `on_write` gets each write, with the uptime at which its node made it."""

    def __init__(self, on_write=lambda write, uptime: None, on_drop=lambda id: None):
        self.documents, self.listings, self.records, self.due = {}, {}, {}, {}
        self.feeds = []
        # By id, what to call at that document's next write.
        self.at_next_write = {}
        # As on Redis, unless its nodes wait for replicas.
        self.carries_documents = True
        self.served, self.seen = 0, {}
        # By how many milliseconds the time of day is wrong.
        self.wall_offset = 0
        self.away_until = self.slow_until = 0.0
        self._on_write, self._on_drop = on_write, on_drop
        self._time = asyncio.get_running_loop().time
        self._uptime, self._ticked_at = 0.0, self._time()

    def time(self):
        moment = self._time()
        gap = moment - self._ticked_at
        now = EPOCH + round(moment * 1000) + self.wall_offset
        return StoreTime(now, round((self._uptime + gap * (gap <= LONGEST_GAP)) * 1000))

    def tick(self):
        time = self.time()
        self._uptime, self._ticked_at = time.uptime / 1000, self._time()
        return time

    def size(self):
        records = (record for numbered in self.records.values() for record in numbered.values())
        return sum(len(stored.document) for stored in self.documents.values()) + sum(map(len, records))

    def add_time_served(self, expected, more):
        self.served += more * (expected in (None, self.served))
        return self.served

    def idle(self, lifetime, until):
        found = []
        for id in (id for id, its in self.listings.items() if its.lifetime == lifetime != Lifetime.ENDLESS):
            revision, since = self.seen.get(id, (None, None))
            if revision != self.documents[id].revision:
                self.seen[id] = self.documents[id].revision, self.served
            elif since <= until:
                found.append((id, revision))
        return found

    def holds(self, id, revision):
        return revision == (self.documents[id].revision if id in self.documents else None)

    def swap(self, write, uptime, by):
        id, listing = write.id, write.listing
        if not self.holds(id, write.expected):
            return False
        if listing is not None:
            if any(other != id and listing.unique & its.unique for other, its in self.listings.items()):
                return False
            self.listings[id] = listing
        base = self.documents.get(id, Stored(0, b"")).base if write.base is None else write.base
        self.documents[id], self.due[id] = Stored(write.revision, write.document, base), write.due_at
        if write.drop_records or id not in self.records:
            self.records[id] = {}
        self.records[id].update(write.records)
        self._on_write(replace(write, base=base), uptime)
        if id in self.at_next_write:
            self.at_next_write.pop(id)()
        if write.expected is None or not self.carries_documents:
            self.publish(id, "changed", write.revision, by)
        else:
            self.publish(id, "written", Written(write.expected, write.revision, write.document), by)
        return True

    def drop(self, id, expected):
        if not self.holds(id, expected):
            return False
        self._on_drop(id)
        for table in self.documents, self.listings, self.records, self.due:
            del table[id]
        self.seen.pop(id, None)
        self.publish(id, "changed", None)
        return True

    def publish(self, id, kind, news, but=None):
        # As with Redis, a node does not hear of its own write, even one that it gave up on.
        for feed in self.feeds:
            if feed is not but:
                feed.hear(id, kind, news)


class SimulatedStore:
    """A `shared` one is reached over a network, like Redis. Any other answers its calls in order, like SQLite."""

    def __init__(self, disk, chaos, shared, strike=None):
        self.feed = SimulatedFeed(disk, chaos, self) if shared else None
        self._disk, self._chaos, self._strike = disk, chaos, strike
        self._loop = asyncio.get_running_loop()
        self._cut_off_until = 0.0
        self._in_order = nullcontext() if shared else asyncio.Lock()
        self._write_faults = (*_FAULTS, Fault.LATE_WRITE, Fault.LATE_WRITE) if shared else _FAULTS

    @property
    def away(self):
        now = self._loop.time()
        return now < self._disk.away_until or now < self._cut_off_until

    async def call(self, work, faults=_FAULTS, routine=False):
        """Calls that every idle node makes are `routine`: they take no time, and seldom get a fault."""
        chaos, disk = self._chaos, self._disk
        async with self._in_order:
            fault = chaos.draw(0.02 if routine else 0.1, *faults)
            if fault is Fault.OUTAGE:
                disk.away_until = max(disk.away_until, self._loop.time() + chaos.span(5))
            elif fault is Fault.PARTITION:
                self._cut_off_until = max(self._cut_off_until, self._loop.time() + chaos.span(5))
            elif fault is Fault.SLOW_STORE:
                disk.slow_until = max(disk.slow_until, self._loop.time() + chaos.span(12))
            elif fault is Fault.WRONG_CLOCK:
                disk.wall_offset = chaos.rng.choice([-3000, -400, 400, 3000]) * 24 * 3600 * 1000
            if self.away:
                await asyncio.sleep(chaos.rng.random())
                raise Unavailable("the store is away")
            slow = disk.slow_until - self._loop.time()
            if fault is None and routine and slow <= 0:
                return work()
            if fault in (Fault.LOST_ANSWER, Fault.LATE_WRITE):
                await self._time_out(work, late=fault is Fault.LATE_WRITE)
            if fault in (Fault.CRASH, Fault.FREEZE):
                self._strike(fault)
            wait = min(slow, 4 * chaos.rng.random()) if slow > 0 else chaos.latency()
            if chaos.rng.random() < 0.5:
                await asyncio.sleep(wait)
                return work()
            answer = work()
            await asyncio.sleep(wait)
            return answer

    async def _time_out(self, work, late):
        patience = self._chaos.span(1)
        if late:
            delay = patience + self._chaos.span(2)
            self._chaos.calm_at = max(self._chaos.calm_at, self._loop.time() + delay)
            self._loop.call_later(delay, work, context=self._loop.outside)
        else:
            work()
        await asyncio.sleep(patience)
        raise Unavailable("no answer in time")

    def _swapping(self, write):
        """Reads the uptime now, since its node can freeze before the write is sent."""
        return partial(self._disk.swap, write, self._disk.time().uptime, self.feed)

    def swap(self, write):
        return self.call(self._swapping(write), self._write_faults)

    def swap_then(self, write, then):
        swapping = self._swapping(write)

        async def swap():
            try:
                outcome = await self.call(swapping, self._write_faults)
            except Unavailable as error:
                outcome = error
            then(outcome)

        self._loop.create_task(swap())

    async def swap_with_records(self, pages, write):
        return await self.swap(replace(await write(), records=sum(pages, ()), drop_records=True))

    async def drop(self, id, expected):
        return await self.call(lambda: self._disk.drop(id, expected), self._write_faults)

    async def load(self, id):
        return await self.call(lambda: self._disk.documents.get(id))

    async def find(self, key):
        return next(iter(await self._listed(lambda id, listing: key in listing.unique)), None)

    async def tagged(self, tag, after, most):
        return (await self._listed(lambda id, listing: tag in listing.tags and id > after))[:most]

    async def ids(self, after, most):
        return (await self._listed(lambda id, listing: id > after))[:most]

    async def _listed(self, wanted):
        return await self.call(lambda: sorted(id for id, its in self._disk.listings.items() if wanted(id, its)))

    async def records(self, id, before, most):
        found = await self.call(lambda: sorted(self._disk.records.get(id, {}).items(), reverse=True))
        return [record for record in found if record[0] < before][:most]

    async def due(self, until, most):
        return await self.call(lambda: _earliest(self._disk.due, until, most), routine=True)

    async def add_time_served(self, expected, more):
        return await self.call(lambda: self._disk.add_time_served(expected, more), routine=True)

    async def idle(self, lifetime, until):
        return await self.call(lambda: self._disk.idle(lifetime, until), routine=True)

    async def tidy(self):
        pass

    async def erase_history(self):
        await self.call(lambda: None)

    async def size(self):
        return await self.call(self._disk.size, routine=True)

    async def count(self):
        ids = await self._listed(lambda id, listing: ":" not in id and listing.unique)
        return len(ids), sum(len(self._disk.records.get(id, ())) for id in ids)

    async def has_other_writes(self):
        return False

    async def is_unsafe(self):
        return False

    async def tick(self):
        return await self.call(self._disk.tick, routine=True)

    async def close(self):
        if self.feed in self._disk.feeds:
            self._disk.feeds.remove(self.feed)


def _earliest(times, until, most):
    return sorted((id for id, time in times.items() if time is not None and time <= until), key=times.get)[:most]


class SimulatedFeed:
    def __init__(self, disk, chaos, store):
        self.followed = set()
        self._disk, self._chaos, self._store = disk, chaos, store
        self._loop = asyncio.get_running_loop()
        self._broken_until = self._last_at = 0.0

    def listen(self, listener):
        self._listener, self._context = listener, copy_context()
        self._disk.feeds.append(self)

    async def follow(self, id):
        if id not in self.followed:
            await self._store.call(lambda: self.followed.add(id))

    def unfollow(self, id):
        self.followed.discard(id)

    def tell(self, id, notice):
        if not self._store.away:
            self._disk.publish(id, "told", notice)

    def hear(self, id, kind, news):
        now = self._loop.time()
        if id not in self.followed or now < self._broken_until or self._store.away:
            return
        fault = self._chaos.draw(0.08, Fault.SKIP, Fault.FEED_BREAK)
        if fault is Fault.FEED_BREAK:
            self._broken_until = now + self._chaos.span()
            self._loop.call_at(self._broken_until, self._listener.missed, context=self._context)
        elif fault is None:
            self._last_at = max(self._last_at, now + self._chaos.latency())
            self._loop.call_at(self._last_at, getattr(self._listener, kind), id, news, context=self._context)
