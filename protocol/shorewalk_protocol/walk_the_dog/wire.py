"""Walk the Dog on the wire: options, view, actions, records and verdicts on drafts."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from ..wire import BaseAction, Depends, GameRecord, RoomView, Value

GAME = "walk-the-dog"
Piece = Literal["blue", "yellow", "red", "loose"]
Level = Literal["starter", "junior", "expert", "master"]
PIECES: tuple[Piece, ...] = ("blue", "yellow", "red", "loose")
LEVELS: tuple[Level, ...] = ("starter", "junior", "expert", "master")
LAST_STAGE = 3


class WalkTheDogOptions(Value, frozen=True):
    """Which challenge to solve: one of `number`, `level` and `challenge`. With `daily`, the level's of today.

    Today is the date in UTC, unless `day` gives the asker's own.
    """

    number: Annotated[int, Meta(ge=1, le=80)] | None = None
    level: Level | None = None
    challenge: str | None = None
    daily: bool = False
    day: date | None = None


class Placement(Value, frozen=True, kw_only=True):
    """Where a piece stands. The loose dog has no walker."""

    walker: str | None = None
    dog: str


class Problem(Value, frozen=True):
    """A broken rule (`A` or `E`) or a contradicted `clue`, and the cells where it happens.

    `A` names a dog and then its neighbour, and `E` the cell that is crossed. `clue` names the clue's cell and then,
    where the walker of that colour stands elsewhere, the walker's.
    """

    rule: Literal["A", "E", "clue"]
    cells: tuple[str, ...]


class Step(Value, frozen=True):
    """One change in the park: a piece put, or lifted where `placement` is null."""

    piece: Piece
    placement: Placement | None


class Reason(Value, frozen=True):
    """Why other ways to put a piece are ruled out: a `deduction`, and the `cells` or the `piece` that it points at.

    A deduction that looks ahead names the way that it `tried`, and the steps which that `forced`. The deduction
    `cases` says in `cases` why each of them fails, unless they are too many to follow.

    `because` shows the way from `tried` to the dead end. It has the plain reasons for each forced step, then that step
    as a `one-way` or a `last-place`, and at last the plain reasons for the dead end itself.
    """

    deduction: str
    cells: tuple[str, ...] = ()
    piece: Piece | None = None
    tried: Step | None = None
    forced: tuple[Step, ...] = ()
    cases: tuple["Reason", ...] = ()
    because: tuple["Reason", ...] = ()


class PuzzleHint(Value, frozen=True):
    """What the hints have said so far about the next step.

    `stage` 1 gives `cells`, where to look. Stage 2 adds why: the `deduction` (`one-way`, `last-place` or
    `wrong-piece`), the `piece` that it is about, and the `reasons` that rule out the rest. Stage 3 adds the piece's
    `placement`, or none where the piece is wrong and should be lifted.
    """

    stage: int
    cells: tuple[str, ...]
    deduction: str | None = None
    piece: Piece | None = None
    placement: Placement | None = None
    reasons: tuple[Reason, ...] = ()

    def up_to(self, stage: int) -> "PuzzleHint":
        """Return this hint without what comes after `stage`.

        >>> next_hint(Park.of(BOOKLET[1][1])).up_to(2).placement is None
        True
        """
        if stage == 1:
            return PuzzleHint(stage, self.cells)
        return replace(self, stage=stage, placement=self.placement if stage == LAST_STAGE else None)


class WalkTheDogView(RoomView, frozen=True, tag=GAME):
    """A Walk the Dog room.

    `leashes` lists each placed leash's cells, from walker to dog. `put_by` names the player who put each placed piece.
    `number` is its place in the booklet, `day` its date if it is a day's challenge, and `next` the booklet's
    next challenge that this room has not solved. `cleared_by` is the player who has reset the park, while `undo` can
    take that back and nobody else has moved a piece.
    """

    challenge: str
    level: Level | None
    number: int | None
    day: str | None
    next: int | None
    pieces: dict[Piece, Placement | None]
    leashes: dict[Piece, tuple[str, ...]]
    put_by: dict[Piece, str]
    problems: tuple[Problem, ...]
    hint: PuzzleHint | None
    cleared_by: str | None = None

    def may_move(self, seat: str | None) -> bool:
        """Whether this seat may move now. In a puzzle every seat may, until the challenge is solved.

        >>> room.view.may_move(room.seat)
        """
        return seat is not None and self.phase == "playing"


class WalkTheDogRecord(GameRecord, frozen=True, tag=GAME):
    """A solved challenge, the names of those who solved it, and the steps that they took."""

    challenge: str
    level: Level | None
    number: int | None
    solvers: tuple[str, ...]
    steps: tuple[Step, ...]


class Put(BaseAction, frozen=True, tag="put"):
    """Put a piece in the park, or move it."""

    depends_on = Depends.ROUND
    piece: Piece
    dog: str
    walker: str | None = None


class Lift(BaseAction, frozen=True, tag="lift"):
    """Take a piece out of the park."""

    depends_on = Depends.ROUND
    piece: Piece


class Undo(BaseAction, frozen=True, tag="undo"):
    """Take back my own last step, or anyone's reset."""

    depends_on = Depends.LAST_STEP


class Reset(BaseAction, frozen=True, tag="reset"):
    """Clear the park."""

    depends_on = Depends.PHASE
