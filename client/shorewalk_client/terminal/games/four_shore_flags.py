"""The flags that set up a game of 4 Shore."""

import re
from typing import Any

import click

from shorewalk_protocol import Malformed
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.four_shore.rules import OUTSIDE, SAND, read_rectangle
from shorewalk_protocol.text import fold_to_ascii, quoted

from ..dialog import Choice
from ..files import file_or_letters

FLOTSAM_FLAGS = frozenset({"area", "line", "waves", "diagonals", "line_loses"})
_CLOCK = re.compile(r"(\d{1,9}(?:\.\d+)?)([smhd]?)(?:\+(\d{1,9}(?:\.\d+)?)([smhd]?))?")
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_RULES = click.Choice(("waves", "windless", "flotsam"), case_sensitive=False)
_SIDES = click.Choice(CREATURES, case_sensitive=False)

OPTIONS = (
    click.Option(["--rules"], type=_RULES, help="4 Shore's rules. [default: waves]"),
    click.Option(["--clock"], metavar="TIME", help="Each side's time and what a move adds: 300+2 (seconds), 5m+2, 3d."),
    click.Option(["--starts"], type=_SIDES, help="Who starts. The first to join is the starfish."),
    click.Option(["--hints"], is_flag=True, default=None, help="Allow hints in 4 Shore."),
    click.Option(["--free-takebacks"], is_flag=True, default=None, help="Allow taking back without asking."),
    click.Option(["--early-move"], is_flag=True, default=None, help="Allow the first move before the guest is there."),
    click.Option(
        ["--area"], metavar="AREA", help='Flotsam: 7x6, rows of "." and "#" joined by "/", or a file of rows.'
    ),
    click.Option(["--line"], type=int, metavar="3-6", help="Flotsam: how many in a row make a line."),
    click.Option(["--waves/--no-waves"], default=None, help="Flotsam: whether waves carry the pieces."),
    click.Option(["--diagonals/--no-diagonals"], default=None, help="Flotsam: whether diagonal lines count."),
    click.Option(["--line-loses"], is_flag=True, default=None, help="Flotsam: whoever makes a line loses."),
)
PRESETS = (
    Choice("4 Shore", "four-shore"),
    Choice("4 Shore for a child: hints and free takebacks", "--hints --free-takebacks"),
    Choice("4 Shore over several days: move first, then send the link", "--early-move"),
    Choice("4 Shore, Windless Day: any free cell", "--rules windless"),
    Choice("4 Shore, Flotsam: an area of your own…", "--area", "Which area? Such as 7x6, or 4x4 --line 3"),
)


def read_options(flags: dict[str, Any]) -> dict[str, Any]:
    if flags.keys() & FLOTSAM_FLAGS:
        flags.setdefault("rules", "flotsam")
    readers = {"clock": read_clock, "area": _read_area}
    return flags | {name: read(flags[name]) for name, read in readers.items() if name in flags}


def read_clock(text: str) -> dict[str, float]:
    found = _CLOCK.fullmatch("".join(fold_to_ascii(text).lower().split()))
    if not found:
        raise Malformed(f"{quoted(text)} is not a clock. Write seconds, as in 300 or 300+2, or 5m+2, 1h, 3d.")
    seconds, unit, increment, its_unit = found.groups("")
    return {"seconds": float(seconds) * _SECONDS[unit], "increment": float(increment or 0) * _SECONDS[its_unit]}


def _read_area(given: str) -> str:
    return read_rectangle(given) or file_or_letters(given, SAND + OUTSIDE)
