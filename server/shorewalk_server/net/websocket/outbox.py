"""What waits to be written to one websocket."""

import asyncio
from collections.abc import Callable, Hashable
from functools import lru_cache

from websockets.frames import Frame, Opcode

from shorewalk_protocol.codecs import Codec
from shorewalk_protocol.pushes import Push
from shorewalk_protocol.replies import Reply

from ..limits.bandwidth import BATCH_BYTES, Bandwidth


@lru_cache(maxsize=2048)
def _header(binary: bool, length: int) -> bytes:
    # A header depends on nothing else, and websockets takes longer to make one than msgspec takes for a whole view.
    return Frame(Opcode.BINARY if binary else Opcode.TEXT, bytes(length)).serialize(mask=False)[:-length]


class Flusher:
    """Empties all outboxes once in each turn of the event loop, so that a reply and its update are one write."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        # Whoever adds the first outbox here must call `schedule`.
        self.pending: dict[Outbox, None] = {}

    def schedule(self) -> None:
        self._loop.call_soon(self._flush_all)

    def _flush_all(self) -> None:
        pending, self.pending = self.pending, {}
        for outbox in pending:
            outbox.flush()


class Outbox:
    """While the client does not read, or its address is out of bandwidth, only the latest push of each key is kept.

    Messages are framed at once, so that their objects are freed while they are still in the processor's cache.
    """

    __slots__ = (
        "_bandwidth",
        "_flusher",
        "_held_replies",
        "_on_held",
        "_pushes",
        "_replies",
        "_transport",
        "codec",
        "rooms",
        "stalled",
    )

    def __init__(
        self,
        flusher: Flusher,
        transport: asyncio.Transport,
        codec: Codec,
        bandwidth: Bandwidth,
        on_held: Callable[[bool], None],
    ) -> None:
        """`on_held` is told whether replies wait for `bandwidth`. No more requests should be read while they do."""
        self.rooms: set[str] = set()
        self.stalled = False
        self._flusher = flusher
        self._transport: asyncio.Transport | None = transport
        self.codec = codec
        self._bandwidth = bandwidth
        self._on_held = on_held
        self._replies = b""
        self._held_replies: list[bytes] = []
        self._pushes: dict[Hashable, bytes] = {}

    def frame(self, message: Reply | Push) -> bytes:
        # A server's frames are not masked and, with no compression, depend on nothing but their message.
        payload = self.codec.encode(message)
        return _header(self.codec.binary, len(payload)) + payload

    def reply(self, reply: Reply) -> None:
        self._replies += self.frame(reply)
        if not self._flusher.pending:
            self._flusher.schedule()
        self._flusher.pending[self] = None

    def push(self, key: Hashable, frame: bytes) -> None:
        self._pushes[key] = frame
        if not self._flusher.pending:
            self._flusher.schedule()
        self._flusher.pending[self] = None

    def flush(self) -> None:
        data, self._replies = self._replies, b""
        if self._bandwidth.exhausted:
            if data:
                self._held_replies.append(data)
            self._wait_for_turn()
            return
        if self._pushes and not self.stalled:
            data += b"".join(self._pushes.values())
            self._pushes.clear()
        self._write(data)

    def close(self) -> None:
        """Write the replies that are waiting, and nothing after them: no message may follow a close frame."""
        self.flush()
        self._write(b"".join(self._held_replies))
        self._transport = None
        self._held_replies.clear()
        self._bandwidth.forget(self)
        self._on_held(False)

    def _write(self, data: bytes) -> None:
        if data and self._transport is not None and not self._transport.is_closing():
            self._transport.write(data)
            self._bandwidth.uncharged += len(data)
            if self._bandwidth.uncharged >= BATCH_BYTES:
                self._bandwidth.charge()

    def _wait_for_turn(self) -> None:
        if self._transport is not None:
            self._on_held(bool(self._held_replies))
            if self._held_replies or (self._pushes and not self.stalled):
                self._bandwidth.in_turn(self, self._take_turn)

    def _take_turn(self) -> None:
        """Write only a little, so that a connection with much to send does not keep the address's others waiting."""
        if self._replies:
            # These replies have not been flushed yet, and a push must not overtake them.
            self._held_replies.append(self._replies)
        data = self._replies = b""
        while self._held_replies and len(data) < BATCH_BYTES:
            data += self._held_replies.pop(0)
        while self._pushes and not self.stalled and len(data) < BATCH_BYTES:
            data += self._pushes.pop(next(iter(self._pushes)))
        self._write(data)
        self._wait_for_turn()
