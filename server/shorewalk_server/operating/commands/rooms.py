"""List the rooms, issue a recovery link, and delete a room."""

import click

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.links import Link
from shorewalk_protocol.owner import StoredRoom
from shorewalk_protocol.text import for_reading, printable

from ...hub import Hub
from ...owner import service as owner
from ...rooms.kind import ROOMS
from ...runtime.documents.kind import kind_name
from .beside import day, echo_json, every, json_flag, open_hub, url_flag
from .options import blocking, store_flag


@click.command()
@store_flag
@json_flag
@click.option("--limit", type=click.IntRange(0), default=1000, show_default=True, help="The most to list. 0 lists all.")
@click.option("--after", metavar="ROOM", default="", help="Go on after this room's id.")
@blocking
async def rooms(store: str | None, as_json: bool, limit: int, after: str) -> None:
    """List the rooms by id, with their people and last use. The server may be running."""
    await _list(store, as_json, limit, printable(after.strip().lower()))


async def _list(store: str | None, as_json: bool, limit: int, after: str, player_ids: bool = True) -> None:
    found: list[StoredRoom] = []
    async with open_hub(store, "read") as hub:
        async for room in every(owner.rooms, hub, after):
            if found and len(found) == limit:
                click.echo(f"There are more. For the next ones, add --after {found[-1].room}", err=True)
                break
            found.append(room)
            if not as_json:
                click.echo(describe(room, player_ids))
    if as_json:
        echo_json(found)
    elif not found:
        click.echo(f"This store has no {'more ' * bool(after)}rooms.", err=True)


@click.command()
@click.argument("room", required=False)
@store_flag
@url_flag
@blocking
async def recover(room: str | None, store: str | None, public_url: str | None) -> None:
    """Print a new recovery link for a room. Whoever opens it becomes the room's host.

    ROOM is any of the room's links or codes, or its id. With no ROOM, list the rooms. The server may be running.
    """
    if room is None:
        await _list(store, False, 0, "", player_ids=False)
        return
    async with open_hub(store) as hub:
        id, server = await _find(hub, room)
        recovered = await owner.recover(hub, id)
        described = describe(owner.shown_room(recovered))
        click.echo(f"For the host of {described}. The old recovery link no longer works.", err=True)
        click.echo(Link(recovered.door.recovery, public_url or server or await owner.address(hub)))


@click.command()
@click.argument("room")
@store_flag
@click.option("--yes", is_flag=True, help="Do not ask.")
@blocking
async def delete(room: str, store: str | None, yes: bool) -> None:
    """Delete a room with all its records, as its host could.

    ROOM is any of the room's links or codes, or its id. The server may be running.
    """
    async with open_hub(store) as hub:
        id, _ = await _find(hub, room)
        described = describe(owner.shown_room(await owner.read_room(hub, id)))
        if not yes:
            click.confirm(f"Delete {described}?", abort=True, err=True)
        await owner.delete(hub, id)
    click.echo(f"Deleted {described}.")


async def _find(hub: Hub, given: str) -> tuple[str, str | None]:
    """The room's id, and the address in its link."""
    try:
        link = Link.parse(given)
    except Malformed:
        return printable(given.strip().lower()), None
    id = await hub.store.find(link.code)
    if id is None or kind_name(id) != ROOMS.name:
        raise owner.no_such_room(given)
    return id, link.server


def describe(room: StoredRoom, player_ids: bool = False) -> str:
    if room.active is None:
        return printable(f"{room.room}, which cannot be read: {room.unreadable}")
    names = ", ".join(
        for_reading(each.name or "someone") + " (host)" * (place == 0) + f" [{each.player}]" * player_ids
        for place, each in enumerate(room.people)
        if each.name or player_ids
    )
    return f"{room.room}, last used {day(room.active)}, with {names or 'nobody'}"
