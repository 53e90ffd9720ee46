"""A connection that outlives its sockets: it reconnects, and sends again what was not answered."""

import asyncio
import itertools
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol, TypeVar

import msgspec

from shorewalk_protocol.close_codes import CloseCode
from shorewalk_protocol.codecs import BadMessage, Codec
from shorewalk_protocol.errors import TRY_AGAIN, ErrorCode, Refused
from shorewalk_protocol.games import GAMES
from shorewalk_protocol.pushes import Push
from shorewalk_protocol.replies import Error, Pong, Reply, Welcome
from shorewalk_protocol.text import printable

from .errors import WAITS_LOG, Closed, Unreachable, signed_out, unknown_game
from .sockets import Dropped, Socket, TurnedAway

# After this many seconds of silence the client pings, and after as many again it drops the socket.
HEARTBEAT = 5.0
FIRST_PAUSE = 0.1
LONGEST_PAUSE = 3.0
# How often a first connection is tried again, if a node turns it away.
OTHER_NODES = 3
# A request that is delayed by less than this many seconds in all is not logged.
_NOTICEABLE = 1.0

_ROOM_KINDS = {*GAMES, "club"}

ReplyT = TypeVar("ReplyT")


class Listener(Protocol):
    def on_message(self, message: Reply | Push) -> None:
        """Called for every message, in order, before the request that it answers returns."""

    def on_connection_change(self, up: bool) -> None:
        """The connection came up or went down. Requests sent from here go out before the unanswered ones."""

    def on_unreadable(self, room: str, why: Closed) -> None:
        """An update of this room cannot be decoded."""

    def on_close(self, why: Exception) -> None: ...


@dataclass(slots=True)
class _Pending:
    frame: bytes
    reply: asyncio.Future[Reply]
    tries: int = 0
    waited: float = 0


