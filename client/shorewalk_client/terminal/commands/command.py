"""One thing that can be typed in a room, or picked from its menu."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.text import quoted

from ..controller import INVOCATION, Controller, Player
from ..dialog import Choice, Dialog
from ..games import Replay
from ..words import find_member, listed, name_of, names

WordT = TypeVar("WordT", bound=str)

# What a command returns: a sentence, a dialog, a record to step through, or None if the room's news says enough.
Answer = str | Dialog | Replay | None
Run = Callable[[Controller, str], Awaitable[Answer]]
RunT = TypeVar("RunT", bound=Run)
Predicate = Callable[[Controller], object]

# The general commands that do not work in a club, only work at its tables, or do not work at its tables.
_NOT_IN_CLUBS = {"with", "as", "sit", "stand", "free", "bot"}
_ONLY_AT_TABLES = {"hint", "point", "switch", "resume"}
_NOT_AT_TABLES = {"invite", "claim", "leave", "admit", "turn-away", "import"}


class Incomplete(Exception):
    """A command was given no name or value. Its answer is then the choices."""

    def __init__(self, question: str, choices: Mapping[str, str], *more: Choice) -> None:
        """`choices` has the rest of the line for each label."""
        all_choices = [*(Choice(label, f"{INVOCATION.get().line} {rest}") for label, rest in choices.items()), *more]
        self.answer = Dialog(question, choices=all_choices) if all_choices else "There is nobody to choose."


def always(controller: Controller) -> bool:
    return True


def never(controller: Controller) -> bool:
    return False


@dataclass(frozen=True, slots=True)
class Command:
    """`run` gets the rest of the line, which `takes` describes. `help` shows `details` below the `summary`.

    With a `game`, it works only in that game. One that `needs_club` works in a club and at its tables, for watchers
    too. A move needs no command's name if it matches the pattern `shorthand`, or begins with one of `first_words`.
    Menus list it while it is `offered`. Typed, it is always tried, and the server may refuse it. A piped line waits
    until it is `ready`. On the full screen `key` runs it, and `confirm` gives the question to ask first, if any.
    """

    name: str
    takes: str
    summary: str
    run: Run
    game: str | None = None
    needs_club: bool = False
    shorthand: str = ""
    first_words: Sequence[str] = ()
    offered: Predicate = always
    ready: Predicate = always
    key: str | None = None
    confirm: Callable[[Controller, str], Dialog | None] = lambda controller, rest: None
    details: str = ""

    def why_not_here(self, controller: Controller) -> str | None:
        name, at = self.name, controller.view.club
        if controller.club is None and (self.game == "club" or self.needs_club):
            return f'"{name}" is for a club. This is {controller.facts.title}.'
        if name in _NOT_IN_CLUBS and (controller.club or at):
            return f'"{name}" does not work in a club.'
        if at and (name in _NOT_AT_TABLES or self.game == "club"):
            return f'"{name}" is for the club itself. Go "back" there first.'
        if controller.in_club and (name in _ONLY_AT_TABLES or self.game not in (None, "club")):
            return f'"{name}" is for a table. "play" goes to yours.'
        if self.game not in (None, controller.game.id):
            return f'"{name}" belongs to the other game. This is {controller.facts.title}.'
        return None

    def fits(self, controller: Controller) -> bool:
        return self.why_not_here(controller) is None

    def is_offered(self, controller: Controller) -> bool:
        return self.fits(controller) and bool(self.offered(controller))


@dataclass(frozen=True, slots=True)
class Group:
    """A heading of the help, and a page of the menu."""

    name: str
    title: str
    commands: list[Command] = field(default_factory=list)

    def command(self, usage: str, summary: str, before: str = "", **settings: Any) -> Callable[[RunT], RunT]:
        """A decorator that adds a `Command`: last, or `before` the one of that name."""

        def add(run: RunT) -> RunT:
            name, _, takes = usage.partition(" ")
            place = [each.name for each in self.commands].index(before) if before else len(self.commands)
            self.commands.insert(place, Command(name, takes, summary, run, **settings))
            return run

        return add


def one_of(typed: str, words: Iterable[WordT]) -> WordT:
    known = [*words]
    for word in known:
        if word == typed.lower():
            return word
    raise Malformed(f"{quoted(typed)} is not one of {listed(known)}." if typed else f"Which: {listed(known, 'or')}?")


def whom(controller: Controller, name: str, question: str, players: Iterable[str]) -> str:
    """The member with this name. With no name, the `question` is asked, with `players` to choose from."""
    if not name:
        called = names(controller.view.members)
        raise Incomplete(question, {called[player]: called[player] for player in players})
    return find_member(controller.view, name)


def whose(controller: Controller, name: str, question: str, among: Sequence[Player], usual: Player) -> Player:
    """Which player at this device a command is for. A script is not asked, and gets `as NAME` or `usual`."""
    if not name and INVOCATION.get().seen is None:
        return controller.chosen if controller.chosen and controller.chosen in among else usual
    if not name and len(among) < 2:
        return among[0] if among else usual
    return player_here(controller, name, question, among)


def player_here(controller: Controller, name: str, question: str = "", among: Sequence[Player] = ()) -> Player:
    wanted = whom(controller, name, question, (player.id for player in among))
    for player in members_here(controller):
        if player.id == wanted:
            return player
    raise Illegal(f"{name_of(controller.view, wanted)} is not at this device.")


def members_here(controller: Controller) -> list[Player]:
    return [player for player in controller.players if player.room.member]


def seated_here(controller: Controller) -> list[Player]:
    return [player for player in controller.players if controller.seat_of(player)]


def is_member(controller: Controller) -> bool:
    return bool(controller.mine)
