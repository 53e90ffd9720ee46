"""A club on the wire: its view, its tournaments and its actions."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from ..definition import RoomDefinition
from ..four_shore import wire as four_shore
from ..four_shore.position import Result
from ..walk_the_dog import wire as walk_the_dog
from ..wire import BaseAction, Depends, RoomView, TableKind, Value

GAME = "club"
System = Literal["round-robin", "swiss"]
MOST_SWISS_ROUNDS = 20


class ClubOptions(Value, frozen=True):
    """A new club's name, and whether its tables may give hints."""

    name: str | None = None
    hints: bool = True


class ListedGame(Value, frozen=True, tag_field="game", tag=four_shore.GAME):
    """One of a club's 4 Shore tables. `by` is the player who made the challenge."""

    room: str
    kind: TableKind
    starfish: str
    crab: str
    result: Result | None
    by: str | None = None

    @property
    def players(self) -> tuple[str, ...]:
        """The starfish's player and the crab's."""
        return self.starfish, self.crab

    @property
    def over(self) -> bool:
        """Whether the game has a result."""
        return self.result is not None


class ListedPuzzle(Value, frozen=True, tag_field="game", tag=walk_the_dog.GAME):
    """One of a club's Walk the Dog tables. `placed` counts the pieces in the park."""

    room: str
    kind: TableKind
    players: tuple[str, ...]
    placed: int
    solved: bool
    by: str | None = None

    @property
    def over(self) -> bool:
        """Whether the challenge is solved."""
        return self.solved


class StandingsRow(Value, frozen=True):
    """One player's line in a tournament's standings. `shown` is the name to show, if that differs from `name`.

    `buchholz`, `sonneborn_berger` and `wins` break ties, in that order. Players who are still equal share a `place`.
    """

    player: str
    points: float
    name: str
    place: int
    buchholz: float
    sonneborn_berger: float
    wins: int
    draws: int
    losses: int
    byes: int
    withdrawn: bool = False
    shown: str | None = None


class Tournament(Value, frozen=True):
    """A club's tournament, numbered from 1. `started` and `finished` are in milliseconds since 1970.

    While it is `held`, no round starts by itself. `bye` is the player who sits this round out.
    """

    number: int
    system: System
    options: four_shore.FourShoreOptions
    round: int
    rounds: int
    over: bool
    standings: tuple[StandingsRow, ...]
    started: int
    finished: int | None = None
    held: bool = False
    bye: str | None = None


class TournamentGame(Value, frozen=True):
    """A pairing. `record` is its number among the club's records, if it was played to its end."""

    round: int
    room: str
    starfish: str
    crab: str
    result: Result | None
    record: int | None = None


class PuzzleForAll(Value, frozen=True):
    """The challenge that everyone has been set. Until it is `over`, nobody can watch its tables."""

    challenge: str
    level: walk_the_dog.Level | None
    number: int | None
    over: bool


class ClubView(RoomView, frozen=True, tag=GAME):
    """A club. `past` holds the tournaments before `tournament`, the latest first, with only the first three places.

    A connection that only watches gets an empty `past` and, during a puzzle, no finished `tournament`.
    """

    name: str | None
    hints: bool
    tables: tuple[ListedGame | ListedPuzzle, ...]
    tournament: Tournament | None
    puzzle: PuzzleForAll | None
    past: tuple[Tournament, ...]


class Configure(BaseAction, frozen=True, tag="configure"):
    """The host names the club, or turns hints off or on. What is left out stays, and an empty `name` removes it."""

    name: str | None = None
    hints: bool | None = None


class RenameMember(BaseAction, frozen=True, tag="rename-member"):
    """The host sets what a member is called in the club and at its tables."""

    player: str
    name: str


class ChallengeMember(BaseAction, frozen=True, tag="challenge"):
    """Open a table for me and this member."""

    player: str
    game: str = four_shore.GAME
    options: dict[str, Any] | None = None


class CloseTable(BaseAction, frozen=True, tag="close-table"):
    """Close a challenge's table, as one of its players or as the host."""

    room: str


class StartTournament(BaseAction, frozen=True, tag="start-tournament"):
    """The host starts a tournament among these members. `options` are 4 Shore's.

    A round robin that is played `twice` has all its rounds again, with the starts swapped.
    """

    depends_on = Depends.ROUND
    system: System
    players: tuple[str, ...]
    rounds: Annotated[int, Meta(ge=1)] | None = None
    options: dict[str, Any] | None = None
    held: bool = False
    twice: bool = False


class AddPlayer(BaseAction, frozen=True, tag="add-player"):
    """The host adds a member to a Swiss, or takes back one who was withdrawn. They play from the next round."""

    player: str


class WithdrawPlayer(BaseAction, frozen=True, tag="withdraw"):
    """Take me out of the tournament or, as the host, another player. An unfinished game is lost."""

    player: str | None = None


class Decide(BaseAction, frozen=True, tag="decide"):
    """The host decides or corrects the tournament's game in this room. With `neither`, both lose."""

    room: str
    winner: Literal["starfish", "crab", "draw", "neither"]


class HoldRounds(BaseAction, frozen=True, tag="hold"):
    """The host keeps rounds from starting by themselves, or lets them again."""

    held: bool = True


class NextRound(BaseAction, frozen=True, tag="next-round"):
    """The host starts one round of a tournament that is held."""

    depends_on = Depends.ROUND


class EndTournament(BaseAction, frozen=True, tag="end-tournament"):
    """The host ends the tournament now. Unfinished games do not count."""

    depends_on = Depends.ROUND


class StartPuzzle(BaseAction, frozen=True, tag="start-puzzle"):
    """The host sets everyone a challenge, by Walk the Dog's `options`. Those not in `pairs` work alone."""

    depends_on = Depends.ROUND
    options: dict[str, Any] | None = None
    pairs: tuple[Annotated[tuple[str, ...], Meta(min_length=1, max_length=3)], ...] = ()


class EndPuzzle(BaseAction, frozen=True, tag="end-puzzle"):
    """The host ends the puzzle for all."""

    depends_on = Depends.ROUND


DEFINITION = RoomDefinition(
    name=GAME,
    options=ClubOptions,
    view=ClubView,
    actions=tuple(action for action in BaseAction.__subclasses__() if action.__module__ == __name__),
)
