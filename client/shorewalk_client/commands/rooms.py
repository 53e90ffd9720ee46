"""`shorewalk rooms`."""

import asyncio
from dataclasses import dataclass

import click

from shorewalk_protocol import Link, ShorewalkError
from shorewalk_protocol.replies import RoomSummary

from ..client import connect
from ..game import games
from ..terminal.options import any_server_option, with_credentials
from ..terminal.plain import say
from ..tokens import Known, TokenFile
from ..words import listed, moment, names, rejoin_command

_PHASES = {"waiting": "waiting for a player", "playing": "being played", "over": "finished"}


@dataclass(frozen=True, slots=True)
class MyRoom:
    known: Known
    player: str
    summary: RoomSummary

    @property
    def link(self) -> Link:
        return Link(self.summary.code, self.known.server)

    def __str__(self) -> str:
        summary = self.summary
        others = [name for player, name in names(summary.members).items() if player != self.player]
        game = games()[summary.game].name if summary.game in games() else summary.game
        game += f" with {listed(others)}" if others else ""
        if summary.my_turn:
            return f"Your turn, {self.known.name}: {game}"
        return f"{self.known.name}: {game}, {_PHASES[summary.phase]}"


async def my_rooms(players: list[Known], server: str | None, seconds: float) -> tuple[list[MyRoom], list[str]]:
    """The rooms where it is my turn come first. The sentences are about servers that gave no answer."""
    # A server that has two addresses is listed under both, with the same token.
    addresses: dict[str, list[Known]] = {}
    for known in players:
        addresses.setdefault(known.token, []).append(known)
    answers = await asyncio.gather(*(_rooms_of(each, server, seconds) for each in addresses.values()))
    rooms = [room for answer in answers if not isinstance(answer, str) for room in answer]
    rooms.sort(key=lambda room: (not room.summary.my_turn, -room.summary.active))
    return rooms, list(dict.fromkeys(answer for answer in answers if isinstance(answer, str)))


async def _rooms_of(addresses: list[Known], server: str | None, seconds: float) -> list[MyRoom] | str:
    for known in addresses:
        address = with_credentials(known.server, server)
        try:
            async with asyncio.timeout(seconds), connect(address, name=known.name, token=known.token) as client:
                return [MyRoom(known, client.player, summary) for summary in await client.rooms()]
        except TimeoutError:
            trouble = f"{known.server} does not answer."
        except ShorewalkError as error:
            trouble = str(error)
    return trouble


@click.command("rooms")
@click.option("--name", help="Only this player's rooms. [default: those of every name on this machine]")
@any_server_option(help="A server's address with the USER:PASSWORD@ that it asks for.")
def rooms_command(name: str | None, server: str | None) -> None:
    """List your rooms on every server, and where it is your turn."""
    players = [known for known in TokenFile().players() if name is None or known.name.casefold() == name.casefold()]
    rooms, troubles = asyncio.run(my_rooms(players, server, seconds=15))
    for room in rooms:
        command = rejoin_command(room.link, [room.known.name])
        say([f"{room}. Last used {moment(room.summary.active)}.", f"    {command}"])
    say(troubles, error=True)
    if troubles and not rooms:
        raise click.exceptions.Exit(1)
    if not rooms:
        say(['You have no rooms yet. "shorewalk new" makes one.'])
