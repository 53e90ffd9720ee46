"""One node: its rooms, the people in them, and the work that it does unasked."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random, SystemRandom
from typing import Any

from shorewalk_protocol.codes import read_code
from shorewalk_protocol.errors import ErrorCode, Malformed, Refused, not_allowed
from shorewalk_protocol.pushes import Signalled
from shorewalk_protocol.signals import Gesture, Hold

from ..engines.pool import Engines
from ..limits import Limits
from ..meters import Meters
from ..rooms import receipts
from ..rooms.commands import Enter, Open, Perform, Touch
from ..rooms.document import Room
from ..rooms.entering import not_a_member, unknown_code
from ..rooms.games import due_at
from ..rooms.storing import Unreadable
from ..stores.interface import Store, Unavailable
from .chores import Chores
from .clock import TICK, Clock
from .company import RENEW_SECONDS, Company
from .due import DueWork
from .expiry import Expirer, Expiry
from .identity import room_made_by
from .keeper import Keeper, Pay
from .live import Listener, LiveRoom, Visit
from .store_cap import MEASURE_SECONDS, StoreCap


@dataclass(frozen=True, slots=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    expiry: Expiry = field(default_factory=Expiry)
    meters: Meters = field(default_factory=Meters)
    dice: Random = field(default_factory=SystemRandom)


class Hub:
    """Its methods raise `Refused`, the store's `Unavailable`, or `Unreadable`."""

    def __init__(self, store: Store, engines: Engines, settings: Settings) -> None:
        self.store = store
        self.engines = engines
        self.settings = settings
        self.clock = Clock(store, self._correct_clocks)
        self.keeper = Keeper(
            store, engines, self.clock, settings.dice, settings.limits.members_per_room, settings.meters
        )
        self.store_cap = StoreCap(store, settings.limits.store_bytes)
        self._chores = Chores()
        self._company = Company(store.feed, settings.dice.getrandbits(62))
        self._due = DueWork(store, self.keeper, self.clock, self._chores)
        self._expirer = Expirer(store, self.keeper, self._chores, settings.expiry)
        # Rooms whose screens may show a clock that has run through an outage.
        self._miscounting: dict[str, None] = {}
        self.keeper.on_reshuffle = self._company.changed
        self.keeper.on_due = self._due.expect

    async def start(self) -> None:
        await self.clock.tick()
        await self.store_cap.measure()
        self._chores.every(TICK, self.clock.tick)
        self._chores.every(MEASURE_SECONDS, self.store_cap.measure)
        self._chores.every(TICK, self._settle_doubts)
        self._due.start()
        self._expirer.start()
        if self.store.feed is not None:
            self.store.feed.listen(self)
            self._chores.every(RENEW_SECONDS, self._renew_leases)
            self._chores.every(RENEW_SECONDS, self._look_again)

    async def stop(self) -> None:
        self._due.stop()
        await self._chores.stop()
        self._company.stop()

    async def healthy(self) -> bool:
        if self.clock.failing or not self.clock.fresh:
            with suppress(Unavailable, TimeoutError):
                async with asyncio.timeout(2):
                    await self.clock.tick()
                    return True
            return False
        return True

    async def create(
        self, player: str, id: str, game: str, options: dict[str, Any] | None, pay: Pay | None = None
    ) -> Room:
        name = room_made_by(player, id)
        room = await self.keeper.run(name, Open(name, player, game, options), pay)
        assert room is not None
        return room

    async def act(self, room: str, command: Perform, pay: Pay) -> int:
        """The version that the act made, now or when it was first sent."""
        after = await self.keeper.run(room, command, pay)
        version = receipts.find(after, command.player, command.id) if after else None
        assert version is not None
        return version

    async def find(self, typed: str) -> tuple[str, str]:
        """The room that a code opens, and the code in its one spelling."""
        try:
            code = read_code(typed)
        except Malformed as error:
            raise Refused(ErrorCode.UNKNOWN_CODE, str(error), error.reason) from None
        room = await self.store.room_with(code)
        if room is None:
            raise unknown_code()
        return room, code

    async def join(self, listener: Listener, room: str, command: Enter, pay: Pay) -> tuple[Room, Visit]:
        live = self.keeper.hold(room)
        try:
            # Subscribe, then read: the other way round, a change in between would be lost.
            if self.store.feed is not None:
                live.followed = True
                await self.store.feed.follow(room)
            entered = await self.keeper.run(room, command, pay)
            assert entered is not None
            watching = command.watch or command.code == entered.keys.watch
            visit = Visit(command.player, entered.keys.watch if watching else None)
            crowd = len(live.visits) - len(entered.members)
            if visit.watch_code and listener not in live.visits and crowd >= self.settings.limits.watchers_per_room:
                raise not_allowed("too-many-watchers", "This room has as many watchers as it can hold.")
            live.visits[listener] = visit
            listener.rooms.add(room)
            listener.push(room, live.latest(self.keeper.world()))
            self._company.arrived(live, listener)
            return entered, visit
        finally:
            self.keeper.release(live)

    def part(self, listener: Listener, room: str) -> None:
        if room not in listener.rooms:
            return
        listener.rooms.discard(room)
        live = self.keeper.hold(room)
        del live.visits[listener]
        if live.visits:
            self._company.changed(live)
        else:
            self._company.emptied(live)
        self.keeper.release(live)

    def signal(self, listener: Listener, room: str, gesture: Gesture) -> None:
        live = self.keeper.rooms.get(room)
        visit = live.visits.get(listener) if live else None
        if live is None or live.room is None or visit is None or live.room.member(visit.player) is None:
            raise not_a_member()
        if not isinstance(gesture, Hold):
            self._company.gesture(live, Signalled(room, visit.player, gesture))
        elif gesture.piece is not None and live.room.seat_of(visit.player) is None:
            raise not_allowed("not-seated", "Only someone with a seat can pick up a piece.")
        else:
            visit.holding = gesture.piece
            self._company.changed(live)

    def changed(self, room: str, revision: int | None) -> None:
        live = self.keeper.rooms.get(room)
        if live is not None and live.revision != revision:
            self._chores.start(self.keeper.catch_up(room, revision))

    def told(self, room: str, notice: bytes) -> None:
        if live := self.keeper.rooms.get(room):
            self._company.told(live, notice)

    def missed(self) -> None:
        for live in self._visited():
            self.keeper.doubted[live.id] = None
            self._company.changed(live)

    async def _look_again(self) -> None:
        """The feed is only a hint, so every room is read now and then. One at a time, to spread the load."""
        for live in self._visited():
            # One that fails is doubted, and must not cost the rest their turn.
            with suppress(Unavailable, Unreadable):
                if live.visits:
                    await self.keeper.read(live.id)

    async def _renew_leases(self) -> None:
        for live in self._visited():
            self._company.renew(live)

    async def _settle_doubts(self) -> None:
        """After `unavailable` a write may have landed with nobody told, and nobody may act again to find out."""
        for room in list(self.keeper.doubted):
            del self.keeper.doubted[room]
            if room in self.keeper.rooms and room not in self.keeper.unreadable:
                await self.keeper.read(room)
        rooms, self._miscounting = self._miscounting, {}
        for room in rooms:
            self._chores.start(self._correct_clock(room))

    def _correct_clocks(self) -> None:
        """Screens count down from the last view, and so have counted time that is charged to no one."""
        for live in self._visited():
            # A write that is under way may be the one that starts a clock.
            if live.users or (live.room is not None and due_at(live.room) is not None):
                self._chores.start(self._correct_clock(live.id))

    async def _correct_clock(self, room: str) -> None:
        try:
            found = await self.keeper.read(room)
            if found is not None and due_at(found) is not None:
                await self.keeper.run(room, Touch())
        except Unavailable:
            self._miscounting[room] = None

    def _visited(self) -> list[LiveRoom]:
        return [live for live in self.keeper.rooms.values() if live.visits]
