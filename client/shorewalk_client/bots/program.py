"""A bot in any language: an executable that reads a view on each line, and answers on a line."""

import errno
import importlib.util
import os
import subprocess
import symtable
import sys
import threading
import warnings
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from typing import IO

import msgspec

from shorewalk_protocol import Illegal, Malformed, View
from shorewalk_protocol.text import printable, quoted

from .bot_file import BotFile
from .calls import BotError, fault
from .descendants import any_descendant_is_computing, ending, kill_descendants
from .games import Move, answer_in, move_for

_LONGEST_SOURCE = 1 << 27
_LONGEST_LINE = 4096
_MOST_PRINTED = 1_000_000
_LAST_PRINTED = 1000
# A first answer that takes this long is most often stuck in a buffer, and its author would rather hear so early.
_HINT_SECONDS = 5
_GRACE_SECONDS = 1
_FLUSH = "Flush standard output after each answer, and read the input line by line."
_ONLY_ANSWERS = "Standard output is for one line a view. Write all else to standard error."


def is_program(path: Path) -> bool:
    """Whether a file is run as a program. An executable is, unless it is named *.py or is Python that has `choose`."""
    if path.suffix.lower() == ".py" or not os.access(path, os.X_OK):
        return False
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            source = file.read(_LONGEST_SOURCE)
            names = symtable.symtable(importlib.util.decode_source(source), path.name, "exec").get_symbols()
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    if any(name.get_name() == "choose" and (name.is_assigned() or name.is_imported()) for name in names):
        return False
    # On Windows and on a memory stick every file is executable, and `import *` may bring `choose`.
    return source.startswith(b"#!") or b"import *" not in source


