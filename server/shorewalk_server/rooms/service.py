"""What connections do with rooms: join and leave them, and make gestures in them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.pushes import Signalled
from shorewalk_protocol.signals import Gesture, Hold

from ..limits import Limits
from ..news.notices import Notify
from ..runtime.background_tasks import BackgroundTasks
from ..runtime.jobs import Job, Sender
from ..runtime.runner import Runner
from ..stores.interface import Store, Unavailable
from .admission import Join, club_to_ask, refusal
from .audience import Audience, Listener, Visit
from .commands import Touch
from .document import Room
from .held import GAME_AT, table_due_at
from .kind import ROOMS
from .presence import PresenceTracker


class RoomService:
    """Joins connections to rooms. Its methods raise `Refused`, `Unavailable` or `Unreadable`. Acts bypass it."""

    def __init__(
        self, store: Store, runner: Runner, tasks: BackgroundTasks, presence: PresenceTracker, limits: Limits
    ) -> None:
        self.audiences: dict[str, Audience] = {}
        self._store = store
        self._runner = runner
        self._tasks = tasks
        self._presence = presence
        self._limits = limits
        # Rooms whose screens may show a clock that has run through an outage.
        self._miscounting: dict[str, None] = {}
        # Rooms about which the other nodes are being asked who is there.
        self._asking: set[str] = set()

    async def join(
        self, listener: Listener, id: str, command: Join, sender: Sender | None = None
    ) -> tuple[Room, Visit]:
        async with self._following(id) as audience:
            room = (await self._runner.run(ROOMS, id, command, sender)).value
            assert room is not None
            club = await self._runner.read(ROOMS, club_id) if (club_id := club_to_ask(room, command.player)) else None
            if club and (club.deleted or command.player not in club.members):
                raise refusal("not-a-member")
            by_watch_code = command.code is not None and command.code in (room.door.watch, room.door.members_watch)
            watch_code = command.code if by_watch_code else room.door.members_watch or room.door.watch
            watching = command.watch or by_watch_code
            visit = Visit(command.player, watch_code if watching else None)
            watchers = len(audience.visits) - len(room.members)
            if watching and listener not in audience.visits and watchers >= self._limits.watchers_per_room:
                raise not_allowed("too-many-watchers", "This room has as many watchers as it can hold.")
            audience.add(listener, visit)
            self._presence.arrived(audience, listener)
            return room, visit

    @asynccontextmanager
    async def _following(self, id: str) -> AsyncIterator[Audience]:
        """Yield the room's audience, and keep it open during the block even if it is empty."""
        audience = self.audiences.get(id) or Audience(id, self._runner.world, self._presence_changed, self._removed)
        audience.joining += 1
        if id not in self.audiences:
            self._runner.observe(ROOMS, id, audience)
            self.audiences[id] = audience
        try:
            # Subscribe, then read: the other way round, a change in between would be lost.
            if self._store.feed is not None:
                await self._store.feed.follow(id)
            yield audience
        finally:
            audience.joining -= 1
            self._close_if_empty(audience)

    def part(self, listener: Listener, id: str) -> None:
        if id in listener.rooms:
            self.audiences[id].remove(listener)
            self.notify_absent(self.audiences[id].room)
            self._presence_changed(self.audiences[id])

    def signal(self, listener: Listener, id: str, gesture: Gesture) -> None:
        audience = self.audiences.get(id)
        visit = audience.visits.get(listener) if audience else None
        if audience is None or audience.room is None or visit is None or audience.room.member(visit.player) is None:
            raise refusal("not-a-member")
        if not isinstance(gesture, Hold):
            self._presence.gesture(audience, Signalled(id, visit.player, gesture))
        elif gesture.piece is not None and audience.room.seat_of(visit.player) is None:
            raise not_allowed("not-seated", "Only someone with a seat can pick up a piece.")
        else:
            visit.holding = gesture.piece
            self._presence.changed(audience)

    def told(self, id: str, notice: bytes) -> None:
        if audience := self.audiences.get(id):
            self._presence.told(audience, notice)
            self.notify_absent(audience.room)

    def notify_absent(self, room: Room | None) -> None:
        """Send their notice now to members who are not in the room, since they will not see the news there."""
        if room is None:
            return
        players = room.members if room.notices_beyond_seats else room.seats.values()
        if not (waiting := [player for player in players if room.members[player].notice]):
            return
        audience = self.audiences.get(room.id)
        if absent := waiting if audience is None else audience.absent(waiting):
            if self._store.feed is None or (audience is not None and audience.has_asked):
                self._runner.submit(ROOMS, room.id, Job(Notify(frozenset(absent))))
            elif room.id not in self._asking:
                self._asking.add(room.id)
                self._tasks.start(self._ask_and_notify(room.id))

    async def _ask_and_notify(self, id: str) -> None:
        """Ask the other nodes who is in the room before notifying, since a node that is new to it cannot know."""
        try:
            async with self._following(id) as audience:
                await self._presence.ask(audience)
                await self._runner.read(ROOMS, id)
                self.notify_absent(audience.room)
        finally:
            self._asking.discard(id)

    async def renew_presence(self) -> None:
        for audience in self.audiences.values():
            self._presence.renew(audience)

    def note_outage(self) -> None:
        """Mark the rooms that need a fresh view: their screens have counted down through an outage, which is free."""
        for id in self.audiences:
            # A write that is under way may be the one that starts a clock.
            if (document := self._runner.loaded[id]).queue or document.copy.due_at is not None:
                self._miscounting[id] = None

    async def correct_clocks(self) -> None:
        ids, self._miscounting = self._miscounting, {}
        for id in ids:
            self._tasks.start(self._correct_clock(id))

    async def _correct_clock(self, id: str) -> None:
        try:
            room = await self._runner.read(ROOMS, id)
            if room is not None and table_due_at(room) is not None:
                await self._runner.run(ROOMS, id, Touch())
        except Unavailable:
            self._miscounting[id] = None

    def _removed(self, audience: Audience, listener: Listener) -> None:
        """When a connection leaves a club, stop it from watching that club's tables."""
        if audience.room is not None and type(audience.room.table) not in GAME_AT:
            for table in [self.audiences[id] for id in listener.rooms]:
                if table.room and ROOMS.part_of(table.room) == audience.id and table.send_away_if_shut_out(listener):
                    self._presence_changed(table)

    def _presence_changed(self, audience: Audience) -> None:
        self._presence.changed(audience)
        self._close_if_empty(audience)

    def _close_if_empty(self, audience: Audience) -> None:
        if not audience.visits and not audience.joining:
            del self.audiences[audience.id]
            self._presence.emptied(audience)
            self._runner.unobserve(audience.id)
            if self._store.feed is not None:
                self._store.feed.unfollow(audience.id)
