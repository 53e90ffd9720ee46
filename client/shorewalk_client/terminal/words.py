"""Wording that all games share. Names stay as given: a front end makes them `printable`."""

import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby

from shorewalk_protocol import Link
from shorewalk_protocol.club import StandingsRow
from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.names import folded_name
from shorewalk_protocol.text import quoted
from shorewalk_protocol.wire import Member, RoomView, Tally

_LONGEST = 24


def listed(words: Iterable[str], last: str = "and") -> str:
    *most, final = [*words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def ranges(numbers: Iterable[int]) -> str:
    """Write numbers as ranges, such as "1-4, 7"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def next_unsolved(numbers: Iterable[int], solved: Iterable[int], after: int = 0) -> int | None:
    """A booklet's first unsolved number after this one, going round to its start."""
    unsolved = sorted({*numbers} - {*solved, after})
    return next((later for later in unsolved if later > after), min(unsolved, default=None))


def shell_word(text: str) -> str:
    """One argument, as it is typed into this system's shell."""
    if sys.platform != "win32":
        return shlex.quote(text)
    # cmd.exe treats single quotes as ordinary characters. Both it and PowerShell read "" as one double quote.
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""')
    return text if re.fullmatch(r"\w+", text) else f'"{escaped}"'


def rejoin_command(link: Link, names: Sequence[str]) -> str:
    """The command that enters a room again, as these players."""
    flags = [f"{'--with' if number else '--name'} {shell_word(name)}" for number, name in enumerate(names)]
    # Quoted, because some shells read the # as a pattern.
    return " ".join(["shorewalk join", shell_word(str(link)), *flags])


def moment(milliseconds: int) -> str:
    """Write a date and a time, in this machine's time zone."""
    try:
        return datetime.fromtimestamp(milliseconds // 1000).strftime("%Y-%m-%d %H:%M")
    except (OverflowError, OSError, ValueError):
        return "far in the future"


def ago(seconds: float) -> str:
    for unit, length in ("day", 86400), ("hour", 3600), ("minute", 60):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def names(people: Iterable[Member | StandingsRow]) -> dict[str, str]:
    """The name to show for each player. A long one is shortened, unless it could then be taken for another."""
    whole = {each.player: " ".join((each.shown or each.name).split()) for each in people}
    short = {player: _shortened(name) for player, name in whole.items()}
    counts = Counter(map(folded_name, short.values()))
    return {player: name if counts[folded_name(name)] == 1 else whole[player] for player, name in short.items()}


def _shortened(name: str) -> str:
    """Shorten a long name, but keep the number that tells two namesakes apart."""
    start = re.sub(r" \d{1,3}$", "", name)
    return name if len(start) <= _LONGEST else f"{start[: _LONGEST - 1]}…{name[len(start) :]}"


def are_alike(one: str, other: str) -> bool:
    return folded_name(one) == folded_name(other)


def name_of(view: RoomView, player: str) -> str:
    return names(view.members).get(player, "Someone")


def side(view: RoomView, seat: str, seated: Iterable[Member] = ()) -> str:
    """Who has a seat, such as "Ann (starfish)". Give `seated` for a finished game whose seats have changed hands."""
    sitter = next((member for member in seated or view.members if member.seat == seat), None)
    if sitter is None:
        return f"The {seat}"
    is_member = any((each.player, each.level) == (sitter.player, sitter.level) for each in view.members)
    name = names(view.members if is_member else [sitter])[sitter.player]
    # A house bot's name ends in brackets already.
    return name + (f" as {seat}" if sitter.level else f" ({seat})")


def find_member(view: RoomView, typed: str) -> str:
    """The player whose name this is."""
    short = names(view.members)
    for player, name in (*short.items(), *((each.player, each.shown or each.name) for each in view.members)):
        if folded_name(name) in (folded_name(typed), folded_name(typed.strip("\"'"))):
            return player
    raise Malformed(f"Nobody here is called {quoted(typed)}. The members are {listed(short.values())}.")


def namesake(view: RoomView, player: str) -> str | None:
    """An earlier member with this player's name, who may well be the same person on a device with no token."""
    mine = next((folded_name(member.name) for member in view.members if member.player == player), None)
    first = next((member for member in view.members if folded_name(member.name) == mine), None)
    return first.player if first and first.player != player and not first.level else None


def score(view: RoomView) -> list[str]:
    """The score between the two who are seated, if there are two."""
    seated, between = [each for each in view.members if each.seat], view.score.between or Tally({}, 0)
    won = [f"{name_of(view, each.player)} {between.wins.get(each.player, 0)}" for each in seated]
    return [f"Games won: {', '.join(won)}. {counted(between.draws, 'draw')}."] * (len(seated) == 2)
