"""What the messages of every game have in common."""

from enum import StrEnum
from typing import Any, ClassVar, Literal

from msgspec import Struct

Phase = Literal["waiting", "playing", "over"]
TableKind = Literal["tournament", "challenge", "puzzle"]


class Value(Struct, frozen=True, omit_defaults=True):
    """An immutable part of a message. A field that holds its default is left out on the wire."""


class Tagged(Value, frozen=True, tag_field="type"):
    """A value that says in `type` what it is."""


class Member(Value, frozen=True):
    """Someone who belongs to a room, with or without a seat. Only a house bot has a `level`.

    `shown` is the name to show, where that is not `name`: a second Sam is "Sam 2". `card` marks someone whom
    the club's host made with `add-members`.
    """

    player: str
    name: str
    seat: str | None
    bot: bool = False
    level: str | None = None
    shown: str | None = None
    card: bool = False


class Tally(Value, frozen=True):
    """The games between the two who are seated now: how many each seat's player has won, and how many were drawn."""

    wins: dict[str, int]
    draws: int


class Score(Value, frozen=True):
    """A room's running score: games won by each member, games drawn, and the booklet's challenges solved.

    `dailies` are the last few challenges of a day that were solved, each like `2026-12-25 junior`. `between` is
    there once the two who are seated have finished a game against each other. A house bot counts by its level.
    """

    wins: dict[str, int]
    draws: int
    solved: tuple[int, ...]
    dailies: tuple[str, ...] = ()
    between: Tally | None = None


class Claim(Value, frozen=True):
    """`player` says that they are the member `of`, on a device that has lost its token."""

    player: str
    of: str


class Unfinished(Value, frozen=True):
    """A challenge that was put away with pieces `placed`. A `switch` to this `game` and `options` resumes it."""

    game: str
    options: dict[str, Any]
    placed: int


class Declination(Value, frozen=True):
    """The `name` of a bot that has left by `decline`, and its `reason`. A later server may add reasons."""

    name: str
    reason: str


class AtClub(Value, frozen=True):
    """The club whose table this is, by its `room` and `name`. Nothing more is played at one that is `closed`.

    `ruling` says that the result was not played out: it is `decision`, `forfeit` or `cancelled`.
    """

    room: str
    kind: TableKind
    name: str | None
    hints: bool
    closed: bool = False
    ruling: str | None = None

    @property
    def may_be_watched(self) -> bool:
        """Whether others may look on. A puzzle's table is hidden until it is closed, so that nobody can copy it."""
        return self.kind != "puzzle" or self.closed


class _OptionalViewFields(Value, frozen=True, kw_only=True):
    unfinished: tuple[Unfinished, ...] = ()
    knocks: int = 0
    declined: Declination | None = None
    club: AtClub | None = None


class RoomView(_OptionalViewFields, frozen=True, tag_field="game"):
    """What everyone in a room sees, whatever the game.

    `round` rises whenever a new game or challenge is set up. `records` is the number of the last finished game.
    `unfinished` lists what the room has put away, the latest first. `knocks` counts those who ask to come back in.
    `declined` stays until the seats change or another round begins.
    """

    phase: Phase
    members: tuple[Member, ...]
    host: str
    locked: bool
    claims: tuple[Claim, ...]
    score: Score
    round: int
    records: int

    def waits_for(self, seat: str | None) -> bool:
        """Whether the others are waiting for this seat to move. That is never so in a game without a `turn` field.

        >>> [each.name for each in room.view.members if room.view.waits_for(each.seat)]
        """
        return seat is not None and seat == getattr(self, "turn", None)

    def may_move(self, seat: str | None) -> bool:
        """Whether this seat may move now.

        >>> room.view.may_move(room.seat)
        """
        return self.waits_for(seat)


class GameRecord(Value, frozen=True, tag_field="game"):
    """A finished game. `finished` is in milliseconds since 1970, and null where an imported text gave no date."""

    finished: int | None


class Depends(StrEnum):
    """What must still be as the view of an act's `version` showed it. Otherwise the act is refused as `stale`."""

    # Clients send no `version`. One that is sent anyway counts as for POSITION.
    NOTHING = "nothing"
    # No other game or challenge has begun. In a club: its host has started no other tournament, round or puzzle.
    ROUND = "round"
    # The round, and the moves of a game that is played in turns. A partner's puzzle piece is no such move.
    POSITION = "position"
    # The round, and whether it is over.
    PHASE = "phase"
    # The offer that is open now.
    OFFER = "offer"
    # The position, and the claim that is answered.
    CLAIM = "claim"
    # The round, and which step an undo takes back.
    LAST_STEP = "last-step"


class BaseAction(Tagged, frozen=True):
    """What an `act` carries."""

    depends_on: ClassVar[Depends] = Depends.NOTHING

    @staticmethod
    def is_prompted_by(view: Any, seat: str | None) -> bool:
        """Whether this view can be what the sender reacts to.

        A program may answer, ask or resign without looking at the room first. The last view that it was given then
        says nothing about what it means, and the library sends no `version`.
        """
        return True


class Hint(BaseAction, frozen=True, tag="hint"):
    """Ask for a hint, which the whole room sees."""

    depends_on = Depends.POSITION
