"""`shorewalk review` and `shorewalk mistakes`."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import msgspec

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import FourShoreRecord, OwnMistake, Position
from shorewalk_protocol.records import read_records
from shorewalk_protocol.replies import Tried

from ..bots.arena.faults import faults_in
from ..client import Client
from ..terminal import review
from ..terminal.dialog import Choice, Dialog
from ..terminal.files import read_saved
from ..terminal.games import summary
from ..terminal.options import is_plain, name_option, plain_option, seconds_option
from ..terminal.plain import dialog_lines, say
from ..terminal.words import counted
from .names import choose
from .person import ask_as, known_player, own_server_option

_NEXT, _STOP = Choice("On to the next", "next"), Choice("Stop", "")


@click.command("review")
@click.argument("file", type=click.Path(allow_dash=True, readable=False, path_type=Path))
@click.option("--number", type=click.IntRange(1), metavar="N", help="Which game, in a file of several. [default: each]")
@seconds_option(default=4.5, help="How long the engine may think about a game's exact verdict.")
@click.option("--json", "in_json", is_flag=True, help="Print the reply of the request review, a line for each game.")
def review_command(file: Path, number: int | None, seconds: float, in_json: bool) -> None:
    """Tell why a saved game of 4 Shore was lost. This needs no server.

    FILE is a record from the arena, `shorewalk export` or the page, or - for standard input.
    """
    from shorewalk_server import engine

    text = read_saved(file)
    records, faults = read_records(text), faults_in(text)
    if number and number > len(records):
        raise ShorewalkError(f"This file holds {counted(len(records), 'game')}, so there is no game {number}.")
    chosen = {place: each for place, each in enumerate(records, 1) if number in (None, place)}
    games = {place: each for place, each in chosen.items() if isinstance(each, FourShoreRecord)}
    if not games:
        what = f"Game {number} is a puzzle" if number else "This file holds only puzzles"
        raise ShorewalkError(f"{what}. Only a game of 4 Shore has a review.")
    first = min(games)
    for place, record in games.items():
        reviewed = engine.review(review.position_after(record, len(record.moves)), seconds=seconds)
        if in_json:
            say([json.dumps(msgspec.to_builtins(reviewed))])
            continue
        title = f"Game {place}. " * (len(records) > 1) + summary(record).removesuffix(".")
        seen = review.what_could_be_seen(title, record, reviewed, review.deciding(record, reviewed), faults.get(place))
        say([*[""] * (place != first), *dialog_lines(seen), *review.exact_verdict(record, reviewed)])


@click.command("mistakes")
@name_option
@own_server_option
@plain_option
def mistakes_command(name: str | None, server: str | None, plain: bool) -> None:
    """Look for better moves than the mistakes in your recent games of 4 Shore.

    A position comes back until you have found one.
    """

    known = known_player(name, server)
    mistakes, solved = ask_as(known, server, Client.mistakes), 0
    for place, own in enumerate(mistakes, 1):
        before = Position.start(own.options.to_rules(), own.moves[:-1], own.first)
        puzzle = review.puzzle(before, own.mistake, "try")
        dialog = asked = Dialog(f"My mistakes: {place} of {len(mistakes)}", choices=[_NEXT, _STOP], picture=puzzle)
        while (line := choose(dialog, is_plain(plain))) and line != _NEXT.line:
            if not (cell := line.removeprefix("try").strip()):
                dialog = asked
                continue
            try:
                cell = before.play(cell).moves[-1]
            except ShorewalkError as error:
                dialog = replace(asked, lines=[str(error)])
                continue
            tried = ask_as(known, server, partial(_try, own, cell))
            solved += tried.right
            choices = [*[Choice("Try another move", "try")] * (not tried.right), _NEXT, _STOP]
            dialog = replace(asked, choices=choices, picture=review.answer(before, cell, tried, "try"))
        if not line:
            break
    if mistakes:
        say([f"You have put {solved} of {counted(len(mistakes), 'mistake')} right."])
    else:
        say([f"{known.name} has no mistake to put right, in recent games of 4 Shore on {known.server}"])


async def _try(own: OwnMistake, cell: str, client: Client) -> Tried:
    # A private server's engine answers a guest only inside a room.
    await client.join(room=own.room, watch=True)
    return await client.try_again(own.moves, cell, **msgspec.to_builtins(own.options))
