"""A Walk the Dog table, as it is stored."""

from functools import cached_property

from msgspec import Struct, field

from shorewalk_protocol.walk_the_dog import Challenge, Level, Park, Piece, Placement, PuzzleHint, Step
from shorewalk_protocol.walk_the_dog.wire import GAME


class PlacedPiece(Struct, frozen=True, array_like=True):
    """Where a piece stands, and who put it there."""

    walker: str | None
    dog: str
    by: str

    @property
    def placement(self) -> Placement:
        return Placement(walker=self.walker, dog=self.dog)


class Change(Struct, frozen=True, array_like=True):
    """A step that can still be undone: how its pieces stood before and after. A reset has no `player`."""

    player: str | None
    before: dict[Piece, PlacedPiece | None]
    after: PlacedPiece | None


class CompactStep(Struct, frozen=True, array_like=True):
    """A `Step` in a third of the bytes. A lift has no dog."""

    piece: Piece
    walker: str | None = None
    dog: str | None = None

    @property
    def step(self) -> Step:
        return Step(self.piece, Placement(walker=self.walker, dog=self.dog) if self.dog else None)


class WalkTheDogTable(Struct, frozen=True, omit_defaults=True, dict=True, tag_field="game", tag=GAME):
    """A puzzle. `steps` lead from the empty park to `pieces`, for the record. `solvers` have put a piece.

    `hint` holds every stage, and its `stage` says how much of it the room has been shown.
    """

    challenge: str
    level: Level | None = None
    number: int | None = None
    day: str | None = None
    pieces: dict[Piece, PlacedPiece] = {}
    changes: tuple[Change, ...] = ()
    steps: tuple[CompactStep, ...] = field(default=(), name="trail")
    solvers: tuple[str, ...] = ()
    hint: PuzzleHint | None = None
    # The version in which a piece last moved, and in which each player's own steps last changed ("" for the resets).
    changed_at: int = 0
    undo_changed_at: dict[str, int] = {}
    # The challenge was given by its letters, and not dealt.
    own: bool = False
    # Who has reset the park, until that is undone or someone else moves a piece.
    cleared_by: str | None = None

    @cached_property
    def park(self) -> Park:
        challenge = Challenge(self.challenge.replace("/", ""))
        return Park.of(challenge, {piece: placed.placement for piece, placed in self.pieces.items()})
