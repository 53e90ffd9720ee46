"""Choosing a bot's name. A name on a server is one player, so two different files called bot.py need two names."""

import itertools
import os
from contextlib import suppress
from pathlib import Path

import msgspec
from click import echo

from shorewalk_protocol import Malformed
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.text import printable

from ..errors import BadTokenFile
from ..tokens import TokenFile, player_key, write_whole
from .bot_file import BotFile

NAME_LENGTH = 40


class _Note(msgspec.Struct, frozen=True):
    """Which file owns a name on a server. With no `path`, the name came from --name, and no file gets it by default."""

    server: str
    name: str
    path: str = ""
    digest: str = ""
    variant: str = ""


def fit_name(text: str, ending: str = "") -> str:
    try:
        return clean_name(printable(text)[: NAME_LENGTH - len(ending)]) + ending
    except Malformed:
        return f"bot{ending}"


def bot_name(file: BotFile, given: str | None, server: str | None, tokens: TokenFile | None) -> str:
    """The name given, or else the file's, with a number if another file has that on this server."""
    usual = fit_name(file.path.stem + file.variant)
    if server is None or tokens is None:
        return usual if given is None else given
    with tokens.locked():
        name = _settled_name(file, given, player_key(server, "")[0], tokens)
    if given is None and name != usual:
        echo(f'Another bot is "{usual}" on this server, so this one is "{name}". --name chooses another.', err=True)
    return name


def _settled_name(file: BotFile, given: str | None, server: str, tokens: TokenFile) -> str:
    # The notes have a file of their own, so that the token file can be copied to a machine where the paths differ.
    place = Path(f"{tokens.path}.files")
    notes = _read(place)
    here = [each for each in notes if each.server == server]
    usual, path = fit_name(file.path.stem + file.variant), os.path.abspath(file.file)  # noqa: PTH100
    digest, variant = file.digest(), file.variant
    alike = [each for each in here if each.variant == variant]
    mine = next((each for each in alike if each.path and _is_same(each.path, path)), None)
    mine = mine or next((each for each in alike if _has_moved(each, path, digest)), None)

    def is_noted(name: str) -> bool:
        return any(player_key(server, each.name) == player_key(server, name) for each in here)

    if given is not None:
        if is_noted(given) or (tokens.find(server, given) and given != usual):
            return given
        note = _Note(server, given, path, digest, variant) if given == usual and not mine else _Note(server, given)
    elif mine:
        notes.remove(mine)
        # A path through a symbolic link, such as current/bot.py, is kept: it also leads to the bot's next version.
        note = _Note(server, mine.name, mine.path if _is_same(mine.path, path) else path, digest, variant)
    else:
        # If the usual name has a token but no note, as when the token file was copied here, this file takes it.
        numbered = (fit_name(usual, f" {number}") for number in itertools.count(2))
        free = (name for name in numbered if not is_noted(name) and not tokens.find(server, name))
        note = _Note(server, next(free) if is_noted(usual) else usual, path, digest, variant)
    if note != mine:
        write_whole(place, msgspec.json.encode([*notes, note]))
    return note.name


def _read(place: Path) -> list[_Note]:
    try:
        return msgspec.json.decode(place.read_bytes(), type=list[_Note])
    except FileNotFoundError:
        return []
    except msgspec.DecodeError:
        raise BadTokenFile(f"{place} is damaged. Delete it, and give each bot its --name.") from None


def _is_same(one: str, other: str) -> bool:
    with suppress(OSError):
        return Path(one).samefile(other)
    return False


def _has_moved(note: _Note, path: str, digest: str) -> bool:
    was = Path(note.path)
    return bool(digest) and (note.digest, was.name) == (digest, Path(path).name) and not os.path.exists(was)  # noqa: PTH110
