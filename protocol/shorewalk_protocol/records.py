"""Records as text, for any game."""

from collections.abc import Iterable

from .games import GAMES, Record, definition_of
from .record_lines import RecordLines
from .text import decode_saved


def write_record(record: Record) -> str:
    return definition_of(record).write_record(record)


def write_records(records: Iterable[Record]) -> str:
    """Return records as one text, with an empty line between each two. `read_records` reads it.

    >>> write_records(read_records("3434343")).splitlines()[-1]
    'Result: starfish wins by a line'
    """
    return "\n".join(map(write_record, records))


def read_record(text: str | bytes) -> Record:
    """A record from its text or from a file's bytes, checked by the rules. An error names the line."""
    text = decode_saved(text) if isinstance(text, bytes) else text
    return _read_bare(text) or _read_headed(RecordLines.read(text))


def read_records(text: str | bytes) -> list[Record]:
    """Read one record or many, from a text or from a file's bytes, and check them by the rules.

    Raises `Malformed` or `Illegal`, naming the line.

    >>> [record.result.winner for record in read_records("3434343")]
    ['starfish']
    """
    text = decode_saved(text) if isinstance(text, bytes) else text
    return [bare] if (bare := _read_bare(text)) else [*map(_read_headed, RecordLines.split(text))]


def _read_bare(text: str) -> Record | None:
    return next(filter(None, (game.read_bare_record(text) for game in GAMES.values() if game.read_bare_record)), None)


def _read_headed(lines: RecordLines) -> Record:
    record: Record = lines.headers["game"].choice({game.title: game for game in GAMES.values()}).read_record(lines)
    return record
