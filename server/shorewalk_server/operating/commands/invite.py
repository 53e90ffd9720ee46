"""Make, list and withdraw the invitations of a private server."""

import secrets

import click

from shorewalk_protocol.links import Link
from shorewalk_protocol.owner import NOTE_LENGTH, ServerInvitation
from shorewalk_protocol.text import for_reading, printable

from ...hub import Hub
from ...owner import service as owner
from ...owner.invitations import LIFE_DAYS, MOST_PLACES, USUAL_PLACES, Make
from .beside import day, echo_json, every, json_flag, link_address, open_hub, person, url_flag
from .options import blocking, counted, store_flag


@click.command()
@click.argument("note", nargs=-1)
@store_flag
@url_flag
@click.option(
    "--people", type=click.IntRange(1, MOST_PLACES), default=USUAL_PLACES, show_default=True, help="How many it admits."
)
@click.option("--list", "listing", is_flag=True, help="List the invitations, and make none.")
@json_flag
@click.option("--withdraw", metavar="ID", help="End this invitation, also for those who have used it.")
@blocking
async def invite(
    note: tuple[str, ...],
    store: str | None,
    public_url: str | None,
    people: int,
    listing: bool,
    as_json: bool,
    withdraw: str | None,
) -> None:
    """Invite people to make rooms on a private server. This prints their link.

    NOTE is for you alone, such as who it is for. The server may be running.
    """
    text = printable(" ".join(note).strip())
    if len(text) > NOTE_LENGTH:
        raise click.UsageError(f"A note has at most {NOTE_LENGTH} characters, and this one has {len(text)}.")
    if bool(text) + listing + (withdraw is not None) > 1 or (as_json and not listing):
        raise click.UsageError("Give a note, or --list with or without --json, or --withdraw.")
    async with open_hub(store, "read" if listing else "refuse") as hub:
        if listing:
            await _list(hub, public_url, as_json)
        elif withdraw is not None:
            await owner.withdraw(hub, name := printable(withdraw.strip().lower()))
            click.echo(f"Withdrew {name}. Those who used it keep their rooms.")
        else:
            await _invite(hub, public_url, Make(text, people))


async def _invite(hub: Hub, url: str | None, command: Make) -> None:
    made = await owner.invite(hub, secrets.token_hex(5), command)
    url = await link_address(hub, url)
    admits = counted(made.places, "player")
    click.echo(f"Invitation {made.invitation} admits {admits}, who can open it within {LIFE_DAYS} days:", err=True)
    assert made.code is not None
    click.echo(Link(made.code, url))


async def _list(hub: Hub, url: str | None, as_json: bool) -> None:
    found = sorted([each async for each in every(owner.invitations, hub)], key=lambda each: each.made)
    url = url or await owner.address(hub)
    if as_json:
        echo_json(found)
    elif found:
        click.echo("\n".join(_describe(each, url) for each in found))
    else:
        click.echo("This store has no invitations.", err=True)


def _describe(invitation: ServerInvitation, url: str | None) -> str:
    note = f" ({for_reading(invitation.note)})" if invitation.note else ""
    people = ", ".join(map(person, invitation.people)) or "nobody"
    link = f", still open at {Link(invitation.code, url)}" if invitation.code else ""
    return f"{invitation.invitation}{note}, made {day(invitation.made)}, used by {people}{link}"
