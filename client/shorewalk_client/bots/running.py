"""What `shorewalk bot` does: take a bot to a room, or make one for it, and tell its author what happens there."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shorewalk_protocol import Refused, View
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.pushes import Update
from shorewalk_protocol.text import printable
from shorewalk_protocol.walk_the_dog import Park

from ..client import Client, connect
from ..errors import Closed
from ..room import Connection, Room
from ..tokens import TokenFile
from .own_server import on_server
from .playing import take_part, until_one_ends
from .process import BotProcess

_CLEANUP_SECONDS = 10
_ENDINGS = {
    "line": "by a line",
    "full": "on a full beach",
    "resignation": "by resignation",
    "agreement": "by agreement",
    "time": "on time",
}


@dataclass(frozen=True, slots=True)
class NewRoom:
    """A room for the bot to host: against a level of the house or, with None, for people."""

    game: str
    options: dict[str, Any]
    against: str | None


async def run_bot(
    file: Path, name: str, server: str | None, where: str | NewRoom, games: int | None, say: Callable[[str], None]
) -> None:
    """`where` is a code or a room to make. With no `server`, one is started."""
    # A file of their own, so that a bot is never taken for the person whose name it shares, or who came last.
    tokens = server is not None and TokenFile().path.with_suffix(".bots.json")
    # Loaded first, so that a broken file takes no seat.
    bot = await BotProcess.start(file)

    async def work(address: str) -> None:
        async with connect(address, name=name, tokens=tokens or False, bot=True) as client:
            room = await (client.join(where) if isinstance(where, str) else client.create(where.game, **where.options))
            try:
                if isinstance(where, NewRoom):
                    await _invite(room, where.against, say)
                await _play_and_report(client, room, bot, games, say)
            finally:
                if isinstance(where, NewRoom) and where.against and server is not None:
                    with suppress(TimeoutError, Refused, Closed):
                        await asyncio.wait_for(room.act("delete"), _CLEANUP_SECONDS)

    try:
        await on_server(server, work)
    finally:
        await bot.stop()


async def _invite(room: Room, against: str | None, say: Callable[[str], None]) -> None:
    links = await room.links()
    if against is None:
        say(f"To play with the bot, open {links.play}\nin a browser, or with `shorewalk join`. Ctrl-C stops the bot.")
    else:
        say(f"Watch at {links.watch}")
        await room.act("add-bot", level=against)


async def _play_and_report(
    client: Client, room: Room, bot: BotProcess, games: int | None, say: Callable[[str], None]
) -> None:
    said = None

    def tell(view: View) -> None:
        nonlocal said
        news = view.round, _news(view, client, room.seat)
        if news != said:
            said = news
            say(news[1])

    async def narrate() -> None:
        async for event in room.events():
            if isinstance(event, Update):
                tell(event.view)
            elif isinstance(event, Connection):
                say("The connection is back." if event.up else "The connection is lost. Trying again...")

    await until_one_ends(take_part(room, bot.choose, games), narrate())
    tell(room.view)
    if room.left is not None:
        say(f"{client.name} is no longer in the room ({room.left}).")


def _news(view: View, client: Client, seat: str | None) -> str:
    name = client.name
    if seat is None:
        return f"{name} has no seat. It waits to be given one."
    if not isinstance(view, FourShoreView):
        return f"\n{Park.from_view(view)}\n\nSolved." if view.phase == "over" else f"{name} is in the park."
    rival = next((printable(each.name) for each in view.members if each.seat not in (None, seat)), None)
    if view.result is None:
        return f"{name} plays the {seat}" + (f" against {rival}." if rival else ", and waits for an opponent.")
    if view.played_by:
        seat = next((each.seat for each in view.played_by if each.player == client.player), None)
        if seat is None:
            return f"{name} has a seat, and waits for the next game."
    winner, how = view.result.winner, _ENDINGS.get(view.result.reason, printable(view.result.reason))
    outcome = "draws" if winner is None else "wins" if winner == seat else "loses"
    return f"\n{view.position}\n\n{' '.join(view.moves)}\n{name} {outcome} {how}.\n"
