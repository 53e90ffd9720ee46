"""What 4 Shore asks of its engine."""

from shorewalk_protocol.four_shore.rules import Rules
from shorewalk_protocol.four_shore.wire import BotLevel, MoveValue, Turning

from ...documents.questions import Question

HINT_SECONDS = 1.5


class BotMove(Question[str], frozen=True):
    rules: Rules
    moves: tuple[str, ...]
    level: BotLevel
    seconds: float
    room: str

    @property
    def search_seconds(self) -> float:
        # The other levels look only a few moves ahead.
        return self.seconds if self.level == "perfect" else 0

    @property
    def kind(self) -> str:
        return self.level

    @property
    def turn_in(self) -> str:
        return self.room


class BestMove(Question[str], frozen=True):
    rules: Rules
    moves: tuple[str, ...]

    @property
    def search_seconds(self) -> float:
        return HINT_SECONDS


class MoveValues(Question[dict[str, MoveValue]], frozen=True):
    rules: Rules
    moves: tuple[str, ...]


class Turnings(Question[tuple[tuple[Turning, ...], int]], frozen=True):
    rules: Rules
    moves: tuple[str, ...]
