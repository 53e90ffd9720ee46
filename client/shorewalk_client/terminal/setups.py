"""Which game, under which rules. `shorewalk new` and the verb `switch` take the same words."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.four_shore.rules import OUTSIDE, SAND
from shorewalk_protocol.four_shore.wire import GAME as FOUR_SHORE
from shorewalk_protocol.text import fold_to_ascii, quoted
from shorewalk_protocol.walk_the_dog import BOOKLET, LEVELS, Challenge
from shorewalk_protocol.walk_the_dog.challenge import LETTERS
from shorewalk_protocol.walk_the_dog.wire import GAME as WALK_THE_DOG

from ..dialog import Choice
from .files import path_of, read_saved

F = TypeVar("F", bound=Callable[..., Any])

_GAMES = {"fourshore": FOUR_SHORE, "4shore": FOUR_SHORE, "walkthedog": WALK_THE_DOG}
_OF_THE_PUZZLE = frozenset({"number", "level", "daily", "challenge"})
_OF_FLOTSAM = frozenset({"area", "line", "waves", "diagonals", "line_loses"})
_CLOCK = re.compile(r"(\d{1,9}(?:\.\d+)?)([smhd]?)(?:\+(\d{1,9}(?:\.\d+)?)([smhd]?))?")
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


@dataclass(frozen=True, slots=True)
class Setup:
    """A game and its options, as the protocol spells them."""

    game: str
    options: dict[str, Any]

    @classmethod
    def read(cls, game: tuple[str, ...], **flags: Any) -> "Setup":
        """From the values of `setup_parameters`. Where the game is not named, its options tell."""
        options = {name: value for name, value in flags.items() if value is not None}
        named = _read_game(" ".join(game)) if game else WALK_THE_DOG if options.keys() & _OF_THE_PUZZLE else FOUR_SHORE
        for name in options:
            if (name in _OF_THE_PUZZLE) != (named == WALK_THE_DOG):
                raise Malformed(f"--{name.replace('_', '-')} is an option of the other game, not of {named}.")
        if options.keys() & _OF_FLOTSAM:
            options.setdefault("rules", "flotsam")
        for name, reader in ("clock", read_clock), ("area", _read_area), ("challenge", _read_challenge):
            if name in options:
                options[name] = reader(options[name])
        return cls(named, options)

    @classmethod
    def parse(cls, line: str) -> "Setup":
        try:
            with _typed.make_context("switch", split_flags(line)) as context:
                return cls.read(**context.params)
        except click.UsageError as error:
            raise Malformed(error.format_message()) from None


def _any_case(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


_PARAMETERS = (
    click.argument("game", nargs=-1, metavar="[GAME]"),
    click.option("--rules", type=_any_case("waves", "windless", "flotsam"), help="4 Shore's rules. [default: waves]"),
    click.option("--clock", metavar="TIME", help="Each side's time and what a move adds: 300+2 (seconds), 5m+2, 3d."),
    click.option("--starts", type=_any_case(*CREATURES), help="Who starts. The first to join is the starfish."),
    click.option("--hints", is_flag=True, default=None, help="Allow hints in 4 Shore."),
    click.option("--free-takebacks", is_flag=True, default=None, help="Allow taking back without asking."),
    click.option("--area", metavar="AREA", help='Flotsam: 7x6, rows of "." and "#" joined by "/", or a file of rows.'),
    click.option("--line", type=int, metavar="3-6", help="Flotsam: how many in a row make a line."),
    click.option("--waves/--no-waves", default=None, help="Flotsam: whether waves carry the pieces."),
    click.option("--diagonals/--no-diagonals", default=None, help="Flotsam: whether diagonal lines count."),
    click.option("--line-loses", is_flag=True, default=None, help="Flotsam: whoever makes a line loses."),
    click.option("--level", type=_any_case(*LEVELS), help="Walk the Dog: a fresh challenge. [default: starter]"),
    click.option("--daily", is_flag=True, default=None, help="Walk the Dog: today's challenge of that level."),
    click.option("--number", type=click.IntRange(1, len(BOOKLET)), metavar="N", help="Walk the Dog: from the booklet."),
    click.option("--challenge", metavar="FILE", help="Walk the Dog: your own, as a file or as its letters."),
)


def setup_parameters(command: F) -> F:
    for parameter in reversed(_PARAMETERS):
        command = parameter(command)
    return command


@click.command(add_help_option=False)
@setup_parameters
def _typed() -> None:
    """Reads a setup that is typed in a room."""


def setup_choices(command: str) -> list[Choice]:
    """The usual setups, as lines that begin with `command`."""
    return [
        Choice("4 Shore", f"{command} {FOUR_SHORE}"),
        Choice("4 Shore for a child: hints and free takebacks", f"{command} --hints --free-takebacks"),
        Choice("4 Shore, Windless Day: any free cell", f"{command} --rules windless"),
        Choice(
            "4 Shore, Flotsam: an area of your own…", f"{command} --area", "Which area? Such as 7x6, or 4x4 --line 3"
        ),
        *(Choice(f"Walk the Dog: a fresh {level} challenge", f"{command} --level {level}") for level in LEVELS),
        Choice("Walk the Dog: today's challenge…", f"{command} --daily --level", f"Which level? {', '.join(LEVELS)}"),
        Choice("Walk the Dog: from the booklet…", f"{command} --number", f"Which number? 1 to {len(BOOKLET)}"),
        Choice("Walk the Dog: your own challenge…", f"{command} --challenge", "Which file? Or type its letters"),
    ]


def split_flags(line: str) -> list[str]:
    """A typed line as arguments. A value runs up to the next flag, so a file's name needs no quotes."""
    parts = re.split(r"(?:^|\s+)(?=--[a-z])", line.strip())
    return [word for part in parts for word in re.split(r"\s+|=", part, maxsplit=1) if word]


def read_clock(text: str) -> dict[str, float]:
    found = _CLOCK.fullmatch("".join(fold_to_ascii(text).lower().split()))
    if not found:
        raise Malformed(f"{quoted(text)} is not a clock. Write seconds, as in 300 or 300+2, or 5m+2, 1h, 3d.")
    return {
        "seconds": float(found[1]) * _SECONDS[found[2]],
        "increment": float(found[3] or 0) * _SECONDS[found[4] or ""],
    }


def _read_game(text: str) -> str:
    if game := _GAMES.get(re.sub(r"[\s_-]", "", text.lower())):
        return game
    raise Malformed(f"There is no game {quoted(text)}. The games are {FOUR_SHORE} and {WALK_THE_DOG}.")


def _read_area(given: str) -> str:
    if size := re.fullmatch(r"(\d{1,2})\s*(?:[x×]|by)\s*(\d{1,2})", fold_to_ascii(given).strip().lower()):
        return "/".join(["." * int(size[1])] * int(size[2]))
    return _file_or_letters(given, SAND + OUTSIDE)


def _read_challenge(given: str) -> str:
    return str(Challenge.parse(_file_or_letters(given, LETTERS)))


def _file_or_letters(given: str, alphabet: str) -> str:
    """Rows with a slip or two in them are still rows, and get a message about the slip, not about a missing file."""
    marks = re.sub(r"""[\s/"']""", "", fold_to_ascii(given.upper()))
    strange = sum(mark not in alphabet for mark in marks)
    if len(marks) > 2 and strange <= 1 + len(marks) // 20 and not os.path.isfile(given):  # noqa: PTH113
        return given.strip("\"' ")
    # An absolute path, because in a room "-" must not mean the keyboard.
    return read_saved(path_of(given).absolute())
