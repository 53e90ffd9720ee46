"""Deleting the rooms that nobody has used for long."""

from contextlib import suppress
from dataclasses import dataclass

from ..rooms.storing import Unreadable
from ..stores.interface import Store
from .chores import Chores
from .clock import Clock
from .keeper import Keeper

DAY = 24 * 3600
BATCH = 200


@dataclass(frozen=True, slots=True)
class Expiry:
    """The seconds after its last use at which a room goes."""

    unplayed: float = 7 * DAY
    idle: float = 365 * DAY


class Expirer:
    def __init__(self, store: Store, keeper: Keeper, clock: Clock, chores: Chores, expiry: Expiry) -> None:
        self._store = store
        self._keeper = keeper
        self._clock = clock
        self._chores = chores
        self._expiry = expiry

    def start(self) -> None:
        self._chores.every(min(60, self._expiry.unplayed / 4, self._expiry.idle / 4), self._expire)

    async def _expire(self) -> None:
        for played, seconds in (False, self._expiry.unplayed), (True, self._expiry.idle):
            until = self._clock.read()[0] - round(min(seconds, 1000 * 365 * DAY) * 1000)
            # The index is coarse, so some of the rooms that it names have a while yet. Look past them.
            spared: set[str] = set(self._keeper.unreadable)
            while rooms := [
                room for room in await self._store.idle(played, until, BATCH + len(spared)) if room not in spared
            ]:
                for room in rooms:
                    spared.add(room)
                    with suppress(Unreadable):
                        if await self._keeper.drop_if_idle(room, played, until):
                            spared.discard(room)
