"""`shorewalk records`, `export`, `import` and `replay`."""

import asyncio
import sys
from pathlib import Path

import click

from shorewalk_protocol.records import read_record, write_record

from ..terminal.commands.records import NO_RECORDS, import_record, numbered_record
from ..terminal.controller import connect_as, enter_room
from ..terminal.files import read_saved, save_new
from ..terminal.games import Replay, summary
from ..terminal.options import is_plain, link_argument, name_option, plain_option, read_link, server_option
from ..terminal.plain import NEXT_STEP, is_typed, replay_steps, say
from .names import last_name, player_name

_file_argument = click.argument("file", type=click.Path(allow_dash=True, readable=False, path_type=Path))
_NUMBERS = click.IntRange(1, 10**12)


@click.command("records")
@link_argument
@click.option("--before", type=_NUMBERS, metavar="N", help="The page that comes before record N.")
@name_option
@server_option
def records_command(link: tuple[str, ...], before: int | None, name: str | None, server: str | None) -> None:
    """List a room's finished games, newest first, a page at a time."""
    found = read_link(link, server)

    async def list_page() -> None:
        async with connect_as(str(found), name or last_name()) as client:
            page = await (await client.join(found.code, watch=True)).records(before=before)
        say([f"{each.number}. {summary(each.record)}" for each in page.records] or [NO_RECORDS])
        if page.before is not None:
            say([f"For older ones, add --before {page.before}"])

    asyncio.run(list_page())


@click.command("export")
@link_argument
@click.option("--number", type=_NUMBERS, metavar="N", help="Which record. [default: the latest]")
@click.option("--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help="Save it, and do not print it.")
@name_option
@server_option
def export_command(
    link: tuple[str, ...], number: int | None, output: Path | None, name: str | None, server: str | None
) -> None:
    """Print a finished game as text, to keep or to send."""
    found = read_link(link, server)

    async def fetch() -> str:
        async with connect_as(str(found), name or last_name()) as client:
            _, record = await numbered_record(await client.join(found.code, watch=True), number)
            return write_record(record)

    text = asyncio.run(fetch())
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
    """Add a saved game to a room's records.

    FILE is the record, or - for standard input. The rules check it first.
    """
    found, record, player = read_link(link, server), read_record(read_saved(file)), player_name(name)

    async def add() -> None:
        async with enter_room(str(found), player, lambda client: client.join(found.code)) as controller:
            say([await import_record(controller, record)])

    asyncio.run(add())


@click.command("replay")
@_file_argument
@plain_option
def replay_command(file: Path, plain: bool) -> None:
    """Go through a saved game step by step. This needs no server.

    FILE is the record, or - for standard input.
    """
    replay = Replay.of(read_record(read_saved(file)))
    if not is_plain(plain):
        from ..terminal.screen.app import step_through

        step_through(replay)
        return
    waits = is_typed() and sys.stdout.isatty()
    say([replay.title, *[NEXT_STEP] * waits])
    for number, step in enumerate(replay_steps(replay)):
        if number and waits and not sys.stdin.buffer.readline():
            return
        say(step)
