"""Openings, so that bots that never vary still play different games."""

from collections.abc import Awaitable, Callable, Iterable
from itertools import cycle, islice
from random import Random

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import WAVES, MoveValue, Position, Rules

Opening = tuple[str, ...]
Analyse = Callable[[Iterable[str]], Awaitable[dict[str, MoveValue]]]

# After so many tries in a row that bring nothing new, the openings that were found are used again.
_TRIES = 200


def usual_length(rules: Rules) -> int:
    # With waves there are only 16 even openings of two moves.
    return 4 if rules == WAVES else 2


async def draw_openings(rules: Rules, length: int, count: int, random: Random, analyse: Analyse) -> list[Opening]:
    """Random openings, all different where there are enough. None leaves a win in one move.

    On the standard beach with waves, where the engine can tell at once, each is also a draw under perfect play.
    """
    if length == 0:
        return [()] * count
    found: dict[str, Opening] = {}
    values: dict[str, dict[str, MoveValue]] = {}
    tries = 0
    while len(found) < count and tries < _TRIES:
        tries += 1
        before = Position.start(rules)
        while len(before.moves) < length - 1 and before.legal:
            before = before.play(random.choice(before.legal))
        ends = [after for after in map(before.play, before.legal) if str(after) not in found and is_quiet(after)]
        if ends and rules == WAVES:
            worth = values[str(before)] = values.get(str(before)) or await analyse(before.moves)
            ends = [after for after in ends if worth[after.moves[-1]].outcome == "draw"]
        if ends:
            chosen, tries = random.choice(ends), 0
            found[str(chosen)] = chosen.moves
    if not found:
        raise ShorewalkError(f"No fair opening of {length} moves was found for these rules. Try a smaller --opening.")
    return list(islice(cycle(found.values()), count))


def is_quiet(position: Position) -> bool:
    results = (position.play(cell).result for cell in position.legal)
    return position.result is None and not any(result and result.winner == position.turn for result in results)
