"""A bot as its author names it: a file, perhaps the function in it, and perhaps arguments."""

import hashlib
import os
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Self

from msgspec import Struct

from shorewalk_protocol.text import quoted

from .calls import BotError


class BotFile(Struct, frozen=True):
    file: str
    function: str | None = None
    arguments: tuple[str, ...] = ()

    @classmethod
    def read(cls, text: str) -> Self:
        """From `bot.py`, `bot.py:deep` or `./bot --depth 3`. A path needs no quotes of its own. Raises `BotError`."""
        for gap in reversed(list(re.finditer(r"\s+|$", text))):
            head = re.sub(r"""^(["'])(.+)\1""", r"\2", text[: gap.start()].lstrip())
            for file, function in (head, None), *re.findall(r"^(.+):(\w+)$", head):
                # Path's methods would raise for text that is too long to be a path, and os.path's do not.
                if os.path.isfile(file := os.path.expanduser(file)):  # noqa: PTH111, PTH113
                    return cls(file, function, _words(text[gap.end() :]))
        advice = " Begin with the bot's own file, and put its arguments after that." * (len(text.split()) > 1)
        raise BotError(f"There is no file {quoted(text, 200)}.{advice}", "load")

    @property
    def path(self) -> Path:
        return Path(self.file)

    @property
    def variant(self) -> str:
        """What follows the file's name, and tells two settings of one file apart."""
        return " ".join([f":{self.function}" if self.function else "", *self.arguments])

    def digest(self) -> str:
        # A program may be one that can be run but not read.
        with suppress(OSError), self.path.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
        return ""


def _words(text: str) -> tuple[str, ...]:
    try:
        # On Windows a backslash belongs to a path.
        return tuple(shlex.split(text.replace("\\", "\\\\") if sys.platform == "win32" else text))
    except ValueError as error:
        raise BotError(f"The bot's arguments {quoted(text, 200)} cannot be read. {error}.", "load") from None
