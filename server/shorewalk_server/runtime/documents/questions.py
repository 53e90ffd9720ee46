"""How a pure step gets an engine's help.

A step that needs an answer raises `Unanswered`. The hub puts the question to a worker, and runs the step again with
the answer. So receipts and permissions are checked before any engine works, and no room is locked while one does.
"""

from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

AnswerT = TypeVar("AnswerT")


class Question(Struct, Generic[AnswerT], frozen=True):
    """A hashable value. The same room must lead to an equal question each time that it is stepped."""

    @property
    def search_seconds(self) -> float:
        """The time that its search would use up, and can do with less of. 0 where the work ends soon by itself."""
        return 0

    @property
    def kind(self) -> str:
        """Questions of one kind take about equally long."""
        return type(self).__name__

    @property
    def turn_in(self) -> str | None:
        """The room, if the answer is a house bot's move there."""
        return None


class Unanswered(Exception):
    def __init__(self, question: Question[Any]) -> None:
        self.question = question


class Engines(Protocol):
    async def ask(self, question: Question[AnswerT], address: str = "", *, analysis: bool = False) -> AnswerT:
        """An engine's answer. An `analysis` holds up no game, and so gives way to those that do.

        Its time counts against `address`. Work that the server finds by itself, as after a restart, has none.
        """
