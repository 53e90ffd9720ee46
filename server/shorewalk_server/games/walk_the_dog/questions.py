"""What Walk the Dog asks of its engine."""

from shorewalk_protocol.walk_the_dog import Level, Park, Piece, Placement, PuzzleHint

from ...runtime.documents.questions import Question

Verdict = tuple[str, tuple[dict[Piece, Placement], ...], Level | None, tuple[str, ...]]


class Draft(Question[Verdict], frozen=True):
    """Check a draft. The answer is its normal spelling, up to two solutions, its level, and any conflict."""

    challenge: str


class Deal(Question[str], frozen=True):
    """A fresh challenge or, given a date, that day's."""

    level: Level
    day: str | None = None


class NextHint(Question[PuzzleHint], frozen=True):
    """The hint for this park, with all of its stages."""

    park: Park
