"""`shorewalk` alone: a menu whose every choice is one of the other commands."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import click

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.links import DEFAULT_SERVER
from shorewalk_protocol.text import printable

from ..client import Client
from ..terminal import plain as lines
from ..terminal.dialog import Choice, Dialog
from ..terminal.games import GAMES
from ..terminal.games.walk_the_dog import next_challenge
from ..terminal.setups import HOUSE_LEVELS, setup_choices, split_flags
from ..terminal.words import listed
from ..tokens import TokenFile
from .names import ask_who, last_name
from .person import ask_as
from .progress import unfinished_in
from .rooms import MyRoom, my_rooms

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
    Choice("What you have solved, beaten and drawn", "progress"),
    Choice("Make your key", "key"),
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
    everywhere = asyncio.run(my_rooms(TokenFile().players(), server, seconds=2, views=True))[0]
    joins: dict[str, list[str]] = {}

    def join(label: str, room: MyRoom, flags: Sequence[str] = ()) -> Choice:
        joins[line := f"room {len(joins)}"] = ["join", str(room.link), f"--name={room.known.name}", *flags]
        return Choice(label, line)

    rooms = [join(str(room), room) for room in everywhere if not room.summary.archived][:_ROOMS_SHOWN]
    begun = [
        join(f"{room.known.name}: {what}", room, flags) for room in everywhere for what, flags in unfinished_in(room)
    ]
    pages = _PAGES | {"page begun": Dialog("Which challenge?", choices=begun)}
    trouble: list[str] = []
    title = f"Shorewalk: {listed(game.name for game in GAMES.values())}"
    while True:
        me = name or last_name()
        choices = [*rooms, *[Choice("Carry on with a challenge", "page begun")] * bool(begun), *_CHOICES[:-1]]
        choices += [*[Choice(f"You are {me}. Be someone else", "who")] * bool(me and lines.is_typed()), _CHOICES[-1]]
        if not (line := pick(Dialog(title, trouble, choices))):
            return
        if line in pages and not (line := pick(pages[line])):
            continue
        if line == "who":
            with suppress(click.Abort):
                name = ask_who("Who is playing?", (each.name for each in TokenFile().players()), plain)
            continue
        command, *arguments = joins.get(line) or split_flags(line)
        # A link finds out by itself whose it is.
        needs_name = line not in joins and command != "watch" and (command != "join" or bool(name) or not me)
        if needs_name and not (name := me or ask("What is your name?")):
            continue
        shared = ["--plain"] * (plain and command != "progress") + [f"--server={server}"] * bool(server)
        try:
            if command == "next":
                command, arguments = "new", _next_in_booklet(str(name), server)
            _run(context, command, [*shared, *[f"--name={name}"] * needs_name, *arguments])
            return
        except (ShorewalkError, click.UsageError) as error:
            if plain and not lines.is_typed():
                raise
            trouble = [printable(error.format_message() if isinstance(error, click.UsageError) else str(error))]


def _next_in_booklet(name: str, server: str | None) -> list[str]:
    server = server or DEFAULT_SERVER
    known = TokenFile().find(server, name)
    number = next_challenge(ask_as(known, server, Client.progress).solved if known else ())
    return [f"--number={number}" if number else "--level=master"]


def _run(context: click.Context, command: str, arguments: list[str]) -> None:
    assert isinstance(context.command, click.Group)
    found = context.command.commands[command]
    with found.make_context(command, arguments, context) as inner:
        found.invoke(inner)
