"""Finding the primary among the URL's hosts, and making sure that it keeps a write, and that its replicas have it.

WAITAOF is not used: Redis 7.0 lacks it, and later versions take a second for each write with it.
docs/cluster.md says under which conditions that keeps a move through a failover.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from ..interface import Unavailable
from .address import PREFIX, Address, Argument, Host
from .connection import Confirmation, Connection, ErrorReply, read_reply
from .safety import Risk, Safety, explain
from .scripts import META
from .startup_checks import read_info

log = logging.getLogger(__name__)

# How often a node reads Redis's settings again. In seconds.
LOOK_EVERY = 10


async def connect(
    address: Address, host: Host, check: Callable[[Host, AbstractConnection], Awaitable[None]] | None = None
) -> AbstractConnection:
    connection = address.connection(host)
    try:
        await connection.connect()  # type: ignore[no-untyped-call]
        if check is not None:
            await check(host, connection)
    except BaseException:
        with suppress(RedisError):
            await connection.disconnect(nowait=True)
        raise
    return connection


class Primary:
    """Finds the primary. `on_found` is called after each successful search, since it may be another Redis now.

    With `writing`, a primary is refused while it lacks a replica or, unless `unsafe`, while its settings are unsafe.
    """

    def __init__(self, address: Address, writing: bool, unsafe: bool) -> None:
        self.on_found: Callable[[], None] = lambda: None
        # The unsafe settings for which the primary was last refused, if any.
        self.risks: list[Risk] = []
        # Whether the number of replicas to wait for follows the store's count, and how often it has changed.
        self.counting, self.changes = writing and not address.fixed, 0
        self.replicas = address.replicas if writing else 0
        self._address = address
        self._writing = writing
        self._safety = None if unsafe or not writing else {host: Safety(address.user) for host in address.hosts}
        self._time = asyncio.get_running_loop().time
        self._looked_at = self._time()
        self._host = address.hosts[0]

    def confirmation(self) -> Confirmation | None:
        return Confirmation(self._address, self.replicas) if self.replicas else None

    def follow(self, counted: int) -> None:
        """Wait for `counted` replicas from now on, which is the most that the store has seen online at once."""
        if self.counting and (replicas := max(self._address.replicas, counted)) != self.replicas:
            log.info("Replicas that must have each write from now on: %d.", replicas)
            self.replicas, self.changes = replicas, self.changes + 1

    async def look_again(self, connection: Connection) -> None:
        """Check Redis's settings again, if it is time to. An unsafe Redis is disconnected until they are mended."""
        if self._safety is not None and self._time() - self._looked_at >= LOOK_EVERY:
            if risks := await self._safety[self._host].risks(connection.call):
                connection.drop(why := explain(risks))
                raise Unavailable(why)
            self._looked_at = self._time()

    async def connect(self) -> AbstractConnection:
        """Connect to the host where the primary was last found."""
        return await connect(self._address, self._host)

    async def find(self) -> AbstractConnection:
        """Connect to the primary. All hosts are looked up and asked at once, so a silent one holds up nothing."""
        check = self._check if self._writing else self._check_for_reading if self._address.hosts[1:] else None
        tries = {asyncio.create_task(connect(self._address, host, check)): host for host in self._address.hosts}
        waiting, found = set(tries), None
        try:
            while waiting and found is None:
                done, waiting = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
                found = next((each for each in done if each.exception() is None), None)
        finally:
            for each in tries:
                if each is not found and not each.cancel() and each.exception() is None:
                    await each.result().disconnect(nowait=True)
        if found is None:
            causes = [(host, self._address.explain(each.exception())) for each, host in tries.items()]
            raise Unavailable("; ".join(f"{host.shown}: {why}" if len(tries) > 1 else why for host, why in causes))
        self._host = tries[found]
        self.risks = []
        self.on_found()
        return found.result()

    async def _check(self, host: Host, connection: AbstractConnection) -> None:
        call = partial(self._call, connection)
        await self._check_role(connection)
        if self._safety is not None and (risks := await self._safety[host].risks(call)):
            self.risks = risks
            raise Unavailable(explain(risks))
        if self.counting:
            # If the key holds another program's data, the startup checks report that.
            with suppress(ErrorReply, ValueError):
                self.follow(int(await call(b"HGET", META, b"replicas") or 0))
        # A primary that was replaced may not know it yet, but it has lost its replica. And while no move can be
        # confirmed, no tick may get through either, or the games' clocks would run.
        if confirmation := self.confirmation():
            await connection.send_packed_command(connection.pack_commands(confirmation.commands), False)
            await confirmation.read(connection)

    async def _check_for_reading(self, host: Host, connection: AbstractConnection) -> None:
        await self._check_role(connection)
        # A primary with no replica may have been replaced, so the other hosts get a head start.
        if (await read_info(partial(self._call, connection), b"replication")).get("connected_slaves") == "0":
            await asyncio.sleep(min(0.5, self._address.timeout / 4))

    async def _check_role(self, connection: AbstractConnection) -> None:
        """Fail on a replica. This comes first, because a replica may be behind, which would look like lost data."""
        # This write changes nothing, and a replica refuses it. ROLE would need a permission that the documented Redis
        # user lacks. Other errors, such as a full disk, are ignored, since Redis can still be read.
        with suppress(ErrorReply):
            await self._call(connection, b"DEL", f"{PREFIX}no-such-key")

    async def _call(self, connection: AbstractConnection, *command: Argument) -> Any:
        await connection.send_command(*command, check_health=False)
        if isinstance(reply := await read_reply(self._address, connection), ErrorReply):
            raise reply
        return reply
