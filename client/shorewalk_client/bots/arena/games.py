"""Playing the arena's games: a referee hosts a few rooms, and each takes the next game when its own is over."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from random import Random
from typing import Any

from msgspec import convert
from msgspec.structs import replace

from shorewalk_protocol import Refused, View
from shorewalk_protocol.four_shore import FourShoreOptions, FourShoreRecord
from shorewalk_protocol.four_shore.wire import GAME

from ...client import Client, connect
from ...errors import Closed
from ...room import Room
from ...tasks import until_all_end, until_one_ends
from ..authors import create_room
from ..calls import BotError
from ..games import Move
from ..own_server import on_server
from ..playing import attempt, make_moves, when_storable
from ..pool import BotPool
from .entrants import Entrant
from .openings import Opening, draw_openings

_CLEANUP_SECONDS = 20
# While someone watches, a table waits so long before a file's move, and after a game.
_MOVE_PAUSE, _GAME_PAUSE = 0.6, 2


@dataclass(frozen=True, slots=True)
class Plan:
    """`games` is for each pair, `seconds` for each move, and `opening` counts the moves that are given.

    With `until_decided` the games end once one of two entrants is shown to be stronger. With `wait_for_watcher` they
    begin once someone watches.
    """

    entrants: Sequence[Entrant]
    options: dict[str, Any]
    games: int
    opening: int
    seed: int
    seconds: float
    at_once: int
    until_decided: bool = False
    wait_for_watcher: bool = False

    @property
    def pairs(self) -> list[tuple[Entrant, Entrant]]:
        return list(combinations(self.entrants, 2))

    @property
    def total(self) -> int:
        return self.games * len(self.pairs)


@dataclass(frozen=True, slots=True)
class Pairing:
    """The starfish always starts."""

    number: int
    starfish: Entrant
    crab: Entrant
    opening: Opening


@dataclass(frozen=True, slots=True)
class Played:
    """A finished game. `forfeit` is the loser's fault, if it made one. The record then says that it resigned."""

    pairing: Pairing
    record: FourShoreRecord
    forfeit: BotError | None

    def points(self, entrant: Entrant) -> float:
        winner = self.record.result.winner
        return 0.5 if winner is None else float(getattr(self.pairing, winner) == entrant)


def pairings(plan: Plan, openings: Sequence[Opening]) -> Iterator[Pairing]:
    """Each pair plays each opening from both sides. Opening by opening, so that an arena that is cut short is fair."""
    sides = ((*seated, opening) for opening in openings for pair in plan.pairs for seated in (pair, pair[::-1]))
    return (Pairing(number, *side) for number, side in enumerate(sides, 1))


class Decided(Exception):
    """Raised by an arena's `finished`, to end it without the games that remain."""


async def run_arena(
    plan: Plan,
    server: str | None,
    pools: Mapping[Entrant, BotPool],
    finished: Callable[[Played], None],
    announce: Callable[[str], None],
) -> None:
    """Play every game, and hand each to `finished`. With no `server`, one is started.

    `announce` gets the link to watch the first table.
    """

    async def play_there(address: str) -> None:
        async with AsyncExitStack() as stack:

            async def connect_as(name: str) -> Client:
                return await stack.enter_async_context(connect(address, name=name, tokens=False, bot=True))

            referee = await connect_as("Referee")
            if server is not None:
                stack.push_async_callback(_delete_rooms, referee)
            clients = {each: await connect_as(each.name) for each in pools}
            with suppress(Decided):
                await _play_all(plan, address, referee, clients, pools, finished, announce)

    await on_server(server, play_there)


async def _play_all(
    plan: Plan,
    server: str,
    referee: Client,
    clients: dict[Entrant, Client],
    pools: Mapping[Entrant, BotPool],
    finished: Callable[[Played], None],
    announce: Callable[[str], None],
) -> None:
    make_room = partial(when_storable, partial(create_room, referee, server, GAME, plan.options))
    first = await make_room()
    announce((await first.links()).watch)
    rules = convert(plan.options, FourShoreOptions).to_rules()
    openings = await draw_openings(rules, plan.opening, plan.games // 2, Random(plan.seed), referee.analyse)
    waiting = pairings(plan, openings)
    if plan.wait_for_watcher:
        async for _ in first.events():
            if first.presence.watchers:
                break

    async def run_table(room: Room | None) -> None:
        table = _Table(room or await make_room(), plan, clients, pools)
        for pairing in waiting:
            finished(await table.play(pairing))
            await table.pause_if_watched(_GAME_PAUSE)

    await until_all_end(*(run_table(None if number else first) for number in range(min(plan.at_once, plan.total))))


async def _delete_rooms(referee: Client) -> None:
    # The referee is a new player, so all its rooms are this arena's, even one whose making was interrupted.
    with suppress(TimeoutError, Refused, Closed):
        async with asyncio.timeout(_CLEANUP_SECONDS):
            for summary in await referee.rooms():
                await (await referee.join(room=summary.room)).act("delete")


class _Table:
    """One room, used for game after game, since a server limits how fast rooms are made."""

    def __init__(
        self, room: Room, plan: Plan, clients: dict[Entrant, Client], pools: Mapping[Entrant, BotPool]
    ) -> None:
        self._room, self._plan, self._clients, self._pools = room, plan, clients, pools
        self._joined: dict[Entrant, Room] = {}

    async def play(self, pairing: Pairing) -> Played:
        for member in self._room.view.members:
            if member.seat is not None:
                await self._host("free-seat", player=member.player)
        await self._host("switch", game=GAME, options={**self._plan.options, "opening": pairing.opening})
        sides, forfeits = (pairing.starfish, pairing.crab), list[BotError]()
        for entrant in sides:
            await self._seat(entrant)
        await until_all_end(_until_over(self._room), *(self._play_side(each, forfeits) for each in sides if each.file))
        forfeit = next(iter(forfeits), None)
        record = (await self._room.records(limit=1)).records[0].record
        assert isinstance(record, FourShoreRecord)
        return Played(pairing, replace(record, starfish=pairing.starfish.name, crab=pairing.crab.name), forfeit)

    async def pause_if_watched(self, seconds: float) -> None:
        if self._room.presence.watchers:
            await asyncio.sleep(seconds)

    async def _seat(self, entrant: Entrant) -> None:
        if entrant.level:
            await self._host("add-bot", level=entrant.level)
        elif entrant in self._joined:
            await when_storable(partial(self._joined[entrant].act, "sit"))
        else:
            link = (await self._room.links()).play
            self._joined[entrant] = await when_storable(partial(self._clients[entrant].join, link))

    async def _play_side(self, entrant: Entrant, forfeits: list[BotError]) -> None:
        """One process plays the whole game, since a bot may keep what it found for its next move."""
        room = self._joined[entrant]

        async def think(view: View) -> Move:
            await self.pause_if_watched(_MOVE_PAUSE)
            return await process.choose(view, self._plan.seconds)

        # This connection may not yet have heard that the other side sat down, and there is no resigning before that.
        await room.until(lambda view: view.phase != "waiting")
        try:
            async with self._pools[entrant].lend() as process:
                await until_one_ends(make_moves(room, think), _until_over(room))
        except BotError as error:
            if await attempt(room, {"type": "resign"}):
                forfeits.append(error)

    async def _host(self, action: str, **fields: Any) -> None:
        await when_storable(partial(self._room.act, action, **fields))


async def _until_over(room: Room) -> None:
    await room.until(lambda view: view.phase == "over")
