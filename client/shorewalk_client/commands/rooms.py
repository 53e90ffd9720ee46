"""`shorewalk rooms`."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import click
from msgspec.structs import replace

from shorewalk_protocol import Link, ShorewalkError
from shorewalk_protocol.links import address_with_credentials, server_address
from shorewalk_protocol.replies import RoomSummary

from ..client import Client, connect
from ..errors import Unreachable, signed_out
from ..terminal.controller import connect_as
from ..terminal.elsewhere import headline, title
from ..terminal.options import any_server_option, with_credentials
from ..terminal.plain import ring, say
from ..terminal.words import ago, counted, listed, names, rejoin_command, shell_word
from ..tokens import Known, TokenFile
from .person import confirm, yes_option

_PHASES = {"waiting": "waiting for a player", "playing": "being played", "over": "finished"}
_SECONDS_BETWEEN_TRIES = 5


@dataclass(frozen=True, slots=True)
class MyRoom:
    known: Known
    player: str
    summary: RoomSummary

    @property
    def link(self) -> Link:
        return Link(self.summary.code, self.known.server)

    def __str__(self) -> str:
        room = title(self.summary, self.player)
        if self.summary.waiting:
            return f"{headline(self.summary.waiting)}, {self.known.name}: {room}"
        if self.summary.game == "club" and self.summary.phase == "waiting":
            return f"{self.known.name}: {room}"
        return f"{self.known.name}: {room}, {_PHASES[self.summary.phase]}"

    def lines(self) -> list[str]:
        summary = self.summary
        marks = " Muted." * summary.muted + " Put away." * summary.archived
        used = ago(time.time() - summary.active / 1000)
        return [f"{self}. Last used {used}.{marks}", f"    {rejoin_command(self.link, [self.known.name])}"]

    def as_json(self) -> dict[str, Any]:
        fields = "room", "game", "phase", "my_turn", "active", "label", "archived", "muted", "waiting"
        others = [name for player, name in names(self.summary.members).items() if player != self.player]
        mine = {"server": self.known.server, "link": str(self.link), "name": self.known.name, "with": others}
        return {field: getattr(self.summary, field) for field in fields} | mine


def _by_token(players: Iterable[Known]) -> list[list[Known]]:
    """Group the entries by token. One player has several if they have two names, or their server has two addresses."""
    entries: dict[str, list[Known]] = {}
    for known in players:
        entries.setdefault(known.token, []).append(known)
    return [*entries.values()]


@asynccontextmanager
async def _visit(known: Known, server: str | None) -> AsyncIterator[Client]:
    """Connect, and leave the token file as it is."""
    async with connect(with_credentials(known.server, server), name=known.name, token=known.token) as client:
        if TokenFile().last_player(known.token) not in (None, client.player):
            raise signed_out(known.name)
        yield client


async def my_rooms(
    players: list[Known], server: str | None, seconds: float, views: bool = False
) -> tuple[list[MyRoom], list[str]]:
    """Return my rooms, first those where something waits for me, and a sentence for each server that gave no list."""
    answers = await asyncio.gather(*(_rooms_or_trouble(each, server, seconds, views) for each in _by_token(players)))
    found = {(room.summary.room, room.player): room for each in answers if not isinstance(each, str) for room in each}
    rooms = sorted(
        found.values(), key=lambda room: (room.summary.archived, not room.summary.waiting, -room.summary.active)
    )
    return rooms, list(dict.fromkeys(answer for answer in answers if isinstance(answer, str)))


async def rooms_of(known: Known, client: Client, views: bool) -> list[MyRoom]:
    found = await client.rooms(clubs=True, views=views)
    if not views and any(member.level == "perfect" for each in found for member in each.members):
        # Only a view tells an exercise from a game against the bot that defends it.
        return await rooms_of(known, client, views=True)
    # A club's table is opened through its club, so that there is a way back.
    codes: dict[str | None, str] = {each.room: each.code for each in found}
    return [MyRoom(known, client.player, replace(each, code=codes.get(each.club, each.code))) for each in found]


async def _rooms_or_trouble(
    entries: list[Known], server: str | None, seconds: float, views: bool
) -> list[MyRoom] | str:
    for known in entries:
        try:
            async with asyncio.timeout(seconds), _visit(known, server) as client:
                return await rooms_of(known, client, views)
        except TimeoutError:
            trouble = f"{known.server} does not answer. {_if_gone(known)}"
        except Unreachable as error:
            trouble = f"{error} {_if_gone(known)}"
        except ShorewalkError as error:
            trouble = str(error)
    return trouble


def _if_gone(known: Known) -> str:
    return f"If that address is gone for good: shorewalk rooms --drop {shell_word(known.server)}"


def _drop(server: str, yes: bool) -> None:
    file, address = TokenFile(), server_address(server)
    if not (people := file.people(server)):
        raise ShorewalkError(f"Nobody has played from this terminal on {address}")

    async def answers() -> bool:
        with suppress(TimeoutError, Unreachable):
            async with asyncio.timeout(_SECONDS_BETWEEN_TRIES), connect_as(server, None):
                return True
        return False

    if asyncio.run(answers()):
        raise ShorewalkError(f'{address} still answers. "shorewalk sign-out" takes this terminal off a person there.')
    there = file.players(server=server)
    elsewhere = {each.player or each.token for each in file.players() if each not in there}
    if lost := [each.name for each in people if (each.player or each.token) not in elsewhere]:
        back = "If that server comes back, it takes a key or a device link to be them again."
        confirm(f"This terminal will no longer be {listed(lost)} on {address} {back}", yes)
    file.drop_address(server)
    say([f"Dropped {address}"])


async def _next_news(entries: list[Known], server: str | None) -> str | None:
    """Wait for this player's next news, also through an outage. Returns None if the server refuses them."""
    told = False
    while True:
        for known in entries:
            try:
                async with _visit(known, server) as client:
                    async for news in client.news():
                        summary = await client.summary(news.room)
                        if summary and not (summary.muted or summary.archived):
                            return f"{headline([news.what])}, {known.name}: {title(summary, client.player)}."
            except Unreachable as error:
                trouble = f"{error} Trying again until it works."
            except ShorewalkError as error:
                say([str(error)], error=True)
                return None
        say([trouble] * (not told), error=True)
        told = True
        await asyncio.sleep(_SECONDS_BETWEEN_TRIES)


