"""What the protocol needs to know about a game. Each game's package has a `definition.py` that fills it in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .record_lines import RecordLines
from .wire import BaseAction, GameRecord, RoomView, Value


@dataclass(frozen=True, slots=True, kw_only=True)
class GameDefinition:
    """`name` is the game's tag on the wire. `title` is for people, and heads a record's text.

    Two games that have an action of the same `type` list the same class.
    """

    name: str
    title: str
    options: type[Value]
    view: type[RoomView]
    record: type[GameRecord]
    actions: tuple[type[BaseAction], ...]
    write_record: Callable[[Any], str]
    read_record: Callable[[RecordLines], Any]
    # For a notation from elsewhere, which has no `Game:` line. It gives None for any other text.
    read_bare_record: Callable[[str], Any] | None = None
