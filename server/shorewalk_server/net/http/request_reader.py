"""The HTTP request with which every connection begins."""

from http import HTTPStatus

import h11
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHeaderValue
from websockets.http11 import Request, Response

from .responses import text_response


class RequestReader:
    """Reads with h11. websockets refuses long lines, and the cookies of all programs on a host come in one line."""

    __slots__ = ("_http", "_largest", "_size")

    def __init__(self, largest: int) -> None:
        self._http = h11.Connection(h11.SERVER, largest)
        self._largest = largest
        self._size = 0

    @property
    def rest(self) -> bytes:
        """What came after the request."""
        return self._http.trailing_data[0]

    def read(self, data: bytes | bytearray) -> Request | Response | None:
        """The request once it is complete, or its refusal."""
        self._size += len(data)
        self._http.receive_data(bytes(data))
        try:
            head = self._http.next_event()
            if head is h11.NEED_DATA:
                return None
            if self._size - len(self.rest) <= self._largest:
                if isinstance(head, h11.Request) and isinstance(self._http.next_event(), h11.EndOfMessage):
                    fields = ((name.decode(), value.decode("latin-1")) for name, value in head.headers)
                    return Request(
                        head.target.decode(),
                        Headers(fields),
                        head.method.decode(),
                        f"HTTP/{head.http_version.decode()}",
                    )
                return _malformed()
        except (h11.RemoteProtocolError, InvalidHeaderValue):
            if self._size <= self._largest:
                return _malformed()
        too_large = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
        return text_response(too_large, f"A request's path and headers hold at most {self._largest} bytes.")


def _malformed() -> Response:
    return text_response(HTTPStatus.BAD_REQUEST, "This is not an HTTP/1.1 request with a Host header and no body.")
