"""Finding the primary among the URL's hosts, and making sure that its replicas have what it has.

docs/cluster.md says under which conditions that keeps a move through a failover.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ReadOnlyError, RedisError, ResponseError

from ..interface import Unavailable
from .address import Address, Argument, Host
from .scripts import PREFIX


async def connect(
    address: Address, host: Host, check: Callable[[AbstractConnection], Awaitable[None]] | None = None
) -> AbstractConnection:
    connection = address.connection(host)
    try:
        await connection.connect()  # type: ignore[no-untyped-call]
        if check is not None:
            await check(connection)
    except BaseException:
        with suppress(RedisError):
            await connection.disconnect(nowait=True)
        raise
    return connection


class Confirmation:
    """Sent after any commands, it shows that the replicas have all that those wrote, and all that they read."""

    def __init__(self, address: Address) -> None:
        self._replicas = address.replicas
        # WAIT covers the replication stream up to this connection's last write, and a read may show a later write by
        # another node. PUBLISH counts as a write there, and needs neither the disk nor free memory.
        self.commands: list[tuple[Argument, ...]] = [
            (b"PUBLISH", f"{PREFIX}{address.database}:", b""),
            (b"WAIT", address.replicas, max(1, round(address.timeout * 1000 / 2))),
        ]

    async def read(self, connection: AbstractConnection) -> None:
        await connection.read_response()
        if (count := await connection.read_response()) < self._replicas:
            raise Unavailable(f"{count} of the {self._replicas} replicas that it needs have its writes")


class Primary:
    """`on_found` is called each time that it has been looked for and found, since it may be another Redis now."""

    def __init__(self, address: Address, serving: bool) -> None:
        self.confirmation = Confirmation(address) if address.replicas else None
        self.on_found: Callable[[], None] = lambda: None
        self._address = address
        self._serving = serving
        self._host = address.hosts[0]

    async def connect(self) -> AbstractConnection:
        """To where the primary was last found."""
        return await connect(self._address, self._host)

    async def find(self) -> AbstractConnection:
        """Asks all hosts at once, so that a silent one holds up nothing. A host's name is looked up each time."""
        check = self._check if self._serving or self.confirmation else None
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
        self.on_found()
        return found.result()

    async def _check(self, connection: AbstractConnection) -> None:
        """Before any other command: a replica may be behind, which would look like lost data."""
        # A write that changes nothing. ROLE would need a permission that the documented Redis user lacks.
        await connection.send_command(b"DEL", f"{PREFIX}no-such-key", check_health=False)
        try:
            await connection.read_response()
        except ReadOnlyError:
            raise Unavailable("it is a replica") from None
        except ResponseError:
            pass  # Such as a full disk, with which it can still be read.
        # A primary that was replaced may not know it yet, but it has lost its replica. And while no move can be
        # confirmed, no tick may get through either, or the games' clocks would run.
        if self.confirmation is not None:
            await connection.send_packed_command(connection.pack_commands(self.confirmation.commands), False)
            await self.confirmation.read(connection)
