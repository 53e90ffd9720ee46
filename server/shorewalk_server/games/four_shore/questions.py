"""What 4 Shore asks of its engine."""

from shorewalk_protocol.four_shore.coach import Clue, Merit, Mistake
from shorewalk_protocol.four_shore.position import Position
from shorewalk_protocol.four_shore.rules import Rules
from shorewalk_protocol.four_shore.wire import BotLevel, MoveValue, Outcome, Turning

from ...runtime.documents.questions import AnswerT, Question

HINT_SECONDS = 1.5


class _AboutPosition(Question[AnswerT], frozen=True):
    rules: Rules
    moves: tuple[str, ...]

    @property
    def position(self) -> Position:
        return Position.start(self.rules, self.moves)


class BotMove(_AboutPosition[str], frozen=True):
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


class BestMove(_AboutPosition[str], frozen=True):
    @property
    def search_seconds(self) -> float:
        return HINT_SECONDS


class MoveValues(_AboutPosition[dict[str, MoveValue]], frozen=True):
    """What each legal move leads to, for the request `analyse`."""


class Turnings(_AboutPosition[tuple[tuple[Turning, ...], int, Outcome, Outcome]], frozen=True):
    """The moves that changed the game's outcome, for an exact `review`."""


class Coaching(_AboutPosition[tuple[tuple[Mistake, ...], tuple[Merit, ...]]], frozen=True):
    """The game's mistakes and merits, for `review` and for a person's list of mistakes."""


class LastMistake(_AboutPosition[Mistake | None], frozen=True):
    """The mistake that the last move was, if any, for `try-again`."""


class Defence(_AboutPosition[tuple[str, bool]], frozen=True):
    """In an exercise: the house's cell, and whether the other side still wins in the moves that it has left."""

    moves_left: int
    room: str

    @property
    def turn_in(self) -> str:
        return self.room


class Explanation(_AboutPosition[tuple[str, Clue]], frozen=True):
    """In an exercise: the cell, and the hints that lead up to it."""

    moves_left: int
