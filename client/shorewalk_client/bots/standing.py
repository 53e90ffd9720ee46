"""A standing bot: it plays in every room in which it finds itself seated.

It stores only its token. The server lists the rooms in which something waits, so a restart needs no recovery.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, aclosing, suppress
from functools import partial
from typing import TypeVar

from shorewalk_protocol import Refused, ShorewalkError, View
from shorewalk_protocol.bots import Accepted, DeclineReason
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.replies import RoomSummary

from ..client import Client
from ..connection import LONGEST_PAUSE
from ..errors import Closed, Unreachable
from ..room import Room
from ..tasks import until_one_ends
from .calls import BotError
from .games import game_of, must_answer, options_of, with_budget
from .playing import take_part
from .pool import BotPool
from .process import BotProcess

log = logging.getLogger(__name__)

T = TypeVar("T")

# A server lets a connection join 256 rooms, so the bot opens a further one whenever those that it has are full.
ROOMS_A_CONNECTION = 250
# The bot stays in up to MOST_STAYS rooms between its turns, which shows it as present and saves joining again. It joins
# any other room only to move.
MOST_ROOMS, MOST_STAYS = 1000, 950
STAY_SECONDS, VISIT_SECONDS = 600, 0.2
# A club shows an absent bot as asleep. So the bot stays in this many clubs for good, and in others for a while.
MOST_CLUBS = 200
# A new room that gets no place within this time is declined.
BUSY_SECONDS = 10
# A game with no clock is as urgent as one with an hour left, so that a stream of timed games cannot starve it.
UNTIMED_MILLISECONDS = 3600 * 1000


class Standing:
    """Plays one bot in all its rooms or, given the id of a `club`, only at that club's tables.

    `seconds` is the limit for each answer. `budget` is that limit if the author set it, and the bot then sees it as a
    clock. `connect_again` opens a further connection as the same player. `outcome` describes a finished game for the
    log.
    """

    def __init__(
        self,
        client: Client,
        connect_again: Callable[[], AbstractAsyncContextManager[Client]],
        pool: BotPool,
        accepts: Sequence[Accepted],
        seconds: float,
        outcome: Callable[[View], object],
        club: str | None = None,
        budget: float | None = None,
    ) -> None:
        self._outcome, self._club, self._budget = outcome, club, budget
        self._client, self._pool, self._accepts, self._seconds = client, pool, accepts, seconds
        self._check_rules, self._answers_offers = pool.first.check_rules, pool.first.answers_offers
        self._tasks: dict[str, asyncio.Task[None]] = {}
        # The rooms that may have changed since their task last looked.
        self._hinted: set[str] = set()
        self._places = asyncio.Semaphore(MOST_ROOMS)
        self._stays: set[str] = set()
        self._clubs: set[str] = set()
        # Each connection, with the rooms that it has joined.
        self._joined: dict[Client, set[str]] = {client: set()}
        self._connect_again, self._further, self._connecting = connect_again, AsyncExitStack(), asyncio.Lock()

    async def run(self) -> None:
        """Play until this is cancelled, or the client is closed."""
        try:
            async with aclosing(self._client._listening.hints(changes=True)) as hints:
                async for hint in hints:
                    if hint is not None:
                        self._look_at(hint.room)
                        continue
                    # Whoever has waited longest comes first.
                    for summary in reversed(await self._client.rooms(clubs=True)):
                        if self._is_wanted(summary):
                            self._look_at(summary.room)
        finally:
            tasks = list(self._tasks.values())
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._further.aclose()

    def _look_at(self, id: str) -> None:
        self._hinted.add(id)
        if id not in self._tasks:
            self._tasks[id] = asyncio.create_task(self._attend(id))

    def _is_wanted(self, summary: RoomSummary) -> bool:
        if self._club not in (None, summary.club):
            return False
        if summary.game == "club":
            is_in_use = "invited" in summary.waiting or self._client.now() - summary.active < STAY_SECONDS * 1000
            return is_in_use or len(self._clubs) < MOST_CLUBS
        if {"turn", "offer", "invited"}.intersection(summary.waiting):
            return True
        is_seated = any(member.player == self._client.player and member.seat for member in summary.members)
        return is_seated and summary.phase != "over" and self._client.now() - summary.active < STAY_SECONDS * 1000

    async def _attend(self, id: str) -> None:
        try:
            while id in self._hinted:
                self._hinted.remove(id)
                try:
                    if (summary := await self._client.summary(id)) and self._is_wanted(summary):
                        await self._visit(summary)
                except ShorewalkError as error:
                    log.warning("Room %s: %s", id, error)
                except Exception:
                    log.exception("Room %s: Shorewalk made a mistake.", id)
        finally:
            del self._tasks[id]

    async def _visit(self, summary: RoomSummary) -> None:
        if summary.game == "club":
            await self._show_up(summary.room)
            return
        if all(each.game != summary.game for each in self._accepts):
            # Decline without joining, since this client may not even know that game.
            if any(member.player == self._client.player and member.seat for member in summary.members):
                await self._decline(summary.room, "game")
            return
        try:
            async with asyncio.timeout(BUSY_SECONDS if "invited" in summary.waiting else None):
                await self._places.acquire()
        except TimeoutError:
            await self._decline(summary.room, "busy")
            return
        with ExitStack() as leaving:
            leaving.callback(self._places.release)
            room = await self._join(summary.room, leaving)
            if len(self._stays) < MOST_STAYS:
                self._stays.add(room.id)
                leaving.callback(self._stays.remove, room.id)
            await self._play(room)

    async def _join(self, id: str, leaving: ExitStack) -> Room:
        async with self._connecting:
            while not (free := [each for each, ids in self._joined.items() if len(ids) < ROOMS_A_CONNECTION]):
                try:
                    self._joined[await self._further.enter_async_context(self._connect_again())] = set()
                except Unreachable:
                    await asyncio.sleep(LONGEST_PAUSE)
        self._joined[free[0]].add(id)
        leaving.callback(self._joined[free[0]].remove, id)
        room = await free[0].join(room=id)
        leaving.callback(room._part)
        return room

    async def _show_up(self, club: str) -> None:
        """Be seen in a club, if there is a place to spare. Its tables are rooms like any other."""
        if len(self._stays) < MOST_STAYS and not self._places.locked():
            with ExitStack() as leaving:
                self._stays.add(club)
                leaving.callback(self._stays.remove, club)
                if len(self._clubs) < MOST_CLUBS:
                    self._clubs.add(club)
                    leaving.callback(self._clubs.remove, club)
                async with self._places:
                    room = await self._join(club, leaving)
                    with suppress(TimeoutError, Closed):
                        await asyncio.wait_for(
                            room.until(lambda _: False), None if club in self._clubs else STAY_SECONDS
                        )

    async def _play(self, room: Room) -> None:
        """Play until the room has gone quiet, or the bot has left it."""
        consider = partial(self._ask, room, BotProcess.answer_offer) if self._answers_offers else None
        choose = partial(self._ask, room, BotProcess.choose)
        game = game_of(room.view)
        try:
            if not self._why_not(room):
                await until_one_ends(self._watch(room), take_part(room, choose, None, consider))
        except BotError as error:
            log.error("Room %s: %s", room.id, error)
            if room.view.phase == "playing" and isinstance(room.view, FourShoreView):
                await _resign(room)
            # A tournament's table closes with its result, and the bot plays the next round.
            if not (room.view.club and room.view.club.kind == "tournament" and room.view.phase == "over"):
                await self._decline(room.id, "fault")
            return
        if room.left is None and (reason := self._why_not(room)):
            try:
                await self._decline(room.id, reason)
            except Refused as refusal:
                # The bot began this game before its author changed what it accepts, so it has to resign first.
                if refusal.reason != "under-way":
                    raise
                await _resign(room)
                await self._decline(room.id, reason)
        elif game_of(room.view) != game:
            self._hinted.add(room.id)

    async def _watch(self, room: Room) -> None:
        """Returns once the room has gone quiet, or has switched to something else."""
        game, reported = game_of(room.view), room.view.round if room.view.phase == "over" else None
        patience = STAY_SECONDS if room.id in self._stays else VISIT_SECONDS
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as quiet:
                async for view in room:
                    if game_of(view) != game or self._why_not(room):
                        return
                    if view.phase == "over" and view.round != reported:
                        reported = view.round
                        log.info("Room %s: %s", room.id, self._outcome(view))
                    is_awaited = room.seat and (view.waits_for(room.seat) or must_answer(view, room.seat))
                    is_puzzling = room.my_turn and not is_awaited
                    seconds = patience + self._seconds * is_puzzling
                    quiet.reschedule(None if is_awaited else asyncio.get_running_loop().time() + seconds)

    def _why_not(self, room: Room) -> DeclineReason | None:
        """Why the bot does not play in the seat that it has."""
        if room.seat is None:
            return None
        game, options = game_of(room.view), options_of(room.view)
        if not (fitting := [each for each in self._accepts if each.game == game]):
            return "game"
        if not (fitting := [each for each in fitting if each.rules in (None, options.get("rules"))]):
            return "rules"
        try:
            self._check_rules(game, options)
        except BotError:
            return "rules"
        clock = options.get("clock")
        return "clock" if clock and all(clock["seconds"] < each.seconds for each in fitting) else None

    async def _ask(self, room: Room, method: Callable[[BotProcess, View, float], Awaitable[T]], view: View) -> T:
        if self._why_not(room):
            await asyncio.Future()  # `_watch` has seen the same view, and cancels this.
        now, clock = self._client.now(), view.clock if isinstance(view, FourShoreView) else None
        deadline = now + (clock.left(str(room.seat), now) if clock else UNTIMED_MILLISECONDS)
        return await self._pool.call(
            deadline, lambda process: method(process, with_budget(view, self._budget), self._seconds)
        )

    async def _decline(self, id: str, reason: DeclineReason) -> None:
        await self._client.decline(id, reason)
        log.info("Room %s: declined (%s).", id, reason)


async def _resign(room: Room) -> None:
    # The game may have ended meanwhile.
    with suppress(Refused):
        await room.act("resign")
