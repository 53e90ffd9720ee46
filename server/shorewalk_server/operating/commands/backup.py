"""Write a backup."""

import os
import secrets
import sys
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import IO

import click

from shorewalk_protocol.text import printable

from ...kinds import KINDS
from ...runtime.documents.kind import kind_name
from ...stores import open_store
from ...stores.atomic_file import atomic_file
from ..backup import save
from ..backup.file import SIGNATURE
from ..backup.saving import Saved
from .options import Progress, chosen_store, counted, counted_by_kind, flag, run, store_flag


@click.command()
@click.argument("target", metavar="FILE", type=click.Path(allow_dash=True))
@store_flag
@flag("--replace", is_flag=True, help="Write over an earlier backup of that name.")
def backup(target: str, store: str | None, replace: bool) -> None:
    """Copy every room and record into one file. The server may be running.

    If FILE is a folder, or ends with a slash, the backup goes into that folder, named by the date and time. With - it
    goes to standard output.
    """
    piped, file = target == "-", Path(target).expanduser()
    if piped and sys.stdout.isatty():
        raise click.UsageError("A backup is not text. Name a file, or send the output to one.")
    try:
        if target.endswith(("/", os.sep)):
            file.mkdir(mode=0o700, exist_ok=True)
        if file.is_dir():
            file /= f"shorewalk-{datetime.now():%Y-%m-%d-%H%M%S}.backup"
        with nullcontext(sys.stdout.buffer) if piped else _new_file(file, replace) as opened:
            saved = run(_save(chosen_store(store), opened))
            opened.flush()
    except OSError as error:
        raise click.ClickException(f"Cannot write the backup to {file}: {error.strerror or error}.") from None
    rooms = counted(saved.documents["room"], "room")
    where = "" if piped else f" in {file}"
    click.echo(f"Saved {rooms} and {counted(saved.records, 'record')}{where}", err=piped)
    for id, why in saved.left_out.items():
        click.echo(f"{printable(f'{kind_name(id).capitalize()} {id}')} cannot be read: {why}.", err=True)
    if saved.left_out:
        lacking = counted_by_kind(Counter(map(kind_name, saved.left_out)))
        raise click.ClickException(f"The backup can be restored, but lacks {lacking}.")


async def _save(place: str, file: IO[bytes]) -> Saved:
    store = await open_store(place, serving=False, if_older="read")
    try:
        return await save(store, file, KINDS, Progress("Saving"))
    finally:
        await store.close()


def _new_file(path: Path, replace: bool) -> AbstractContextManager[IO[bytes]]:
    if path.exists():
        if not _is_backup(path):
            raise click.ClickException(f"{path} exists and is not a backup. Choose another name.")
        if not replace:
            raise click.ClickException(f"{path} exists. Choose another name, or add --replace.")
    return atomic_file(path, path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial"))


def _is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE
