"""`shorewalk bot --standing`."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial

import click

from shorewalk_protocol.bots import Accepted

from ..bots.authors import possible_authors
from ..bots.own_server import on_server
from ..bots.players import bot_name
from ..bots.pool import BotPool
from ..bots.process import PROGRAM_SECONDS, BotProcess
from ..bots.standing import Standing
from ..client import Client, connect
from ..connection import LONGEST_PAUSE
from ..errors import Unreachable
from ..terminal.games import GAMES
from ..terminal.words import listed
from ..tokens import TokenFile
from .running import Bot, show_log, status_of

log = logging.getLogger("shorewalk_client.bots")

# Long enough for a Python file that loads a large model.
LOAD_SECONDS = 300
# Each word of --accept, with its game and rules.
ACCEPTABLE = {rules or id: (id, rules) for id, game in GAMES.items() for rules in (None, *game.rule_sets)}
STANDING_OPTIONS = [
    click.Option(["--standing"], is_flag=True, help="Print a link, and play everyone who opens it, until stopped."),
    click.Option(
        ["--accept"],
        type=click.Choice(list(ACCEPTABLE), case_sensitive=False),
        multiple=True,
        help="Standing: a game or rules to play. Repeat it for more. Its link opens the first. "
        f"[default: {next(iter(ACCEPTABLE))}]",
    ),
    click.Option(
        ["--shortest-clock"],
        type=click.IntRange(1, 2**31 - 1),
        metavar="SECONDS",
        help="Standing: decline a game with less time than this. One with no clock is accepted.",
    ),
    click.Option(
        ["--processes"],
        type=click.IntRange(1, 256),
        metavar="N",
        help="Standing: how many rooms it thinks about at once. [default: 2 to 4, by the CPUs]",
    ),
    click.Option(
        ["--new-link"], is_flag=True, help="Standing: print a new link in place of the old, and end. Its games go on."
    ),
]


@dataclass(frozen=True, slots=True)
class StandingSettings:
    accept: Sequence[str]
    shortest_clock: int | None
    processes: int | None
    new_link: bool

    @property
    def accepts(self) -> list[Accepted]:
        words = dict.fromkeys(self.accept or [next(iter(ACCEPTABLE))])
        return [Accepted(*ACCEPTABLE[word], self.shortest_clock or 0) for word in words]


async def run_standing(
    how: Bot, given: str | None, server: str | None, invitation: str | None, settings: StandingSettings
) -> None:
    """Run a standing bot. `given` is the name from --name, if any. With no `server`, one is started."""
    # Standing bots have a token file of their own. Otherwise one would also play in the rooms where its author tries
    # out its next version under the same name.
    tokens = None if server is None else TokenFile(TokenFile().path.with_suffix(".standing.json"))
    if settings.new_link:
        name = bot_name(how.file, given, server, tokens)
        if tokens is None or not _has_stood(tokens, str(server), name):
            raise click.UsageError(f"{name} has no link to replace. Give the --server and --name that it stands under.")
        async with connect(str(server), name=name, tokens=tokens.path, bot=True) as client:
            click.echo(await client.stand(replace=True))
        return

    show_log()
    start = partial(BotProcess.start, how.file, LOAD_SECONDS, ask_offers=how.ask_offers)
    first = await start()
    if first.note:
        log.info(first.note)
    pool = BotPool(first, start, settings.processes or max(2, min(4, os.cpu_count() or 1)))

    async def work(address: str) -> None:
        name = bot_name(how.file, given, server, tokens)
        async with _connect(address, name, tokens) as client:
            if invitation:
                await _redeem(client, invitation)
            click.echo(await _stand(client, address, settings.accepts))
            log.info("Whoever opens that link plays %s. %s Ctrl-C stops it.", name, _in_words(settings))
            if server is None:
                log.warning(
                    "Its server is temporary, and for this machine only. Add --server URL for a link that lasts."
                )
            again = partial(connect, address, name=name, token=client.token, bot=True)
            await Standing(
                client, again, pool, settings.accepts, how.seconds or PROGRAM_SECONDS, status_of, budget=how.seconds
            ).run()

    async with aclosing(pool):
        await on_server(server, work)


def _has_stood(tokens: TokenFile, server: str, name: str) -> bool:
    known = tokens.find(server, name)
    return known is not None and known.player is not None


@asynccontextmanager
async def _connect(server: str, name: str, tokens: TokenFile | None) -> AsyncIterator[Client]:
    """Connect, and wait for a server that the bot has used before. Any other address may be mistyped, so it fails."""
    async with AsyncExitStack() as stack:
        client, has_waited = None, False
        while client is None:
            try:
                client = await stack.enter_async_context(
                    connect(server, name=name, tokens=tokens.path if tokens else False, bot=True)
                )
            except Unreachable as error:
                if tokens is None or not _has_stood(tokens, server, name):
                    raise
                if not has_waited:
                    log.warning("%s Trying again until it works.", error)
                has_waited = True
                await asyncio.sleep(LONGEST_PAUSE / 3)
        yield client


async def _redeem(client: Client, invitation: str) -> None:
    # A device link would make the bot a person, and it would then play in all of that person's rooms.
    if (await client.open(invitation)).kind != "invitation":
        raise click.UsageError("With --standing, a LINK can only be an invitation to a private server.")
    await client.redeem(invitation)


async def _stand(client: Client, server: str, accepts: Sequence[Accepted]) -> str:
    link, authors = await client.stand(accepts), iter(possible_authors(server))
    while (await client.bot(link)).uninvited:
        if (author := next(authors, None)) is None:
            log.warning(
                "This server is private, so only those who are invited can open the link. "
                "For it to work for everyone, add an invitation's link to this command."
            )
            break
        await client.stand(author=author.token)
    return link


def _in_words(settings: StandingSettings) -> str:
    played = listed(GAMES[each.game].name + (f" ({each.rules})" if each.rules else "") for each in settings.accepts)
    clock = f", with no clock under {settings.shortest_clock} s" if settings.shortest_clock else ""
    return f"It accepts {played}{clock}."
