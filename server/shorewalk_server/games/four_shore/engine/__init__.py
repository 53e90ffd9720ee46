"""The 4 Shore engine. Each function thinks for about `seconds` at most, by the wall clock. See docs/engine.md."""

from collections.abc import Callable
from random import Random
from typing import Any

from ..questions import BestMove, BotMove, Coaching, Defence, Explanation, LastMistake, MoveValues, Turnings
from .bots import advise, choose
from .coach import coach, last_mistake
from .exercises import defend, explain, solve
from .verdicts import analyse, judge_game

__all__ = ["ANALYSIS_SECONDS", "ANSWERS", "advise", "analyse", "choose", "coach", "judge_game", "solve"]

ANALYSIS_SECONDS = 4.5

ANSWERS: dict[type, Callable[[Any, float], Any]] = {
    BotMove: lambda question, share: choose(question.position, question.level, question.seconds * share, Random()),
    BestMove: lambda question, share: advise(question.position, question.search_seconds * share),
    MoveValues: lambda question, share: analyse(question.position, ANALYSIS_SECONDS * share),
    Turnings: lambda question, share: judge_game(question.position, ANALYSIS_SECONDS * share),
    Coaching: lambda question, share: coach(question.position),
    LastMistake: lambda question, share: last_mistake(question.position),
    Defence: lambda question, share: defend(question.position, question.moves_left),
    Explanation: lambda question, share: explain(question.position, question.moves_left),
}
