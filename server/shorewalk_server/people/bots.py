"""Standing bots: which bot has a code, and whether that bot is awake.

A bot is awake while a connection that has sent `stand` is open. That is not stored, so no crash can leave it wrong.
A node that has no such connection asks on the person's channel, which each node with a connection of theirs follows.
"""

import asyncio
from contextlib import suppress

from shorewalk_protocol.bots import StandingBot

from ..owner.access import Access
from ..rooms.presence import ANSWER_SECONDS
from ..rooms.standing_bots import InvitedBot
from ..runtime.documents.kind import Unreadable, kind_name
from ..stores.interface import Store
from .document import person_id, player_in
from .kind import PEOPLE, profile_of
from .logins import Logins
from .service import PeopleService

# Every node follows this channel. A notice on it is the player of a bot that is awake.
AWAKE_CHANNEL = "awake:"
_IS_IT_AWAKE = b"awake?"


class BotService:
    """Looks up standing bots. Its methods raise `Unavailable` or `Unreadable`."""

    def __init__(self, store: Store, people: PeopleService, logins: Logins, access: Access) -> None:
        self._store = store
        self._people = people
        self._online = logins.online
        self._access = access
        self._asking: dict[asyncio.Event, str] = {}

    async def find(self, code: str, id: str | None) -> InvitedBot | None:
        """The bot with this code. `id` is the document that has the code."""
        if id is None or kind_name(id) != PEOPLE.name:
            return None
        person = await self._people.read(player_in(id))
        if person.bot is None or person.bot.code != code or person.shut_out:
            return None
        return InvitedBot(player_in(id), person.name or person.bot.name, profile_of(person))

    async def is_invited(self, player: str) -> bool:
        """Whether the bot or its author may make rooms."""
        if await self._access.may_create(player):
            return True
        bot = (await self._people.read(player)).bot
        return bot is not None and bot.author is not None and await self._access.may_create(bot.author)

    async def describe(self, code: str, id: str | None) -> StandingBot | None:
        if (found := await self.find(code, id)) is None:
            return None
        bot = (await self._people.read(found.player)).bot
        awake, invited = await self._is_awake(found.player), await self.is_invited(found.player)
        return StandingBot(code, found.player, found.name, awake, bot.accepts if bot else (), not invited)

    async def played_by(self, player: str) -> tuple[StandingBot, ...]:
        """The bots that this player has invited lately, except those whose code has been replaced."""

        async def described(code: str) -> StandingBot | None:
            with suppress(Unreadable):
                return await self.describe(code, await self._store.find(code))
            return None

        codes = (await self._people.read(player)).bots_played
        return tuple(filter(None, await asyncio.gather(*map(described, codes))))

    def _is_awake_here(self, player: str) -> bool:
        online = self._online.get(player)
        return online is not None and any(login.stands for login in online.logins)

    async def _is_awake(self, player: str) -> bool:
        if (here := self._is_awake_here(player)) or self._store.feed is None:
            return here
        answered = asyncio.Event()
        self._asking[answered] = player
        try:
            self._store.feed.tell(person_id(player), _IS_IT_AWAKE)
            with suppress(TimeoutError):
                async with asyncio.timeout(ANSWER_SECONDS):
                    await answered.wait()
        finally:
            del self._asking[answered]
        return answered.is_set()

    def told(self, id: str, notice: bytes) -> None:
        if id == AWAKE_CHANNEL:
            for answered, player in self._asking.items():
                if player.encode() == notice:
                    answered.set()
        elif notice == _IS_IT_AWAKE and self._store.feed is not None and self._is_awake_here(player_in(id)):
            self._store.feed.tell(AWAKE_CHANNEL, player_in(id).encode())
