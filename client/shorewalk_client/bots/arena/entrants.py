"""Who plays: bots' files and the house's levels."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import BOT_LEVELS
from shorewalk_protocol.four_shore.wire import GAME
from shorewalk_protocol.text import quoted

from ..calls import BotError
from ..players import fit_name
from ..pool import BotPool
from ..process import BotProcess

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
    files = {word: Path(word) for word in words if word.lower() not in BOT_LEVELS}
    entrants: list[Entrant] = []
    for word in words:
        file = files.get(word)
        if file is not None and not file.is_file():
            raise ShorewalkError(
                f"{quoted(word, 200)} is neither a bot's file nor a level of the house: {', '.join(BOT_LEVELS)}."
            )
        level = None if file else word.lower()
        plain = _name_among(file, files.values()) if file else f"house {level}"
        taken = {entrant.name.casefold() for entrant in entrants}
        names = [plain, *(fit_name(plain, f" {number}") for number in range(2, len(words) + 1))]
        entrants.append(Entrant(next(name for name in names if name.casefold() not in taken), file, level))
    return entrants


def _name_among(file: Path, files: Iterable[Path]) -> str:
    """As much of the end of its path as tells it from the other files: `bot`, `ann/bot` or `bot.js`."""
    others = [other for other in files if other.absolute() != file.absolute()]
    for with_suffix in False, True:
        for depth in range(1, len(file.parts) + 1):
            name = _end_of(file, depth, with_suffix)
            if all(name.casefold() != _end_of(other, depth, with_suffix).casefold() for other in others):
                return fit_name(name)
    return fit_name(_end_of(file, len(file.parts), with_suffix=False))


def _end_of(file: Path, depth: int, with_suffix: bool) -> str:
    return "/".join([*file.parts[-depth:-1], file.name if with_suffix else file.stem])


@asynccontextmanager
async def pool_of(file: Path, options: Mapping[str, Any], prints: IO[bytes] | None = None) -> AsyncIterator[BotPool]:
    """Raises `BotError` if the file does not load, or cannot play these rules."""
    start = partial(BotProcess.start, file, LOAD_SECONDS, prints)
    first = await start()
    async with aclosing(BotPool(first, start)) as pool:
        first.check_rules(GAME, options)
        yield pool


@asynccontextmanager
async def loaded(
    entrants: Sequence[Entrant],
    options: Mapping[str, Any],
    prints: Mapping[Entrant, IO[bytes]],
    leave_out: Callable[[Entrant, BotError], None],
) -> AsyncIterator[dict[Entrant, BotPool]]:
    """A pool for each file that loads and can play these rules. Any other would only forfeit every game."""
    async with AsyncExitStack() as stack:
        pools = {}
        for each in entrants:
            try:
                if each.file:
                    pools[each] = await stack.enter_async_context(pool_of(each.file, options, prints.get(each)))
            except BotError as error:
                leave_out(each, error)
        yield pools
