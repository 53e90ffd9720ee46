"""The client at the other end of one connection: who it is, and what its address is charged."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from shorewalk_protocol.codes import read_code
from shorewalk_protocol.errors import ErrorCode, Refused, refused_as
from shorewalk_protocol.replies import Reply

from .hub import Hub
from .people.document import key_entry
from .people.keys import hash_of
from .people.logins import Login
from .rate_limits import RateLimits
from .rooms.admission import refusal
from .rooms.audience import Listener as Listener
from .rooms.document import Room
from .rooms.kind import ROOMS

# A change to a person is a write, and counts as so many lookups. Each room that it reaches counts as one more.
LOOKUPS_PER_CHANGE = 20
# Reading a record's text counts as one lookup for so many characters, and as so many more for checking its challenge.
CHARACTERS_PER_LOOKUP, LOOKUPS_PER_TEXT = 32, 50
# Laying out an area finds every line in it, which takes as long as this many lookups.
LOOKUPS_PER_AREA = 30


@dataclass(slots=True, eq=False)
class Caller:
    """What a handler knows of its client. `url` is what links begin with. The hello sets the fields from `login` on."""

    hub: Hub
    rate_limits: RateLimits
    url: str | None
    listener: Listener
    address: str
    on_signed_out: Callable[[], None] | None
    # A handler that runs without a task sends its reply through this: see `Handler`.
    answer: Callable[[Reply | Exception], None]
    login: Login | None = None
    token: str = ""
    name: str = ""
    bot: bool = False
    # Whether the owner had shut the player out when the login ended.
    shut_out: bool = False
    wrongly_opened: str | None = None

    def need_login(self) -> Login:
        if self.login is None:
            raise Refused(ErrorCode.HELLO_FIRST, "Say hello first.")
        return self.login

    @property
    def player(self) -> str:
        return self.need_login().online.player

    @property
    def is_bot(self) -> bool:
        return self.bot or self.need_login().online.person.bot is not None

    def look_up(self, lookups: float = 1) -> None:
        """Charge the address for lookups. Raises `slow-down` if it has none left."""
        self.rate_limits.lookups.take(self.address, lookups)

    def looked_up(self, lookups: float) -> None:
        """Charge the address for work that is already done. This never refuses."""
        self.rate_limits.lookups.spend(self.address, lookups)

    def pay_for_text(self, text: str) -> None:
        self.look_up(LOOKUPS_PER_TEXT + len(text) / CHARACTERS_PER_LOOKUP)

    def pay_for_options(self, options: dict[str, Any] | None) -> None:
        if options and "area" in options:
            self.look_up(LOOKUPS_PER_AREA)

    async def read_room(self, id: str, *, or_joined: bool = False) -> Room:
        """Read a room that the player is a member of or, with `or_joined`, that this connection watches."""
        room = await self.hub.runner.read(ROOMS, id)
        if (
            room is None
            or room.deleted
            or not (self.player in room.members or (or_joined and id in self.listener.rooms))
        ):
            raise refusal("not-a-member")
        return room

    def log_in(self, login: Login | None) -> None:
        before, self.login = self.login, login
        if login is not None:
            login.on_signed_out = self.on_signed_out
            if before is not None:
                login.wants_news, login.wants_changes = before.wants_news, before.wants_changes
                login.stands = before.stands
        if before is not None:
            self.shut_out = before.online.person.shut_out
            self.hub.logins.remove(before)

    def pay(self, size: int, optional: bool) -> None:
        """Charge this address for bytes that are about to be stored."""
        stored = self.rate_limits.stored_bytes
        if optional:
            self.hub.store_cap.check()
        if optional and (wait := stored.wait(self.address)):
            # This is no `slow-down`: clients retry that silently, which would hold up their moves in other games.
            message = "This address has stored too much lately. Games under way go on. Begin another in a while."
            raise Refused(ErrorCode.NOT_ALLOWED, message, "too-much-stored", math.ceil(wait))
        stored.spend(self.address, size)

    @asynccontextmanager
    async def trying_code(self, typed: str, *, opening: bool = False) -> AsyncIterator[tuple[str, str | None]]:
        """Yield the normalised code and its document's id. An `unknown-code` in the block counts as a wrong guess."""
        wrong_codes = self.rate_limits.wrong_codes
        wrong_codes.check(self.address)
        try:
            with refused_as(ErrorCode.UNKNOWN_CODE):
                code = read_code(typed)
            id = await self.hub.store.find(code) or await self.hub.store.find(key_entry(hash_of(code)))
            # Parallel guesses may have used up the limit meanwhile. Then do not reveal if this one was right.
            wrong_codes.check(self.address)
            yield code, id
        except Refused as refusal:
            # The page sends a code to `open` and then to `join`, and that is one guess.
            opened, self.wrongly_opened = self.wrongly_opened, typed if opening else None
            if refusal.code == ErrorCode.UNKNOWN_CODE and (opening or typed != opened):
                wrong_codes.spend(self.address)
            raise


# A handler that returns None calls `Caller.answer` instead, once. A task for each move would cost a third more.
Handler = Callable[[Caller, Any], Awaitable[Reply] | None]
