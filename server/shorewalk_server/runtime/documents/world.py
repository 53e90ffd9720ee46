"""All that a step knows beyond its document and its command."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from msgspec import Struct

from shorewalk_protocol.codes import CODES, spell_code

from ...limits import Limits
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
    limits: Limits

    def ask(self, question: Question[AnswerT]) -> AnswerT:
        if question not in self.answers:
            raise Unanswered(question)
        return cast(AnswerT, self.answers[question])

    def new_code(self) -> str:
        return spell_code(self.roll(CODES))

    def is_before(self, end: int, period: int) -> bool:
        """Whether a period that lasts until the time of day `end` is still running."""
        # An end that is too far off was set while the clock was wrong, and would otherwise be years in coming.
        return 0 < end - self.now <= 2 * period
