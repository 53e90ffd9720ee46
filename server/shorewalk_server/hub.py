"""One node: the hub puts the parts of this package together, and starts their background work."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random, SystemRandom
from typing import Any

from .clubs.service import ClubService
from .kinds import KINDS
from .limits import Limits
from .metrics import Metrics
from .news.notices import Notification
from .news.notifications import Notifier
from .news.push_service import PushService
from .news.service import NEWS_CHANNEL, NewsService
from .operating.auto_backup.status import note_revocation
from .owner.access import Access
from .owner.current_settings import CurrentSettings
from .people.achievements import Achieved
from .people.bots import AWAKE_CHANNEL, BotService
from .people.kind import PEOPLE, ProfileChanged
from .people.logins import Logins
from .people.service import PeopleService
from .rooms.forgetting import ForgetInRecords
from .rooms.kind import ROOMS
from .rooms.presence import RENEW_SECONDS, PresenceTracker
from .rooms.returning import NameInherited
from .rooms.service import RoomService
from .runtime.background_tasks import BackgroundTasks
from .runtime.clock import TICK, Clock
from .runtime.documents.effects import Effect, Revoked
from .runtime.documents.kind import Kind, kind_name
from .runtime.documents.questions import Engines
from .runtime.due import DueWork
from .runtime.effects import EffectWorker, Handler
from .runtime.expiry import Expirer, Expiry
from .runtime.jobs import Sender
from .runtime.runner import Loaded, Runner
from .runtime.store_cap import MEASURE_SECONDS, StoreCap
from .stores.interface import Store, Unavailable, Written
from .upgrade import upgrade

# The feed is only a hint, so every document that someone observes is read again this often. In seconds.
RELOAD_SECONDS = 10
# A store with no feed is asked this often whether a command has written to it.
OTHER_WRITERS_SECONDS = 1
# A node whose shared store has failed for this many seconds sends its clients on to the other nodes.
CUT_OFF_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    expiry: Expiry = field(default_factory=Expiry)
    metrics: Metrics = field(default_factory=Metrics)
    rng: Random = field(default_factory=SystemRandom)
    push: PushService | None = None
    private: bool = False
    owner_name: str | None = None
    kinds: tuple[Kind[Any], ...] = KINDS
    effect_handlers: Mapping[type[Effect], Handler] = field(default_factory=dict)


class Hub:
    def __init__(self, store: Store, engines: Engines, settings: Settings) -> None:
        self.store = store
        self.engines = engines
        self.settings = settings
        self.tasks = tasks = BackgroundTasks()
        self.clock = Clock(store, lambda: self.rooms.note_outage())
        self.runner = runner = Runner(
            settings.kinds, store, engines, self.clock, tasks, settings.limits, settings.rng, settings.metrics
        )
        node = settings.rng.getrandbits(62)
        self._presence = PresenceTracker(store.feed, node)
        self.rooms: RoomService = RoomService(store, runner, tasks, self._presence, settings.limits)
        self.server_settings = CurrentSettings(store, runner)
        self.store_cap = StoreCap(store, settings.limits.store_bytes)
        self.logins = Logins(store, runner)
        self.people = PeopleService(store, runner)
        self.access = Access(store, runner, settings.private, settings.owner_name)
        self.bots = BotService(store, self.people, self.logins, self.access)
        self.news = NewsService(runner, self.logins, store.feed, node)
        self.upgraded = asyncio.Event()
        self._due = DueWork(store, runner, tasks)
        self._expirer = Expirer(store, runner, tasks, settings.expiry)
        handlers: dict[type[Effect], Handler] = {
            ProfileChanged: self.people.profile_changed,
            Achieved: self.people.achieved,
            ForgetInRecords: self.people.forget_in_records,
            NameInherited: self.people.name_inherited,
            Notification: Notifier(settings.push, lambda: self.server_settings.private_key).send,
            Revoked: note_revocation,
            **ClubService(store, tasks).effect_handlers,
            **settings.effect_handlers,
        }
        runner.on_due_at = self._expect_due
        runner.on_effects = EffectWorker(runner, tasks, handlers).start

    async def start(self) -> None:
        await self.clock.tick()
        await self.store_cap.measure()
        self.tasks.every(TICK, self.clock.tick)
        self.tasks.every(TICK, self.runner.reload_in_doubt)
        self.tasks.every(TICK, self.rooms.correct_clocks)
        self.tasks.every(MEASURE_SECONDS, self.store_cap.measure)
        self._due.start()
        if self.store.feed is not None:
            self.store.feed.listen(self)
            self.news.start()
            await self.store.feed.follow(NEWS_CHANNEL)
            await self.store.feed.follow(AWAKE_CHANNEL)
            self.tasks.every(RENEW_SECONDS, self.rooms.renew_presence)
            self.tasks.every(RELOAD_SECONDS, self.runner.reload_observed)
        else:
            self.tasks.every(OTHER_WRITERS_SECONDS, self._notice_other_writers)
        await self.server_settings.start()
        await self.access.start(self.tasks)
        self.tasks.start(self._upgrade_and_expire())

    async def _upgrade_and_expire(self) -> None:
        await upgrade(self.store, self.runner, self.people)
        self.upgraded.set()
        self._expirer.start()

    async def stop(self) -> None:
        self._due.stop()
        await self.tasks.stop()
        self._presence.stop()

    async def healthy(self) -> bool:
        if self.clock.failing or not self.clock.fresh:
            with suppress(Unavailable, TimeoutError):
                async with asyncio.timeout(2):
                    await self.clock.tick()
                    return True
            return False
        return True

    @property
    def cut_off(self) -> bool:
        """Whether this node has lost the shared store. Other nodes may still reach it, and keep the clocks running."""
        return self.store.feed is not None and self.clock.failing_for >= CUT_OFF_SECONDS

    def _expect_due(self, document: Loaded, sender: Sender | None) -> None:
        self._due.expect(document.id, document.copy.due_at, sender)
        if document.kind is ROOMS:
            self.rooms.notify_absent(document.copy.value)

    async def _notice_other_writers(self) -> None:
        if await self.store.has_other_writes():
            self.missed()

    # The methods below implement `FeedListener`.

    def written(self, id: str, written: Written) -> None:
        self.runner.catch_up(id, written)

    def changed(self, id: str, revision: int | None) -> None:
        self.runner.reload(id, unless=revision)

    def told(self, id: str, notice: bytes) -> None:
        if id == NEWS_CHANNEL:
            self.news.told(notice)
        elif id == AWAKE_CHANNEL or kind_name(id) == PEOPLE.name:
            self.bots.told(id, notice)
        else:
            self.rooms.told(id, notice)

    def missed(self) -> None:
        for id in list(self.runner.loaded):
            self.runner.reload(id)
        self.tasks.start(self.rooms.renew_presence())
