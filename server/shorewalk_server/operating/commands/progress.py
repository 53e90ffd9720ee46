"""How far a long job has come, in documents of every kind, on standard error."""

import math
import sys
import time
from collections import Counter

import click

from shorewalk_protocol.text import printable


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def counted_by_kind(counts: Counter[str]) -> str:
    return printable(" and ".join(counted(count, kind) for kind, count in counts.most_common() if count))


class Progress:
    """A terminal gets one line that changes. A log gets a line every few seconds."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._terminal = sys.stderr.isatty()
        self._shown_at = -math.inf

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if done < total and now - self._shown_at < (0.1 if self._terminal else 3):
            return
        self._shown_at = now
        line = f"{self._label}: {done:,} of {counted(total, 'item')}"
        click.echo("\r" * self._terminal + line, err=True, nl=done == total or not self._terminal)
