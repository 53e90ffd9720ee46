"""What the terminal needs to know of a game."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import click

from shorewalk_protocol import View
from shorewalk_protocol.pushes import Presence
from shorewalk_protocol.replies import Progress
from shorewalk_protocol.wire import Member, Unfinished

from .dialog import Choice

ViewT = TypeVar("ViewT")
RecordT = TypeVar("RecordT")


@dataclass(frozen=True, slots=True, kw_only=True)
class Facts:
    """What a game says about one of its views. `board` is any comparable value that `str` draws in letters."""

    title: str
    board: Any
    cells: Collection[str]
    rules: Sequence[str]
    example_move: str
    # How the game ended. Before that it is None, unless the game has something to say in place of whose turn it is.
    status: str | None
    # Whether the game must be finished before the room can switch to another.
    is_under_way: bool = False
    # Who played the finished game, if their seats have changed hands since.
    played_by: Sequence[Member] = ()
    problems: Sequence[str] = ()
    allows_hints: bool = False
    hint: Sequence[str] = ()
    hinted_cells: Sequence[str] = ()
    hint_is_complete: bool = False
    # The side whose clock runs.
    running_clock: str | None = None
    # The open offer as a sentence, and the side that has to answer it.
    offer: str | None = None
    answerer: str | None = None
    offer_is_rematch: bool = False
    # Whether its result counts in the score between two sides.
    is_scored: bool = False


class Game(ABC, Generic[ViewT, RecordT]):
    """The terminal's words for one game, in `games/`. Its board is in `screen/`, and its commands in `commands/`."""

    id: str
    name: str
    # What the letters of a drawn board mean.
    legend: str
    # How its board is played on the full screen, for `help keys`.
    keys: Sequence[str] = ()
    # The seats of those who play against one another. A game that all solve together has none.
    sides: Sequence[str] = ()
    house_levels: Sequence[str] = ()
    # The values of the option `rules`.
    rule_sets: Sequence[str] = ()
    # The flags of `shorewalk new`, and usual combinations of them for a menu. By default the menu has just the name.
    options: Sequence[click.Option] = ()
    presets: Sequence[Choice] = ()
    # Entries in the menu of `shorewalk` alone.
    shortcuts: Sequence[Choice] = ()
    # What else can be done with a record. Its number is added to each line.
    record_choices: Sequence[Choice] = ()
    piece_names: Mapping[str, str] = {}

    @abstractmethod
    def facts(self, view: ViewT) -> Facts: ...

    @abstractmethod
    def changes(self, before: ViewT, after: ViewT) -> Iterable[str]:
        """What happened between two views of one round, which can be many moves apart."""

    @abstractmethod
    def summary(self, record: RecordT) -> str:
        """Describe a record in one sentence, without its full stop."""

    @abstractmethod
    def frames(self, record: RecordT) -> list[tuple[Any, str]]:
        """The board before the first move and after each, with a caption."""

    def as_shown(self, view: ViewT) -> ViewT:
        """Adjust a view before the terminal shows it."""
        return view

    def bot_progress(self, view: ViewT, bot: Member) -> str:
        """What `shorewalk bot` prints about a seated bot, whenever it changes."""
        return self.facts(view).status or f"{bot.name} plays the {bot.seat}."

    def read_options(self, flags: dict[str, Any]) -> dict[str, Any]:
        """The protocol's options for the flags that were given."""
        return flags

    def picture(self, board: Any) -> list[str]:
        return [*str(board).splitlines(), self.legend]

    def look(self, board: Any) -> list[str]:
        """The board in sentences, for a screen reader."""
        return self.picture(board)

    def clocks(self, view: ViewT, now: int) -> Mapping[str, str]:
        """Each side's time left, at the server's time `now`."""
        return {}

    def traits(self, view: ViewT, player: str, presence: Presence) -> list[str]:
        """What to say beside a member's name."""
        return []

    def achieved(self, progress: Progress, view: View | None = None, player: str = "") -> list[str]:
        """What a person has achieved in this game. `view` is their room's, which can be a moment ahead."""
        return []

    def drawing(self, options: Mapping[str, Any]) -> dict[str, Any] | None:
        """The options that describe a challenge or a beach of someone's own, or None if these options have none."""
        return None

    def begun(self, view: ViewT) -> Unfinished | None:
        """What a room would put away, if it switched now."""
        return None

    def unfinished(self, kept: Unfinished) -> str:
        """A name for a game that the room has put away."""
        return self.name


AnyGame = Game[Any, Any]
