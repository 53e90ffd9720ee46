"""One connection to Redis that all callers share, with their commands pipelined.

It does without redis-py's pool, and without its retries, which would run a script twice.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoScriptError, ReadOnlyError, ResponseError

from ..interface import Unavailable, settle
from .address import Address, Argument

# A timeout is counted in periodic checks and not by the clock, so that a pause of this process does not trigger it.
CHECKS_PER_TIMEOUT = 8
# Once Redis is known to be down, callers fail after this many checks.
CHECKS_WHILE_DOWN = 2

# Sends a command and gives its reply, or raises `ErrorReply`.
Call = Callable[..., Awaitable[Any]]


class ErrorReply(Unavailable):
    """Redis answered with an error."""


class NoScript(ErrorReply):
    """Redis has forgotten the script, and so did not run it."""


class Confirmation:
    """Commands that follow a batch, and confirm that the replicas have all that the batch wrote or read."""

    def __init__(self, address: Address, replicas: int) -> None:
        self._replicas = replicas
        # WAIT covers the replication stream up to this connection's last write, and a read may show a later write by
        # another node. PUBLISH counts as a write there, and needs neither the disk nor free memory.
        self.commands: list[tuple[Argument, ...]] = [
            (b"PUBLISH", address.channels, b""),
            (b"WAIT", replicas, max(1, round(address.timeout * 1000 / 2))),
        ]

    async def read(self, connection: AbstractConnection) -> None:
        """Read the replies to `commands`. Raises unless the replies before them can be believed."""
        await connection.read_response()
        if (count := await connection.read_response()) < self._replicas:
            raise Unavailable(
                f"{count} of the {self._replicas} replicas that it needs have its writes. If one is gone for good, "
                "start a node with a URL that names only those that are left, and has their number as ?replicas=N"
            )


class Connection:
    """Connects on first use. A command is sent at most once. When the connection breaks, all waiting calls fail."""

    def __init__(
        self,
        address: Address,
        connect: Callable[[], Awaitable[AbstractConnection]],
        confirmation: Callable[[], Confirmation | None] = lambda: None,
        on_message: Callable[[bytes, bytes], None] | None = None,
        on_break: Callable[[], None] = lambda: None,
    ) -> None:
        self._address = address
        self._connect = connect
        self._confirmation = confirmation
        self._on_message = on_message
        self._on_break = on_break
        self._loop = asyncio.get_running_loop()
        self._unsent: list[tuple[Argument, ...]] = []
        self._replies: deque[asyncio.Future[Any] | None] = deque()
        # The confirmation that is awaited, if any, and how many replies come before it.
        self._round: tuple[Confirmation, int] | None = None
        self._to_send = asyncio.Event()
        self._to_drop = asyncio.Event()
        self._why_dropped = ""
        self._task: asyncio.Task[None] | None = None
        self._silent_checks = 0
        self._connected = self._closed = False
        self._failure: str | None = None

    def call(self, *command: Argument) -> asyncio.Future[Any]:
        """Send a command, and return a future of its reply. That fails with `Unavailable`."""
        reply: asyncio.Future[Any] = self._loop.create_future()
        if self._closed:
            reply.set_exception(Unavailable("the store is closed"))
        else:
            self._queue(command, reply)
        return reply

    def send(self, *command: Argument) -> None:
        """Send a command that may be lost, and ignore its reply."""
        if not self._closed:
            self._queue(command, None)

    def drop(self, why: str = "the primary may have changed") -> None:
        """Break the connection, if there is one. The next command makes another."""
        if self._task is not None:
            self._why_dropped = why
            self._to_drop.set()

    async def aclose(self) -> None:
        self._closed = True
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._fail_all("the store is closed")

    def _queue(self, command: tuple[Argument, ...], reply: asyncio.Future[Any] | None) -> None:
        self._unsent.append(command)
        self._replies.append(reply)
        self._to_send.set()
        if self._task is None:
            self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        self._silent_checks, self._round = 0, None
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._time_out())
                tasks.create_task(self._break_if_dropped())
                connection = await self._connect()
                try:
                    self._connected, self._failure, self._silent_checks = True, None, 0
                    tasks.create_task(self._write(connection))
                    await self._read(connection)
                finally:
                    await connection.disconnect(nowait=True)
        except* Exception as errors:
            self._failure = self._address.explain(errors.exceptions[0])
            self._to_drop.clear()
            self._task, self._connected = None, False
            self._fail_all(self._failure)
            self._on_break()

    async def _write(self, connection: AbstractConnection) -> None:
        # Left to itself, redis-py would connect again to send, and the replies would no longer match their callers.
        while connection.is_connected:
            self._to_send.clear()
            # Commands that come while a round waits for its confirmation share the next one.
            if self._unsent and self._round is None:
                commands, self._unsent = self._unsent, []
                if confirmation := self._confirmation():
                    self._round = confirmation, len(self._replies)
                    commands += confirmation.commands
                await connection.send_packed_command(connection.pack_commands(commands), check_health=False)
            await self._to_send.wait()

    async def _read(self, connection: AbstractConnection) -> None:
        # Replies, errors included, are held back until the replicas have confirmed them.
        held = []
        while True:
            value = await read_reply(self._address, connection)
            self._silent_checks = 0
            if self._on_message is not None and type(value) is list and value[0] == b"message":
                self._on_message(value[1], value[2])
            elif self._round is None:
                self._settle(value)
            else:
                held.append(value)
                confirmation, replies = self._round
                if len(held) == replies:
                    await confirmation.read(connection)
                    for value in held:
                        self._settle(value)
                    held, self._round = [], None
                    self._to_send.set()

    def _settle(self, value: Any) -> None:
        if (reply := self._replies.popleft()) is not None and not reply.done():
            settle(reply, value)

    async def _break_if_dropped(self) -> None:
        await self._to_drop.wait()
        raise Unavailable(self._why_dropped)

    async def _time_out(self) -> None:
        while self._silent_checks <= CHECKS_PER_TIMEOUT:
            await asyncio.sleep(self._address.timeout / CHECKS_PER_TIMEOUT)
            if self._replies or not self._connected:
                self._silent_checks += 1
            if self._failure is not None and self._silent_checks % CHECKS_WHILE_DOWN == 0:
                self._fail_all(self._failure)
        raise Unavailable(f"Redis has said nothing for {self._address.timeout:g} seconds")

    def _fail_all(self, failure: str) -> None:
        replies, self._replies, self._unsent = self._replies, deque(), []
        for reply in replies:
            if reply is not None and not reply.done():
                reply.set_exception(Unavailable(failure))


async def read_reply(address: Address, connection: AbstractConnection) -> Any:
    """Read one reply. An error from Redis is returned as an `ErrorReply`, and not raised."""
    try:
        return await connection.read_response()
    except ReadOnlyError:
        # This breaks the connection, so that the next one looks for the new primary.
        raise Unavailable("it is a replica") from None
    except ResponseError as error:
        return (NoScript if isinstance(error, NoScriptError) else ErrorReply)(address.explain(error))
