"""The list of games, and the types that are made from it."""

from functools import reduce
from importlib import import_module
from operator import or_
from typing import TYPE_CHECKING, TypeAlias

from .club.wire import ClubView
from .definition import GameDefinition

_PACKAGES = [
    "four_shore",
    "walk_the_dog",
]
_DEFINITIONS = [import_module(f".{package}.definition", __package__).DEFINITION for package in _PACKAGES]
GAMES: dict[str, GameDefinition] = {game.name: game for game in _DEFINITIONS}

# msgspec needs the union of every game's class. A type checker cannot compute one. It is given the two that typed
# programs already rely on.
if TYPE_CHECKING:
    from .four_shore.wire import FourShoreRecord, FourShoreView
    from .walk_the_dog.wire import WalkTheDogRecord, WalkTheDogView

    View: TypeAlias = FourShoreView | WalkTheDogView
    AnyView: TypeAlias = View
    Record: TypeAlias = FourShoreRecord | WalkTheDogRecord
else:
    View = reduce(or_, (game.view for game in GAMES.values()))
    # What an update can hold. A club is a room too, but no game.
    AnyView = View | ClubView
    Record = reduce(or_, (game.record for game in GAMES.values()))


def definition_of(value: View | Record) -> GameDefinition:
    return GAMES[str(value.__struct_config__.tag)]
