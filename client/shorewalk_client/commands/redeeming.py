"""What `shorewalk join` does with a link that is not a room's: a key, a device link or an invitation."""

from shorewalk_protocol import Link
from shorewalk_protocol.links import server_address

from ..client import Client, connect
from ..terminal.controller import connect_as, learn_names
from ..terminal.plain import say
from ..terminal.words import are_alike, counted, shell_word
from ..tokens import TokenFile
from .names import last_name, remember_name


async def accept_invitation(link: Link, name: str) -> None:
    """Redeem an invitation to a private server, or the owner's link."""
    async with connect_as(str(link.server), name) as client:
        redeemed = await client.redeem(link.code)
    remember_name(client.name)
    server = server_address(str(link.server))
    say([f"{client.name} is now {'an owner of' if redeemed.kind == 'owner' else 'invited to'} {server}"])
    say([f"To make a room there: shorewalk new --server {shell_word(server)}"])


async def add_this_device(link: Link, given: str | None) -> None:
    """Redeem a key or a device link. It always gets a new token, so that nobody who plays here already is lost."""
    file, server, before = TokenFile(), str(link.server), last_name()
    async with connect_as(server, None) as stranger:
        person = await stranger.redeem(link.code, preview=True)
    for known in file.people(server):
        if known.player == person.player:
            async with connect(server, name=known.name, token=known.token) as client:
                if client.player == person.player:
                    remember_name(known.name)
                    advice = 'See "shorewalk rooms".' if person.kind == "key" else "Open the link on the other device."
                    say([f"This terminal is {known.name} already. {advice}"])
                    return
                is_spent = await _has_nothing(client)
            if is_spent:
                file.drop(known.token)
    await learn_names(server)
    # SHOREWALK_NAME may be someone else's, and says nothing about whose link this is.
    is_theirs = given and all(each.player == person.player for each in file.players(given))
    name = given if given and is_theirs and given != before else person.name
    if (namesake := file.find(server, name)) and are_alike(namesake.name, name):
        async with connect(server, name=name, token=namesake.token) as client:
            if await _has_nothing(client):
                file.relabel(namesake, spare := file.spare_name(server, name))
                say([f"The {name} who was here before has no rooms, and is kept as --name {shell_word(spare)}."])
    if file.find(server, name):
        name = file.spare_name(server, name)
    async with connect_as(server, name) as client:
        await client.redeem(link.code)
        rooms = await client.rooms(clubs=True)
    remember_name(name)
    flag = f" Here that is --name {shell_word(name)}." * (name != person.name)
    say([f'This terminal is now {person.name}, with {counted(len(rooms), "room")}.{flag} See "shorewalk rooms".'])
    if before and before.casefold() != name.casefold():
        say([f"To play as {before} again, add --name {shell_word(before)}."])


async def _has_nothing(client: Client) -> bool:
    progress, devices = await client.progress(), await client.devices()
    has_progress = progress.solved or progress.exercises or progress.robots or progress.dailies or progress.drawings
    return not (has_progress or devices[1:] or await client.rooms(clubs=True))
