"""4 Shore: four in a row on a beach.

>>> position = Position.start().play("c").play("c")
>>> position.moves, position.turn
(('c1', 'c2'), 'starfish')
"""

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
    Turning,
)

__all__ = [
    "BOT_LEVELS",
    "WAVES",
    "WINDLESS",
    "Advice",
    "Clock",
    "ClockOptions",
    "Creature",
    "FourShoreOptions",
    "FourShoreRecord",
    "FourShoreView",
    "MoveValue",
    "Offer",
    "Position",
    "Result",
    "Rules",
    "Turning",
    "other",
]
