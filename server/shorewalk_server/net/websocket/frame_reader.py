"""From the bytes of one websocket to its messages."""

from typing import cast

from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol

from shorewalk_protocol.codecs import JSON, MSGPACK

from .request_queue import RequestQueue
from .session import Session
from .utf8 import Utf8Check, is_utf8

try:
    from websockets.speedups import apply_mask
except ImportError:
    from websockets.utils import apply_mask

# The first byte of a frame that is a whole message.
_WHOLE = {0x80 | Opcode.TEXT: JSON, 0x80 | Opcode.BINARY: MSGPACK}
_MASKED = 0x80
# From this length on, a frame's second byte holds just this, and the length follows it.
_LONG = 126


class FrameReader:
    """websockets parses the frames, with one exception: a read that is exactly one whole message.

    Nearly every move arrives like that, and needs only unmasking. The general parser would add a tenth to its cost.
    """

    __slots__ = ("_codec", "_fragments", "_largest", "_request_queue", "_session", "_unparsed", "_ws")

    def __init__(self, ws: ServerProtocol, largest: int, request_queue: RequestQueue, session: Session) -> None:
        self._ws = ws
        ws.extensions.append(Utf8Check())
        self._largest = largest
        self._request_queue = request_queue
        self._session = session
        # The bytes that websockets was given and has not made frames of. At 0 it is between two frames.
        self._unparsed = 0
        self._fragments: bytearray | None = None
        self._codec = JSON

    def take_whole(self, data: bytearray) -> bool:
        """Queue the message, if these bytes are exactly one, and valid. Otherwise they are for `parse`."""
        if len(data) <= 6 or self._unparsed or self._fragments is not None:
            return False
        codec, length, start = _WHOLE.get(data[0]), data[1] - _MASKED, 6
        if length == _LONG:
            length, start = data[2] << 8 | data[3], 8
        elif length > _LONG:
            return False
        if codec is None or not 0 < length == len(data) - start <= self._largest:
            return False
        message = apply_mask(data[start:], data[start - 4 : start])
        if codec is JSON and not message.isascii() and not is_utf8(message):
            return False
        self._request_queue.add(self._session, message, codec)
        return True

    def parse(self, data: bytearray) -> int:
        """Queue the messages that these bytes complete. Returns how many frames they complete."""
        self._ws.receive_data(data)
        frames = cast(list[Frame], self._ws.events_received())
        self._unparsed += len(data) - sum(map(_least_size, frames))
        for frame in frames:
            if frame.opcode <= Opcode.BINARY:
                self._assemble(frame)
        return len(frames)

    def _assemble(self, frame: Frame) -> None:
        if frame.opcode is not Opcode.CONT:
            self._codec = MSGPACK if frame.opcode is Opcode.BINARY else JSON
        data = bytes(frame.data)
        if self._fragments is not None:
            self._fragments += data
            if frame.fin:
                data, self._fragments = bytes(self._fragments), None
        elif not frame.fin:
            self._fragments = bytearray(data)
        if frame.fin:
            self._request_queue.add(self._session, data, self._codec)


def _least_size(frame: Frame) -> int:
    """A client that spells a length with more bytes than it needs leaves `_unparsed` above 0, and loses only speed."""
    length = len(frame.data)
    return length + (6 if length < _LONG else 8 if length < 2**16 else 14)
