"""What `shorewalk join` does with a link that is not a room's: a device link, an invitation or the owner's link."""

import itertools

from shorewalk_protocol import Link
from shorewalk_protocol.links import server_address

from ..client import connect
from ..terminal.controller import connect_as
from ..terminal.plain import say
from ..terminal.words import counted, shell_word
from ..tokens import TokenFile
from .names import last_name, remember_name


async def accept_invitation(link: Link, name: str) -> None:
    """Or the owner's link."""
    async with connect_as(str(link.server), name) as client:
        redeemed = await client.redeem(link.code)
    remember_name(client.name)
    server = server_address(str(link.server))
    say([f"{client.name} is now {'an owner of' if redeemed.kind == 'owner' else 'invited to'} {server}"])
    say([f"To make a room there: shorewalk new --server {shell_word(server)}"])


async def add_this_device(link: Link, given: str | None) -> None:
    """Always under a new token, so that nobody who plays here already is lost."""
    file, server, before = TokenFile(), str(link.server), last_name()
    async with connect_as(server, None) as stranger:
        person = await stranger.redeem(link.code, preview=True)
    # The menu passes on the last name used, which says nothing about whose link this is.
    name = given if given and given != before and not file.find(server, given) else person.name
    for known in file.players():
        if known.player == person.player and file.find(server, known.name) == known:
            async with connect(server, name=known.name, token=known.token) as client:
                if client.player == person.player:
                    say([f"This terminal is {known.name} already. Open the link on the other device."])
                    return
    if namesake := file.find(server, name):
        spare = next(each for n in itertools.count(2) if not file.find(server, each := f"{name} {n}"))
        async with connect(server, name=name, token=namesake.token) as client:
            if await client.rooms():
                name = spare
            else:
                file.relabel(namesake, spare)
                say([f"The {name} who was here before has no rooms, and is kept as --name {shell_word(spare)}."])
    async with connect_as(server, name) as client:
        await client.redeem(link.code)
        rooms = await client.rooms()
    remember_name(name)
    flag = f" Here that is --name {shell_word(name)}." * (name != person.name)
    say([f'This terminal is now {person.name}, with {counted(len(rooms), "room")}.{flag} See "shorewalk rooms".'])
    if before and before.casefold() != name.casefold():
        say([f"To play as {before} again, add --name {shell_word(before)}."])
