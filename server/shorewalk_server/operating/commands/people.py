"""List the people, and make a device link for someone who has lost their token."""

import click

from shorewalk_protocol.links import Link
from shorewalk_protocol.text import for_reading, printable

from ...owner import people as known
from .beside import day, echo_json, json_flag, link_address, open_hub, url_flag
from .options import blocking, counted, store_flag


@click.command()
@store_flag
@json_flag
@blocking
async def people(store: str | None, as_json: bool) -> None:
    """List everyone by name, with their id for `device-link`. The server may be running."""
    async with open_hub(store, "read") as hub:
        everyone = await known.everyone(hub)
    if as_json:
        echo_json(everyone)
        return
    for each in everyone:
        facts = [
            each.name or "someone",
            counted(each.rooms, "room"),
            *["a bot"] * each.bot,
            *["has a key"] * each.has_key,
        ]
        facts += [f"last used {day(each.active)}"] if each.active else []
        facts += [f"plays with {', '.join(each.plays_with)}"] if each.plays_with else []
        click.echo(for_reading(f"{each.player}  {', '.join(facts)}"))
    if not everyone:
        click.echo("Nobody has played on this store.", err=True)


@click.command("device-link")
@click.argument("player")
@store_flag
@url_flag
@blocking
async def device_link(player: str, store: str | None, public_url: str | None) -> None:
    """Print a link that makes a device this person, with all their rooms and progress.

    PLAYER is an id from `people`. The link works once, within 14 days. The server may be running.
    """
    async with open_hub(store) as hub:
        code, name = await known.device_link(hub, printable(player.strip().strip("[]").lower()))
        address = await link_address(hub, public_url)
    click.echo(f"Whoever opens this link is {printable(name)}, so give it to nobody else. It works once.", err=True)
    click.echo(Link(code, address))
