"""How a pure step gets an engine's help.

A step that needs an answer raises `Unanswered`. The runner puts the question to a worker, and runs the step again with
the answer. So receipts and permissions are checked before any engine works, and no room is locked while one does.
"""

from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

AnswerT = TypeVar("AnswerT")


class Question(Struct, Generic[AnswerT], frozen=True):
    """A question for an engine. It is hashable, and stepping the same room again must lead to an equal one."""

    @property
    def search_seconds(self) -> float:
        """The seconds that its search wants, and which may be cut short. 0 if the work ends soon by itself."""
        return 0

    @property
    def kind(self) -> str:
        """Questions of one kind take about equally long."""
        return type(self).__name__

    @property
    def turn_in(self) -> str | None:
        """The id of the room, if the answer is a house bot's move there."""
        return None


class Unanswered(Exception):
    def __init__(self, question: Question[Any]) -> None:
        self.question = question


class Engines(Protocol):
    async def ask(self, question: Question[AnswerT], address: str = "", *, analysis: bool = False) -> AnswerT:
        """Get an engine's answer. No game waits for an `analysis`, so it gives way to the other questions.

        Its time counts against `address`. Work that the server finds by itself, as after a restart, has none.
        """
