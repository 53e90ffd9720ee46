"""Which engine answers which question. A worker process imports this; the server does not."""

from importlib import import_module
from typing import Any

from ..documents.questions import Question


def answer(question: Question[Any], share: float = 1) -> Any:
    """A question from `rooms/<game>/questions.py` goes to its entry in the `ANSWERS` of `engines/<game>`.

    A search takes at most `share` of its usual time.
    """
    game = type(question).__module__.split(".")[-2]
    return import_module(f".{game}", __package__).ANSWERS[type(question)](question, share)
