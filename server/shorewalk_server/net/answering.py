"""What each request means for one connection."""

import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from typing import Any, ClassVar

from shorewalk_protocol import actions, replies, requests
from shorewalk_protocol.errors import ErrorCode, Malformed, Refused, not_allowed
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.replies import Reply
from shorewalk_protocol.requests import Request

from ..hub import lookups
from ..hub.hub import Hub
from ..hub.identity import new_token, player_of
from ..hub.keeper import Acted
from ..hub.live import Listener
from ..hub.study import Study, study
from ..rooms.commands import Enter, Perform
from .rations import Ration, Rations

# Reading a record's text counts as one lookup for so many characters, and as so many more for checking its challenge.
CHARACTERS_A_LOOKUP = 32
LOOKUPS_A_TEXT = 50
# Laying out an area finds every line in it, which takes as long as this many lookups.
LOOKUPS_AN_AREA = 30
_RATIONED = frozenset({actions.Switch, actions.Import})


class Answerer:
    __slots__ = ("_address", "_bot", "_hub", "_listener", "_name", "_rations", "_token", "_url", "player")

    def __init__(self, hub: Hub, rations: Rations, url: str | None, listener: Listener, address: str) -> None:
        self._hub = hub
        self._rations = rations
        self._url = url
        self._listener = listener
        self._address = address
        self.player: str | None = None
        self._token: str | None = None
        self._name = ""
        self._bot = False

    def answer(self, request: Request) -> Awaitable[Reply]:
        if isinstance(request, requests.Hello):
            return self._hello(request)
        if self.player is None:
            raise Refused(ErrorCode.HELLO_FIRST, "Say hello first.")
        return self._ANSWERS[type(request)](self, self.player, request)

    def start(self, act: requests.Act, then: Acted, context: Context) -> bool:
        """See `Keeper.start`. `done` makes the reply."""
        if self.player is None or type(act.action) in _RATIONED:
            return False
        command = Perform(self.player, act.id, act.action, act.version, act.since)
        return self._hub.keeper.start(act.room, command, self._pay, then, context)

    def done(self, act: requests.Act, version: int) -> Reply:
        self._hub.settings.meters.acted(act.action)
        return replies.Done(act.id, version)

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
        with self._rationed(self._rations.new_rooms):
            room = await self._hub.create(player, request.id, request.game, request.options, self._pay)
        play, watch, recovery = room.first_keys
        return replies.Created(request.id, room.id, replies.Codes(play, watch), recovery)

    async def _join(self, player: str, request: requests.Join) -> Reply:
        if request.code is None:
            if request.room is None:
                raise Refused(ErrorCode.BAD_MESSAGE, 'A join needs a "code" or, from a member, a "room".')
            return await self._enter(player, request, request.room, None)
        wrong_codes = self._rations.wrong_codes
        wrong_codes.check(self._address)
        try:
            try:
                found = await self._hub.find(request.code)
            finally:
                # Guesses on other connections may have used up the ration meanwhile. Then this one learns nothing.
                wrong_codes.check(self._address)
            return await self._enter(player, request, *found)
        except Refused as refusal:
            if refusal.code == ErrorCode.UNKNOWN_CODE:
                wrong_codes.spend(self._address)
            raise

    async def _enter(self, player: str, request: requests.Join, name: str, code: str | None) -> Reply:
        joined = self._listener.rooms
        if name not in joined and len(joined) >= self._hub.settings.limits.rooms_per_connection:
            raise not_allowed("too-many-joined", f"This connection is in {len(joined)} rooms. Part from one first.")
        command = Enter(player, self._name, self._bot, code, request.watch, request.merge)
        room, visit = await self._hub.join(self._listener, name, command, self._pay)
        member = visit.watch_code is None
        return replies.Joined(request.id, name, "player" if member and room.seat_of(player) else "watcher", member)

    async def _part(self, player: str, request: requests.Part) -> Reply:
        self._hub.part(self._listener, request.room)
        return replies.Ok(request.id)

    async def _act(self, player: str, request: requests.Act) -> Reply:
        command = Perform(player, request.id, request.action, request.version, request.since)
        if isinstance(request.action, actions.Switch):
            self._pay_for_options(request.action.options)
        if isinstance(request.action, actions.Import):
            self._pay_for_text(request.action.text)
            with self._rationed(self._rations.imports):
                version = await self._hub.act(request.room, command, self._pay)
        else:
            version = await self._hub.act(request.room, command, self._pay)
        return self.done(request, version)

    async def _signal(self, player: str, request: requests.Signal) -> Reply:
        self._hub.signal(self._listener, request.room, request.gesture)
        return replies.Ok(request.id)

    async def _invite(self, player: str, request: requests.Invite) -> Reply:
        return await lookups.invitation(self._hub, player, request)

    async def _list_rooms(self, player: str, request: requests.ListRooms) -> Reply:
        self._rations.lookups.take(self._address)
        reply = await lookups.my_rooms(self._hub, player, request)
        self._rations.lookups.spend(self._address, sum(1 + len(room.members) for room in reply.rooms))
        return reply

    async def _list_records(self, player: str, request: requests.ListRecords) -> Reply:
        self._rations.lookups.take(self._address)
        reply = await lookups.records(self._hub, player, self._listener.rooms, request)
        self._rations.lookups.spend(self._address, len(reply.records))
        return reply

    async def _replay(self, player: str, request: requests.Replay) -> Reply:
        if request.text is None:
            self._rations.lookups.take(self._address)
        else:
            self._pay_for_text(request.text)
        reply = await lookups.replayed(self._hub, player, self._listener.rooms, request)
        self._rations.lookups.spend(self._address, len(reply.views))
        return reply

    async def _study(self, player: str, request: Study) -> Reply:
        if not isinstance(request, requests.Check):
            self._pay_for_options(request.options)
        return await study(self._hub.engines, request)

    def _pay(self, size: int) -> None:
        self._hub.store_cap.check()
        stored = self._rations.stored_bytes
        if wait := stored.wait(self._address):
            # Not `slow-down`, which clients send again without a word, holding up their moves in other games.
            message = "This address has stored too much lately. Games under way go on. Begin another in a while."
            raise Refused(ErrorCode.NOT_ALLOWED, message, "too-much-stored", math.ceil(wait))
        stored.spend(self._address, size)

    def _pay_for_text(self, text: str) -> None:
        self._rations.lookups.take(self._address, LOOKUPS_A_TEXT + len(text) / CHARACTERS_A_LOOKUP)

    def _pay_for_options(self, options: dict[str, Any] | None) -> None:
        if options and "area" in options:
            self._rations.lookups.take(self._address, LOOKUPS_AN_AREA)

    @contextmanager
    def _rationed(self, ration: Ration) -> Iterator[None]:
        """Taken beforehand, so that connections cannot race for the last one, and given back if nothing was stored."""
        ration.take(self._address)
        try:
            yield
        except Refused:
            ration.spend(self._address, -1)
            raise

    _ANSWERS: ClassVar[dict[type, Callable[["Answerer", str, Any], Awaitable[Reply]]]] = {
        requests.Create: _create,
        requests.Join: _join,
        requests.Part: _part,
        requests.Act: _act,
        requests.Signal: _signal,
        requests.Invite: _invite,
        requests.ListRooms: _list_rooms,
        requests.ListRecords: _list_records,
        requests.Replay: _replay,
        requests.Analyse: _study,
        requests.Review: _study,
        requests.Check: _study,
    }
