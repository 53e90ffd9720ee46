"""`shorewalk` alone: a menu whose every choice is one of the other commands."""

import asyncio

import click

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.text import printable

from ..terminal import plain as lines
from ..terminal.dialog import Choice, Dialog
from ..terminal.games import GAMES
from ..terminal.setups import HOUSE_LEVELS, setup_choices, split_flags
from ..terminal.words import listed
from ..tokens import TokenFile
from .names import last_name
from .rooms import my_rooms

_ROOMS_SHOWN = 6
_LEVELS = [Choice(each.title(), f"new --bot {each}") for each in HOUSE_LEVELS]
_PAGES = {
    "page new": Dialog("A new room for which game?", choices=setup_choices("new")),
    "page bot": Dialog("Which house bot?", choices=_LEVELS),
}
_CHOICES = (
    Choice("Make a room, to invite others to", "page new"),
    Choice("Join a room…", "join", "Paste its link, or type its code"),
    Choice("Watch a room…", "watch", "Paste its link, or type its code"),
    *(choice for game in GAMES.values() for choice in game.shortcuts),
    Choice("Add a device, such as your phone", "add-device"),
    Choice("Quit", ""),
)


def run_menu(context: click.Context, plain: bool, name: str | None, server: str | None) -> None:
    """What goes wrong with a choice is told in the menu, which then asks again."""
    if plain:
        pick, ask = lines.pick, lines.ask
    else:
        from ..terminal.screen.app import ask, pick

    # A server that is asleep must not hold the menu up. "shorewalk rooms" waits longer, and says which.
    rooms = asyncio.run(my_rooms(TokenFile().players(), server, seconds=2))[0]
    rooms = [room for room in rooms if not room.summary.archived][:_ROOMS_SHOWN]
    rejoins = {f"room {n}": ["join", str(room.link), f"--name={room.known.name}"] for n, room in enumerate(rooms)}
    choices = [*(Choice(str(room), line) for room, line in zip(rooms, rejoins, strict=True)), *_CHOICES]
    trouble: list[str] = []
    title = f"Shorewalk: {listed(game.name for game in GAMES.values())}"
    while line := pick(Dialog(title, trouble, choices)):
        if line in _PAGES and not (line := pick(_PAGES[line])):
            continue
        command, *arguments = rejoins.get(line) or split_flags(line)
        needs_name = line not in rejoins and command != "watch"
        if needs_name and not (name := name or last_name() or ask("What is your name?")):
            continue
        shared = ["--plain"] * plain + [f"--server={server}"] * bool(server) + [f"--name={name}"] * needs_name
        try:
            _run(context, command, [*shared, *arguments])
            return
        except (ShorewalkError, click.UsageError) as error:
            if plain and not lines.is_typed():
                raise
            trouble = [printable(error.format_message() if isinstance(error, click.UsageError) else str(error))]


def _run(context: click.Context, command: str, arguments: list[str]) -> None:
    assert isinstance(context.command, click.Group)
    found = context.command.commands[command]
    with found.make_context(command, arguments, context) as inner:
        found.invoke(inner)
