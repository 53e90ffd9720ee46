"""Wording that all games share. Names stay as given: a front end makes them `printable`."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime

from shorewalk_protocol import Link
from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.names import distinct_names, folded_name
from shorewalk_protocol.text import quoted
from shorewalk_protocol.wire import Member, RoomView

_LONGEST = 24


def listed(words: Iterable[str], last: str = "and") -> str:
    *most, final = [*words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def shell_word(text: str) -> str:
    """One argument, as it is typed into this system's shell."""
    if sys.platform != "win32":
        return shlex.quote(text)
    # cmd.exe takes single quotes for letters. Both it and PowerShell take a doubled quote for one.
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""')
    return text if re.fullmatch(r"\w+", text) else f'"{escaped}"'


def rejoin_command(link: Link, names: Sequence[str]) -> str:
    """The command that enters a room again, as these players."""
    flags = [f"{'--with' if number else '--name'} {shell_word(name)}" for number, name in enumerate(names)]
    # Quoted, because some shells read the # as a pattern.
    return " ".join(["shorewalk join", shell_word(str(link)), *flags])


def moment(milliseconds: int) -> str:
    """In this machine's time zone."""
    try:
        return datetime.fromtimestamp(milliseconds // 1000).strftime("%Y-%m-%d %H:%M")
    except (OverflowError, OSError, ValueError):
        return "far in the future"


def ago(seconds: float) -> str:
    for unit, length in ("day", 86400), ("hour", 3600), ("minute", 60):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def names(members: Sequence[Member]) -> dict[str, str]:
    """A short name for each player. No two are alike, so that one can be typed."""
    return dict(zip((each.player for each in members), told_apart(each.name for each in members), strict=True))


def told_apart(given: Iterable[str]) -> list[str]:
    """The names, shortened. A second Ben is "Ben 2"."""
    spaced = (" ".join(each.split()) for each in given)
    return distinct_names(name if len(name) <= _LONGEST else f"{name[: _LONGEST - 1]}…" for name in spaced)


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
    for player, name in (*short.items(), *((member.player, member.name) for member in view.members)):
        if folded_name(name) in (folded_name(typed), folded_name(typed.strip("\"'"))):
            return player
    raise Malformed(f"Nobody here is called {quoted(typed)}. The members are {listed(short.values())}.")


def namesake(view: RoomView, player: str) -> str | None:
    """An earlier member with this player's name, who may well be the same person on a device with no token."""
    mine = next((folded_name(member.name) for member in view.members if member.player == player), None)
    first = next((member for member in view.members if folded_name(member.name) == mine), None)
    return first.player if first and first.player != player and not first.level else None


def score(view: RoomView) -> str:
    won = [f"{name} {view.score.wins.get(player, 0)}" for player, name in names(view.members).items()]
    return f"Games won: {', '.join(won)}. {counted(view.score.draws, 'draw')}."
