"""From the bytes of one websocket to its messages."""

import codecs
from typing import cast

from websockets.extensions import Extension
from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol

from shorewalk_protocol.codecs import JSON, MSGPACK

from .session import Session

# For a payload of this length or more, a frame's second byte holds this number, and the real length follows it.
LONG = 126

_Decoder = codecs.getincrementaldecoder("utf-8")


class FrameReader:
    __slots__ = ("_codec", "_fragments", "_session", "_unparsed", "_ws", "is_between_messages")

    def __init__(self, ws: ServerProtocol, session: Session) -> None:
        self.is_between_messages = True
        self._ws = ws
        ws.extensions.append(Utf8Check())
        self._session = session
        # The bytes that websockets was given and has not made frames of. At 0 it is between two frames.
        self._unparsed = 0
        self._fragments: bytearray | None = None
        self._codec = JSON

    def parse(self, data: bytes | bytearray) -> int:
        """Pass on the messages that these bytes complete. Returns how many frames they complete."""
        self._ws.receive_data(data)
        frames = cast(list[Frame], self._ws.events_received())
        self._unparsed += len(data) - sum(map(_least_size, frames))
        for frame in frames:
            if frame.opcode <= Opcode.BINARY:
                self._assemble(frame)
        self.is_between_messages = not self._unparsed and self._fragments is None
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
            self._session.receive(data, self._codec)


def _least_size(frame: Frame) -> int:
    """The frame's size with the shortest header. A longer one leaves `_unparsed` above 0, which costs only speed."""
    length = len(frame.data)
    return length + (6 if length < LONG else 8 if length < 2**16 else 14)


class Utf8Check(Extension):
    """Text must be UTF-8 (RFC 6455, section 8.1). websockets' I/O-free layer checks only a close's reason.

    An extension sees each frame before websockets goes on to the next, so nothing after bad text is acted on.
    websockets answers the `UnicodeDecodeError` with close code 1007.
    """

    # Set while a text message is incomplete. A fragment may end in the middle of a character.
    _decoder: codecs.IncrementalDecoder | None = None

    def decode(self, frame: Frame, *, max_size: int | None = None) -> Frame:
        if frame.opcode is Opcode.TEXT:
            self._decoder = _Decoder()
        if self._decoder is not None and frame.opcode in (Opcode.TEXT, Opcode.CONT):
            self._decoder.decode(frame.data, frame.fin)
            if frame.fin:
                self._decoder = None
        return frame

    def encode(self, frame: Frame) -> Frame:
        return frame
