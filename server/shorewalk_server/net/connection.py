"""One TCP connection, on websockets' I/O-free layer: an HTTP request, and then perhaps a websocket."""

import asyncio
import logging
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import cast

from websockets.frames import Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from shorewalk_protocol.close_codes import CloseCode
from shorewalk_protocol.codecs import CODECS, JSON, MSGPACK

from .context import Context
from .http.request_reader import RequestReader
from .http.responses import retry_later
from .limits.bandwidth import Bandwidth
from .limits.throttle import BATCH_FRAMES, BYTES_PER_FRAME, DOWNLOAD_FRAMES, UPGRADE_FRAMES, Flooding, FlowControl
from .websocket.frame_reader import LONG, FrameReader
from .websocket.outbox import Outbox
from .websocket.session import Session

try:
    from websockets.speedups import apply_mask
except ImportError:
    from websockets.utils import apply_mask

# At DEBUG websockets logs frames, and so tokens. This logger has no parent, so no setting can turn that on.
_FRAMES_LOG = logging.Logger("shorewalk_server.net.frames", logging.CRITICAL)
_SUBPROTOCOLS = [Subprotocol(name) for name in CODECS]
# The first byte of a frame that is a whole message, and the bit of the second that every client sets.
_WHOLE, _MASKED = {0x80 | Opcode.TEXT: JSON, 0x80 | Opcode.BINARY: MSGPACK}, 0x80

# Left alone, the kernel would buffer megabytes of old views for a reader who stalls.
SEND_BUFFER = 32 * 1024
CLOSE_SECONDS = 5
PING_SECONDS = 20


