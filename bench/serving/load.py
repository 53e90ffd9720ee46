"""Playing games against a running server, from another process, and reading what they cost it."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

from shorewalk_protocol.four_shore import Position

from .servers import NODE_FOLDER, Running

# Games of like length keep all rooms playing until near the end of a round.
LENGTHS = range(26, 31)


@cache
def games(count: int) -> list[dict[str, Any]]:
    """Whole games with waves, the same for every server."""
    rng, found = Random(0), list[dict[str, Any]]()
    while len(found) < count:
        position = Position.start()
        while position.result is None:
            position = position.play(rng.choice(position.legal))
        if len(position.moves) in LENGTHS:
            result = {"starfish": "first", "crab": "second", None: "draw"}[position.result.winner]
            found.append({"moves": position.moves, "result": result})
    return found


@dataclass(slots=True)
class Cost:
    """What some rounds took. Setting rooms up and closing them is not counted."""

    moves: int = 0
    cpu: float = 0
    redis_cpu: float = 0
    seconds: float = 0
    latencies: list[float] = field(default_factory=list)

    @property
    def microseconds_a_move(self) -> float:
        return self.cpu / self.moves * 1e6


class Load:
    def __init__(self, server: Running, process: "subprocess.Popen[str]") -> None:
        self._server = server
        self._process = process

    def order(self, do: str, **fields: object) -> dict[str, Any]:
        assert self._process.stdin is not None and self._process.stdout is not None
        print(json.dumps({"do": do, **fields}), file=self._process.stdin, flush=True)
        answer: dict[str, Any] = json.loads(self._process.stdout.readline() or "null")
        if answer is None:
            raise RuntimeError(f"the load failed at {do}")
        return answer

    def rounds(
        self, count: int, rooms: int, watchers: int = 0, rate: int | None = None, cost: Cost | None = None
    ) -> Cost:
        """Play `count` rounds of one game in each of `rooms` rooms, flat out or at `rate` moves a second in all.

        What they take is added to `cost`, if one is given.
        """
        cost, played = cost or Cost(), games(rooms)
        if not self._server.whole_games:
            played = [{"moves": game["moves"][:-1], "result": None} for game in played]
        for _ in range(count):
            self.order("open", games=played, watchers=watchers)
            self._server.settle()
            cpu, redis_cpu, began = self._server.cpu(), self._server.redis_cpu(), time.perf_counter()
            cost.latencies += self.order("pace" if rate else "play", rate=rate).get("latencies", [])
            cost.seconds += time.perf_counter() - began
            if self._server.whole_games and self._server.driver_variables.get("PLAYERS") == "club":
                self._server.settle()  # The last results are still on their way to the clubs.
            cost.cpu += self._server.cpu() - cpu
            cost.redis_cpu += self._server.redis_cpu() - redis_cpu
            cost.moves += sum(len(game["moves"]) for game in played)
            if (misled := self.order("close")["misled"]) and self._server.judges:
                raise RuntimeError(f"{misled} people saw a game end as it should not have")
        return cost


@contextmanager
def load_on(server: Running) -> Iterator[Load]:
    command = ["node", str(NODE_FOLDER / "load.js"), server.driver, *map(str, server.ports)]
    variables = os.environ | server.driver_variables
    with subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Load(server, process)
        finally:
            process.kill()
