"""A room on a server that mirrors one table's games for those who watch. The arena, not the room, is the referee."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any

from shorewalk_protocol import Refused
from shorewalk_protocol.four_shore.position import CREATURES, Creature
from shorewalk_protocol.four_shore.wire import GAME

from ...client import Client, connect
from ...errors import Closed
from ...room import Room
from ..authors import create_room
from ..playing import when_storable
from .plan import Pairing, Plan

_CLEANUP_SECONDS = 20
# While someone watches, the table waits so long before a move, and after a game.
_MOVE_PAUSE, _GAME_PAUSE = 0.6, 2


class Stage:
    """One room is used for game after game, since a server limits how fast rooms are made."""

    def __init__(self, room: Room, options: dict[str, Any], clients: Mapping[str, Client]) -> None:
        self.room, self._options, self._clients = room, options, clients
        self._joined: dict[str, Room] = {}
        self._seated: dict[Creature, Room] = {}

    async def until_watched(self) -> None:
        async for _ in self.room.events():
            if self.room.presence.watchers:
                return

    async def begin(self, pairing: Pairing) -> None:
        for member in self.room.view.members:
            if member.seat is not None:
                await _act(self.room, "free-seat", player=member.player)
        # Without `starts`, a room lets the sides start in turn. Here the entrants change sides instead.
        options = {**self._options, "starts": "starfish", "opening": pairing.opening}
        await _act(self.room, "switch", game=GAME, options=options)
        for creature in CREATURES:
            if (name := pairing.side(creature).name) in self._joined:
                await _act(self._joined[name], "sit")
            else:
                link = (await self.room.links()).play
                self._joined[name] = await when_storable(partial(self._clients[name].join, link))
            self._seated[creature] = self._joined[name]

    async def move(self, turn: Creature, cell: str | None) -> None:
        """Play a move in the room. With no `cell`, that side resigns."""
        await self._pause_if_watched(_MOVE_PAUSE)
        room, version = self._seated[turn], max(each.version for each in self._seated.values())
        await room.until(lambda _: room.version >= version)
        await (_act(room, "place", cell=cell) if cell else _act(room, "resign"))
        if room.view.phase == "over":
            await self.room.until(lambda view: view.phase == "over")
            await self._pause_if_watched(_GAME_PAUSE)

    async def _pause_if_watched(self, seconds: float) -> None:
        if self.room.presence.watchers:
            await asyncio.sleep(seconds)


async def _act(room: Room, action: str, **fields: Any) -> None:
    await when_storable(partial(room.act, action, **fields))


@asynccontextmanager
async def stage_on(server: str, plan: Plan, is_temporary: bool) -> AsyncIterator[Stage]:
    async with AsyncExitStack() as stack:

        async def connect_as(name: str) -> Client:
            return await stack.enter_async_context(connect(server, name=name, tokens=False, bot=True))

        referee = await connect_as("Referee")
        if not is_temporary:
            stack.push_async_callback(_delete_rooms, referee)
        clients = {each.name: await connect_as(each.name) for each in plan.entrants}
        # The room has no clock, which would run on through the pauses.
        options = {name: value for name, value in plan.options.items() if name != "clock"}
        yield Stage(await when_storable(partial(create_room, referee, server, GAME, options)), options, clients)


async def _delete_rooms(referee: Client) -> None:
    # The referee is a new player, so all its rooms are this arena's, even one whose making was interrupted.
    with suppress(TimeoutError, Refused, Closed):
        async with asyncio.timeout(_CLEANUP_SECONDS):
            for summary in await referee.rooms():
                await (await referee.join(room=summary.room)).act("delete")
