"""The files that people name: records, challenges and areas."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from shorewalk_protocol.errors import Malformed, ShorewalkError
from shorewalk_protocol.text import decode_saved, fold_to_ascii, quoted

# The largest file that is read, which is enough for over 50,000 records.
_LARGEST = 1 << 24


def path_of(given: str) -> Path:
    """A path as it is typed where no shell reads it, or dragged into the terminal, which puts quotes round it."""
    bare = given.strip()
    path = Path(bare[1:-1] if len(bare) > 2 and bare[0] == bare[-1] in "\"'" else bare)
    return Path.home().joinpath(*path.parts[1:]) if path.parts[:1] == ("~",) else path


def read_saved(path: Path) -> str:
    """A file's text, however it was saved. `-` is standard input."""
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(_LARGEST + 1)
    except (OSError, ValueError) as error:
        raise ShorewalkError(f"Cannot read {_named(path)}: {_cause(error)}.") from None
    if len(data) > _LARGEST:
        raise Malformed(f"{_named(path)} is far too large: the limit is {_LARGEST >> 20} MB.", "not-text")
    return decode_saved(data)


def holds(path: Path, contents: str | bytes) -> bool:
    with suppress(OSError, ValueError):
        return path.is_file() and path.read_bytes() == _encoded(contents)
    return False


def _encoded(contents: str | bytes) -> bytes:
    return contents.encode() if isinstance(contents, str) else contents


def create(path: Path, mode: int = 0o666) -> BinaryIO:
    """Open a new file for writing, and never overwrite another."""
    try:
        return open(path, "xb", opener=partial(os.open, mode=mode))
    except FileExistsError:
        raise ShorewalkError(f"{_named(path)} is already there. Give another name.") from None
    except (OSError, ValueError) as error:
        raise _cannot_write(path, error) from None


def save_new(path: Path, contents: str | bytes) -> None:
    if not holds(path, contents):
        try:
            with create(path) as file:
                file.write(_encoded(contents))
        except OSError as error:
            raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: Exception) -> ShorewalkError:
    return ShorewalkError(f"Cannot write {_named(path)}: {_cause(error)}.")


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(exist_ok=True)
    except (OSError, ValueError) as error:
        raise ShorewalkError(f"Cannot make the folder {_named(path)}: {_cause(error)}.") from None
    return path


def _named(path: Path) -> str:
    return quoted(str(path), 200)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or "that is not a file's name"


def file_or_letters(given: str, alphabet: str) -> str:
    """Rows of letters, typed or in a file. Rows with a typo get a message about that, not about a missing file."""
    marks = re.sub(r"""[\s/"']""", "", fold_to_ascii(given.upper()))
    strange = sum(mark not in alphabet for mark in marks)
    if len(marks) > 2 and strange <= 1 + len(marks) // 20 and not os.path.isfile(given):  # noqa: PTH113
        return given.strip("\"' ")
    # An absolute path, because in a room "-" must not mean the keyboard.
    return read_saved(path_of(given).absolute())
