"""Minimax with alpha-beta pruning, on the rules library. It plays any rules: the library knows what ends a game."""

import math
import random

from shorewalk_protocol.four_shore import FourShoreView, Position

# The search goes as deep as it can without having more than about this many games to look at.
GAMES = 50_000


def choose(view: FourShoreView) -> str:
    position = view.position
    depth = max(2, int(math.log(GAMES, max(2, len(view.legal)))))
    best, best_worth = view.legal[0], -math.inf
    # The first of several equally good moves is chosen, so the middle ones are tried first.
    for cell in sorted(view.legal, key=lambda cell: off_centre(position, cell) + random.random()):
        worth = worth_of(position, cell, depth, best_worth, math.inf)
        if worth > best_worth:
            best, best_worth = cell, worth
    return best


def worth_of(position: Position, cell: str, depth: int, low: float, high: float) -> float:
    """What a move is worth to the player who makes it: above 0 for a win, and more the sooner it comes.

    The caller needs the exact worth only if it lies between `low` and `high`.
    """
    after = position.play(cell)
    if after.result and after.result.winner:
        return depth if after.result.winner == position.turn else -depth
    if after.result or depth == 1:
        return 0
    for reply in after.legal:
        high = min(high, -worth_of(after, reply, depth - 1, -high, -low))
        if high <= low:
            break
    return high


def off_centre(position: Position, cell: str) -> float:
    column, row = ord(cell[0]) - ord("a"), int(cell[1:]) - 1
    return math.dist((column, row), ((position.rules.columns - 1) / 2, (position.rules.rows - 1) / 2))
