"""An arena's folder: its plan, a line for each finished game, each game's record, and what the bots print.

A game counts once its whole line is written. Records are rebuilt from the lines, so an arena can stop at any time.
"""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Literal

import msgspec
from filelock import FileLock, Timeout

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.records import write_record

from ...tokens import write_whole
from .faults import with_fault
from .plan import Plan, Played

_PLAN, _GAMES, _LOCK = "arena.json", "games.jsonl", "arena.lock"


class _Kept(msgspec.Struct):
    format: Literal[3]
    plan: Plan


class Folder(ExitStack):
    """Get one from `new` or `existing`, and use it in a `with` block. Files that stay empty are removed."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        # The path is made absolute, because a resumed arena changes its working directory.
        self.shown, self._path, self._digits = path, path.absolute(), 1

    @classmethod
    @contextmanager
    def new(cls, path: Path) -> Iterator["Folder"]:
        if (path / _PLAN).exists():
            raise ShorewalkError(f"{path} is not empty: it holds an arena. Go on with --resume, or name a new folder.")
        with cls(path) as folder:
            with folder._writing():
                if not path.is_dir():
                    path.mkdir(parents=True)
                    folder.callback(_remove_if_empty, folder._path)
                elif any(path.iterdir()):
                    raise ShorewalkError(f"{path} is not empty. Give --records a new folder.")
                folder._take()
            yield folder

    @classmethod
    @contextmanager
    def existing(cls, path: Path) -> Iterator["Folder"]:
        if not (path / _PLAN).is_file():
            raise ShorewalkError(f"{path} holds no arena to go on with: it has no {_PLAN}.")
        with cls(path) as folder:
            with folder._writing():
                folder._take()
            yield folder

    def _take(self) -> None:
        try:
            self.enter_context(FileLock(self._path / _LOCK, timeout=0))
        except Timeout:
            raise ShorewalkError(f"The arena in {self.shown} is still running.") from None
        self.callback(_remove_if_empty, self._path / _LOCK)
        self._games = self._appending(_GAMES)

    def read(self) -> tuple[Plan, list[Played]]:
        """The plan, and the games so far. A game whose line is damaged is left out, and so played again."""
        try:
            plan = msgspec.convert(json.loads((self._path / _PLAN).read_bytes()), _Kept).plan
        except (ValueError, msgspec.ValidationError) as error:
            raise ShorewalkError(f"{self.shown / _PLAN} is damaged, or from another release: {error}.") from None
        self._digits, games = len(str(plan.total)), dict[int, Played]()
        lines = (self._path / _GAMES).read_bytes()
        for line in lines.splitlines():
            with suppress(msgspec.DecodeError, UnicodeError):
                game = msgspec.json.decode(line, type=Played)
                games[game.number] = game
        with self._writing():
            if lines[-1:] not in (b"", b"\n"):
                self._games.write(b"\n")
            for game in games.values():
                path, text = self._path / self.file_of(game), _text_of(game)
                if not path.is_file() or path.read_bytes() != text:
                    path.write_bytes(text)
        return plan, list(games.values())

    def keep_plan(self, plan: Plan) -> None:
        self._digits = len(str(plan.total))
        with self._writing():
            write_whole(self._path / _PLAN, json.dumps(msgspec.to_builtins(_Kept(3, plan))).encode())

    def drop_if_unplayed(self) -> None:
        """Remove the plan if no game was played, so that a wrong command leaves nothing behind."""
        if not self._games.tell():
            (self._path / _PLAN).unlink(missing_ok=True)

    def keep(self, game: Played) -> None:
        with self._writing():
            self._games.write(msgspec.json.encode(game) + b"\n")
            (self._path / self.file_of(game)).write_bytes(_text_of(game))

    def file_of(self, game: Played) -> str:
        return f"{game.number:0{self._digits}}-{'-v-'.join(map(_file_name, game.names))}.txt"

    def log_of(self, name: str) -> IO[bytes]:
        with self._writing():
            return self._appending(f"{_file_name(name)}.log")

    def _appending(self, name: str) -> IO[bytes]:
        self.callback(_remove_if_empty, self._path / name)
        return self.enter_context((self._path / name).open("ab", buffering=0))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ShorewalkError(f"Cannot keep the records in {self.shown}: {error.strerror}.") from None


def _text_of(game: Played) -> bytes:
    return with_fault(write_record(game.record), game.forfeit.message if game.forfeit else "").encode()


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        elif not path.stat().st_size:
            path.unlink()


def _file_name(name: str) -> str:
    return re.sub(r"\W+", "_", name)
