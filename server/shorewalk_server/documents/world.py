"""All that a step knows beyond its room and its command."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from msgspec import Struct

from shorewalk_protocol.codes import CODES, spell_code

from .questions import AnswerT, Question, Unanswered


class World(Struct, frozen=True):
    """Both times are in milliseconds.

    `now` counts from 1970. `uptime` counts only while the server was serving, and game clocks run on it, so that an
    outage is charged to no one. `roll(n)` is a secret random number below n.
    """

    now: int
    uptime: int
    roll: Callable[[int], int]
    answers: Mapping[Question[Any], Any]
    most_members: float

    def ask(self, question: Question[AnswerT]) -> AnswerT:
        if question not in self.answers:
            raise Unanswered(question)
        return cast(AnswerT, self.answers[question])

    def new_code(self) -> str:
        return spell_code(self.roll(CODES))
