"""Walk the Dog: a logic puzzle in a park.

>>> challenge = Challenge.parse(".CRD./....W/..T../.D.../.B...")
>>> [park.pieces["red"] for park in solutions(challenge)]
[Placement(walker='c1', dog='d3')]
"""

from .booklet import BOOKLET
from .challenge import Challenge
from .grid import CELLS, LEASH_LENGTHS
from .park import Park
from .search import solutions
from .solver import Solving, next_hint, solve
from .wire import (
    LEVELS,
    PIECES,
    Level,
    Piece,
    Placement,
    Problem,
    PuzzleHint,
    Reason,
    Step,
    WalkTheDogOptions,
    WalkTheDogRecord,
    WalkTheDogView,
)

__all__ = [
    "BOOKLET",
    "CELLS",
    "LEASH_LENGTHS",
    "LEVELS",
    "PIECES",
    "Challenge",
    "Level",
    "Park",
    "Piece",
    "Placement",
    "Problem",
    "PuzzleHint",
    "Reason",
    "Solving",
    "Step",
    "WalkTheDogOptions",
    "WalkTheDogRecord",
    "WalkTheDogView",
    "next_hint",
    "solutions",
    "solve",
]
