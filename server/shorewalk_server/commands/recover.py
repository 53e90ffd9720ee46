"""Issue a room's host a new recovery link."""

from datetime import UTC, datetime

import click

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.links import Link, server_address
from shorewalk_protocol.text import printable, quoted

from ..documents.kind import Unreadable
from ..documents.snapshot import decode_document
from ..engines.pool import Pool
from ..hub.hub import Hub, Settings
from ..rooms.commands import Recover
from ..rooms.document import Room
from ..rooms.kind import ROOMS
from ..stores import open_store
from ..stores.interface import Store, ids_of_kind
from .options import chosen_store, flag, run, store_flag


@click.command()
@click.argument("room", required=False)
@store_flag
@flag("--public-url", type=server_address, metavar="URL", help="What the link begins with, unless ROOM is a link.")
def recover(room: str | None, store: str | None, public_url: str | None) -> None:
    """Print a new recovery link for a room, which makes whoever opens it the room's host.

    ROOM is any of the room's links or codes, or its id. With no ROOM, list the rooms. The server may be running.
    """
    run(_recover(chosen_store(store), room, public_url))


async def _recover(place: str, given: str | None, url: str | None) -> None:
    store = await open_store(place, serving=False, if_older="read" if given is None else "refuse")
    try:
        if given is None:
            await _list_rooms(store)
            return
        name, server = await _find(store, given)
        hub = Hub(store, Pool(1, 1), Settings())
        try:
            await hub.clock.tick()
            room = (await hub.runner.run(ROOMS, name, Recover())).value
        finally:
            await hub.stop()
        if room is None or room.deleted:
            raise click.ClickException(f"No room has the link, code or id {quoted(given, 80)}.")
        click.echo(f"For the host of {_describe(room)}. The old recovery link no longer works.", err=True)
        click.echo(Link(room.keys.recovery, url or server))
    finally:
        await store.close()


async def _find(store: Store, given: str) -> tuple[str, str | None]:
    try:
        link = Link.parse(given)
    except Malformed:
        return printable(given.strip().lower()), None
    return await store.find(link.code) or "", link.server


async def _list_rooms(store: Store) -> None:
    names = await ids_of_kind(store, ROOMS.name, "", 500)
    if not names:
        click.echo("This store has no rooms.", err=True)
    while names:
        for name in names:
            stored = await store.load(name)
            try:
                if stored and not (room := decode_document(ROOMS, name, stored.document)[0]).deleted:
                    click.echo(_describe(room))
            except Unreadable as error:
                click.echo(f"{name}, which cannot be read: {error}")
        names = await ids_of_kind(store, ROOMS.name, names[-1], 500)


def _describe(room: Room) -> str:
    names = ", ".join(printable(member.name) + " (host)" * (member.player == room.host) for member in room.members)
    return (
        f"{room.id}, last used {datetime.fromtimestamp(room.active_at / 1000, UTC):%Y-%m-%d}, with {names or 'nobody'}"
    )
