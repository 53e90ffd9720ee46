"""The owner's link, the server's status, and shutting a person out."""

from datetime import UTC, datetime

import click

from shorewalk_protocol.links import Link
from shorewalk_protocol.text import printable

from ...hub import Hub
from ...owner import service as owning
from ...runtime.documents.kind import Unreadable
from .beside import echo_json, every, json_flag, link_address, open_hub, person, url_flag
from .options import blocking, counted, store_flag

ASK_FOR_LINK = (
    "For the owner's link, run shorewalk-server owner as this user, and with any --store that the server has."
)
_PROBLEMS = {
    "store-full": "The store is full, and takes no new games. Delete rooms, or raise --limit store-bytes.",
    "unreadable": "Something in the store cannot be read. `shorewalk-server backup` names it.",
    "backup-failed": "The last try at an automatic backup failed.",
    "unsafe-store": "This Redis can lose an acknowledged move. A start without --unsafe-store says how to mend it.",
}


async def owner_line(hub: Hub, url: str, may_show_codes: bool) -> str:
    """What a private server prints first."""
    try:
        link = await owning.owner_link(hub, url)
    except Unreadable as error:
        return f"The owner's link cannot be read: {error}. Run shorewalk-server owner --replace"
    return f"The owner's link, for you alone: {link}" if may_show_codes else ASK_FOR_LINK


@click.command()
@store_flag
@url_flag
@click.option("--replace", is_flag=True, help="Make a new link. Nobody who used the old one is an owner any longer.")
@blocking
async def owner(store: str | None, public_url: str | None, replace: bool) -> None:
    """Print the link to the owner's page. Keep it to yourself. The server may be running."""
    async with open_hub(store) as hub:
        code, owners = await owning.owner_code(hub, replace=replace)
        if owners:
            click.echo(f"Opened by {', '.join([person(await owning.named(hub, each)) for each in owners])}", err=True)
        click.echo(Link(code, await link_address(hub, public_url)))


@click.command()
@store_flag
@json_flag
@blocking
async def status(store: str | None, as_json: bool) -> None:
    """Say how much the store holds, when it was last backed up, and what is wrong. The server may be running."""
    async with open_hub(store, "read") as hub:
        found = await owning.status(hub)
    if as_json:
        echo_json(found)
        return
    rooms, records = counted(found.rooms, "room"), counted(found.records, "record")
    size = f"{found.bytes / 1e6:,.1f} MB" if found.bytes >= 1e6 else f"{found.bytes / 1e3:.0f} kB"
    click.echo(f"The store answers. It has {rooms} and {records}, in {size}.")
    if found.last_backup is None:
        click.echo("There has been no automatic backup.")
    else:
        time = datetime.fromtimestamp(found.last_backup / 1000, UTC)
        click.echo(f"The last automatic backup was made on {time:%Y-%m-%d at %H:%M} UTC.")
    for problem in found.problems:
        why = f" {printable(found.backup_failure or '')}" if problem == "backup-failed" else ""
        click.echo(_PROBLEMS.get(problem, problem) + why)


@click.command("shut-out")
@click.argument("player", required=False)
@store_flag
@click.option("--undo", is_flag=True, help="Let the player in again.")
@blocking
async def shut_out(player: str | None, store: str | None, undo: bool) -> None:
    """Refuse all of a player's devices. Their rooms and seats stay.

    PLAYER is the id that `rooms` shows in brackets. With no PLAYER, list those who are shut out. The server may be
    running.
    """
    if player is None and undo:
        raise click.UsageError("Name the player to let in again.")
    if player is None:
        async with open_hub(store, "read") as hub:
            people = [person(each) async for each in every(owning.people_shut_out, hub)]
        click.echo("\n".join(people) or "Nobody is shut out.", err=not people)
        return
    player = printable(player.strip(" []\r\n").lower())
    async with open_hub(store) as hub:
        await owning.shut_out(hub, player, not undo)
        who = person(await owning.named(hub, player))
    if undo:
        click.echo(f"{who} can come in again.")
    else:
        click.echo(f"{who} is shut out. As someone new, they can still open the links that they have: replace those.")
