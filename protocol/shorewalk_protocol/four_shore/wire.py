"""4 Shore on the wire: options, view, actions, records and the engine's verdicts."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from ..errors import Illegal
from ..wire import BaseAction, Depends, GameRecord, Member, RoomView, Value
from .coach import Clue, Exercise, Mistake
from .position import Creature, Position, Result
from .rules import WAVES, WINDLESS, Rules

GAME = "four-shore"
BotLevel = Literal["beginner", "easy", "medium", "hard", "perfect"]
BOT_LEVELS: tuple[BotLevel, ...] = ("beginner", "easy", "medium", "hard", "perfect")
OfferKind = Literal["takeback", "draw", "rematch"]
Outcome = Literal["win", "draw", "loss", "unknown"]
Moves = Annotated[tuple[str, ...], Meta(max_length=100)]

_YEAR = 365 * 24 * 3600


class ClockOptions(Value, frozen=True):
    """Each side's time for the whole game, and what each move adds, in seconds."""

    seconds: Annotated[float, Meta(ge=1, le=_YEAR)]
    increment: Annotated[float, Meta(ge=0, le=_YEAR)] = 0


class FourShoreOptions(Value, frozen=True):
    """How a table plays 4 Shore. `area`, `line`, `waves`, `diagonals` and `line_loses` belong to Flotsam.

    With `early_move`, whoever starts has the `turn` while the other seat is still empty.
    `exercise` is a number in the booklet, and needs no other option.
    """

    rules: Literal["waves", "windless", "flotsam"] = "waves"
    area: str | None = None
    line: int | None = None
    waves: bool | None = None
    diagonals: bool | None = None
    line_loses: bool | None = None
    clock: ClockOptions | None = None
    starts: Creature | None = None
    opening: Moves = ()
    free_takebacks: bool = False
    hints: bool = False
    early_move: bool = False
    exercise: int | None = None

    def to_rules(self) -> Rules:
        """Return the rules that these options describe. Raises `Illegal` if they describe none.

        >>> FourShoreOptions(rules="flotsam", area="7x6").to_rules().columns
        7
        """
        house = (self.area, self.line, self.waves, self.diagonals, self.line_loses)
        if self.rules == "flotsam":
            return _flotsam(*house)
        if house != (None,) * 5:
            raise Illegal('An area and house rules need "rules": "flotsam".', "needs-flotsam")
        return WAVES if self.rules == "waves" else WINDLESS

    def of_the_game(self) -> "FourShoreOptions":
        """Return the options that a record keeps: the rules in full and the clock, but no hints, takebacks or opening.

        >>> FourShoreOptions(rules="windless", hints=True).of_the_game() == FourShoreOptions(rules="windless")
        True
        """
        if self.rules != "flotsam":
            return FourShoreOptions(self.rules, clock=self.clock)
        rules = self.to_rules()
        return FourShoreOptions(
            self.rules, rules.area, rules.line, rules.waves, rules.diagonals, rules.line_loses, self.clock
        )


@lru_cache(maxsize=256)
def _flotsam(
    area: str | None, line: int | None, waves: bool | None, diagonals: bool | None, line_loses: bool | None
) -> Rules:
    return Rules(
        WAVES.area if area is None else area,
        WAVES.line if line is None else line,
        waves is not False,
        diagonals is not False,
        line_loses is True,
    )


class Offer(Value, frozen=True):
    """A question that waits for the other side's answer."""

    what: OfferKind
    by: Creature


class Clock(Value, frozen=True):
    """Each side's milliseconds left at `since`, which is in milliseconds since 1970 by the server's clock."""

    starfish: int
    crab: int
    running: Creature | None
    since: int

    def left(self, creature: str, now: int) -> int:
        """Return the milliseconds that a side has left at the server's time `now`.

        >>> Clock(starfish=60_000, crab=60_000, running="crab", since=0).left("crab", now=1500)
        58500
        """
        left = self.starfish if creature == "starfish" else self.crab
        # A running clock never shows zero. The server does not count its own downtime, so only it knows when time is
        # up.
        return max(1, left - max(0, now - self.since)) if self.running == creature else left


