"""What the members of a room are called."""

import itertools
import unicodedata
from collections.abc import Collection, Iterable

from shorewalk_protocol import View
from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.pushes import Presence
from shorewalk_protocol.text import quoted
from shorewalk_protocol.walk_the_dog import BOOKLET
from shorewalk_protocol.wire import Member

from . import counted, listed

_LONGEST = 24


def names(members: Iterable[Member]) -> dict[str, str]:
    """A short name for each player. No two are alike, so that one can be typed: a second Ben is "Ben 2"."""
    found: dict[str, str] = {}
    for member in members:
        name = " ".join(member.name.split())
        short = name if len(name) <= _LONGEST else f"{name[: _LONGEST - 1]}…"
        taken = {_folded(each) for each in found.values()}
        tries = itertools.chain([short], (f"{short} {number}" for number in itertools.count(2)))
        found[member.player] = next(each for each in tries if _folded(each) not in taken)
    return found


def name_of(view: View, player: str) -> str:
    return names(view.members).get(player, "Someone")


def side(view: View, creature: str) -> str:
    """Who plays a creature, such as "Ann (starfish)"."""
    return _side(view, view.members, creature)


def played_side(view: FourShoreView, creature: str) -> str:
    """Who played a creature in the game on the board. Once it is over, someone else may have taken that seat."""
    return _side(view, view.played_by or view.members, creature)


def _side(view: View, seated: Iterable[Member], creature: str) -> str:
    sitter = next((member for member in seated if member.seat == creature), None)
    if sitter is None:
        return f"The {creature}"
    is_member = any((each.player, each.level) == (sitter.player, sitter.level) for each in view.members)
    name = names(view.members if is_member else [sitter])[sitter.player]
    # A house bot's name ends in brackets already.
    return name + (f" as {creature}" if sitter.level else f" ({creature})")


def find_member(view: View, typed: str) -> str:
    """The player whose name this is."""
    short = names(view.members)
    for player, name in (*short.items(), *((member.player, member.name) for member in view.members)):
        if _folded(name) in (_folded(typed), _folded(typed.strip("\"'"))):
            return player
    raise Malformed(f"Nobody here is called {quoted(typed)}. The members are {listed(short.values())}.")


def namesake(view: View, player: str) -> str | None:
    """An earlier member with this player's name, who may well be the same person on a device with no token."""
    mine = next((_folded(member.name) for member in view.members if member.player == player), None)
    first = next((member for member in view.members if _folded(member.name) == mine), None)
    return first.player if first and first.player != player and not first.level else None


def traits(view: View, member: Member, mine: Collection[str], away: Collection[str], presence: Presence) -> list[str]:
    """What there is to say of a member, beside their name."""
    held = presence.holding.get(member.player)
    put = [] if isinstance(view, FourShoreView) else [piece for piece, by in view.put_by.items() if by == member.player]
    said = {
        str(member.seat): isinstance(view, FourShoreView) and member.seat is not None,
        "you": member.player in mine,
        "host": member.player == view.host,
        "bot": member.bot,
        "away": member.player in away,
        "no seat": member.seat is None,
        f"holds {held}": held is not None and not isinstance(view, FourShoreView),
        f"put {listed(put)}": bool(put),
    }
    return [words for words, true in said.items() if true]


def roster(view: View, mine: Collection[str], away: Collection[str], presence: Presence) -> dict[str, str]:
    """Each member's name, and what there is to say of them."""
    called = names(view.members)
    return {called[each.player]: ", ".join(traits(view, each, mine, away, presence)) or "here" for each in view.members}


def watchers(presence: Presence) -> str:
    return f"{presence.watchers} watching"


def score(view: View) -> str:
    won = [f"{name} {view.score.wins.get(player, 0)}" for player, name in names(view.members).items()]
    return f"Games won: {', '.join(won)}. {counted(view.score.draws, 'draw')}."


def booklet_score(view: View) -> str:
    return f"{len(view.score.solved)} of the booklet's {len(BOOKLET)} solved"


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
