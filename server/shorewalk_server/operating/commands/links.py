"""The links of the rooms that were used last."""

import heapq
from contextlib import suppress

import click

from shorewalk_protocol.links import Link

from ...hub import Hub
from ...owner import service as owner
from ...rooms.kind import ROOMS
from ...runtime.documents.kind import Unreadable
from .beside import every, link_address, open_hub, url_flag
from .options import blocking, store_flag
from .rooms import describe

USUAL_ROOMS = 5


@click.command()
@store_flag
@url_flag
@click.option("--limit", type=click.IntRange(1), default=USUAL_ROOMS, show_default=True, help="How many rooms.")
@blocking
async def links(store: str | None, public_url: str | None, limit: int) -> None:
    """Print the links of the rooms that were used last. They have the present address. The server may be running."""
    async with open_hub(store, "read") as hub:
        lines = await _lines(hub, await link_address(hub, public_url), limit)
    click.echo("\n".join(lines) or "This store has no rooms.", err=not lines)


async def _lines(hub: Hub, url: str, limit: int) -> list[str]:
    used = [(room.active, room.room) async for room in every(owner.rooms, hub) if room.active is not None]
    lines = []
    for _, id in heapq.nlargest(limit, used):
        with suppress(Unreadable):
            if (room := await hub.runner.read(ROOMS, id)) and not room.deleted:
                lines += [
                    f"Room {describe(owner.shown_room(room))}",
                    f"  For its host alone: {Link(room.door.recovery, url)}",
                    f"  For the others:     {Link(room.door.play, url)}",
                ]
    advice = "Whoever arrives as a stranger gets everything back by their key, or by `shorewalk-server device-link`."
    return [*lines, advice] if lines else []
