"""Playing the arena's games. The arena is the referee: it applies the protocol's rules, and keeps the clocks."""

import math
import time
from collections.abc import Callable, Container, Mapping
from contextlib import AsyncExitStack

from msgspec import convert

from shorewalk_protocol import Member
from shorewalk_protocol.four_shore import Clock, FourShoreOptions, FourShoreRecord, Position, Result, other
from shorewalk_protocol.four_shore.position import CREATURES, Creature

from ...tasks import until_all_end
from ..bot_file import BotFile
from ..calls import BotError
from ..games import now, view_without_room, with_budget
from ..pool import BotPool
from ..process import BotProcess
from .entrants import HOUSE
from .plan import Fault, Pairing, Plan, Played
from .stage import Stage

Pools = Mapping[BotFile, BotPool]


async def play_games(
    plan: Plan, done: Container[int], pools: Pools, finished: Callable[[Played], None], stage: Stage | None
) -> None:
    """Play each game whose number is not `done`, and hand it to `finished`. The first table's are shown on `stage`."""
    waiting = (pairing for pairing in plan.pairings() if pairing.number not in done)
    options = convert(plan.options, FourShoreOptions).of_the_game()

    async def run_table(stage: Stage | None) -> None:
        for pairing in waiting:
            finished(await _Game(pairing, options, plan.seconds, pools).play(stage))

    await until_all_end(*(run_table(None if number else stage) for number in range(plan.at_once)))


class _Game:
    def __init__(self, pairing: Pairing, options: FourShoreOptions, seconds: float | None, pools: Pools) -> None:
        self._pairing, self._options, self._limit, self._pools = pairing, options, seconds, pools
        sides = {creature: pairing.side(creature) for creature in CREATURES}
        self._members = tuple(Member(seat, each.name, seat, True, each.level) for seat, each in sides.items())
        self._left = dict.fromkeys(CREATURES, options.clock.seconds) if options.clock else {}
        self._seconds: list[float] = []
        # One process plays a side's whole game, since a bot may keep what it found for its next move.
        self._processes: dict[Creature, BotProcess] = {}
        self._lent = AsyncExitStack()

    async def play(self, stage: Stage | None) -> Played:
        pairing, result, forfeit = self._pairing, None, None
        position = Position.start(self._options.to_rules(), pairing.opening)
        if stage:
            await stage.begin(pairing)
        async with self._lent:
            while result is None and (turn := position.turn):
                try:
                    cell = await self._ask(turn, position)
                except BotError as error:
                    cell, forfeit = None, Fault.of(error)
                if cell is None:
                    result = Result(other(turn), "time" if self._left.get(turn) == 0 else "resignation")
                else:
                    position = position.play(cell)
                    result = position.result
                if stage:
                    await stage.move(turn, cell)
        assert result is not None, "no opening ends the game"
        names = pairing.starfish.name, pairing.crab.name
        record = FourShoreRecord(now(), self._options, *names, position.first, position.moves, result)
        return Played(pairing.number, pairing.opening, record, self._seconds, forfeit)

    async def _ask(self, turn: Creature, position: Position) -> str | None:
        """A cell, or None to resign. Raises `BotError`."""
        pairing, left = self._pairing, self._left
        file = pairing.side(turn).file
        if turn not in self._processes:
            self._processes[turn] = await self._lent.enter_async_context(self._pools[file or HOUSE].lend())
        clock = Clock(int(left["starfish"] * 1000), int(left["crab"] * 1000), turn, now()) if left else None
        view = view_without_room(self._options, position, pairing.opening, self._members, pairing.number, clock)
        # As in a room, the house keeps to a budget of its own, and never loses on time.
        limit = min(filter(None, (self._limit, left.get(turn)))) if file else None
        began = time.perf_counter()
        try:
            move = await self._processes[turn].choose(with_budget(view, limit), limit)
        except BotError as error:
            # Finding out where a late bot is stuck takes time too, which is not the bot's.
            self._seconds.append(round(min(time.perf_counter() - began, limit or math.inf), 6))
            if error.reason == "time" and limit == left.get(turn):
                left[turn] = 0
            await self._processes[turn].stop()
            raise
        self._seconds.append(round(time.perf_counter() - began, 6))
        if self._options.clock:
            left[turn] = max(0.001, left[turn] - self._seconds[-1]) + self._options.clock.increment
        return move.get("cell") if move else None
