"""Chooses the booklet's challenges. Run as a module, it prints the protocol's `walk_the_dog/booklet.py`."""

from collections import Counter
from random import Random

from shorewalk_protocol.walk_the_dog import LEVELS, Challenge, Level, solutions, solve
from shorewalk_protocol.walk_the_dog.grid import SIZE

from .generator import colours, deal

PER_LEVEL = 20
CANDIDATES_PER_PLACE = 8

_MODULE = '''\
"""Shorewalk's booklet: the level and the letters of each challenge, by its number. `make booklet` writes this file."""

from .wire import Level

BOOKLET: dict[int, tuple[Level, str]] = {{
{}}}
'''


def difficulty(challenge: Challenge) -> tuple[int, int, int, int]:
    """Harder means a higher level, then more tries, then fewer clues and colours, then more reasons to follow."""
    solving = solve(challenge)
    reasons = sum(len(hint.reasons) for hint in solving.hints)
    return LEVELS.index(solving.level), solving.tries, -len(challenge.clues) - colours(challenge), reasons


def choose(level: Level) -> list[Challenge]:
    """Sort a pile by difficulty, cut it into one band for each place, and take the most novel of each band."""
    chance = Random(f"booklet {level}")
    dealt = [deal(level, chance) for _ in range(PER_LEVEL * CANDIDATES_PER_PLACE)]
    pile = sorted({_likeness(challenge): challenge for challenge in dealt}.values(), key=difficulty)
    chosen, seen = [], Counter[str]()
    for place in range(PER_LEVEL):
        band = pile[place * len(pile) // PER_LEVEL : (place + 1) * len(pile) // PER_LEVEL]
        chosen.append(min(band, key=lambda challenge: sum(seen[trait] for trait in _traits(challenge))))
        seen.update(_traits(chosen[-1]))
    return chosen


def module_text() -> str:
    challenges = [(level, challenge) for level in LEVELS for challenge in choose(level)]
    lines = [f'    {number}: ("{level}", "{challenge}"),\n' for number, (level, challenge) in enumerate(challenges, 1)]
    return _MODULE.format("".join(lines))


def _traits(challenge: Challenge) -> tuple[str, str]:
    tree = "no tree" if challenge.tree is None else "tree alone"
    for path in solutions(challenge)[0].leashes.values():
        if challenge.tree in path:
            tree = "tree passed" if path[0][0] == path[-1][0] or path[0][1] == path[-1][1] else "tree rounded"
    return f"{len(challenge.cats)} cats", tree


def _likeness(challenge: Challenge) -> str:
    """A key that is the same for two challenges if one is the other turned or mirrored."""
    rows, spellings = str(challenge).split("/"), []
    for _ in range(4):
        rows = ["".join(row[column] for row in reversed(rows)) for column in range(SIZE)]
        spellings += ["".join(rows), "".join(reversed(rows))]
    return min(spellings)


if __name__ == "__main__":
    print(module_text(), end="")
