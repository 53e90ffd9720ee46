"""Where documents are kept: a SQLite file, or Redis."""

import re
from pathlib import Path

import platformdirs

from .interface import CannotOpen, IfOlder, Store
from .synced_folders import refuse_synced


def default_place() -> str:
    return str(platformdirs.user_data_path("shorewalk", appauthor=False) / "rooms.sqlite")


async def open_store(place: str, *, serving: bool = True, if_older: IfOlder = "migrate", unsafe: bool = False) -> Store:
    """The store at a path or a Redis URL. Raises `CannotOpen`.

    A command that works beside a running server passes `serving=False`: it takes no lock and makes no new store.
    It never migrates one either, since that server may be an older release.

    Nothing is written to a Redis that can lose it, unless `unsafe` allows that. A command can still read one. Without
    `unsafe`, a server also refuses a file in a synced folder.
    """
    if not serving and if_older == "migrate":
        if_older = "refuse"
    # Each is imported only when it is used: redis-py alone would double the time that a start takes.
    if is_redis(place):
        from .redis import RedisStore

        return await RedisStore.open(place.strip(), serving, if_older, unsafe)
    from .sqlite import SqliteStore

    file = Path(place).expanduser()
    if serving and not unsafe:
        refuse_synced(file)
    return await SqliteStore.open(file, serving, if_older)


def shown_place(place: str) -> str:
    """A store's path or URL, without its password."""
    if not is_redis(place):
        return place
    from .redis.address import Address

    return Address.parse(place.strip()).shown


def is_redis(place: str) -> bool:
    # A mistyped URL must not become a file, whose name would hold the password.
    found = re.match(r"""\s*["']?([a-z][a-z0-9+.-]+://|rediss?:)""", place, re.IGNORECASE)
    if found and found[0].strip().lower() not in ("redis://", "rediss://"):
        raise CannotOpen(f"A store is a file's path, redis://… or rediss://…, and this one begins with {found[0]}")
    return bool(found)
