"""The list of games, and what the terminal and the bot kit need to know of each."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic, TypeVar

import click

from shorewalk_protocol import Record, View
from shorewalk_protocol.pushes import Presence
from shorewalk_protocol.wire import Member, Unfinished

from .dialog import Choice
from .errors import unknown_game
from .words import moment

# Packages in `games/`. The first is the default game.
_PACKAGES = [
    "four_shore",
    "walk_the_dog",
]

ViewT = TypeVar("ViewT")
RecordT = TypeVar("RecordT")
# An action as the protocol spells it, such as {"type": "place", "cell": "c1"}. None means to wait.
Move = dict[str, Any] | None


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
    # The open offer as a sentence, the side that has to answer it, and what a bot answers.
    offer: str | None = None
    answerer: str | None = None
    bot_accepts: bool = True
    offer_is_rematch: bool = False


class Game(ABC, Generic[ViewT, RecordT]):
    """A game's package has `game.py`, whose `GAME` is one of these, and three modules that `load` finds.

    `board.py` has the full screen's `BOARD`, and `commands.py` adds what can be typed in a room. `cli.py` is
    optional, and lists more `COMMANDS` for `shorewalk`.
    """

    id: str
    name: str
    # What the letters of a drawn board mean.
    legend: str
    # The seats of those who play against one another. A game that all solve together has none.
    sides: Sequence[str] = ()
    house_levels: Sequence[str] = ()
    # The values of the option `rules`.
    rule_sets: Sequence[str] = ()
    # The action with which a bot asks for another game.
    rematch: Move = None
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
        """One sentence, without its full stop."""

    @abstractmethod
    def frames(self, record: RecordT) -> list[tuple[Any, str]]:
        """The board before the first move and after each, with a caption."""

    @abstractmethod
    def bot_move(self, view: ViewT, answer: object) -> Move:
        """The action for what a bot's `choose` returned. Raises `Illegal` or `Malformed`."""

    def bot_answer(self, line: str) -> object:
        """What `choose` would return, for the line that a program wrote. Raises `Malformed`."""
        return line

    def bot_position(self, view: ViewT) -> str:
        """The position, for the report of a bot's fault."""
        return str(self.facts(view).board)

    def bot_progress(self, view: ViewT, bot: Member) -> str:
        """What `shorewalk bot` prints about a seated bot, whenever it changes."""
        return self.facts(view).status or f"{bot.name} plays the {bot.seat}."

    def load(self, module: str) -> Any:
        """Imported only when needed, since `board` imports Textual. None if the game has no such module."""
        name = f"{type(self).__module__.rpartition('.')[0]}.{module}"
        return find_spec(name) and import_module(name)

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

    def time_left(self, view: ViewT, seat: str, now: int) -> int | None:
        """A side's milliseconds, at the server's time `now`. None without a clock."""
        return None

    def options_of(self, view: ViewT) -> Mapping[str, Any]:
        """The protocol's options that the room plays under, as far as a bot may want to decline them."""
        return {}

    def traits(self, view: ViewT, player: str, presence: Presence) -> list[str]:
        """What to say beside a member's name."""
        return []

    def totals(self, view: View) -> list[str]:
        """What the room has achieved in this game besides wins, whichever game it plays now."""
        return []

    def unfinished(self, kept: Unfinished) -> str:
        """A name for a game that the room has put away."""
        return self.name


AnyGame = Game[Any, Any]


@dataclass(frozen=True, slots=True)
class Replay:
    """A record to step through. It opens at the frame `start`."""

    game: AnyGame
    title: str
    frames: list[tuple[Any, str]]
    start: int

    @classmethod
    def of(cls, record: Record, start: int = 0) -> "Replay":
        frames = game_of(record).frames(record)
        return cls(game_of(record), summary(record), frames, min(start, len(frames) - 1))


@cache
def games() -> dict[str, AnyGame]:
    loaded = (import_module(f".games.{package}.game", __package__).GAME for package in _PACKAGES)
    return {game.id: game for game in loaded}


@cache
def club_as_game() -> AnyGame:
    """A club is shown as a game is, but is in no list of games."""
    game: AnyGame = import_module(".games.club.game", __package__).GAME
    return game


def game_of(value: View | Record) -> AnyGame:
    id = str(value.__struct_config__.tag)
    if id == "club":
        return club_as_game()
    if id not in games():
        raise unknown_game(id)
    return games()[id]


def facts_of(view: View) -> Facts:
    return game_of(view).facts(view)


def summary(record: Record) -> str:
    return game_of(record).summary(record) + ("." if record.finished is None else f", {moment(record.finished)}.")
