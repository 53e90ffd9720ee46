"""The way of a command: take the room's lock, step, store, and only then tell anyone."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from functools import partial
from random import Random
from typing import Any

from shorewalk_protocol.errors import Refused

from ..engines.pool import Engines
from ..meters import Meters
from ..rooms import receipts
from ..rooms.commands import Command, Due, Enter, Open, Perform
from ..rooms.cost import cost
from ..rooms.document import Room, Stepped
from ..rooms.games import due_at, view_of
from ..rooms.questions import Question, Unanswered
from ..rooms.step import is_overdue, step
from ..rooms.storing import Unreadable, changed_listing, decode_room, encode_record, encode_room
from ..rooms.world import World
from ..stores.interface import Store, Swapped, Unavailable, Write
from .clock import Clock
from .live import LiveRoom

log = logging.getLogger(__name__)

# How often a command is stepped again, because another node wrote first or the position moved under an engine.
ATTEMPTS = 32
_NO_ANSWERS: dict[Question[Any], Any] = {}

# Is told the version that an act made, or why it failed, or None if another node wrote first.
Acted = Callable[[int | Exception | None], None]
# Is told the bytes that a change adds to the store, before it is written. It may raise `Refused`.
Pay = Callable[[int], None]


class Keeper:
    """Keeps the rooms that are in use on this node. One that nobody uses leaves memory at once."""

    def __init__(
        self, store: Store, engines: Engines, clock: Clock, dice: Random, most_members: float, meters: Meters
    ) -> None:
        self.rooms: dict[str, LiveRoom] = {}
        self.unreadable: set[str] = set()
        # Rooms with people in them that should be read again soon, in order.
        self.doubted: dict[str, None] = {}
        # Called when who is in a room may have changed, and with the next due time of each room that is written.
        self.on_reshuffle: Callable[[LiveRoom], None] = lambda live: None
        self.on_due: Callable[[str, int | None], None] = lambda room, due_at: None
        self._store = store
        self._shared = store.feed is not None
        self._engines = engines
        self._clock = clock
        self._roll = dice.randrange
        # Revisions need only differ. They are not secret, and a system call for each would show in a move's cost.
        self._revisions = Random(dice.getrandbits(128)).getrandbits
        self._most_members = most_members
        self._meters = meters
        self._time = asyncio.get_running_loop().time
        # A moment, and the world as it was then, unless the clock was not fresh. Acts that arrive together share it.
        self._moment = -math.inf
        self._fresh_world: World | None = None

    def hold(self, room: str) -> LiveRoom:
        live = self.rooms.get(room)
        if live is None:
            live = self.rooms[room] = LiveRoom(room)
            self._meters.room_held(+1)
        live.users += 1
        return live

    def release(self, live: LiveRoom) -> None:
        live.users -= 1
        if live.users:
            return
        if live.visits:
            if not live.known:
                self.doubted[live.id] = None
        else:
            del self.rooms[live.id]
            self._meters.room_held(-1)
            if live.followed and self._store.feed is not None:
                self._store.feed.unfollow(live.id)

    def world(self, answers: dict[Question[Any], Any] = _NO_ANSWERS) -> World:
        now, uptime = self._clock.read()
        return World(now, uptime, self._roll, answers, self._most_members)

    async def run(self, room: str, command: Command, pay: Pay | None = None) -> Room | None:
        """The room, once the command's result is stored."""
        live, answers = self.hold(room), _NO_ANSWERS
        try:
            for _ in range(ATTEMPTS):
                try:
                    async with live.lock:
                        return await self._step_and_store(live, command, answers, pay)
                except Unanswered as unanswered:
                    question = unanswered.question
                answers = {**answers, question: await self._engines.ask(question)}
            raise Unavailable("the room keeps changing")
        finally:
            self.release(live)

    def start(self, room: str, command: Perform, pay: Pay, then: Acted, context: Context) -> bool:
        """`run`'s first attempt, with no task, for an act that has nothing to wait for but its write.

        False where there is more to it than that. Nothing has changed then, and `run` has the last word.
        Due work that follows from the act runs in `context`, as it would in a task's.
        """
        live = self.rooms.get(room)
        if live is None or live.users or not live.known:
            return False
        if (moment := self._time()) != self._moment:
            read = self.world()
            self._moment, self._fresh_world = moment, read if self._clock.fresh else None
        world = self._fresh_world
        if world is None or is_overdue(live.room, world):
            return False
        try:
            stepped = step(live.room, command, world)
            if stepped is None:
                return False
            if size := cost(live.room, stepped):
                pay(size)
            write = self._write(live, stepped)
        except Exception:
            return False
        live.users, live.lock.taken, live.known = 1, True, False
        finish: Swapped = partial(self._finish, live, stepped.room, write, world, moment, then)
        self._store.swap_then(write, finish if write.due_at is None else partial(_in, context, finish))
        return True

    def _finish(
        self,
        live: LiveRoom,
        room: Room,
        write: Write,
        world: World,
        began: float,
        then: Acted,
        swapped: bool | Exception,
    ) -> None:
        outcome: int | Exception | None
        try:
            if isinstance(swapped, Exception):
                raise swapped
            self._written(live, room, write, world, began, swapped)
            outcome = room.version if swapped else None
        except Exception as error:
            outcome = error
        live.lock.release()
        self.release(live)
        then(outcome)

    async def read(self, room: str) -> Room | None:
        """The room as the store has it now."""
        live = self.hold(room)
        try:
            async with live.lock:
                await self._load(live)
                return live.room
        finally:
            self.release(live)

    async def catch_up(self, room: str, revision: int | None) -> None:
        """Read a room again, unless this node turns out to have that revision already."""
        live = self.hold(room)
        try:
            async with live.lock:
                if not live.known or live.revision != revision:
                    await self._load(live)
        finally:
            self.release(live)

    async def drop_if_idle(self, room: str, played: bool, revision: int) -> bool:
        live = self.hold(room)
        try:
            async with live.lock:
                await self._load(live)
                if live.room is None or live.revision != revision or live.room.played != played:
                    return False
                live.known = False
                if dropped := await self._store.drop(room, revision):
                    live.adopt(None, None, self.world())
                return dropped
        finally:
            self.release(live)

    async def _step_and_store(
        self, live: LiveRoom, command: Command, answers: dict[Question[Any], Any], pay: Pay | None
    ) -> Room | None:
        # Other nodes write too, and so does the command that issues a recovery code.
        doubted = self._shared or isinstance(command, Enter)
        for _ in range(ATTEMPTS):
            if not live.known:
                await self._load(live)
                doubted = False
            world = self.world(answers)
            # After the reading and not before, since the process can be stopped between any two lines.
            if not self._clock.fresh:
                await self._clock.refresh()
                continue
            # One reading of the time decides between a fallen flag and the move that raced it.
            overdue = is_overdue(live.room, world) and not isinstance(command, Due)
            try:
                stepped = step(live.room, Due() if overdue else command, world)
                if stepped is not None and pay is not None and (size := cost(live.room, stepped)):
                    pay(size)
            except (Refused, Unanswered):
                if not doubted:
                    raise
                live.known = False
                continue
            if stepped is not None:
                if await self._save(live, stepped, world) and not overdue:
                    return live.room
            elif self._shared and doubted and not isinstance(command, Perform | Open):
                # A receipt is a fact however old the copy is. "Nothing to do" is not.
                live.known = False
            else:
                return live.room
        raise Unavailable("other nodes keep writing this room")

    async def _load(self, live: LiveRoom) -> None:
        live.known = False
        try:
            stored = await self._store.load(live.id)
            world = self.world()
            if stored is None:
                self._adopt(live, None, None, world)
            elif stored.revision == live.revision:
                live.known = True
            else:
                self._adopt(live, _sound(decode_room(stored.document), live.id, world), stored.revision, world)
        except Unreadable as error:
            if live.id not in self.unreadable:
                self.unreadable.add(live.id)
                log.error("Room %s cannot be read, and is left as it is: %s.", live.id, error)
            raise
        self.unreadable.discard(live.id)

    async def _save(self, live: LiveRoom, stepped: Stepped, world: World) -> bool:
        write, began = self._write(live, stepped), self._time()
        # Unless the swap is seen to succeed, the next command starts from what the store has.
        live.known = False
        swapped = await self._store.swap(write)
        self._written(live, stepped.room, write, world, began, swapped)
        return swapped

    def _write(self, live: LiveRoom, stepped: Stepped) -> Write:
        room = stepped.room
        return Write(
            live.id,
            live.revision,
            self._revisions(62),
            encode_room(room),
            due_at(room),
            changed_listing(live.room, room),
            ((room.records, encode_record(stepped.record)),) if stepped.record else (),
            room.deleted,
        )

    def _written(self, live: LiveRoom, room: Room, write: Write, world: World, began: float, swapped: bool) -> None:
        self._meters.stored(self._time() - began)
        if swapped:
            if live.adopt(room, write.revision, world):
                self.on_reshuffle(live)
            self.on_due(live.id, write.due_at)

    def _adopt(self, live: LiveRoom, room: Room | None, revision: int | None, world: World) -> None:
        if live.adopt(room, revision, world):
            self.on_reshuffle(live)


def _sound(room: Room, id: str, world: World) -> Room:
    """Damage can leave a document that is well formed, and holds a game that the rules cannot have led to."""
    with suppress(Exception):
        view_of(room, world)
        for player in room.receipts:
            receipts.of(room, player)
        if room.id == id:
            return room
    raise Unreadable("it is damaged")


def _in(context: Context, then: Swapped, swapped: bool | Exception) -> None:
    context.run(then, swapped)
