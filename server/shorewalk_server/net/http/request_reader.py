"""The HTTP request with which every connection begins."""

from collections.abc import Callable
from http import HTTPStatus
from typing import cast

from websockets import http11
from websockets.exceptions import InvalidMessage
from websockets.http11 import Request
from websockets.server import ServerProtocol

from .responses import text_response


class RequestReader:
    __slots__ = ("_largest", "_size", "_write", "_ws")

    def __init__(self, ws: ServerProtocol, largest: int, write: Callable[[bytes], None]) -> None:
        self._ws = ws
        self._write = write
        self._largest = largest
        self._size = 0
        # All of a host's cookies come in one line, other programs' too. websockets has only this global for its length.
        http11.MAX_LINE_LENGTH = largest

    def read(self, data: bytearray) -> tuple[Request | None, bytearray]:
        """The request, once it is complete, and the bytes after it. After a refusal, `ws` expects to close."""
        ws = self._ws
        self._size += len(data)
        # A line at a time, because websockets would go on to parse any frames that follow the request.
        while data and not ws.close_expected():
            line, end, data = data.partition(b"\n")
            ws.receive_data(line + end)
            if events := ws.events_received():
                return cast(Request, events[0]), data
        if isinstance(ws.handshake_exc, InvalidMessage):
            # websockets would hang up without a word.
            refusal = text_response(HTTPStatus.BAD_REQUEST, "This is not an HTTP/1.1 request without a body.")
            self._write(refusal.serialize())
        elif self._size > self._largest and not ws.close_expected():
            too_large = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
            ws.send_response(text_response(too_large, f"A request's headers hold at most {self._largest} bytes."))
        return None, data