class Connection(asyncio.BufferedProtocol):
    """One client's connection. It reads in small pieces, because websockets parses all that it is given at once."""

    __slots__ = (
        "_address",
        "_all_connections",
        "_bandwidth",
        "_closing_since",
        "_context",
        "_flow",
        "_frame_reader",
        "_heard_at",
        "_opened_at",
        "_outbox",
        "_pinged_at",
        "_request_reader",
        "_responding",
        "_transport",
        "_uncharged",
        "_unsent",
        "_ws",
        "session",
    )
    _transport: asyncio.Transport
    _flow: FlowControl
    # These two are set only once there is a `session`.
    _outbox: Outbox
    _ws: ServerProtocol

    def __init__(self, context: Context, all_connections: set["Connection"]) -> None:
        self._context = context
        self._all_connections = all_connections
        # Bytes go to the first until the HTTP request is complete, and to the second after an upgrade.
        self._request_reader: RequestReader | None = None
        self._frame_reader: FrameReader | None = None
        # The address that the limits charge. Behind a proxy, it is unknown until the headers are read.
        self._address: str | None = None
        self._bandwidth: Bandwidth | None = None
        self._unsent = 0
        self._uncharged = 0.0
        self._opened_at = self._heard_at = self._pinged_at = context.uptime
        self._closing_since: float | None = None
        self._responding: asyncio.Task[None] | None = None
        self.session: Session | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        context, self._transport = self._context, cast(asyncio.Transport, transport)
        self._flow = FlowControl(self._transport, context.limits)
        self._request_reader = RequestReader(context.limits.header_bytes)
        address = context.origin_policy.peer_address(transport.get_extra_info("peername"))
        refusal = None
        if len(self._all_connections) >= context.connection_limits.capacity:
            refusal = retry_later(HTTPStatus.SERVICE_UNAVAILABLE, "The server has as many connections as it can hold.")
        elif address is not None:
            refusal = self._count(address, socket=False)
        if refusal is not None:
            # Refuse without waiting for the request, so that the file descriptor is freed at once.
            self._transport.write(refusal.serialize())
            self._transport.close()
            return
        self._transport.set_write_buffer_limits(SEND_BUFFER)
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
        self._all_connections.add(self)

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._context.read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        context = self._context
        self._heard_at = context.uptime
        data = context.read_buffer[:nbytes]
        frames = 1 if self._take_whole(data) else self._parse(data)
        self._uncharged += frames + nbytes / BYTES_PER_FRAME
        if self._uncharged >= BATCH_FRAMES:
            self._charge()

    def eof_received(self) -> bool:
        """A client may close its own half once it has sent an HTTP request, and still wants the response."""
        if self._responding is None or self._responding.done():
            return False
        self._responding.add_done_callback(lambda _: self._transport.close())
        return True

    def pause_writing(self) -> None:
        if self.session is not None:
            self._outbox.stalled = True
            self._flow.stall(True)

    def resume_writing(self) -> None:
        if self.session is not None:
            self._outbox.stalled = False
            self._outbox.flush()
            self._flow.stall(self._outbox.stalled)

    def connection_lost(self, exc: Exception | None) -> None:
        self._all_connections.discard(self)
        self._flow.stop()
        if self.session is not None:
            self._outbox.close()
            self.session.lost()
        elif self._responding is not None:
            self._responding.cancel()
        self._uncount()

    def check_timeouts(self) -> None:
        """Ping or close an idle connection. The server calls this every second, which is cheaper than a timer each."""
        limits, now = self._context.limits, self._context.uptime
        if self._flow.held:
            # The silence is not the client's fault: the server is holding its response back, and reads no pongs.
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

    async def finish(self, reason: str = "the server is stopping") -> None:
        """Answer what was accepted, and then tell the client to reconnect."""
        if self.session is not None:
            self.session.finish()
            await asyncio.wait([self.session.ended])
        self.close(CloseCode.RESTARTING, reason)

    def close(self, code: CloseCode, reason: str) -> None:
        if self._closing_since is not None:
            return
        if self.session is None or self._ws.state is not State.OPEN:
            self.abort()
            return
        self._ws.send_close(code, reason)
        self._write_control()

    def _close_signed_out(self) -> None:
        if self.session is not None and self.session.shut_out:
            self.close(CloseCode.SHUT_OUT, "the server's owner has shut this player out")
        else:
            self.close(CloseCode.SIGNED_OUT, "this device was signed out")

    def abort(self) -> None:
        # Python 3.11's own transport can fail here if it closed with data still to write.
        with suppress(AttributeError):
            self._transport.abort()

    def _take_whole(self, data: bytearray) -> bool:
        """If these bytes are exactly one message that needs only unmasking, pass it to the session and return True.

        Nearly every move arrives like that. websockets' parser, which reads all else, would add a tenth to its cost.
        """
        reader, session = self._frame_reader, self.session
        if len(data) <= 6 or reader is None or session is None or not reader.is_between_messages:
            return False
        codec, length, start = _WHOLE.get(data[0]), data[1] - _MASKED, 6
        if length == LONG:
            length, start = data[2] << 8 | data[3], 8
        elif length > LONG:
            return False
        if codec is None or not 0 < length == len(data) - start <= self._context.limits.frame_bytes:
            return False
        message = apply_mask(data[start:], data[start - 4 : start])
        if codec is JSON and not message.isascii():
            return False
        session.receive(message, codec)
        return True

    def _parse(self, data: bytes | bytearray) -> int:
        """Parse the bytes as HTTP or as websocket frames. Returns how many frames to charge for them."""
        if (reader := self._request_reader) is not None and (read := reader.read(data)) is not None:
            self._request_reader, data = None, reader.rest
            if isinstance(read, Request):
                self._on_request(read)
            else:
                self._send_response(read)
        if self._frame_reader is None:
            return 1
        frames = self._frame_reader.parse(data)
        self._write_control()
        return frames or 1

    def _count(self, address: str, *, socket: bool) -> Response | None:
        """Count this connection under an address, as a download or a websocket. Returns the refusal, if any."""
        if limit := self._context.connection_limits.add(address, socket=socket):
            advice = f"The server's host can raise --limit {limit} or, behind a proxy, set --trusted-proxy."
            return retry_later(HTTPStatus.TOO_MANY_REQUESTS, f"This address has too many connections open. {advice}")
        self._uncount()
        self._address, self._bandwidth = address, self._context.connection_limits.bandwidths[address]
        return None

    def _uncount(self) -> None:
        if self._address is not None:
            self._context.connection_limits.remove(self._address, socket=self.session is not None)

    def _on_request(self, request: Request) -> None:
        address = self._context.origin_policy.address_of(request, self._transport.get_extra_info("peername"))
        if self._address is None and (refusal := self._count(address, socket=False)):
            self._send_response(refusal)
        elif request.path.partition("?")[0] != "/ws":
            self._responding = asyncio.create_task(self._respond(request, address))
        else:
            self._upgrade(request, address)
            self._uncharged += UPGRADE_FRAMES

    def _upgrade(self, request: Request, address: str) -> None:
        context = self._context
        ws = ServerProtocol(state=State.OPEN, max_size=context.limits.frame_bytes, logger=_FRAMES_LOG)
        # websockets would refuse a client that offers no subprotocol, and that one speaks JSON.
        if "Sec-WebSocket-Protocol" in request.headers:
            ws.available_subprotocols = _SUBPROTOCOLS
        response = context.routes.refuse_socket(request) or ws.accept(request)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            response = self._count(address, socket=True) or response
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            codec, bandwidth = CODECS.get(ws.subprotocol or "", JSON), context.connection_limits.bandwidths[address]
            self._ws = ws
            self._outbox = Outbox(context.flusher, self._transport, codec, bandwidth, self._flow.hold)
            self.session = Session(context.service, self._outbox, address, self._close_signed_out)
            self._frame_reader = FrameReader(ws, self.session)
        self._send_response(response)

    async def _respond(self, request: Request, address: str) -> None:
        if pause := self._context.connection_limits.pause_after(address, DOWNLOAD_FRAMES):
            await asyncio.sleep(pause)
        response = await self._context.routes.respond(request)
        if request.method == "HEAD":
            response.body = b""
        bandwidth, sent = self._bandwidth, asyncio.Event()
        assert bandwidth is not None, "a request is answered only once its connection is counted"

        def send() -> None:
            self._flow.hold(False)
            self._send_response(response)
            sent.set()

        self._flow.hold(bandwidth.exhausted)
        bandwidth.in_turn(self, send)
        try:
            await sent.wait()
        finally:
            bandwidth.forget(self)

    def _send_response(self, response: Response) -> None:
        self._write(response.serialize())
        if self.session is None:
            self._closing_since = self._context.uptime
            self._write(b"")

    def _write_control(self) -> None:
        """Write what websockets has produced: pings, pongs and close frames."""
        if self._closing_since is None and self.session is not None and self._ws.close_expected():
            self._closing_since = self._context.uptime
            self._outbox.close()
            self.session.lost()
        for data in self._ws.data_to_send():
            self._write(data)

    def _write(self, data: bytes) -> None:
        """Write the data, or half-close if it is empty. A full close with unread input would lose the last bytes."""
        if self._transport.is_closing():
            return
        if not data:
            with suppress(OSError):
                self._transport.write_eof()
            return
        self._transport.write(data)
        if self._bandwidth is not None:
            self._bandwidth.uncharged += len(data)
            self._bandwidth.charge()

    def _charge(self) -> None:
        """Stop reading for a while, if this connection or its address has sent more than its share."""
        context, frames, self._uncharged = self._context, self._uncharged, 0
        pause = context.connection_limits.pause_after(self._address, frames) if self._address is not None else 0
        try:
            pause = max(pause, self._flow.pause_after(frames))
        except Flooding:
            self.close(CloseCode.FLOODING, "too many frames, for too long")
            pause = CLOSE_SECONDS
        self._flow.pause(pause, lambda: self.session.waiting if self.session else 0)
