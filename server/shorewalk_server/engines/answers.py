"""Which engine answers which question. A worker process imports this; the server does not."""

import random
from collections.abc import Callable
from typing import Any

from shorewalk_protocol.four_shore import Position

from ..documents.questions import Question
from ..rooms.four_shore.questions import BestMove, BotMove, MoveValues, Turnings
from .four_shore import advise, analyse, choose, review
from .walk_the_dog import ANSWERS as PUZZLE_ANSWERS

ANALYSIS_SECONDS = 4.5

_random = random.Random()


def _position(question: BotMove | BestMove | MoveValues | Turnings) -> Position:
    return Position.start(question.rules, question.moves)


_SEARCHES: dict[type, Callable[[Any, float], Any]] = {
    BotMove: lambda question, share: choose(_position(question), question.level, question.seconds * share, _random),
    BestMove: lambda question, share: advise(_position(question), question.search_seconds * share),
    MoveValues: lambda question, share: analyse(_position(question), ANALYSIS_SECONDS * share),
    Turnings: lambda question, share: review(_position(question), ANALYSIS_SECONDS * share),
}


def answer(question: Question[Any], share: float = 1) -> Any:
    """A search takes at most `share` of its usual time."""
    if search := _SEARCHES.get(type(question)):
        return search(question, share)
    return PUZZLE_ANSWERS[type(question)](question)