class Advice(Value, frozen=True):
    """The cell that a hint suggested to the side on turn."""

    cell: str
    to: Creature


class FourShoreView(RoomView, frozen=True, tag=GAME):
    """A 4 Shore room. `line` holds the cells of the line that ended the game.

    `played_by` holds the two who finished the game, in the seats that they had, once others have taken those seats.
    `withdrawn` is the last offer, if whoever made it withdrew it and nobody has moved since.
    """

    options: FourShoreOptions
    area: str
    first: Creature
    turn: Creature | None
    moves: tuple[str, ...]
    legal: tuple[str, ...]
    result: Result | None
    line: tuple[str, ...]
    offer: Offer | None
    clock: Clock | None
    hint: Advice | None
    played_by: tuple[Member, ...] = ()
    withdrawn: Offer | None = None
    exercise: Exercise | None = None
    clue: Clue | None = None

    @property
    def position(self) -> Position:
        """The beach, to try moves on."""
        return Position.start(self.options.to_rules(), self.moves, self.first)

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()


class FourShoreRecord(GameRecord, frozen=True, tag=GAME):
    """A finished game of 4 Shore. `starfish` and `crab` are the players' names.

    `result` is how it ended on the board. `ruling` is what its tournament counts instead, as after a correction.
    """

    options: FourShoreOptions
    starfish: str
    crab: str
    first: Creature
    moves: tuple[str, ...]
    result: Result
    ruling: Result | None = None


class MoveValue(Value, frozen=True):
    """What a move leads to for the player who makes it. `plies` counts the moves left, this one included."""

    outcome: Outcome
    plies: int | None


class Turning(Value, frozen=True):
    """A move that worsened its player's outcome with best play.

    `move` counts from 1. Its player `had` one outcome, and was `left` with a worse one. `held` lists the cells that
    would have kept the better one.
    """

    move: int
    cell: str
    had: Outcome
    left: Outcome
    held: tuple[str, ...]


class OwnMistake(Value, frozen=True):
    """A mistake in the record `number` of `room`. `moves` end with it."""

    room: str
    number: int
    options: FourShoreOptions
    first: Creature
    moves: tuple[str, ...]
    mistake: Mistake


class Place(BaseAction, frozen=True, tag="place"):
    """Put a piece on a cell. With waves, a column letter will do."""

    depends_on = Depends.POSITION
    cell: str


class Resign(BaseAction, frozen=True, tag="resign"):
    """Give the game to the other side."""

    depends_on = Depends.ROUND

    @staticmethod
    def is_prompted_by(view: RoomView, seat: str | None) -> bool:
        return isinstance(view, FourShoreView) and view.phase == "playing"


class Ask(BaseAction, frozen=True, tag="ask"):
    """Offer a takeback, a draw or a rematch."""

    depends_on = Depends.POSITION
    what: OfferKind

    @staticmethod
    def is_prompted_by(view: RoomView, seat: str | None) -> bool:
        # In any other view the opponent is about to move, so a program that asks cannot be reacting to that view.
        return isinstance(view, FourShoreView) and (view.phase == "over" or view.waits_for(seat))


class Answer(BaseAction, frozen=True, tag="answer"):
    """Accept or decline the other side's offer."""

    depends_on = Depends.OFFER
    yes: bool

    @staticmethod
    def is_prompted_by(view: RoomView, seat: str | None) -> bool:
        return isinstance(view, FourShoreView) and view.offer is not None and view.offer.by != seat


class WithdrawOffer(BaseAction, frozen=True, tag="withdraw-offer"):
    """Take back my own offer before it is answered."""

    depends_on = Depends.OFFER

    @staticmethod
    def is_prompted_by(view: RoomView, seat: str | None) -> bool:
        return isinstance(view, FourShoreView) and view.offer is not None and view.offer.by == seat


class Arrange(BaseAction, frozen=True, tag="arrange"):
    """Set up the next game: which members play which creature, and who starts. What is left out stays."""

    depends_on = Depends.POSITION
    starfish: str | None = None
    crab: str | None = None
    starts: Creature | None = None


class AddBot(BaseAction, frozen=True, tag="add-bot"):
    """The host seats a house bot."""

    level: BotLevel
