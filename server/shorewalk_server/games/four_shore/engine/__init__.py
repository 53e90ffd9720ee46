"""The 4 Shore engine. Each function thinks for about `seconds` at most, by the wall clock. See docs/engine.md."""

from collections.abc import Callable
from random import Random
from typing import Any

from ..questions import BestMove, BotMove, MoveValues, Turnings
from .bots import advise, choose
from .verdicts import analyse, judge_game

__all__ = ["ANSWERS", "advise", "analyse", "choose"]

ANALYSIS_SECONDS = 4.5

ANSWERS: dict[type, Callable[[Any, float], Any]] = {
    BotMove: lambda question, share: choose(question.position, question.level, question.seconds * share, Random()),
    BestMove: lambda question, share: advise(question.position, question.search_seconds * share),
    MoveValues: lambda question, share: analyse(question.position, ANALYSIS_SECONDS * share),
    Turnings: lambda question, share: judge_game(question.position, ANALYSIS_SECONDS * share),
}
