"""One TCP connection, on websockets' I/O-free layer: an HTTP request, and then perhaps a websocket."""

import asyncio
import logging
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING, cast

from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from shorewalk_protocol.close_codes import CloseCode
from shorewalk_protocol.codecs import CODECS, JSON

from .http.request_reader import RequestReader
from .limits.bandwidth import Bandwidth
from .limits.connection_limits import no_room
from .limits.throttle import BYTES_A_FRAME, DOWNLOAD_FRAMES, FRAMES_A_BILL, UPGRADE_FRAMES, Flooding, Pace
from .websocket.frame_reader import FrameReader
from .websocket.outbox import Outbox
from .websocket.session import Session

if TYPE_CHECKING:
    from .server import Server

# At DEBUG websockets logs frames, and so tokens. This logger belongs to no tree, so no setting can turn that on.
_FRAMES_LOG = logging.Logger("shorewalk_server.net.frames", logging.CRITICAL)
_SUBPROTOCOLS = [Subprotocol(name) for name in CODECS]

# Left alone, the kernel would buffer megabytes of old views for a reader who stalls.
SEND_BUFFER = 32 * 1024
CLOSE_SECONDS = 5
PING_SECONDS = 20


class Connection(asyncio.BufferedProtocol):
    """It reads into a small buffer, because websockets parses all that it is given before anything can stop it."""

    __slots__ = (
        "_address",
        "_bandwidth",
        "_closing_since",
        "_head",
        "_heard_at",
        "_inbox",
        "_opened_at",
        "_outbox",
        "_pace",
        "_pinged_at",
        "_responding",
        "_server",
        "_transport",
        "_unbilled",
        "_unsent",
        "_ws",
        "session",
    )
    _transport: asyncio.Transport
    _pace: Pace
    _outbox: Outbox

    def __init__(self, server: "Server") -> None:
        self._server = server
        self._ws = ServerProtocol(max_size=server.limits.frame_bytes, logger=_FRAMES_LOG)
        # What reads the connection: first the one and then, for a websocket, the other.
        self._head: RequestReader | None = None
        self._inbox: FrameReader | None = None
        # The address that the door counts this connection under. A trusted proxy's has none until its request tells.
        self._address: str | None = None
        self._bandwidth: Bandwidth | None = None
        self._unsent = 0
        self._unbilled = 0.0
        self._opened_at = self._heard_at = self._pinged_at = server.watch
        self._closing_since: float | None = None
        self._responding: asyncio.Task[None] | None = None
        self.session: Session | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        server, self._transport = self._server, cast(asyncio.Transport, transport)
        self._pace = Pace(self._transport, server.limits)
        self._head = RequestReader(self._ws, server.limits.header_bytes, self._transport.write)
        address = server.gate.address_on_arrival(transport.get_extra_info("peername"))
        refusal = None
        if len(server.connections) >= server.door.room_for:
            refusal = no_room(HTTPStatus.SERVICE_UNAVAILABLE, "The server has as many connections as it can hold.")
        elif address is not None:
            refusal = self._count(address, socket=False)
        if refusal is not None:
            # Not waiting for its request, since the point is to have the file back.
            self._transport.write(refusal.serialize())
            self._transport.close()
            return
        self._transport.set_write_buffer_limits(SEND_BUFFER)
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
        server.connections.add(self)

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._server.read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        server = self._server
        self._heard_at = server.watch
        data = server.read_buffer[:nbytes]
        frames = 1 if self._inbox is not None and self._inbox.take_whole(data) else self._parse(data)
        self._unbilled += frames + nbytes / BYTES_A_FRAME
        if self._unbilled >= FRAMES_A_BILL:
            self._bill()

    def eof_received(self) -> bool:
        """A client may close its own half once it has sent an HTTP request, and still wants the response."""
        if self._responding is None or self._responding.done():
            return False
        self._responding.add_done_callback(lambda _: self._transport.close())
        return True

    def pause_writing(self) -> None:
        if self.session is not None:
            self._outbox.stalled = True
            self._pace.stall(True)

    def resume_writing(self) -> None:
        if self.session is not None:
            self._outbox.stalled = False
            self._outbox.flush()
            self._pace.stall(self._outbox.stalled)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.connections.discard(self)
        self._pace.stop()
        if self.session is not None:
            self._outbox.close()
            self.session.lost()
        elif self._responding is not None:
            self._responding.cancel()
        self._uncount()
        # The parser is a generator that refers to its owner. Ending it frees both without the garbage collector.
        self._ws.parser.close()

    def look_over(self) -> None:
        """Called every so often, in place of a timer for each connection."""
        limits, now = self._server.limits, self._server.watch
        if self._pace.held:
            # The server is the one that is late: it has not sent the response, or does not read the answer to a ping.
            self._opened_at = self._heard_at = now
        if self._transport.is_closing() and self._closing_since is None:
            self._closing_since = now
        if self._closing_since is not None:
            unsent = self._transport.get_write_buffer_size() if self.session is None else 0
            if unsent != self._unsent:
                # A slow download goes on for as long as it moves.
                self._unsent, self._closing_since = unsent, now
            elif now - self._closing_since > (limits.silence_seconds if unsent else CLOSE_SECONDS):
                self.abort()
        elif now - self._opened_at > limits.hello_seconds and not (self.session and self.session.greeted):
            self.close(CloseCode.NO_HELLO, "no hello in time")
        elif now - self._heard_at > limits.silence_seconds:
            self.close(CloseCode.UNRESPONSIVE, "no answer to pings")
        elif self.session is not None and now - self._pinged_at >= min(PING_SECONDS, limits.silence_seconds / 3):
            self._pinged_at = now
            self._ws.send_ping(b"")
            self._write_control()

    async def finish(self) -> None:
        """Answer what was accepted, and then send the client on to the next server."""
        if self.session is not None:
            self.session.finish()
            await asyncio.wait([self.session.ended])
        self.close(CloseCode.RESTARTING, "the server is stopping")

    def close(self, code: CloseCode, reason: str) -> None:
        if self._closing_since is not None:
            return
        if self._ws.state is not State.OPEN:
            self.abort()
            return
        self._ws.send_close(code, reason)
        self._write_control()

    def abort(self) -> None:
        # Python 3.11's own transport can fail here if it closed with data still to write.
        with suppress(AttributeError):
            self._transport.abort()

    def _parse(self, data: bytearray) -> int:
        """Returns how many frames the bytes count as."""
        if self._head is not None:
            request, data = self._head.read(data)
            if request is not None:
                self._head = None
                self._on_request(request)
        frames = self._inbox.parse(data) if self._inbox is not None else 0
        self._write_control()
        return frames or 1

    def _count(self, address: str, *, socket: bool) -> Response | None:
        refusal = self._server.door.let_in(address, socket=socket)
        if refusal is None:
            self._uncount()
            self._address, self._bandwidth = address, self._server.door.bandwidths[address]
        return refusal

    def _uncount(self) -> None:
        if self._address is not None:
            self._server.door.let_out(self._address, socket=self.session is not None)

    def _on_request(self, request: Request) -> None:
        address = self._server.gate.address_of(request, self._transport.get_extra_info("peername"))
        if self._address is None and (refusal := self._count(address, socket=False)):
            self._send_response(refusal)
        elif request.path.partition("?")[0] != "/ws":
            self._responding = asyncio.create_task(self._respond(request, address))
        else:
            self._upgrade(request, address)
            self._unbilled += UPGRADE_FRAMES
            # The parser keeps its request for as long as the connection lives.
            request.headers.clear()

    def _upgrade(self, request: Request, address: str) -> None:
        server, ws = self._server, self._ws
        # websockets would refuse a client that offers no subprotocol, and that one speaks JSON.
        if "Sec-WebSocket-Protocol" in request.headers:
            ws.available_subprotocols = _SUBPROTOCOLS
        response = server.site.refuse_socket(request) or ws.accept(request)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            response = self._count(address, socket=True) or response
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            codec, bandwidth = CODECS.get(ws.subprotocol or "", JSON), server.door.bandwidths[address]
            self._outbox = Outbox(server.post, self._transport, codec, bandwidth, self._pace.hold)
            self.session = Session(server.service, self._outbox, address)
            self._inbox = FrameReader(ws, server.limits.frame_bytes, server.arrivals, self.session)
        self._send_response(response)

    async def _respond(self, request: Request, address: str) -> None:
        if pause := self._server.door.pause_after(address, DOWNLOAD_FRAMES):
            await asyncio.sleep(pause)
        response = await self._server.site.respond(request)
        if request.method == "HEAD":
            response.body = b""
        bandwidth, sent = self._bandwidth, asyncio.Event()
        assert bandwidth is not None, "a request is answered only once its connection is counted"

        def send() -> None:
            self._pace.hold(False)
            self._send_response(response)
            sent.set()

        self._pace.hold(bandwidth.exhausted)
        bandwidth.in_turn(self, send)
        try:
            await sent.wait()
        finally:
            bandwidth.forget(self)

    def _send_response(self, response: Response) -> None:
        self._ws.send_response(response)
        self._write_control()

    def _write_control(self) -> None:
        """Write what websockets itself has to say: the handshake, pings, pongs and closes."""
        if self._closing_since is None and self._ws.close_expected():
            self._closing_since, self._head = self._server.watch, None
            if self.session is not None:
                # What came before the close still counts.
                self._server.arrivals.hand_on()
                self._outbox.close()
                self.session.lost()
        for data in self._ws.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
                if self._bandwidth is not None:
                    self._bandwidth.count(len(data))
            else:
                # Half-close: a full close with unread input would reset the link, and lose the close frame.
                with suppress(OSError):
                    self._transport.write_eof()

    def _bill(self) -> None:
        """Stop reading for a while, if this connection or its address has sent more than its share."""
        server, frames, self._unbilled = self._server, self._unbilled, 0
        pause = server.door.pause_after(self._address, frames) if self._address is not None else 0
        try:
            pause = max(pause, self._pace.pause_after(frames))
        except Flooding:
            self.close(CloseCode.FLOODING, "too many frames, for too long")
            pause = CLOSE_SECONDS
        self._pace.rest(pause, self.session)
