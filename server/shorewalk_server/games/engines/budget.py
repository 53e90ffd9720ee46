"""How long a search may go on."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import ClassVar


class BudgetExceeded(Exception):
    """The search ran out of time or of nodes. What it has proved so far stays in its table."""


class Budget:
    """A deadline by the wall clock, and the nodes left to the present attempt."""

    # Another thread sets this to make every deadline pass at once. Work that has no deadline goes on.
    hurried: ClassVar[bool] = False

    def __init__(self, seconds: float) -> None:
        self.deadline = monotonic() + seconds
        self.nodes = math.inf

    @property
    def seconds(self) -> float:
        return 0 if Budget.hurried and self.deadline < math.inf else self.deadline - monotonic()

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Give one part of the work a deadline of its own."""
        deadline = self.deadline
        self.deadline = monotonic() + seconds
        try:
            yield
        finally:
            self.deadline = deadline

    def spend(self) -> None:
        self.nodes -= 1
        if self.nodes < 0 or monotonic() > self.deadline or (Budget.hurried and self.deadline < math.inf):
            raise BudgetExceeded