async def _first_news(players: list[Known], server: str | None) -> str:
    # The tasks that are still waiting are cancelled by `asyncio.run`.
    for answer in asyncio.as_completed([_next_news(each, server) for each in _by_token(players)]):
        if news := await answer:
            return news
    raise ShorewalkError("There are no rooms to wait for.")


@click.command("rooms")
@click.option("--name", help="Only this player's rooms. [default: those of every name on this machine]")
@click.option("--all", "everything", is_flag=True, help="Also the rooms that you have put away.")
@click.option("--wait", is_flag=True, help="First wait until a room has news for you, and ring the bell.")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.option("--drop", type=address_with_credentials, metavar="URL", help="Remove an address that no longer answers.")
@yes_option
@any_server_option(help="A server's address with the USER:PASSWORD@ that it asks for.")
def rooms_command(
    name: str | None, everything: bool, wait: bool, as_json: bool, drop: str | None, yes: bool, server: str | None
) -> None:
    """List your rooms on every server. Those that wait for you come first.

    --wait also counts news that waits for you already, but not that of muted rooms or those put away. It waits through
    an outage. --drop asks first if someone here is known at no other address.
    """
    if drop:
        _drop(drop, yes)
        return
    players = TokenFile().players(name)
    if wait:
        news = asyncio.run(_first_news(players, server))
        ring()
        say([news], error=True)
    rooms, troubles = asyncio.run(my_rooms(players, server, seconds=3 if wait else 15))
    shown = [room for room in rooms if everything or not room.summary.archived]
    if as_json:
        click.echo(json.dumps([room.as_json() for room in shown], indent=2))
    else:
        say(line for room in shown for line in room.lines())
        if put_away := len(rooms) - len(shown):
            say([f"You have put {counted(put_away, 'room')} away. --all lists every room."])
        if not (rooms or troubles):
            say(['You have no rooms yet. "shorewalk new" makes one.'])
    say(troubles, error=True)
    if troubles and not rooms:
        raise click.exceptions.Exit(1)
