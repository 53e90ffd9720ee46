"""Records as text, for any game."""

from .games import GAMES, Record, definition_of
from .record_lines import RecordLines
from .text import decode_saved


def write_record(record: Record) -> str:
    return definition_of(record).write_record(record)


def read_record(text: str | bytes) -> Record:
    """A record from its text or from a file's bytes, checked by the rules. An error names the line."""
    text = decode_saved(text) if isinstance(text, bytes) else text
    bare = (game.read_bare_record(text) for game in GAMES.values() if game.read_bare_record)
    record: Record = next(filter(None, bare), None) or _read_headed(RecordLines.read(text))
    return record


def _read_headed(lines: RecordLines) -> Record:
    record: Record = lines.headers["game"].choice({game.title: game for game in GAMES.values()}).read_record(lines)
    return record
