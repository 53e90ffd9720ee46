"""Checking a Redis before anything is written to it."""

from contextlib import suppress

from ..interface import CannotOpen
from .address import PREFIX
from .connection import Call, Connection, ErrorReply
from .scripts import FORMAT, META

OLDEST = 7


async def read_info(call: Call, *sections: bytes) -> dict[str, str]:
    """What INFO says, or nothing if this user may not ask."""
    with suppress(ErrorReply):
        lines = (await call(b"INFO", *sections)).decode(errors="replace").splitlines()
        return {name: value for name, _, value in (line.partition(":") for line in lines)}
    return {}


async def read_settings(call: Call, *names: str) -> dict[str, str]:
    """What CONFIG GET says, or nothing if this user may not ask."""
    with suppress(ErrorReply):
        words = [word.decode(errors="replace") for word in await call(b"CONFIG", b"GET", *names)]
        return dict(zip(words[::2], words[1::2], strict=True))
    return {}


def check_server(info: dict[str, str], shown: str, serving: bool) -> None:
    version = info.get("redis_version", "")
    if (major := version.partition(".")[0]).isdecimal() and int(major) < OLDEST:
        raise CannotOpen(f"{shown} is Redis {version}. Shorewalk needs Redis {OLDEST} or later.")
    if (mode := info.get("redis_mode") or info.get("server_mode")) in ("cluster", "sentinel"):
        raise CannotOpen(f"{shown} runs in {mode} mode. Shorewalk needs one plain Redis primary.")
    if serving and info.get("role") == "slave":
        raise CannotOpen(f"{shown} is a replica. Give --store the address of its primary.")


async def check_contents(connection: Connection, shown: str, serving: bool) -> int:
    """Check that the database is empty or holds a store that this release can read, and return its format."""
    # Ask in this order, because another node may be making the store at this moment, and it writes `META` first.
    used = await connection.call(b"EXISTS", META) or await _holds_our_keys(connection)
    if not used:
        if not serving:
            raise CannotOpen(f"There is no store at {shown}. Name the server's with --store.")
        return FORMAT
    is_hash = await connection.call(b"TYPE", META) == b"hash"
    format = await connection.call(b"HGET", META, b"format") if is_hash else None
    if format is None or not format.isdigit() or int(format) == 0:
        raise CannotOpen(
            f"{shown} holds another program's data under {PREFIX}* keys, and was left as it is. "
            "Choose another database number in the URL."
        )
    if int(format) > FORMAT:
        raise CannotOpen(
            f"{shown} comes from a newer Shorewalk (format {int(format)}; this one reads up to {FORMAT}), "
            "and was left as it is. Upgrade Shorewalk."
        )
    return int(format)


async def _holds_our_keys(connection: Connection) -> bool:
    cursor = b"0"
    while True:
        cursor, keys = await connection.call(b"SCAN", cursor, b"MATCH", PREFIX + "*", b"COUNT", 1000)
        if keys or cursor == b"0":
            return bool(keys)


async def check_channels(connection: Connection, channels: str, shown: str) -> None:
    try:
        await connection.call(b"PUBLISH", channels, b"")
        # Subscribe to a different channel. Otherwise the PUBLISH of a node that starts at the same time would arrive
        # where a reply is expected.
        await connection.call(b"SUBSCRIBE", channels + ":")
        await connection.call(b"UNSUBSCRIBE", channels + ":")
    except ErrorReply as error:
        raise CannotOpen(
            f"Nodes cannot tell one another of moves through {shown}: {error}. "
            f"Give the Redis user &{PREFIX}* +publish +subscribe +unsubscribe."
        ) from None
