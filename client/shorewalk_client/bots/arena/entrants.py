"""Who plays: bots' files and the house's levels."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from msgspec import Struct

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import BOT_LEVELS
from shorewalk_protocol.four_shore.wire import GAME

from ..bot_file import BotFile
from ..calls import BotError
from ..players import NAME_LENGTH, fit_name
from ..pool import BotPool
from ..process import BotProcess

# Loading is not counted against a move: a bot may have a model to read.
LOAD_SECONDS = 120
HOUSE = BotFile(str(Path(__file__).with_name("house.py")))


class Entrant(Struct, frozen=True):
    """One of an arena's players: either a bot's `file` or a house `level`."""

    name: str
    file: BotFile | None = None
    level: str | None = None


def read_entrants(given: Sequence[str]) -> list[Entrant]:
    """`house` stands for every level, and one bot alone meets them all. No two entrants get the same name."""
    words = [each for word in given for each in (BOT_LEVELS if word.lower() == "house" else [word])]
    if len(words) == 1:
        words += [level for level in BOT_LEVELS if level != words[0].lower()]
    try:
        files = {word: BotFile.read(word) for word in words if word.lower() not in BOT_LEVELS}
    except BotError as error:
        raise ShorewalkError(f"{error} The levels of the house are {', '.join(BOT_LEVELS)}.") from None
    entrants: list[Entrant] = []
    for word in words:
        file = files.get(word)
        level = None if file else word.lower()
        plain = _shortened(_name_among(file, files.values())) if file else f"house {level}"
        taken = {entrant.name.casefold() for entrant in entrants}
        names = [plain, *(fit_name(plain, f" {number}") for number in range(2, len(words) + 1))]
        entrants.append(Entrant(next(name for name in names if name.casefold() not in taken), file, level))
    return entrants


def _shortened(name: str) -> str:
    """Cut a long name in the middle, because two settings of one bot differ most often at the end."""
    return fit_name(name if len(name) <= NAME_LENGTH else f"{name[:12]}…{name[13 - NAME_LENGTH :]}")


def _name_among(bot: BotFile, bots: Iterable[BotFile]) -> str:
    """As much of the end of its path as tells it from the other files, such as `ann/bot`, and then its variant."""
    file = bot.path
    others = [other.path for other in bots if other.path.absolute() != file.absolute()]
    for with_suffix in False, True:
        for depth in range(1, len(file.parts) + 1):
            name = _end_of(file, depth, with_suffix)
            if all(name.casefold() != _end_of(other, depth, with_suffix).casefold() for other in others):
                return name + bot.variant
    return _end_of(file, len(file.parts), with_suffix=False) + bot.variant


def _end_of(file: Path, depth: int, with_suffix: bool) -> str:
    return "/".join([*file.parts[-depth:-1], file.name if with_suffix else file.stem])


@asynccontextmanager
async def pool_of(file: BotFile, options: Mapping[str, Any], prints: IO[bytes] | None = None) -> AsyncIterator[BotPool]:
    """Raises `BotError` if the file does not load, or cannot play these rules."""
    start = partial(BotProcess.start, file, LOAD_SECONDS, prints)
    async with aclosing(BotPool(await start(), start)) as pool:
        pool.first.check_rules(GAME, options)
        yield pool
