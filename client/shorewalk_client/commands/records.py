"""`shorewalk records`, `export`, `import` and `replay`."""

import asyncio
import json
import sys
from pathlib import Path

import click
import msgspec

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.records import read_records, write_record, write_records
from shorewalk_protocol.replies import NumberedRecord

from ..client import Client
from ..terminal.commands.records import NO_RECORDS, all_records, import_records, numbered_record
from ..terminal.controller import connect_as, enter_room
from ..terminal.files import read_saved, save_new
from ..terminal.games import Replay, summary
from ..terminal.options import is_plain, link_argument, name_option, plain_option, read_link, server_option
from ..terminal.plain import NEXT_STEP, is_typed, replay_steps, say
from ..terminal.words import counted
from .names import last_name, opened_by_a_stranger, player_name, who_opens
from .person import ask_as, known_player

_file_argument = click.argument("file", type=click.Path(allow_dash=True, readable=False, path_type=Path))
_NUMBERS = click.IntRange(1, 10**12)


@click.command("records")
@link_argument
@click.option("--before", type=_NUMBERS, metavar="N", help="The page that comes before record N.")
@click.option("--json", "as_json", is_flag=True, help="Print all of them as one list in JSON.")
@name_option
@server_option
def records_command(
    link: tuple[str, ...], before: int | None, as_json: bool, name: str | None, server: str | None
) -> None:
    """List a room's finished games, newest first, 20 to a page."""
    found = read_link(link, server)

    async def list_page() -> None:
        async with connect_as(str(found), name or last_name()) as client:
            page = await (await client.join(found.code, watch=True)).records(before=before)
        say([f"{each.number}. {summary(each.record)}" for each in page.records] or [NO_RECORDS])
        if page.before is not None:
            say([f"For older ones, add --before {page.before}"])

    async def list_all() -> None:
        async with connect_as(str(found), name or last_name()) as client:
            games = await all_records(await client.join(found.code, watch=True), before)
        say_json([record_as_json(game) for game in games])

    asyncio.run(list_all() if as_json else list_page())


def record_as_json(game: NumberedRecord) -> dict[str, object]:
    return {"number": game.number, "record": game.record, "text": write_record(game.record)}


def say_json(value: object) -> None:
    """Print JSON on one line and in ASCII, so that names survive any pipe and cannot send escape sequences."""
    click.echo(json.dumps(msgspec.to_builtins(value)))


@click.command("export")
@click.argument("link", nargs=-1, metavar="[LINK]")
@click.option("--all", "everything", is_flag=True, help="In place of LINK: your games in all your rooms and clubs.")
@click.option("--number", type=_NUMBERS, metavar="N", help="Which record. [default: the latest]")
@click.option("--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help="Save it, in a new file.")
@name_option
@server_option
def export_command(
    link: tuple[str, ...],
    everything: bool,
    number: int | None,
    output: Path | None,
    name: str | None,
    server: str | None,
) -> None:
    """Print a finished game as text, or all of yours, to keep or to send.

    With --all, your games on one server come as one text, the oldest first.
    """
    if everything == bool(link) or (everything and number):
        raise click.UsageError("Give a room's LINK for one game, or --all alone.")

    async def fetch() -> str:
        found = read_link(link, server)
        async with connect_as(str(found), name or last_name()) as client:
            _, record = await numbered_record(await client.join(found.code, watch=True), number)
            return write_record(record)

    if everything:
        known = known_player(name, server)
        if not (games := ask_as(known, server, Client.games)):
            raise ShorewalkError(f"{known.name} has finished no game on {known.server}")
        say([f"{counted(len(games), 'game')} of {known.name} on {known.server}"], error=True)
    text = write_records(games) if everything else asyncio.run(fetch())
    if output is None or str(output) == "-":
        # As bytes: a name must survive whatever encoding the pipe claims to have.
        click.echo(text.encode(), nl=False)
    else:
        save_new(output, text)


@click.command("import")
@_file_argument
@link_argument
@name_option
@server_option
def import_command(file: Path, link: tuple[str, ...], name: str | None, server: str | None) -> None:
    """Join a room, and add saved games to its records.

    FILE holds one record or many, or is - for standard input. The rules check them all first. Of several, those that
    the room has are left out, so you can repeat an import that was cut short.
    """
    found, games = read_link(link, server), read_records(read_saved(file))
    player = player_name(name or who_opens(found, opened_by_a_stranger(found), plain=True))

    async def add() -> None:
        async with enter_room(str(found), player, lambda client: client.join(found.code)) as controller:
            say([await import_records(controller, games)])

    asyncio.run(add())


@click.command("replay")
@_file_argument
@click.option("--number", type=_NUMBERS, metavar="N", help="Which game, in a file of several.")
@plain_option
def replay_command(file: Path, number: int | None, plain: bool) -> None:
    """Go through a saved game step by step. This needs no server.

    FILE is the record, or - for standard input.
    """
    games = read_records(read_saved(file))
    if (len(games) > 1 and not number) or (number or 1) > len(games):
        say(f"{place}. {summary(each)}" for place, each in enumerate(games, 1))
        raise ShorewalkError(f"This file holds {counted(len(games), 'game')}. Choose one with --number.")
    replay = Replay.of(games[(number or 1) - 1])
    if not is_plain(plain):
        from ..terminal.screen.app import step_through

        step_through(replay)
        return
    waits = is_typed() and sys.stdout.isatty()
    say([replay.title, *[NEXT_STEP] * waits])
    for place, step in enumerate(replay_steps(replay)):
        if place and waits and not sys.stdin.buffer.readline():
            return
        say(step)
