"""The list of games."""

from dataclasses import dataclass
from typing import Any

from shorewalk_protocol import Record, View

from ...errors import unknown_game
from ..game import AnyGame, Facts
from ..words import moment
from .club import CLUB
from .four_shore import FOUR_SHORE
from .walk_the_dog import WALK_THE_DOG

# The first is the default game. A club is shown as a game is, but is in no list of games.
GAMES: dict[str, AnyGame] = {FOUR_SHORE.id: FOUR_SHORE, WALK_THE_DOG.id: WALK_THE_DOG}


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


def game_of(value: View | Record) -> AnyGame:
    id = str(value.__struct_config__.tag)
    if id == CLUB.id:
        return CLUB
    if id not in GAMES:
        raise unknown_game(id)
    return GAMES[id]


def facts_of(view: View) -> Facts:
    return game_of(view).facts(view)


def summary(record: Record) -> str:
    return game_of(record).summary(record) + ("." if record.finished is None else f", {moment(record.finished)}.")
