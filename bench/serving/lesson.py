"""A class on one address solves a puzzle for all, on the default limits, while a wall shows the club."""

import asyncio
import shutil
import time
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

from msgspec import to_builtins

from shorewalk_protocol.walk_the_dog import Challenge, solutions

from .club_round import hold_swiss
from .figures import Figures
from .servers import Running, on_sqlite
from .visitor import Visitor, visitors

IN_CLUB, IN_CLUB_TAIL, ELSEWHERE = "ms a pupil's move", "its 95th percentile", "ms a move in another room"
TO_PUPILS, TO_WALL = "kB to all pupils", "kB to the wall"
MEASURES = [IN_CLUB, IN_CLUB_TAIL, ELSEWHERE, TO_PUPILS, TO_WALL]
SIZES, PAST, ROUNDS = (10, 30, 100), 20, 3
# The default limit is 100 members, and the host is one of them.
MOST_PUPILS = 99
SECONDS_A_PIECE, SECONDS_A_MOVE_ELSEWHERE = 3, 0.1
PUZZLE = {"number": 1}


@dataclass(frozen=True, slots=True)
class Club:
    """A stored club, which each run takes a copy of."""

    checkout: Path
    folder: Path
    pupils: list[str]
    room: str
    watch_code: str


def make_club(checkout: Path, folder: Path, size: int, past: int) -> Club:
    """Store a club with `past` tournaments. Rate limits are off, or this would take as long as it does in a school."""
    pupils = [f"Pupil {number}" for number in range(min(size, MOST_PUPILS))]

    async def fill(server: Running) -> Club:
        async with visitors(server) as visit:
            host, players = await visit("Host"), []
            club = await host.ask("create", game="club")
            await host.ask("join", code=club["codes"]["play"])
            for name in pupils:
                pupil = await visit(name)
                await pupil.ask("join", code=club["codes"]["play"])
                await pupil.ask("part", room=club["room"])
                players.append(pupil.player)
            for _ in range(past):
                await hold_swiss(host, club["room"], players, ROUNDS)
            return Club(checkout, folder, pupils, club["room"], club["codes"]["watch"])

    folder.mkdir()
    with on_sqlite(folder / "rooms.sqlite", checkout) as server:
        club = asyncio.run(fill(server))
        server.settle()
    return club


def measure(figures: Figures, name: str, club: Club) -> None:
    copy = shutil.copytree(club.folder, club.folder.with_name("copy"))
    with on_sqlite(copy / "rooms.sqlite", club.checkout, limited=True) as server:
        for measure, value in asyncio.run(_lesson(server, club)).items():
            figures.note(name, measure, value)
    shutil.rmtree(copy)


async def _lesson(server: Running, club: Club) -> dict[str, float]:
    async with visitors(server) as visit:
        host, wall, neighbour = await visit("Host"), await visit("Wall"), await visit("Neighbour")
        pupils = [await visit(name) for name in club.pupils]
        await asyncio.gather(*(each.ask("join", room=club.room) for each in (host, *pupils)))
        await wall.ask("join", code=club.watch_code)
        own = await neighbour.ask("create", game="walk-the-dog", options=PUZZLE)
        await neighbour.ask("join", code=own["codes"]["play"])
        await host.act(club.room, "start-puzzle", options=PUZZLE)
        tables = await asyncio.gather(*(_sit_down(pupil, club.room) for pupil in pupils))
        await _quiet([wall, *pupils])

        for each in wall, *pupils:
            each.received_bytes = 0
        solving = asyncio.gather(
            *(_solve(pupil, tables[place], place / len(pupils)) for place, pupil in enumerate(pupils))
        )
        elsewhere = await _move_meanwhile(neighbour, own["room"], solving)
        in_club = [milliseconds for each in await solving for milliseconds in each]
        await wall.view(club.room, lambda view: sum(each.get("solved", 0) for each in view["tables"]) == len(pupils))
        await _quiet([wall, *pupils])
        return {
            IN_CLUB: median(in_club),
            IN_CLUB_TAIL: quantiles(in_club, n=20)[-1],
            ELSEWHERE: median(elsewhere),
            TO_PUPILS: sum(pupil.received_bytes for pupil in pupils) / 1000,
            TO_WALL: wall.received_bytes / 1000,
        }


async def _sit_down(pupil: Visitor, club: str) -> str:
    """Join the pupil's table and return its room. The pupil stays in the club too, as on the page."""
    view = await pupil.view(club, lambda view: any(pupil.player in each.get("players", ()) for each in view["tables"]))
    table: str = next(each["room"] for each in view["tables"] if pupil.player in each.get("players", ()))
    await pupil.ask("join", room=table)
    return table


async def _solve(pupil: Visitor, table: str, lag: float) -> list[float]:
    """Solve the puzzle and time each move. The pupil starts late by `lag` times `SECONDS_A_PIECE`."""
    view = await pupil.view(table, bool)
    began, milliseconds = time.perf_counter(), []
    for number, (piece, placement) in enumerate(solutions(Challenge.parse(view["challenge"]))[0].placed.items()):
        await asyncio.sleep(began + (number + lag) * SECONDS_A_PIECE - time.perf_counter())
        milliseconds.append(await _timed(pupil, table, "put", piece=piece, **to_builtins(placement)))
    return milliseconds


async def _move_meanwhile(neighbour: Visitor, room: str, lesson: asyncio.Future[list[list[float]]]) -> list[float]:
    view = await neighbour.view(room, bool)
    dog = solutions(Challenge.parse(view["challenge"]))[0].placed["loose"].dog
    milliseconds = []
    for type, fields in cycle([("put", {"dog": dog}), ("lift", {})]):
        if lesson.done():
            break
        milliseconds.append(await _timed(neighbour, room, type, piece="loose", **fields))
        await asyncio.sleep(SECONDS_A_MOVE_ELSEWHERE)
    return milliseconds


async def _timed(visitor: Visitor, room: str, type: str, **fields: object) -> float:
    began = time.perf_counter()
    await visitor.act(room, type, **fields)
    return (time.perf_counter() - began) * 1000


async def _quiet(everyone: list[Visitor]) -> None:
    """Wait until the server has sent nothing for a second."""
    while True:
        before = [each.received_bytes for each in everyone]
        await asyncio.sleep(1)
        if before == [each.received_bytes for each in everyone]:
            return
