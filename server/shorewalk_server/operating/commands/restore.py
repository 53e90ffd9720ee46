"""Restore a backup."""

import shutil
import sys
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import click

from shorewalk_protocol.text import printable

from ...kinds import KINDS
from ...owner.invitations import OWNER_ID
from ...stores import is_redis, open_store, shown_place
from ...stores.interface import Store, Unavailable
from ..backup import Restorer
from ..backup.restoring import Restored
from .options import (
    Progress,
    chosen_store,
    counted,
    counted_by_kind,
    flag,
    one_line_errors,
    run,
    store_flag,
    unsafe_allowed,
)
from .restore_plan import ADD, ROLL_BACK, Plan, make_plan


@click.command()
@click.argument("file", type=click.File("rb"))
@store_flag
@click.option(
    "--room", "rooms", multiple=True, metavar="ROOM", help="Restore only this room, by its id or link. May be repeated."
)
@flag(
    "--existing",
    type=click.Choice(["stop", "keep", "overwrite"]),
    help="What to do if the store already has some of the rooms. [default: stop, or overwrite with --room]",
)
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing. The server may be running.")
@flag("--check-only", is_flag=True, help="Check the backup, and touch no store.")
@flag("--unsafe-store", is_flag=True, help="Restore into a Redis that can lose an acknowledged write.")
def restore(
    file: IO[bytes],
    store: str | None,
    rooms: tuple[str, ...],
    existing: str | None,
    dry_run: bool,
    check_only: bool,
    unsafe_store: bool,
) -> None:
    """Put a backup's rooms into a store. It may be of either kind, and is made if need be.

    All of FILE is checked before anything is written. With - it is read from standard input. No room is deleted, and
    nobody who was signed out, shut out, removed or forgotten comes back. A server on SQLite has to be stopped first.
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
            f"The backup of {_made(restorer)} is sound. "
            f"It has {counted(restorer.documents['room'], 'room')} and {counted(restorer.records, 'record')}."
        )
        if dry_run:
            run(_dry_run(restorer, chosen_store(store), rooms, existing))
        elif not check_only:
            run(_restore(restorer, chosen_store(store), rooms, existing, unsafe_store or unsafe_allowed()))


def _made(restorer: Restorer) -> str:
    return f"{datetime.fromtimestamp(restorer.made_at / 1000, UTC):%Y-%m-%d %H:%M} UTC"


async def _dry_run(restorer: Restorer, place: str, rooms: tuple[str, ...], existing: str | None) -> None:
    is_there = is_redis(place) or Path(place).expanduser().exists()
    store = await open_store(place, serving=False, if_older="read") if is_there else None
    try:
        _say(await make_plan(restorer, store, rooms), "It would", existing == "keep")
    finally:
        if store is not None:
            await store.close()
    click.echo("Nothing was changed.")


async def _restore(restorer: Restorer, place: str, rooms: tuple[str, ...], existing: str | None, unsafe: bool) -> None:
    # Older nodes may be running on a Redis, and a migration would stop them. On SQLite the lock rules that out.
    store = await open_store(place, if_older="refuse" if is_redis(place) else "migrate", unsafe=unsafe)
    chosen = existing or ("overwrite" if rooms else "stop")
    try:
        plan = await make_plan(restorer, store, rooms)
        if chosen == "stop" and (plan.existing or plan.others.total()):
            _say(plan, "With --existing overwrite it would", False)
            some = f"{plan.existing:,} of these rooms" if plan.existing else f"its {counted_by_kind(plan.others)}"
            raise click.ClickException(
                f"{shown_place(place)} already has {some}, so nothing was restored. Add --room ROOM to restore one, "
                "--existing keep to restore only those that it lacks, or --existing overwrite for all of the above."
            )
        _say(plan, "This will", chosen == "keep")
        if plan.counts[ROLL_BACK] and existing is None and sys.stdin.isatty():
            click.confirm("Go on?", abort=True)
        restored = await restorer.restore(
            store, Progress("Restoring"), overwrite=chosen == "overwrite", only=plan.only, forgotten=plan.forgotten
        )
        _report(restored, shown_place(place))
        if plan.is_foreign:
            await _report_revocations(restorer, store)
    except Unavailable as error:
        again = "" if rooms else f" with --existing {'overwrite' if chosen == 'overwrite' else 'keep'}"
        raise click.ClickException(f"The store does not answer: {error}. To finish, run this again{again}.") from None
    finally:
        await store.close()
    if restored.refused:
        raise click.ClickException(
            "Not restored, because they were played in meanwhile or another room has one of their codes: "
            + printable(", ".join(restored.refused))
        )


def _say(plan: Plan, verb: str, keeping: bool) -> None:
    for line in plan.lines(verb, [ADD]) if keeping else plan.lines(verb):
        click.echo(line)


def _report(restored: Restored, place: str) -> None:
    rooms = counted(restored.documents["room"], "room")
    click.echo(f"Restored {rooms} and {counted(restored.records, 'record')} to {place}")
    if restored.kept.total():
        click.echo(f"Kept the store's own copy of {counted_by_kind(restored.kept)}.")


async def _report_revocations(restorer: Restorer, store: Store) -> None:
    click.echo(
        f"The backup is not of this store, so revocations since {_made(restorer)} are missing. Whoever was signed out, "
        "shut out, removed or forgotten since then is back, and links that were replaced work again. Repeat those."
    )
    if await store.load(OWNER_ID):
        click.echo("This store has a new owner's link. To see it, run shorewalk-server owner")
