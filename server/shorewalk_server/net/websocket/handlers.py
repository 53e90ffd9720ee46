"""What each request means for one connection."""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, ClassVar

from shorewalk_protocol import actions, replies, requests
from shorewalk_protocol.errors import ErrorCode, Malformed, Refused, not_allowed
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.replies import Reply
from shorewalk_protocol.requests import Request

from ...documents.snapshot import Snapshot
from ...hub import lookups
from ...hub.analysis import EngineRequest, analyse
from ...hub.audience import Listener
from ...hub.hub import Hub
from ...hub.identity import new_token, player_of
from ...rooms import receipts
from ...rooms.commands import Act, Join
from ...rooms.document import Room
from ...rooms.kind import ROOMS
from ..limits.rate_limits import RateLimits

# Reading a record's text counts as one lookup for so many characters, and as so many more for checking its challenge.
CHARACTERS_PER_LOOKUP = 32
LOOKUPS_PER_TEXT = 50
# Laying out an area finds every line in it, which takes as long as this many lookups.
LOOKUPS_PER_AREA = 30


class Handlers:
    __slots__ = ("_bot", "_hub", "_listener", "_name", "_rate_limits", "_token", "_url", "address", "player")

    def __init__(self, hub: Hub, rate_limits: RateLimits, url: str | None, listener: Listener, address: str) -> None:
        self._hub = hub
        self._rate_limits = rate_limits
        self._url = url
        self._listener = listener
        self.address = address
        self.player: str | None = None
        self._token: str | None = None
        self._name = ""
        self._bot = False

    def answer(self, request: Request) -> Awaitable[Reply]:
        if isinstance(request, requests.Hello):
            return self._hello(request)
        return self._ANSWERS[type(request)](self, self._need_hello(), request)

    def act(self, request: requests.Act, on_done: Callable[[Reply | Exception], None]) -> None:
        """Like `answer`, but by a callback and with no task, since nearly all requests are moves."""
        player, action = self._need_hello(), request.action
        if type(action) is actions.Switch:
            self._pay_for_options(action.options)
        elif type(action) is actions.Import:
            self._pay_for_text(action.text)
            self._rate_limits.imports.take(self.address)
        command = Act(player, request.id, action, request.version, request.since)
        self._hub.runner.submit(ROOMS, request.room, command, partial(self._acted, command, on_done), self)

    def _acted(
        self, command: Act, on_done: Callable[[Reply | Exception], None], outcome: Snapshot[Room] | Exception
    ) -> None:
        if isinstance(outcome, Exception):
            if isinstance(outcome, Refused) and isinstance(command.action, actions.Import):
                self._rate_limits.imports.spend(self.address, -1)
            return on_done(outcome)
        version = outcome.value and receipts.find(outcome.value, command.player, command.id)
        if not isinstance(version, int):
            # Passed on and not raised, or the session would wait for this reply for ever.
            return on_done(RuntimeError("an act that was not refused left no receipt"))
        self._hub.settings.metrics.acted(command.action)
        return on_done(replies.Done(command.id, version))

    def _need_hello(self) -> str:
        if self.player is None:
            raise Refused(ErrorCode.HELLO_FIRST, "Say hello first.")
        return self.player

    async def _hello(self, request: requests.Hello) -> Reply:
        try:
            name = clean_name(request.name, self._hub.settings.limits.name_length)
        except Malformed as error:
            raise Refused(ErrorCode.BAD_MESSAGE, str(error), error.reason) from None
        token = request.token if request.token is not None else self._token or new_token(self._hub.settings.dice)
        player = player_of(token)
        if self.player not in (None, player):
            raise not_allowed("other-player", "This connection is already a player's. Open another for a second one.")
        self.player, self._token, self._name, self._bot = player, token, name, request.bot
        return replies.Welcome(request.id, player, token, self._hub.clock.read()[0], self._url)

    async def _create(self, player: str, request: requests.Create) -> Reply:
        self._pay_for_options(request.options)
        # Taken beforehand, so that connections cannot race for the last one, and given back if nothing was stored.
        self._rate_limits.new_rooms.take(self.address)
        try:
            room = await self._hub.rooms.create(player, request.id, request.game, request.options, self)
        except Refused:
            self._rate_limits.new_rooms.spend(self.address, -1)
            raise
        play, watch, recovery = room.first_keys
        return replies.Created(request.id, room.id, replies.Codes(play, watch), recovery)

    async def _join(self, player: str, request: requests.Join) -> Reply:
        if request.code is None:
            if request.room is None:
                raise Refused(ErrorCode.BAD_MESSAGE, 'A join needs a "code" or, from a member, a "room".')
            return await self._join_room(player, request, request.room, None)
        wrong_codes = self._rate_limits.wrong_codes
        wrong_codes.check(self.address)
        try:
            try:
                found = await self._hub.rooms.find(request.code)
            finally:
                # Parallel guesses may have used up the limit meanwhile. Then do not reveal if this one was right.
                wrong_codes.check(self.address)
            return await self._join_room(player, request, *found)
        except Refused as refusal:
            if refusal.code == ErrorCode.UNKNOWN_CODE:
                wrong_codes.spend(self.address)
            raise

    async def _join_room(self, player: str, request: requests.Join, name: str, code: str | None) -> Reply:
        joined = self._listener.rooms
        if name not in joined and len(joined) >= self._hub.settings.limits.rooms_per_connection:
            raise not_allowed("too-many-joined", f"This connection is in {len(joined)} rooms. Part from one first.")
        command = Join(player, self._name, self._bot, code, request.watch, request.merge)
        room, visit = await self._hub.rooms.join(self._listener, name, command, self)
        member = visit.watch_code is None
        return replies.Joined(request.id, name, "player" if member and room.seat_of(player) else "watcher", member)

    async def _part(self, player: str, request: requests.Part) -> Reply:
        self._hub.rooms.part(self._listener, request.room)
        return replies.Ok(request.id)

    async def _signal(self, player: str, request: requests.Signal) -> Reply:
        self._hub.rooms.signal(self._listener, request.room, request.gesture)
        return replies.Ok(request.id)

    async def _invite(self, player: str, request: requests.Invite) -> Reply:
        return await lookups.invitation(self._hub, player, request)

    async def _list_rooms(self, player: str, request: requests.ListRooms) -> Reply:
        self._rate_limits.lookups.take(self.address)
        reply = await lookups.my_rooms(self._hub, player, request)
        self._rate_limits.lookups.spend(self.address, sum(1 + len(room.members) for room in reply.rooms))
        return reply

    async def _list_records(self, player: str, request: requests.ListRecords) -> Reply:
        self._rate_limits.lookups.take(self.address)
        reply = await lookups.records(self._hub, player, self._listener.rooms, request)
        self._rate_limits.lookups.spend(self.address, len(reply.records))
        return reply

    async def _replay(self, player: str, request: requests.Replay) -> Reply:
        if request.text is None:
            self._rate_limits.lookups.take(self.address)
        else:
            self._pay_for_text(request.text)
        reply = await lookups.replayed(self._hub, player, self._listener.rooms, request)
        self._rate_limits.lookups.spend(self.address, len(reply.views))
        return reply

    async def _analyse(self, player: str, request: EngineRequest) -> Reply:
        if not isinstance(request, requests.Check):
            self._pay_for_options(request.options)
        return await analyse(self._hub.engines, request, self.address)

    def pay(self, size: int) -> None:
        """Charge this address for bytes that are about to be stored."""
        self._hub.store_cap.check()
        stored = self._rate_limits.stored_bytes
        if wait := stored.wait(self.address):
            # Not `slow-down`: clients retry that silently, which would hold up their moves in other games.
            message = "This address has stored too much lately. Games under way go on. Begin another in a while."
            raise Refused(ErrorCode.NOT_ALLOWED, message, "too-much-stored", math.ceil(wait))
        stored.spend(self.address, size)

    def _pay_for_text(self, text: str) -> None:
        self._rate_limits.lookups.take(self.address, LOOKUPS_PER_TEXT + len(text) / CHARACTERS_PER_LOOKUP)

    def _pay_for_options(self, options: dict[str, Any] | None) -> None:
        if options and "area" in options:
            self._rate_limits.lookups.take(self.address, LOOKUPS_PER_AREA)

    _ANSWERS: ClassVar[dict[type, Callable[["Handlers", str, Any], Awaitable[Reply]]]] = {
        requests.Create: _create,
        requests.Join: _join,
        requests.Part: _part,
        requests.Signal: _signal,
        requests.Invite: _invite,
        requests.ListRooms: _list_rooms,
        requests.ListRecords: _list_records,
        requests.Replay: _replay,
        requests.Analyse: _analyse,
        requests.Review: _analyse,
        requests.Check: _analyse,
    }
