"""Which game, under which rules. `shorewalk new` and the room command `switch` take the same arguments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import click

from shorewalk_protocol import Malformed, Refused
from shorewalk_protocol.text import quoted

from ..client import Client
from .dialog import Choice
from .games import GAMES
from .games.four_shore import NEXT_EXERCISE, next_exercise
from .words import listed

GAME_ARGUMENT = click.Argument(["game"], nargs=-1, metavar="[GAME]")
SETUP_OPTIONS = [option for game in GAMES.values() for option in game.options]
HOUSE_LEVELS = [level for game in GAMES.values() for level in game.house_levels]
HOUSE_GAMES = listed(game.name for game in GAMES.values() if game.house_levels)


@dataclass(frozen=True, slots=True)
class Setup:
    """A game and its options, as the protocol spells them."""

    game: str
    options: dict[str, Any]

    @classmethod
    def read(cls, game: tuple[str, ...], **flags: Any) -> "Setup":
        """From the values of `GAME_ARGUMENT` and `SETUP_OPTIONS`. If no game is named, the options decide."""
        given = {name: value for name, value in flags.items() if value is not None}
        own = {id: {option.name for option in each.options} for id, each in GAMES.items()}
        implied = next((id for id in reversed(own) if own[id] & given.keys()), next(iter(own)))
        named = _read_game(" ".join(game)) if game else implied
        for name in given:
            if name not in own[named]:
                raise Malformed(f"--{name.replace('_', '-')} is an option of the other game, not of {named}.")
        return cls(named, GAMES[named].read_options(given))

    @classmethod
    def parse(cls, line: str) -> "Setup":
        return cls.read(**read_flags(line))

    async def options_for(self, client: Client) -> dict[str, Any]:
        """The options, with a bare --exercise replaced by the number of this player's next exercise."""
        if self.options.get("exercise") != NEXT_EXERCISE:
            return self.options
        return self.options | {"exercise": next_exercise((await client.progress()).exercises)}

    async def keep_drawing(self, client: Client) -> str | None:
        """Keep the drawing, if any, once the server has accepted this setup. Returns a sentence if that fails."""
        if drawn := GAMES[self.game].drawing(self.options):
            try:
                await client.keep(self.game, **drawn)
            except Refused as refusal:
                return f'This drawing is not kept for you. {refusal} See "shorewalk progress".'
        return None


def read_flags(line: str, extra: Sequence[click.Option] = ()) -> dict[str, Any]:
    """The values of `GAME_ARGUMENT`, `SETUP_OPTIONS` and the `extra` options in a typed line."""
    parser = click.Command("switch", params=[GAME_ARGUMENT, *SETUP_OPTIONS, *extra], add_help_option=False)
    try:
        with parser.make_context("switch", split_flags(line)) as context:
            return context.params
    except click.UsageError as error:
        raise Malformed(error.format_message()) from None


def setup_choices(command: str, only: str | None = None) -> list[Choice]:
    """The usual setups, of all games or `only` one, as lines that begin with `command`."""
    wanted = (game for game in GAMES.values() if only in (None, game.id))
    presets = (preset for game in wanted for preset in game.presets or [Choice(game.name, game.id)])
    return [Choice(each.label, f"{command} {each.line}", each.ask) for each in presets]


def split_flags(line: str) -> list[str]:
    """A typed line as arguments. A value runs up to the next flag, so a file's name needs no quotes."""
    parts = re.split(r"(?:^|\s+)(?=--[a-z])", line.strip())
    return [word for part in parts for word in re.split(r"\s+|=", part, maxsplit=1) if word]


def _read_game(text: str) -> str:
    for game in GAMES.values():
        if _squeezed(text) in (_squeezed(game.id), _squeezed(game.name)):
            return game.id
    raise Malformed(f"There is no game {quoted(text)}. The games are {listed(GAMES)}.")


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())
