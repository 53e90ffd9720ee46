"""How long a Swiss round for 100 players takes to be paired and seated, while all of them are in the club."""

import asyncio
import time

from .figures import Figures
from .servers import Running, on_sqlite
from .visitor import Message, Visitor, visitors

NAME, FIRST, LATER = "A Swiss of 100", "s to seat the first round", "s to seat the slowest later one"
PLAYERS = 100


def measure(figures: Figures) -> None:
    with on_sqlite() as server:
        first, *later = asyncio.run(_rounds(server))
    figures.note(NAME, FIRST, first)
    figures.note(NAME, LATER, max(later))


async def _rounds(server: Running) -> list[float]:
    async with visitors(server) as visit:
        host, pupils = await visit("Host"), [await visit(f"Pupil {number}") for number in range(PLAYERS)]
        club = await host.ask("create", game="club")
        for each in *pupils, host:
            await each.ask("join", code=club["codes"]["play"])
        return await hold_swiss(host, club["room"], [pupil.player for pupil in pupils])


async def hold_swiss(host: Visitor, club: str, players: list[str], rounds: int | None = None) -> list[float]:
    """Hold a Swiss tournament in which the host decides every game.

    Returns the seconds of each round, from the request that causes it until the host's view lists all its tables.
    """
    seconds: list[float] = []

    def seated(view: Message) -> bool:
        return view["tournament"]["round"] == len(seconds) + 1 and len(view["tables"]) == len(players) // 2

    began = time.perf_counter()
    await host.act(club, "start-tournament", system="swiss", players=players, rounds=rounds)
    while True:
        view = await host.view(club, seated)
        seconds.append(time.perf_counter() - began)
        for table in view["tables"]:
            began = time.perf_counter()
            await host.ask("act", room=club, action={"type": "decide", "room": table["room"], "winner": "crab"})
        if len(seconds) == view["tournament"]["rounds"]:
            return seconds
