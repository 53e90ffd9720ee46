"""`shorewalk progress`: what a person has solved, beaten, begun and drawn."""

from collections.abc import Iterator, Mapping
from typing import Any

import click

from shorewalk_protocol import ShorewalkError, Unfinished
from shorewalk_protocol.four_shore.booklet import BOOKLET
from shorewalk_protocol.people import Drawing
from shorewalk_protocol.replies import Progress
from shorewalk_protocol.text import quoted

from ..client import Client
from ..terminal.commands.next_game import arranger
from ..terminal.controller import Controller
from ..terminal.elsewhere import title
from ..terminal.games import GAMES
from ..terminal.games.walk_the_dog import next_challenge
from ..terminal.options import name_option
from ..terminal.plain import say
from ..terminal.words import counted, next_unsolved, rejoin_command, shell_word
from .person import ask_as, known_player, own_server_option
from .rooms import MyRoom, rooms_of


def unfinished_in(room: MyRoom) -> Iterator[tuple[str, list[str]]]:
    """What each unfinished challenge of a room is called, and the flags with which `join` opens it."""
    view, game = room.summary.view, GAMES.get(room.summary.game)
    if view is None or game is None or (view.club and view.club.closed):
        return
    for each in filter(None, (game.begun(view), *view.unfinished)):
        if each.game in GAMES:
            # The link of a club's table is the club's.
            flags = [] if view.club else ["--carry-on", _which(each)]
            yield f"{GAMES[each.game].unfinished(each)}, in {title(room.summary, room.player)}", flags


def _which(kept: Unfinished) -> str:
    """A stable name for an unfinished challenge. Its place in the room's list changes with every switch."""
    return "-".join(sorted(str(value) for value in kept.options.values() if value is not True))


async def carry_on_with(controller: Controller, which: str) -> None:
    view = controller.view
    if kept := next((each for each in view.unfinished if _which(each) == which), None):
        await controller.act(arranger(controller), "switch", game=kept.game, options=kept.options)
    elif not (begun := controller.game.begun(view)) or _which(begun) != which:
        raise ShorewalkError(f'This room has no unfinished challenge {quoted(which)}. See "shorewalk progress".')


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = name.replace("_", "-")
        if value is False and name in ("waves", "diagonals"):
            yield f"--no-{flag}"
        elif value is True:
            yield shell_word(f"--{flag}")
        elif value:
            yield f"{shell_word(f'--{flag}')} {shell_word(str(value))}"


def _letters(drawing: Drawing) -> str:
    return str(drawing.options.get("challenge") or drawing.options.get("area"))


@click.command("progress")
@click.option("--throw-away", metavar="ROWS", help="Stop keeping the drawing that has these rows.")
@name_option
@own_server_option
def progress_command(throw_away: str | None, name: str | None, server: str | None) -> None:
    """Show what you have solved, beaten, begun and drawn.

    It lists each booklet's next number, every unfinished challenge, and the challenges and Flotsam areas that you drew,
    each with the command that opens it.
    """
    known = known_player(name, server)

    async def throw(client: Client) -> int:
        found = [each for each in (await client.progress()).drawings if _letters(each) == throw_away]
        for each in found:
            await client.keep(each.game, kept=False, **each.options)
        return len(found)

    async def fetch(client: Client) -> tuple[Progress, list[MyRoom]]:
        return await client.progress(), await rooms_of(known, client, views=True)

    if throw_away is not None:
        if not (thrown := ask_as(known, server, throw)):
            raise ShorewalkError(f'{known.name} keeps no drawing {quoted(throw_away)}. See "shorewalk progress".')
        say([f"Threw away {counted(thrown, 'drawing')}."])
        return
    progress, rooms = ask_as(known, server, fetch)
    new = f"shorewalk new --name {shell_word(known.name)} --server {shell_word(known.server)}"
    say([f"{known.name} on {known.server}"])
    say(f"{each[0].upper()}{each[1:]}." for game in GAMES.values() for each in game.achieved(progress))
    if number := next_challenge(progress.solved):
        say([f"Next in the booklet: number {number}", f"    {new} --number {number}"])
    if number := next_unsolved(BOOKLET, progress.exercises):
        say([f"Next 4 Shore exercise: number {number}", f"    {new} --exercise {number}"])
    for room in rooms:
        for label, flags in unfinished_in(room):
            command = " ".join([rejoin_command(room.link, [known.name]), *map(shell_word, flags)])
            say([f"Unfinished: {label}", f"    {command}"])
    for each in progress.drawings:
        game = GAMES[each.game].name if each.game in GAMES else each.game
        say([f"Drawn for {game}: {_letters(each)}", f"    {new} {' '.join(_flags(each.options))}"])
