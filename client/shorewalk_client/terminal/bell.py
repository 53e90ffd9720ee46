"""The terminal's bell, for the news of all the rooms of those who are at this device."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.pushes import News

from .controller import Controller, Player
from .elsewhere import headline, title

# The least time between two rings. One change can bring several pieces of news, such as a guest and my turn.
_SECONDS_BETWEEN = 0.5


class Bell:
    def __init__(self, controller: Controller, ring: Callable[[], object]) -> None:
        self._controller, self._ring = controller, ring
        self._quiet_until = monotonic()

    async def run(self) -> None:
        """Ring for news until this is cancelled, or everyone has left the room."""
        controller = self._controller
        heard: set[str] = set()
        async with asyncio.TaskGroup() as tasks:
            while not controller.ended.done():
                for player in controller.players:
                    if player.id in controller.mine - heard:
                        heard.add(player.id)
                        tasks.create_task(self._listen(player))
                await controller.until(lambda: controller.mine - heard)

    async def _listen(self, player: Player) -> None:
        client = player.client
        # The room itself reports a sign-out, or whatever else ends the connection.
        with suppress(ShorewalkError):
            old = {News(each.room, what) for each in await client.rooms(clubs=True) for what in each.waiting}
            async for news in client.news():
                if news in old:
                    old.remove(news)
                elif (summary := await client.summary(news.room)) and not (summary.muted or summary.archived):
                    club = self._controller.club
                    if club and summary.club == club.id and news.room != self._controller.me.room.id:
                        # At my club's other tables, ring only for these, and without words: `follow_club` takes me
                        # there, or says that a table is ready.
                        if news.what not in ("invited", "turn", "offer"):
                            continue
                    elif news.room != self._controller.me.room.id:
                        whose = f"{headline([news.what])}, {client.name}"
                        self._controller.tell(f"{whose}, in another room: {title(summary, player.id)}.")
                    elif not self._is_from_afar(news):
                        continue
                    if monotonic() >= self._quiet_until:
                        self._quiet_until = monotonic() + _SECONDS_BETWEEN
                        self._ring()

    def _is_from_afar(self, news: News) -> bool:
        """Whether the open room's news deserves a ring. What this device did, or a house bot's answer, does not."""
        controller = self._controller
        if controller.with_own_changes(controller.version - 1) >= controller.version:
            return False
        return news.what in ("claim", "arrived") or not any(
            each.level and each.seat for each in controller.view.members
        )
