"""The field in which a command is typed."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.suggester import Suggester
from textual.widgets import Input

Completions = Callable[[str], list[str]]


class CommandLine(Input):
    """Up and Down go through `history`. The first completion is shown in grey, and Tab goes through them all."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(-1)"),
        Binding("down", "recall(1)"),
        Binding("tab", "complete"),
    ]

    def __init__(self, history: Sequence[str], completions: Completions) -> None:
        super().__init__(compact=True, suggester=_FirstCompletion(completions))
        self._completions = completions
        # The last is the new line.
        self._recalled, self._place = [*history, ""], len(history)
        self._offered: list[str] = []

    def action_recall(self, by: int) -> None:
        self._recalled[self._place] = self.value
        self._place = min(max(self._place + by, 0), len(self._recalled) - 1)
        self._put(self._recalled[self._place])

    def action_complete(self) -> None:
        if self.value in self._offered:
            self._put(self._offered[(self._offered.index(self.value) + 1) % len(self._offered)])
            return
        self._offered = self._completions(self.value)
        if self._offered:
            self._put(next((line for line in self._offered if line != self.value), self.value))

    def _put(self, line: str) -> None:
        self.value = line
        self.cursor_position = len(line)


class _FirstCompletion(Suggester):
    def __init__(self, completions: Completions) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._completions = completions

    async def get_suggestion(self, value: str) -> str | None:
        # One letter is a column more often than the start of a command.
        return next(iter(self._completions(value)), None) if len(value) > 1 else None
