"""One thing that can be typed in a room, or picked from its menu."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.text import quoted

from ...dialog import Choice, Dialog
from ..controller import INVOCATION, Controller, Player
from ..words import listed
from ..words.people import find_member, name_of, names
from ..words.records import Replay

WordT = TypeVar("WordT", bound=str)

# A sentence, a page or a record to step through. With None, the room's news says it all.
Answer = str | Dialog | Replay | None
Run = Callable[[Controller, str], Awaitable[Answer]]
RunT = TypeVar("RunT", bound=Run)
Predicate = Callable[[Controller], object]


def always(controller: Controller) -> bool:
    return True


def never(controller: Controller) -> bool:
    return False


@dataclass(frozen=True, slots=True)
class Command:
    """`run` gets the rest of the line, which `takes` describes.

    Menus list it while it is `offered`. Typed, it is always tried, and the server says why not. A piped line waits
    until it is `ready`. On the full screen `key` presses it,
    and `confirm` gives the question, if any, that guards against a slip.
    """

    name: str
    takes: str
    summary: str
    run: Run
    view: type = object
    offered: Predicate = always
    ready: Predicate = always
    key: str | None = None
    confirm: Callable[[Controller, str], Dialog | None] = lambda controller, rest: None

    def fits(self, controller: Controller) -> bool:
        return isinstance(controller.view, self.view)

    def is_offered(self, controller: Controller) -> bool:
        return self.fits(controller) and bool(self.offered(controller))


@dataclass(frozen=True, slots=True)
class Group:
    """A heading of the help, and a page of the menu."""

    name: str
    title: str
    commands: list[Command] = field(default_factory=list)

    def command(self, usage: str, summary: str, **settings: Any) -> Callable[[RunT], RunT]:
        def add(run: RunT) -> RunT:
            name, _, takes = usage.partition(" ")
            self.commands.append(Command(name, takes, summary, run, **settings))
            return run

        return add


def one_of(typed: str, words: Iterable[WordT]) -> WordT:
    known = [*words]
    for word in known:
        if word == typed.lower():
            return word
    raise Malformed(f"{quoted(typed)} is not one of {listed(known)}." if typed else f"Which: {listed(known, 'or')}?")


def whom(controller: Controller, question: str, command: str, players: Iterable[str]) -> Dialog | str:
    """For a verb that was given no name."""
    called = names(controller.view.members)
    choices = [Choice(called[player], f"{command} {called[player]}") for player in players]
    return Dialog(question, choices=choices) if choices else "There is nobody to choose."


def whose(
    controller: Controller, command: str, name: str, question: str, among: Sequence[Player], usual: Player
) -> Player | Dialog | str:
    """Which of several at this device a verb is for, or else the `question` to ask them.

    A script cannot be asked. It means the one that `as` named, or else the `usual` one.
    """
    if name:
        return player_here(controller, name)
    if INVOCATION.get().seen is None:
        return controller.chosen if controller.chosen and controller.chosen in among else usual
    if len(among) < 2:
        return among[0] if among else usual
    return whom(controller, question, command, (player.id for player in among))


def player_here(controller: Controller, name: str) -> Player:
    wanted = find_member(controller.view, name)
    for player in members_here(controller):
        if player.id == wanted:
            return player
    raise Illegal(f"{name_of(controller.view, wanted)} is not at this device.")


def members_here(controller: Controller) -> list[Player]:
    return [player for player in controller.players if player.room.member]


def seated_here(controller: Controller) -> list[Player]:
    return [player for player in controller.players if controller.seat_of(player)]


def other_people(controller: Controller) -> list[str]:
    return [
        member.player for member in controller.view.members if member.player != controller.me.id and not member.level
    ]


def is_member(controller: Controller) -> bool:
    return bool(controller.mine)
