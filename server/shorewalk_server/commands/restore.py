"""Restore a backup."""

import shutil
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime
from typing import IO

import click

from shorewalk_protocol.text import printable

from ..backup import Restorer
from ..backup.restoring import Restored
from ..kinds import KINDS
from ..stores import is_redis, open_store, shown_place
from ..stores.interface import Unavailable
from .options import chosen_store, flag, one_line_errors, run, store_flag
from .progress import Progress, counted, counted_by_kind


@click.command()
@click.argument("file", type=click.File("rb"))
@store_flag
@flag(
    "--existing",
    type=click.Choice(["stop", "keep", "overwrite"]),
    default="stop",
    show_default=True,
    help="What to do if the store already has some of the backup's rooms.",
)
@flag("--check-only", is_flag=True, help="Check the backup, and touch no store.")
def restore(file: IO[bytes], store: str | None, existing: str, check_only: bool) -> None:
    """Put a backup's rooms into a store. It may be of either kind, and is made if need be.

    All of FILE is checked before anything is written. With - it is read from standard input. Rooms that the backup
    does not have are left alone. A server on SQLite has to be stopped first.
    """
    with ExitStack() as stack, one_line_errors():
        try:
            if not file.seekable():
                piped, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(piped, file)
            restorer = Restorer(file, KINDS, Progress("Checking"))
        except OSError as error:
            raise click.ClickException(f"Cannot read the backup: {error.strerror or error}.") from None
        click.echo(
            f"The backup of {datetime.fromtimestamp(restorer.made_at / 1000, UTC):%Y-%m-%d %H:%M} UTC is sound. "
            f"It has {counted(restorer.documents['room'], 'room')} and {counted(restorer.records, 'record')}."
        )
        if not check_only:
            place = chosen_store(store)
            _report(run(_restore(restorer, place, existing)), shown_place(place))


async def _restore(restorer: Restorer, place: str, existing: str) -> Restored:
    # Older nodes may be running on a Redis, and a migration would stop them. On SQLite the lock rules that out.
    store = await open_store(place, if_older="refuse" if is_redis(place) else "migrate")
    try:
        if existing == "stop" and (counts := await restorer.already_in(store)):
            some = f"{counts['room']:,} of these rooms" if counts["room"] else f"its {counted_by_kind(counts)}"
            raise click.ClickException(
                f"{shown_place(place)} already has {some}, so nothing was restored. Add "
                "--existing keep to restore only the others, or --existing overwrite to lose what was played in them "
                "since the backup."
            )
        return await restorer.restore(store, Progress("Restoring"), overwrite=existing == "overwrite")
    except Unavailable as error:
        raise click.ClickException(
            f"The store does not answer: {error}. To finish, run this again with "
            f"--existing {'overwrite' if existing == 'overwrite' else 'keep'}."
        ) from None
    finally:
        await store.close()


def _report(restored: Restored, place: str) -> None:
    rooms = counted(restored.documents["room"], "room")
    click.echo(f"Restored {rooms} and {counted(restored.records, 'record')} to {place}")
    if restored.kept.total():
        click.echo(f"Kept the store's own copy of {counted_by_kind(restored.kept)}.")
    if restored.refused:
        raise click.ClickException(
            "Not restored, because they were played in meanwhile or another room has one of their codes: "
            + printable(", ".join(restored.refused))
        )
