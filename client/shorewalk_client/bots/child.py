"""The process that runs a bot's file, of whatever kind.

Each `Question` comes in as a line of JSON, and gets one `Answer`. So does the loading of the file. An empty line asks
where the bot is stuck. When the input ends, so does the process and all that it started, whatever the bot is doing.
"""

import faulthandler
import json
import os
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn

import msgspec

from shorewalk_protocol.text import printable

from .bot_file import BotFile
from .calls import BotError
from .descendants import adopt_orphans, kill_descendants
from .process import Answer, Question, Settings
from .program import Program, is_program
from .python_file import ConnectXFile, PythonFile, load, where_python_is


class Child:
    def __init__(self, keyboard: int | None) -> None:
        self._questions, self._answers = _take_standard_streams(keyboard)
        self._asked: SimpleQueue[bytes] = SimpleQueue()
        self._bot: Program | PythonFile | ConnectXFile | None = None

    def run(self, file: BotFile, ask_offers: bool) -> None:
        listening = threading.Thread(target=self._listen, daemon=True)
        listening.start()
        try:
            bot = self._bot = Program(file, ask_offers) if not file.function and is_program(file.path) else load(file)
            self._send(
                Answer(kind=bot.kind, function=bot.function, note=_note(file, bot), answers_offers=bot.answers_offers)
            )
            while True:
                asked = msgspec.json.decode(self._asked.get(), type=Question)
                view = asked.view
                self._send(Answer(yes=bot.answer_offer(view)) if asked.is_offer else Answer(bot.choose(view)))
        except BotError as error:
            self._send(Answer(fault=str(error), reason=error.reason))
        # Stay alive until the input ends, because the bot's descendants can be found only through this process.
        listening.join()

    def _listen(self) -> None:
        for line in self._questions:
            if line.strip():
                self._asked.put(line)
            else:
                where = self._bot.where_stuck() if isinstance(self._bot, Program) else where_python_is()
                self._send(Answer(fault=where, reason="time"))
        kill_descendants(os.getpid())
        os._exit(0)

    def _send(self, answer: Answer) -> None:
        with suppress(BrokenPipeError):
            self._answers.write(msgspec.json.encode(answer) + b"\n")
            self._answers.flush()


def _note(file: BotFile, bot: Program | PythonFile | ConnectXFile) -> str:
    if bot.function in (None, "choose"):
        return ""
    how = "as a ConnectX agent" if isinstance(bot, ConnectXFile) else "with a view"
    why = "" if file.function else " The file has no choose, so its last function is taken, as on Kaggle."
    return printable(f"{file.path}: {bot.function} plays, {how}.{why}")


def _take_standard_streams(keyboard: int | None) -> tuple[BinaryIO, BinaryIO]:
    """Reserve standard input and output for questions and answers, and return them.

    What the bot prints goes to standard error. Its standard input is the `keyboard` if there is one, or else empty.
    """
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    if sys.platform != "win32":
        # A worker that the bot forks would keep the pipe open, and so hide the bot's death.
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, answers.fileno()))
    elif keyboard is not None:
        keyboard = os.open("CONIN$", os.O_RDWR)
    os.dup2(nothing if keyboard is None else keyboard, 0)
    os.dup2(2, 1)
    return questions, answers


def _refuse_breakpoint(*_: object, **__: object) -> NoReturn:
    raise RuntimeError("breakpoint() needs the keyboard. Run it with: shorewalk bot FILE --debug")


def main(settings: Settings) -> None:
    child = Child(settings.keyboard)
    faulthandler.enable()
    adopt_orphans()
    if settings.keyboard is None and not os.environ.get("PYTHONBREAKPOINT"):
        sys.breakpointhook = _refuse_breakpoint
    child.run(settings.file, settings.ask_offers)


if __name__ == "__main__":
    # Unlike msgspec, the json module accepts a file's name that is not valid UTF-8.
    main(msgspec.convert(json.loads(sys.argv[1]), Settings))
