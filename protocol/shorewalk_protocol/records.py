"""Records as text, for any game."""

from collections.abc import Iterable

from .games import GAMES, Record, definition_of
from .record_lines import RecordLines
from .text import decode_saved


def write_record(record: Record) -> str:
    return definition_of(record).write_record(record)


def write_records(records: Iterable[Record]) -> str:
    """One text, with an empty line between two records."""
    return "\n".join(map(write_record, records))


def read_record(text: str | bytes) -> Record:
    """A record from its text or from a file's bytes, checked by the rules. An error names the line."""
    text = decode_saved(text) if isinstance(text, bytes) else text
    return _read_bare(text) or _read_headed(RecordLines.read(text))


def read_records(text: str | bytes) -> list[Record]:
    """As `read_record`, for a text that holds one record or many."""
    text = decode_saved(text) if isinstance(text, bytes) else text
    return [bare] if (bare := _read_bare(text)) else [*map(_read_headed, RecordLines.split(text))]


def _read_bare(text: str) -> Record | None:
    return next(filter(None, (game.read_bare_record(text) for game in GAMES.values() if game.read_bare_record)), None)


def _read_headed(lines: RecordLines) -> Record:
    record: Record = lines.headers["game"].choice({game.title: game for game in GAMES.values()}).read_record(lines)
    return record
