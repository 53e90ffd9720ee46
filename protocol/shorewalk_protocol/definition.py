"""What the protocol needs to know about a game. Each game's package has a `definition.py` that fills it in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .record_lines import RecordLines
from .wire import BaseAction, GameRecord, RoomView, Value


@dataclass(frozen=True, slots=True, kw_only=True)
class RoomDefinition:
    """A game, or a club. `name` is its tag on the wire. Two that have an action of one `type` list the same class."""

    name: str
    options: type[Value]
    view: type[RoomView]
    actions: tuple[type[BaseAction], ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class GameDefinition(RoomDefinition):
    """`title` is for people, and heads a record's text."""

    title: str
    record: type[GameRecord]
    write_record: Callable[[Any], str]
    read_record: Callable[[RecordLines], Any]
    # For a notation from elsewhere, which has no `Game:` line. It gives None for any other text.
    read_bare_record: Callable[[str], Any] | None = None
