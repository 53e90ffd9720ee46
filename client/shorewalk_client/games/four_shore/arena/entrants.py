"""Who plays: bots' files and the house's levels."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import BOT_LEVELS
from shorewalk_protocol.text import quoted

from ....bots.process import BotProcess
from ....bots.running import bot_name

# Loading is not counted against a move: a bot may have a model to read.
LOAD_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Entrant:
    """It has either a `file` or a house `level`."""

    name: str
    file: Path | None = None
    level: str | None = None


def read_entrants(given: Sequence[str]) -> list[Entrant]:
    """`house` stands for every level, and one bot alone meets them all. No two entrants get the same name."""
    words = [each for word in given for each in (BOT_LEVELS if word.lower() == "house" else [word])]
    if len(words) == 1:
        words += [level for level in BOT_LEVELS if level != words[0].lower()]
    entrants: list[Entrant] = []
    for word in words:
        level, file = (word.lower(), None) if word.lower() in BOT_LEVELS else (None, Path(word))
        if file is not None and not file.is_file():
            raise ShorewalkError(
                f"{quoted(word, 200)} is neither a bot's file nor a level of the house: {', '.join(BOT_LEVELS)}."
            )
        plain = bot_name(file) if file else f"house {level}"
        taken = {entrant.name.casefold() for entrant in entrants}
        names = [plain, *(f"{plain} {number}" for number in range(2, len(words) + 1))]
        entrants.append(Entrant(next(name for name in names if name.casefold() not in taken), file, level))
    return entrants


class ProcessPool:
    """The processes of one bot. Each plays one game at a time, and is used again unless it forfeits."""

    def __init__(self, file: Path, prints: IO[bytes] | None) -> None:
        self._file, self._prints = file, prints
        self._idle: list[BotProcess] = []
        self._all: set[BotProcess] = set()

    async def take(self) -> BotProcess:
        if self._idle:
            return self._idle.pop()
        process = await BotProcess.start(self._file, LOAD_SECONDS, self._prints)
        self._all.add(process)
        return process

    def put_back(self, process: BotProcess) -> None:
        self._idle.append(process)

    async def retire(self, process: BotProcess) -> None:
        await process.stop()
        self._all.remove(process)

    async def close(self) -> None:
        await asyncio.gather(*(process.stop() for process in self._all))
