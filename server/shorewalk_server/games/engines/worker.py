"""A worker process: pickled questions come in on standard input, and answers go out on standard output.

A question comes with the share of its usual time that it may take. A None after it ends its search early.

The worker ends when its input does, even in the middle of a search, so it cannot outlive a server that is killed.
"""

import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any

from shorewalk_protocol.errors import Refused

from ...runtime.documents.questions import Question
from .budget import Budget


def answer(question: Question[Any], share: float = 1) -> Any:
    """A question from `<game>/questions.py` goes to its entry in the `ANSWERS` of `<game>/engine`.

    A search takes at most `share` of its usual time.
    """
    game = type(question).__module__.split(".")[-2]
    return import_module(f"..{game}.engine", __package__).ANSWERS[type(question)](question, share)


def main() -> None:
    if sys.platform != "win32":
        # Where cores are short, the server's event loop goes first.
        os.nice(5)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    sys.stdout = sys.stderr
    questions: SimpleQueue[tuple[Question[Any], float]] = SimpleQueue()
    threading.Thread(target=_listen, args=(questions,), daemon=True).start()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        while True:
            try:
                outcome = pickle.dumps(answer(*questions.get()))
            except Refused as refusal:
                outcome = pickle.dumps(refusal)
            answers.write(len(outcome).to_bytes(4) + outcome)


def _listen(questions: SimpleQueue[tuple[Question[Any], float]]) -> None:
    # Read from a duplicate: Python aborts if it has to close sys.stdin while a thread is reading it.
    source = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    try:
        while True:
            asked = pickle.load(source)
            # The next question is sent only after the last answer, so a late None cannot hurry the wrong one.
            Budget.hurried = asked is None
            if asked is not None:
                questions.put(asked)
    except EOFError:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    main()
