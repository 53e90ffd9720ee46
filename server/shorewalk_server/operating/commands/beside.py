"""What the owner's commands share. They work on the store, beside a server that may be running."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import TypeVar

import click
import msgspec

from shorewalk_protocol.links import DEFAULT_SERVER, server_address
from shorewalk_protocol.owner import NamedPlayer
from shorewalk_protocol.text import for_reading

from ...games.engines.pool import Pool
from ...hub import Hub, Settings
from ...owner import service as owner
from ...stores import open_store
from ...stores.interface import IfOlder
from .options import chosen_store, flag, unsafe_allowed

T = TypeVar("T")
PAGE = 100

# This has no variable: one that was left set would change what every command prints.
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
url_flag = flag(
    "--public-url", type=server_address, metavar="URL", help="What the link begins with. [default: the server's]"
)


@asynccontextmanager
async def open_hub(store: str | None, if_older: IfOlder = "refuse") -> AsyncIterator[Hub]:
    opened = await open_store(chosen_store(store), serving=False, if_older=if_older, unsafe=unsafe_allowed())
    hub = Hub(opened, Pool(1, 1), Settings())
    # Whatever follows from a write, such as a notification, is stored with it and is left to the server.
    hub.runner.on_due_at = lambda document, sender: None
    hub.runner.on_effects = lambda kind, id, effects: None
    try:
        await hub.clock.tick()
        yield hub
    finally:
        await hub.stop()
        await opened.close()


async def every(
    listing: Callable[[Hub, str, int], Awaitable[tuple[list[T], str | None]]], hub: Hub, after: str | None = ""
) -> AsyncIterator[T]:
    while after is not None:
        page, after = await listing(hub, after, PAGE)
        for each in page:
            yield each


async def link_address(hub: Hub, given: str | None) -> str:
    url = given or click.get_current_context().find_root().params.get("public_url") or await owner.address(hub)
    if url is None:
        click.echo("No private server has run on this store, so the address is a guess. Give --public-url.", err=True)
    return url or DEFAULT_SERVER


def echo_json(value: object) -> None:
    """Print JSON in ASCII, so that no name can reach a terminal as a control character."""
    click.echo(json.dumps(msgspec.to_builtins(value), indent=1))


def day(time: int) -> str:
    return f"{datetime.fromtimestamp(time / 1000, UTC):%Y-%m-%d}"


def person(named: NamedPlayer) -> str:
    return f"{for_reading(named.name or 'someone')} [{named.player}]"
