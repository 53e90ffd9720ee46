"""Deals Walk the Dog challenges, and answers a room's questions about them."""

from collections.abc import Callable
from random import Random
from typing import Any

from shorewalk_protocol.errors import ErrorCode, refused_as
from shorewalk_protocol.walk_the_dog import Challenge, next_hint, solutions, solve
from shorewalk_protocol.walk_the_dog.search import conflict

from ..questions import Deal, Draft, NextHint, Verdict
from .generator import daily, deal

__all__ = ["ANSWERS", "daily", "deal"]


def _check(draft: Draft, share: float) -> Verdict:
    with refused_as(ErrorCode.BAD_OPTIONS):
        challenge = Challenge.parse(draft.challenge)
    found = tuple(park.placed for park in solutions(challenge))
    return str(challenge), found, solve(challenge).level if len(found) == 1 else None, conflict(challenge)


def _deal(question: Deal, share: float) -> str:
    return str(daily(question.level, question.day) if question.day else deal(question.level, Random()))


ANSWERS: dict[type, Callable[[Any, float], Any]] = {
    Draft: _check,
    Deal: _deal,
    NextHint: lambda question, share: next_hint(question.park),
}
