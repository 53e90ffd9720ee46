"""One thing that can be typed in a room, or picked from its menu."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.text import quoted

from ..sheets import Choice, Sheet
from ..sitting import COMMAND, Player, Sitting
from ..words import listed
from ..words.people import find_member, name_of, names
from ..words.records import Replay

WordT = TypeVar("WordT", bound=str)

# A sentence, a page or a record to step through. With None, the room's news says it all.
Answer = str | Sheet | Replay | None
Run = Callable[[Sitting, str], Awaitable[Answer]]
RunT = TypeVar("RunT", bound=Run)
Test = Callable[[Sitting], object]


def always(sitting: Sitting) -> bool:
    return True


def never(sitting: Sitting) -> bool:
    return False


@dataclass(frozen=True, slots=True)
class Verb:
    """`run` gets the rest of the line, which `takes` describes.

    Menus list it while it is `offered`. Typed, it is always tried, and the server says why not. A piped line waits
    until it is `ready`. On the full screen `key` presses it,
    and `sure` gives the question, if any, that guards against a slip.
    """

    name: str
    takes: str
    summary: str
    run: Run
    view: type = object
    offered: Test = always
    ready: Test = always
    key: str | None = None
    sure: Callable[[Sitting, str], Sheet | None] = lambda sitting, rest: None

    def fits(self, sitting: Sitting) -> bool:
        return isinstance(sitting.view, self.view)

    def is_offered(self, sitting: Sitting) -> bool:
        return self.fits(sitting) and bool(self.offered(sitting))


@dataclass(frozen=True, slots=True)
class Group:
    """A heading of the help, and a page of the menu."""

    name: str
    title: str
    verbs: list[Verb] = field(default_factory=list)

    def verb(self, usage: str, summary: str, **settings: Any) -> Callable[[RunT], RunT]:
        def add(run: RunT) -> RunT:
            name, _, takes = usage.partition(" ")
            self.verbs.append(Verb(name, takes, summary, run, **settings))
            return run

        return add


def one_of(typed: str, words: Iterable[WordT]) -> WordT:
    known = [*words]
    for word in known:
        if word == typed.lower():
            return word
    raise Malformed(f"{quoted(typed)} is not one of {listed(known)}." if typed else f"Which: {listed(known, 'or')}?")


def whom(sitting: Sitting, question: str, verb: str, players: Iterable[str]) -> Sheet | str:
    """For a verb that was given no name."""
    called = names(sitting.view.members)
    choices = [Choice(called[player], f"{verb} {called[player]}") for player in players]
    return Sheet(question, choices=choices) if choices else "There is nobody to choose."


def whose(
    sitting: Sitting, verb: str, name: str, question: str, among: Sequence[Player], usual: Player
) -> Player | Sheet | str:
    """Which of several at this device a verb is for, or else the `question` to ask them.

    A script cannot be asked. It means the one that `as` named, or else the `usual` one.
    """
    if name:
        return player_here(sitting, name)
    if COMMAND.get().seen is None:
        return sitting.chosen if sitting.chosen and sitting.chosen in among else usual
    if len(among) < 2:
        return among[0] if among else usual
    return whom(sitting, question, verb, (player.id for player in among))


def player_here(sitting: Sitting, name: str) -> Player:
    wanted = find_member(sitting.view, name)
    for player in members_here(sitting):
        if player.id == wanted:
            return player
    raise Illegal(f"{name_of(sitting.view, wanted)} is not at this device.")


def members_here(sitting: Sitting) -> list[Player]:
    return [player for player in sitting.players if player.room.member]


def seated_here(sitting: Sitting) -> list[Player]:
    return [player for player in sitting.players if sitting.seat_of(player)]


def other_people(sitting: Sitting) -> list[str]:
    return [member.player for member in sitting.view.members if member.player != sitting.me.id and not member.level]


def is_member(sitting: Sitting) -> bool:
    return bool(sitting.mine)
