"""A websocket's text must be UTF-8 (RFC 6455, section 8.1). websockets' I/O-free layer checks only a close's reason."""

import codecs

from websockets.extensions import Extension
from websockets.frames import Frame, Opcode

_Decoder = codecs.getincrementaldecoder("utf-8")


class Utf8Check(Extension):
    """An extension sees each frame before websockets goes on to the next, so nothing after bad text is acted on.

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
