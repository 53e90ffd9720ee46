"""The one table of what can be done in a room. A key, a click, a menu and a pipe all come down to a line for `read`."""

import difflib
import re

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.text import drop_invisible, fold_to_ascii, quoted
from shorewalk_protocol.walk_the_dog import PIECES

from ..sheets import Choice, Sheet
from ..sitting import COMMAND, Command, Sitting
from ..words import games, state
from . import hosting, playing, records, seats, table
from .verb import Answer, Group, Verb, never, one_of

_LOOKING = Group("screen", "This screen")
GROUPS = (playing.GROUP, table.GROUP, seats.GROUP, records.GROUP, hosting.GROUP, _LOOKING)
_SHORT = {"y": "yes", "n": "no", "q": "quit", "exit": "quit", "?": "help", "score": "who", "links": "invite"}


class Quit(Exception):
    """The player is done with this screen."""


@_LOOKING.verb("board", "Draw the board in letters", offered=never)
async def board(sitting: Sitting, _: str) -> Answer:
    view = sitting.view
    return Sheet(games.title(view), [*games.picture(games.board_of(view)), *_standing(sitting)])


@_LOOKING.verb("look", "Say in words what is on the board", offered=never)
async def look(sitting: Sitting, _: str) -> Answer:
    view = sitting.view
    return Sheet(games.title(view), [*games.look(games.board_of(view)), *_standing(sitting)])


def _standing(sitting: Sitting) -> list[str]:
    view = sitting.view
    return [*state.problems(view), *state.clocks(view, sitting.now()), state.status(view, sitting.mine)]


@_LOOKING.verb("rules", "How to play")
async def rules(sitting: Sitting, _: str) -> Answer:
    return Sheet(games.title(sitting.view), games.how_to_play(sitting.view))


@_LOOKING.verb("menu [PAGE]", "List what you can do just now", offered=never)
async def menu(sitting: Sitting, page: str) -> Answer:
    pages = {group.name: group for group in GROUPS}
    if page:
        group = pages[one_of(page, pages)]
        return Sheet(group.title, choices=_offered(sitting, group))
    first, *middle, last = GROUPS
    further = [Choice(f"{group.title}…", f"menu {group.name}") for group in middle if _offered(sitting, group)]
    return Sheet("Menu", choices=[*_offered(sitting, first), *further, *_offered(sitting, last)])


def _offered(sitting: Sitting, group: Group) -> list[Choice]:
    return [Choice(verb.summary, verb.name) for verb in group.verbs if verb.is_offered(sitting)]


@_LOOKING.verb("help", "List all that can be typed")
async def list_verbs(sitting: Sitting, _: str) -> Answer:
    lines = []
    for group in GROUPS:
        lines.append(f"{group.title}:")
        lines += [f"  {f'{verb.name} {verb.takes}':24}{verb.summary}" for verb in group.verbs if verb.fits(sitting)]
    return Sheet("Commands", lines)


@_LOOKING.verb("wait", "In a script, wait for the game to end", offered=never)
async def wait(sitting: Sitting, _: str) -> None:
    await sitting.until_over()


@_LOOKING.verb("quit", "Close this screen. Your seat is kept")
async def quit_screen(sitting: Sitting, _: str) -> None:
    raise Quit


VERBS = {verb.name: verb for group in GROUPS for verb in group.verbs}


def read(sitting: Sitting, line: str) -> tuple[Verb, str]:
    """The verb of a line, and the rest of it. A move needs no verb."""
    line = drop_invisible(line).strip()
    first, *more = line.split(maxsplit=1) or ["board"]
    word, move = fold_to_ascii(first).lower(), fold_to_ascii(line).lower()
    name, rest = _SHORT.get(word, word), "".join(more)
    if name not in VERBS and isinstance(sitting.view, FourShoreView) and re.fullmatch(r"[a-z] ?[0-9]*", move):
        return VERBS["place"], move
    if name in PIECES:
        return VERBS["put"], line
    if name not in VERBS:
        near = difflib.get_close_matches(name, [each for each in VERBS if VERBS[each].fits(sitting)], 1, 0.7)
        advice = f'Did you mean "{near[0]}"?' if near else 'Type "help" for a list.'
        raise Malformed(f"{quoted(line)} is not a move or a command. {advice}")
    if rest and not VERBS[name].takes:
        raise Malformed(f'"{name}" takes nothing after it.')
    return VERBS[name], rest


async def run(sitting: Sitting, verb: Verb, rest: str, seen: int | None = None) -> Answer:
    """`seen` is the version of the view on which a person chose this. A script has seen none."""
    if not verb.fits(sitting):
        raise Illegal(f'"{verb.name}" belongs to the other game. This is {games.title(sitting.view)}.')
    if not sitting.mine and verb not in (*_LOOKING.verbs, *records.GROUP.verbs, VERBS["who"]):
        raise Illegal("You are watching. To take part, join with the room's play link.")
    token = COMMAND.set(Command(f"{verb.name} {rest}".strip(), seen))
    try:
        return await verb.run(sitting, rest)
    finally:
        COMMAND.reset(token)
