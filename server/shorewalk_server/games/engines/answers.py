"""Which engine answers which question. A worker process imports this; the server does not."""

from importlib import import_module
from typing import Any

from ...runtime.documents.questions import Question


def answer(question: Question[Any], share: float = 1) -> Any:
    """A question from `<game>/questions.py` goes to its entry in the `ANSWERS` of `<game>/engine`.

    A search takes at most `share` of its usual time.
    """
    game = type(question).__module__.split(".")[-2]
    return import_module(f"..{game}.engine", __package__).ANSWERS[type(question)](question, share)
