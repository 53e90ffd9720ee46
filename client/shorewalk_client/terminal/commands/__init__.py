"""What can be done in a room. A key, a click, a menu and a pipe all produce a line of text for `read`."""

import difflib
import re
import textwrap

import click

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.text import drop_invisible, fold_to_ascii, quoted

from .. import state
from ..controller import INVOCATION, Controller, Invocation
from ..dialog import Choice, Dialog
from ..games import GAMES
from ..setups import SETUP_OPTIONS
from ..words import listed
from . import coach, four_shore, walk_the_dog  # noqa: F401  Each adds its commands to the groups.
from .club import CLUB
from .club_hosting import RUNNING
from .command import Answer, Command, Group, Incomplete, never, one_of
from .hosting import HOSTING
from .listing import LISTING
from .next_game import NEXT_GAME
from .playing import PLAYING
from .records import RECORDS
from .seats import SEATS

_SCREEN = Group("screen", "This screen")
GROUPS = (PLAYING, CLUB, RUNNING, NEXT_GAME, SEATS, RECORDS, LISTING, HOSTING, _SCREEN)
_SHORT = {
    "y": "yes",
    "n": "no",
    "q": "quit",
    "exit": "quit",
    "?": "help",
    "score": "who",
    "links": "invite",
    "tables": "board",
}
# A line of help fits in a dialog on a screen of 80 columns.
_WIDTH, _INDENT = 72, " " * 6
_KEYS = (
    "p, or a right click: Point at a cell",
    "Page Up, Page Down, or the wheel: Scroll a long hint",
    "m: Menu. ?: Help. q or Ctrl-C: Quit, and keep your seat",
    '":": Type a command. Tab completes it, and Up brings back earlier ones',
    "Marks: ( ) the last move, = = the line that ended the game,",
    "  ! ! a problem, ? ? where the hint looks, ▶ ◀ someone points here",
)


class Quit(Exception):
    """The player is done with this screen."""


@_SCREEN.command("board", "Draw the board in letters", offered=never)
async def board(controller: Controller, _: str) -> Answer:
    return _with_state(controller, controller.game.picture(controller.facts.board))


@_SCREEN.command("look", "Say in words what is on the board", offered=never)
async def look(controller: Controller, _: str) -> Answer:
    return _with_state(controller, controller.game.look(controller.facts.board))


def _with_state(controller: Controller, board: list[str]) -> Dialog:
    view, facts = controller.view, controller.facts
    clocks, status = state.clocks(view, controller.now()), state.status(view, controller.mine)
    return Dialog(facts.title, [*board, *facts.problems, *clocks, status])


@_SCREEN.command("rules", "How to play")
async def rules(controller: Controller, _: str) -> Answer:
    return Dialog(controller.facts.title, controller.facts.rules)


@_SCREEN.command("menu [PAGE]", "List what you can do just now", offered=never)
async def menu(controller: Controller, page: str) -> Answer:
    pages = {group.name: group for group in GROUPS}
    if page:
        group = pages[one_of(page, pages)]
        return Dialog(group.title, choices=_offered(controller, group))
    first, *middle, last = GROUPS
    # In the club itself, the club's commands come first.
    top = [*(_offered(controller, middle.pop(0)) if controller.in_club else ()), *_offered(controller, first)]
    further = [Choice(f"{group.title}…", f"menu {group.name}") for group in middle if _offered(controller, group)]
    return Dialog("Menu", choices=[*top, *further, *_offered(controller, last)])


def _offered(controller: Controller, group: Group) -> list[Choice]:
    return [Choice(command.summary, command.name) for command in group.commands if command.is_offered(controller)]


@_SCREEN.command("help [keys|options]", "List all that can be typed")
async def list_commands(controller: Controller, topic: str) -> Answer:
    if topic:
        return _keys_help(controller) if one_of(topic, ("keys", "options")) == "keys" else _options_help()
    lines = ['"help keys" explains the full screen, and "help options" the OPTIONS.']
    for group in GROUPS:
        fitting = [each for each in group.commands if each.fits(controller)]
        lines += [f"{group.title}:"] * bool(fitting)
        for each in fitting:
            lines.append(f"  {f'{each.name} {each.takes}':23} {each.summary}")
            lines += textwrap.wrap(each.details, _WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT)
    return Dialog("Commands", lines)


def _keys_help(controller: Controller) -> Dialog:
    keyed = [f"{each.key}: {each.summary}" for each in all_commands() if each.key and each.fits(controller)]
    return Dialog("Keys and marks of the full screen", [*controller.game.keys, *keyed, *_KEYS])


def _options_help() -> Dialog:
    parser = click.Command("switch", params=[*SETUP_OPTIONS], add_help_option=False)
    formatter = click.HelpFormatter(width=_WIDTH)
    parser.format_options(click.Context(parser), formatter)
    return Dialog(f"The options of a GAME, which is {listed(GAMES, 'or')}", formatter.getvalue().splitlines()[1:])


@_SCREEN.command("wait", "In a script, wait for the game to end", offered=never)
async def wait(controller: Controller, _: str) -> None:
    await controller.until_over()


@_SCREEN.command("quit", "Close this screen. Your seat is kept")
async def quit_screen(controller: Controller, _: str) -> None:
    raise Quit


def all_commands() -> list[Command]:
    return [command for group in GROUPS for command in group.commands]


def read(controller: Controller, line: str) -> tuple[Command, str]:
    """The command of a line, and the rest of it. A move needs no command's name."""
    line = drop_invisible(line).strip()
    first, *more = line.split(maxsplit=1) or ["board"]
    word = fold_to_ascii(first).lower()
    name, rest = _SHORT.get(word, word), "".join(more)
    fitting = {each.name: each for each in all_commands() if each.fits(controller)}
    # Another game's command is found too, so that `run` can say why it does not work here.
    command = fitting.get(name) or next((each for each in all_commands() if each.name == name), None)
    if command is None:
        for each in all_commands():
            is_move = each.fits(controller) and re.fullmatch(each.shorthand, fold_to_ascii(line).lower())
            if is_move or name in each.first_words:
                return each, line
        near = difflib.get_close_matches(name, fitting, 1, 0.7)
        advice = f'Did you mean "{near[0]}"?' if near else 'Type "help" for a list.'
        raise Malformed(f"{quoted(line)} is not a move or a command. {advice}")
    if rest and not command.takes:
        raise Malformed(f'"{name}" takes nothing after it.')
    return command, rest


async def run(controller: Controller, command: Command, rest: str, seen: int | None = None) -> Answer:
    """Run a command. `seen` is the version of the view on which a person chose it, or None in a script."""
    if why_not := command.why_not_here(controller):
        raise Illegal(why_not)
    only_looks = command.name == "who" or command.needs_club or command in (*_SCREEN.commands, *RECORDS.commands)
    if not controller.mine and not only_looks:
        if controller.club and controller.club.member:
            raise Illegal('You are watching this table. "back" returns to the club.')
        raise Illegal("You are watching. To take part, join with the room's play link.")
    token = INVOCATION.set(Invocation(f"{command.name} {rest}".strip(), seen))
    try:
        return await command.run(controller, rest)
    except Incomplete as incomplete:
        return incomplete.answer
    finally:
        INVOCATION.reset(token)
