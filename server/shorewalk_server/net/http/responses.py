"""Plain HTTP responses."""

from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Response


def response(status: HTTPStatus, content_type: str, body: bytes) -> Response:
    headers = Headers(
        [
            ("Content-Type", content_type),
            ("Content-Length", str(len(body))),
            ("X-Content-Type-Options", "nosniff"),
            ("Referrer-Policy", "no-referrer"),
            ("Connection", "close"),
        ]
    )
    return Response(status.value, status.phrase, headers, body)


def text_response(status: HTTPStatus, text: str) -> Response:
    answer = response(status, "text/plain; charset=utf-8", f"{text}\n".encode())
    answer.headers["Cache-Control"] = "no-store"
    return answer


def retry_later(status: HTTPStatus, text: str) -> Response:
    answer = text_response(status, text)
    answer.headers["Retry-After"] = "10"
    return answer
