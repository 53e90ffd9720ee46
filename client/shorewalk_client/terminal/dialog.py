"""What a command hands to a front end to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Choice:
    """Something to pick, and the line that it stands for. With `ask`, the answer to that question ends the line."""

    label: str
    line: str
    ask: str | None = None


@dataclass(frozen=True, slots=True)
class Dialog:
    """Lines to read, links to pass on (by what they are for) and choices to pick from."""

    title: str
    lines: Sequence[str] = ()
    choices: Sequence[Choice] = ()
    links: Mapping[str, str] = field(default_factory=dict)
