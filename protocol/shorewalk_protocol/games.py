"""The list of games, and the types that are made from it."""

from .club.wire import ClubView
from .definition import GameDefinition
from .four_shore.definition import DEFINITION as FOUR_SHORE
from .four_shore.wire import FourShoreRecord, FourShoreView
from .walk_the_dog.definition import DEFINITION as WALK_THE_DOG
from .walk_the_dog.wire import WalkTheDogRecord, WalkTheDogView

GAMES: dict[str, GameDefinition] = {game.name: game for game in (FOUR_SHORE, WALK_THE_DOG)}

Record = FourShoreRecord | WalkTheDogRecord
# The view at one step of a replayed record.
Frame = FourShoreView | WalkTheDogView
# What a room shows. A club is a room too, but no game.
View = FourShoreView | WalkTheDogView | ClubView


def definition_of(value: Record) -> GameDefinition:
    return GAMES[str(value.__struct_config__.tag)]