class Program:
    """A running program. Threads read its output, so that no full pipe stalls it, and keep only a bounded part."""

    kind = "program"
    function = None

    def __init__(self, file: BotFile, answers_offers: bool) -> None:
        path, command = file.path, [str(file.path.absolute()), *file.arguments]
        self.answers_offers, self._path = answers_offers, path
        first, pipe = _first_line(path), subprocess.PIPE
        if first.startswith(b"#!") and first.endswith(b"\r\n") and sys.platform != "win32":
            raise fault("load", f"{path} does not start. It has Windows line ends (CRLF): save it with LF.")
        try:
            self._process = subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise fault("load", f"{path} does not start. {_why_not(first, error)}") from None
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._input = self._process.stdin
        # Pieces of its output. An empty one is the end.
        self._output: Queue[bytes] = Queue(2)
        self._line, self._last_printed, self._printed = b"", b"", 0
        self._has_answered, self._has_line = False, threading.Event()
        self._relaying = threading.Thread(target=self._relay, args=[self._process.stderr], daemon=True)
        self._relaying.start()
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()
        threading.Thread(target=self._wait_for_exit, daemon=True).start()

    def choose(self, view: View) -> Move:
        # A program that answers offers tells the two questions apart by `offer`.
        line = self._ask(view, {"offer": None} if self.answers_offers else {})
        try:
            return move_for(view, answer_in(view, line))
        except (Illegal, Malformed) as error:
            advice = _ONLY_ANSWERS if isinstance(error, Malformed) else ""
            raise fault("illegal-move", f"{self._path} wrote {quoted(line)}. {error}", view, advice) from None

    def answer_offer(self, view: View) -> bool:
        line = self._ask(view, {})
        if line.lower() not in ("yes", "no"):
            raise fault("illegal-move", f'{self._path} wrote {quoted(line)}. An offer takes "yes" or "no".', view)
        return line.lower() == "yes"

    def where_stuck(self) -> str:
        """Say why the program is late. Another thread calls this once its time is up, and it cannot play afterwards."""
        if self._line.strip():
            return f"It wrote {quoted(_text(self._line))} with no line end. End each answer with one."
        if self._printed > _MOST_PRINTED:
            return "It was flooding standard error."
        if any_descendant_is_computing():
            return "It was still computing."
        # Most programs end when their input does, and then write what they have held back.
        self._input.close()
        if self._has_line.wait(_GRACE_SECONDS):
            return f"Its answer came only after its input was closed. {_FLUSH}"
        return f"It was idle: it hangs, or its answer is stuck in a buffer. {_FLUSH}"

    def _ask(self, view: View, changes: dict[str, None]) -> str:
        self._printed = 0
        self._has_line.clear()
        while not self._output.empty():
            if (unasked := self._next_piece(view)).strip():
                raise self._junk(f"wrote {quoted(_text(unasked))} when no answer was due", view)
        # A failed write means that the program has ended, which the read below reports.
        with suppress(OSError):
            self._input.write(msgspec.json.encode(msgspec.to_builtins(view) | changes) + b"\n")
        while b"\n" not in self._line and len(self._line) <= _LONGEST_LINE:
            self._line += self._next_piece(view)
        line, _, more = self._line.partition(b"\n")
        if len(line) > _LONGEST_LINE:
            raise self._junk(f"floods its output, with a line of over {_LONGEST_LINE} bytes", view)
        if more.strip():
            lines = f"{quoted(_text(line))}, and then {quoted(_text(more.strip().splitlines()[0]))}"
            cause = "floods its output" if len(more) > _LONGEST_LINE else "wrote more than one line"
            raise self._junk(f"{cause}: {lines}", view)
        self._line, self._has_answered = b"", True
        return _text(line)

    def _next_piece(self, view: View) -> bytes:
        try:
            piece = self._output.get(timeout=None if self._has_answered else _HINT_SECONDS)
        except Empty:
            print(f"{printable(str(self._path))} has not answered yet. Does it flush its output?", file=sys.stderr)
            piece = self._output.get()
        if not piece:
            raise self._ended(view)
        return piece

    def _junk(self, what: str, view: View) -> BotError:
        return fault("output", f"{self._path} {what}.", view, _ONLY_ANSWERS)

    def _ended(self, view: View) -> BotError:
        try:
            status = self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return fault("exit", f"{self._path} closed its standard output.", view)
        self._relaying.join(_GRACE_SECONDS)
        said = ["A bot keeps running, and answers every line of its input."] * (status == 0)
        if last := _text(self._last_printed).expandtabs().splitlines()[-10:]:
            said += ["It last printed:", *(f"  {printable(line)}" for line in last)]
        return fault("exit", f"{self._path} {ending(status)}.", view, "\n".join(said))

    def _read(self, output: IO[bytes]) -> None:
        while piece := output.read(1 << 16):
            self._has_line.set()
            self._output.put(piece)
        self._output.put(b"")

    def _relay(self, errors: IO[bytes]) -> None:
        while piece := errors.read(1 << 16):
            room = _MOST_PRINTED - self._printed
            self._printed += len(piece)
            self._last_printed = (self._last_printed + piece)[-_LAST_PRINTED:]
            if room >= 0:
                cut = f"\n[Over {_MOST_PRINTED:,} bytes for one answer. The rest is dropped.]\n" * (len(piece) > room)
                with suppress(OSError):
                    sys.stderr.buffer.write(piece[:room] + cut.encode())

    def _wait_for_exit(self) -> None:
        self._process.wait()
        # The program's children may hold its pipes open, and the readers would then never see that it has ended.
        kill_descendants(os.getpid())


def _text(written: bytes) -> str:
    return written.decode("utf-8-sig", "replace").strip()


def _first_line(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.readline(256)
    return b""


def _why_not(first: bytes, error: OSError) -> str:
    if first.startswith(b"#!") and error.errno == errno.ENOENT:
        return f"Its first line names a program that is not there: {quoted(_text(first[2:]), 200)}."
    if error.errno == errno.ENOEXEC:
        return (
            "It is no program for this machine. A script begins with a line such as #!/bin/sh, and no byte order mark."
        )
    return f"{error.strerror}."
