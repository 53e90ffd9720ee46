"""Every sentence that both front ends say. They hold names as given: a front end makes them `printable`."""

import shlex
from collections.abc import Iterable, Sequence

from shorewalk_protocol import Link


def listed(words: Iterable[str], last: str = "and") -> str:
    *most, final = [*words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def rejoin_command(link: Link, names: Sequence[str]) -> str:
    """The command that enters a room again, as these players."""
    flags = [f"{'--with' if number else '--name'} {shlex.quote(name)}" for number, name in enumerate(names)]
    # Quoted, because some shells read the # as a pattern.
    return " ".join(["shorewalk join", shlex.quote(str(link)), *flags])