class ServerConnection:
    def __init__(
        self,
        open_socket: Callable[[], Awaitable[Socket]],
        codec: Codec,
        hello: dict[str, Any],
        listener: Listener,
        random: Random,
    ) -> None:
        self._open_socket, self._codec, self._hello = open_socket, codec, hello
        self._listener, self._random = listener, random
        self._loop = asyncio.get_running_loop()
        # The server recognises a retry by its id, so ids must be unique across all of this player's devices.
        prefix = random.randbytes(9).hex()
        self._ids = (f"{prefix}-{number:x}" for number in itertools.count())
        self._pending: dict[str, _Pending] = {}
        self._outgoing: asyncio.Queue[bytes] | None = None
        self._task: asyncio.Task[None] | None = None
        self._ended: Exception | None = None
        self._received_at = 0.0
        self._server_time = 0, 0.0
        self.player = ""
        # The player that an unanswered `redeem` will turn this token into. Any other change of player means that the
        # device was signed out.
        self.becoming: str | None = None

    @property
    def up(self) -> bool:
        return self._outgoing is not None

    @property
    def is_waiting(self) -> bool:
        return any(not pending.reply.done() for pending in self._pending.values())

    def now(self) -> int:
        """The server's time, in milliseconds since 1970."""
        then, at = self._server_time
        return then + round((self._loop.time() - at) * 1000)

    async def open(self) -> None:
        socket = await self._first_socket()
        self._outgoing = asyncio.Queue()
        self._task = self._loop.create_task(self._stay_connected(socket))

    async def close(self) -> None:
        self._end(Closed("The client is closed."))
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def ask(self, request: dict[str, Any], kind: type[ReplyT]) -> ReplyT:
        """Send a request, and return its reply or raise `Refused`. A cancelled request may still take effect."""
        reply = await self.send(request)
        if not isinstance(reply, kind):
            raise BadMessage(f"The server answered {request['type']} with {reply.__struct_config__.tag}.")
        return reply

    def send(self, request: dict[str, Any]) -> asyncio.Future[Reply]:
        if self._ended is not None:
            raise self._ended
        id = next(self._ids)
        pending = _Pending(self._codec.encode({**request, "id": id}), self._loop.create_future())
        self._pending[id] = pending
        pending.reply.add_done_callback(lambda _: self._pending.pop(id))
        self._send(pending, self._outgoing)
        return pending.reply

    def _send(self, pending: _Pending, outgoing: asyncio.Queue[bytes] | None) -> None:
        # A retry that was meant for an earlier socket is dropped: the new socket has sent everything again.
        if outgoing is not None and outgoing is self._outgoing and not pending.reply.done():
            outgoing.put_nowait(pending.frame)

    async def _first_socket(self) -> Socket:
        """Retry only after HTTP 503, because a wrong address should be reported, not waited for."""
        for _ in range(OTHER_NODES):
            with suppress(TurnedAway):
                return await self._handshake()
            await asyncio.sleep(self._pause(0))
        return await self._handshake()

    async def _handshake(self) -> Socket:
        socket = await self._open_socket()
        try:
            async with asyncio.timeout(HEARTBEAT * 2):
                await socket.send(self._codec.encode({**self._hello, "type": "hello", "id": next(self._ids)}))
                reply = self._codec.decode_from_server(await socket.receive())
            if isinstance(reply, Error):
                raise _refusal(reply)
            if not isinstance(reply, Welcome):
                raise Dropped
            if self.player and reply.player not in (self.player, self.becoming):
                raise signed_out(self._hello["name"])
        except BaseException as error:
            await socket.close()
            if isinstance(error, Dropped | TimeoutError | BadMessage):
                raise Unreachable("What answers at that address did not greet us as Shorewalk does.") from None
            raise
        self._receive(reply)
        return socket

    async def _stay_connected(self, socket: Socket) -> None:
        failures = 0
        try:
            while True:
                began = self._loop.time()
                await self._use_socket(socket)
                # A server that accepts and closes at once is not retried any faster than one that is down.
                failures = 0 if self._loop.time() - began > LONGEST_PAUSE else failures + 1
                socket, failures = await self._reconnect(failures)
                again, self._outgoing = list(self._pending.values()), asyncio.Queue()
                self._listener.on_connection_change(True)
                for pending in again:
                    self._send(pending, self._outgoing)
        except Exception as error:
            self._end(error)

    async def _reconnect(self, failures: int) -> tuple[Socket, int]:
        while True:
            await asyncio.sleep(self._pause(failures))
            try:
                return await self._handshake(), failures
            except Unreachable:
                pass
            except Refused as refusal:
                if refusal.code not in TRY_AGAIN:
                    raise
            failures += 1

    def _pause(self, failures: int) -> float:
        # Jittered, so that the clients of a restarted server do not all come back in the same instant.
        return min(LONGEST_PAUSE, FIRST_PAUSE * 2.0 ** min(failures, 10)) * self._random.uniform(0.5, 1)

    async def _use_socket(self, socket: Socket) -> None:
        """Use a socket until it is dropped or falls silent."""
        assert self._outgoing is not None
        jobs = self._read(socket), self._write(socket, self._outgoing), self._heartbeat(self._outgoing)
        tasks = [self._loop.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._outgoing = None
            for task in tasks:
                task.cancel()
            outcomes = await asyncio.gather(*tasks, return_exceptions=True)
            codes = {outcome.code for outcome in outcomes if isinstance(outcome, Dropped)}
            if CloseCode.SIGNED_OUT in codes and self.becoming is None:
                self._end(signed_out(self._hello["name"]))
            if self._ended is None:
                self._listener.on_connection_change(False)
            await socket.close()
        for outcome in outcomes:
            if isinstance(outcome, Exception) and not isinstance(outcome, Dropped):
                raise outcome
        if self._ended is not None:
            raise self._ended
        if CloseCode.TOO_BIG in codes:
            self._refuse_largest()

    async def _read(self, socket: Socket) -> None:
        while True:
            frame = await socket.receive()
            try:
                message = self._codec.decode_from_server(frame)
            except BadMessage as error:
                message = self._salvage(frame, error)
            if message is not None:
                self._receive(message)

    def _salvage(self, frame: bytes, error: BadMessage) -> Reply | Push | None:
        """Handle a message that cannot be decoded, most likely because it holds a game from a later release."""
        too_old = f"{error} This client may be too old for it."
        with suppress(msgspec.DecodeError, RecursionError, LookupError, TypeError, BadMessage):
            match (msgspec.msgpack if self._codec.binary else msgspec.json).decode(frame):
                case {"type": "update", "room": str(room), "view": {"game": str(game)}}:
                    why = Closed(too_old, "bad-message") if game in _ROOM_KINDS else unknown_game(game)
                    self._listener.on_unreadable(room, why)
                case {"type": "records", "records": list(records)} as page:
                    known = [each for each in records if each["record"]["game"] in GAMES]
                    return self._codec.decode_from_server(self._codec.encode({**page, "records": known}))
                case {"type": "rooms", "rooms": list(rooms)} as page:
                    known = [each if each["game"] in _ROOM_KINDS else {**each, "view": None} for each in rooms]
                    return self._codec.decode_from_server(self._codec.encode({**page, "rooms": known}))
                case {"type": "replayed", "record": {"game": str(game)}} if game not in GAMES:
                    return Error(error.id, error.code, str(unknown_game(game)), "unknown-game")
        return Error(error.id, error.code, too_old)

    async def _write(self, socket: Socket, outgoing: asyncio.Queue[bytes]) -> None:
        while True:
            await socket.send(await outgoing.get())

    async def _heartbeat(self, outgoing: asyncio.Queue[bytes]) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT)
            if self._loop.time() - self._received_at >= HEARTBEAT:
                received_at = self._received_at
                outgoing.put_nowait(self._codec.encode({"type": "ping", "id": next(self._ids)}))
                await asyncio.sleep(HEARTBEAT)
                if self._received_at == received_at:
                    return

    def _receive(self, message: Reply | Push) -> None:
        self._received_at = self._loop.time()
        if isinstance(message, Welcome | Pong):
            self._server_time = message.now, self._received_at
        if isinstance(message, Welcome):
            self.player = message.player
        self._listener.on_message(message)
        if isinstance(message, Push):
            return
        pending = self._pending.get(message.id or "")
        if pending is None or pending.reply.done():
            return
        if not isinstance(message, Error):
            pending.reply.set_result(message)
        elif message.code in TRY_AGAIN:
            pending.tries += 1
            pause = (message.retry_after or 0) + self._pause(pending.tries - 1)
            if pending.waited < _NOTICEABLE <= pending.waited + pause:
                log_wait(printable(message.message), message.retry_after)
            pending.waited += pause
            self._loop.call_later(pause, self._send, pending, self._outgoing)
        else:
            pending.reply.set_exception(_refusal(message))

    def _refuse_largest(self) -> None:
        # The server closed the socket over a frame that was too large. Sent again, it would close the next one too.
        if waiting := [pending for pending in self._pending.values() if not pending.reply.done()]:
            pending = max(waiting, key=lambda each: len(each.frame))
            message = f"At {len(pending.frame):,} bytes, this request is larger than the server takes."
            pending.reply.set_exception(Refused(ErrorCode.BAD_MESSAGE, message, "too-big"))

    def _end(self, why: Exception) -> None:
        if self._ended is None:
            self._ended = why
            for pending in self._pending.values():
                if not pending.reply.done():
                    pending.reply.set_exception(why)
            self._listener.on_close(why)


def log_wait(why: str, seconds: float | None) -> None:
    when = f"in {math.ceil(seconds):,} s" if seconds and seconds > LONGEST_PAUSE else "until it works"
    WAITS_LOG.info("Waiting for the server: %s Trying again %s.", why, when)


def _refusal(error: Error) -> Refused:
    return Refused(error.code, printable(error.message), error.reason, error.retry_after)
