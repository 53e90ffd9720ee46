"""The one table of what can be done in a room. A key, a click, a menu and a pipe all come down to a line for `read`."""

import difflib
import re

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.text import drop_invisible, fold_to_ascii, quoted
from shorewalk_protocol.walk_the_dog import PIECES

from ...dialog import Choice, Dialog
from ..controller import INVOCATION, Controller, Invocation
from ..words import games, state
from . import hosting, next_game, playing, records, seats
from .command import Answer, Command, Group, never, one_of

_SCREEN = Group("screen", "This screen")
GROUPS = (playing.GROUP, next_game.GROUP, seats.GROUP, records.GROUP, hosting.GROUP, _SCREEN)
_SHORT = {"y": "yes", "n": "no", "q": "quit", "exit": "quit", "?": "help", "score": "who", "links": "invite"}


class Quit(Exception):
    """The player is done with this screen."""


@_SCREEN.command("board", "Draw the board in letters", offered=never)
async def board(controller: Controller, _: str) -> Answer:
    view = controller.view
    return Dialog(games.title(view), [*games.picture(games.board_of(view)), *_state(controller)])


@_SCREEN.command("look", "Say in words what is on the board", offered=never)
async def look(controller: Controller, _: str) -> Answer:
    view = controller.view
    return Dialog(games.title(view), [*games.look(games.board_of(view)), *_state(controller)])


def _state(controller: Controller) -> list[str]:
    view = controller.view
    return [*state.problems(view), *state.clocks(view, controller.now()), state.status(view, controller.mine)]


@_SCREEN.command("rules", "How to play")
async def rules(controller: Controller, _: str) -> Answer:
    return Dialog(games.title(controller.view), games.how_to_play(controller.view))


@_SCREEN.command("menu [PAGE]", "List what you can do just now", offered=never)
async def menu(controller: Controller, page: str) -> Answer:
    pages = {group.name: group for group in GROUPS}
    if page:
        group = pages[one_of(page, pages)]
        return Dialog(group.title, choices=_offered(controller, group))
    first, *middle, last = GROUPS
    further = [Choice(f"{group.title}…", f"menu {group.name}") for group in middle if _offered(controller, group)]
    return Dialog("Menu", choices=[*_offered(controller, first), *further, *_offered(controller, last)])


def _offered(controller: Controller, group: Group) -> list[Choice]:
    return [Choice(command.summary, command.name) for command in group.commands if command.is_offered(controller)]


@_SCREEN.command("help", "List all that can be typed")
async def list_commands(controller: Controller, _: str) -> Answer:
    lines = []
    for group in GROUPS:
        lines.append(f"{group.title}:")
        lines += [
            f"  {f'{command.name} {command.takes}':24}{command.summary}"
            for command in group.commands
            if command.fits(controller)
        ]
    return Dialog("Commands", lines)


@_SCREEN.command("wait", "In a script, wait for the game to end", offered=never)
async def wait(controller: Controller, _: str) -> None:
    await controller.until_over()


@_SCREEN.command("quit", "Close this screen. Your seat is kept")
async def quit_screen(controller: Controller, _: str) -> None:
    raise Quit


COMMANDS = {command.name: command for group in GROUPS for command in group.commands}


def read(controller: Controller, line: str) -> tuple[Command, str]:
    """The verb of a line, and the rest of it. A move needs no verb."""
    line = drop_invisible(line).strip()
    first, *more = line.split(maxsplit=1) or ["board"]
    word, move = fold_to_ascii(first).lower(), fold_to_ascii(line).lower()
    name, rest = _SHORT.get(word, word), "".join(more)
    if name not in COMMANDS and isinstance(controller.view, FourShoreView) and re.fullmatch(r"[a-z] ?[0-9]*", move):
        return COMMANDS["place"], move
    if name in PIECES:
        return COMMANDS["put"], line
    if name not in COMMANDS:
        near = difflib.get_close_matches(name, [each for each in COMMANDS if COMMANDS[each].fits(controller)], 1, 0.7)
        advice = f'Did you mean "{near[0]}"?' if near else 'Type "help" for a list.'
        raise Malformed(f"{quoted(line)} is not a move or a command. {advice}")
    if rest and not COMMANDS[name].takes:
        raise Malformed(f'"{name}" takes nothing after it.')
    return COMMANDS[name], rest


async def run(controller: Controller, command: Command, rest: str, seen: int | None = None) -> Answer:
    """`seen` is the version of the view on which a person chose this. A script has seen none."""
    if not command.fits(controller):
        raise Illegal(f'"{command.name}" belongs to the other game. This is {games.title(controller.view)}.')
    if not controller.mine and command not in (*_SCREEN.commands, *records.GROUP.commands, COMMANDS["who"]):
        raise Illegal("You are watching. To take part, join with the room's play link.")
    token = INVOCATION.set(Invocation(f"{command.name} {rest}".strip(), seen))
    try:
        return await command.run(controller, rest)
    finally:
        INVOCATION.reset(token)
