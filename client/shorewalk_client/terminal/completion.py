"""Finishing a command that is partly typed, for both front ends."""

import re

from shorewalk_protocol.text import printable

from . import commands
from .commands.command import Command
from .controller import Controller
from .games import GAMES
from .news import REACTIONS
from .setups import SETUP_OPTIONS
from .words import names


def completions(controller: Controller, typed: str) -> list[str]:
    """The lines that begin as `typed` does, in any letter case. Commands that are offered just now come first."""
    fitting = [each for each in commands.all_commands() if each.fits(controller)]
    fitting.sort(key=lambda each: not each.is_offered(controller))
    first, space, rest = typed.lstrip().partition(" ")
    if space:
        command = next((each for each in fitting if first.lower() in (each.name, *each.first_words)), None)
        words = _arguments(controller, command) if command else []
        # A name may hold spaces. Any other argument is one word.
        started = (
            rest if command and command.takes.partition(" [--")[0].strip("[]") == "NAME" else rest.rpartition(" ")[2]
        )
    else:
        words, started = [word for each in fitting for word in (each.name, *each.first_words)], first
    before = typed.removesuffix(started)
    return [before + word for word in dict.fromkeys(words) if word.casefold().startswith(started.casefold())]


def _arguments(controller: Controller, command: Command) -> list[str]:
    """The words that can follow a command. In its `takes`, only the words in capitals are placeholders."""
    game, cells = controller.game, [*controller.facts.cells]
    kinds = {
        "CELL": cells,
        "CELLS": cells,
        "CREATURE": game.sides,
        "GAME": [*GAMES],
        "LEVEL": game.house_levels,
        "NAME": [*map(printable, names(controller.view.members).values())],
        "OPTIONS": [flag for option in SETUP_OPTIONS for flag in (*option.opts, *option.secondary_opts)],
        "PAGE": [group.name for group in commands.GROUPS],
        "PICTURE": [*REACTIONS],
        "PIECE": [*game.piece_names],
    }
    taken = re.findall(r"[\w-]+", command.takes.partition(" [--")[0])
    return [each for word in taken for each in (kinds.get(word, ()) if word.isupper() else [word])]
