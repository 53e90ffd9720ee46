"""4 Shore: four in a row on a beach.

>>> position = Position.start().play("c").play("c")
>>> position.moves, position.turn
(('c1', 'c2'), 'starfish')
"""

from .coach import Clue, Exercise, Merit, Mistake
from .position import Creature, Position, Result, other
from .rules import WAVES, WINDLESS, Rules
from .wire import (
    BOT_LEVELS,
    Advice,
    Clock,
    ClockOptions,
    FourShoreOptions,
    FourShoreRecord,
    FourShoreView,
    MoveValue,
    Offer,
    OwnMistake,
    Turning,
)

__all__ = [
    "BOT_LEVELS",
    "WAVES",
    "WINDLESS",
    "Advice",
    "Clock",
    "ClockOptions",
    "Clue",
    "Creature",
    "Exercise",
    "FourShoreOptions",
    "FourShoreRecord",
    "FourShoreView",
    "Merit",
    "Mistake",
    "MoveValue",
    "Offer",
    "OwnMistake",
    "Position",
    "Result",
    "Rules",
    "Turning",
    "other",
]
