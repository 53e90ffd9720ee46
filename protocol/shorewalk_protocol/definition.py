"""What the protocol needs to know about a game. Each game's package has a `definition.py` that fills it in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .record_lines import RecordLines
from .wire import BaseAction, GameRecord, RoomView, Value


@dataclass(frozen=True, slots=True, kw_only=True)
class RoomDefinition:
    """A kind of room: a game, or a club. `name` is its tag on the wire.

    If two kinds have an action with the same `type`, they must list the same class for it.
    """

    name: str
    options: type[Value]
    view: type[RoomView]
    actions: tuple[type[BaseAction], ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class GameDefinition(RoomDefinition):
    """A kind of room that has records. `title` is the game's name for people, and heads a record's text."""

    title: str
    record: type[GameRecord]
    write_record: Callable[[Any], str]
    read_record: Callable[[RecordLines], Any]
    # Reads a notation from elsewhere, which has no `Game:` line. It returns None for any other text.
    read_bare_record: Callable[[str], Any] | None = None
