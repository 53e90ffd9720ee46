"""Every HTTP response on the port, but the one that opens a websocket."""

import asyncio
import logging
import math
import re
from functools import cache
from http import HTTPStatus

from websockets.http11 import Request, Response

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.links import Link
from shorewalk_protocol.schema import schema_text

from ...hub import Hub
from . import people_cookie
from .origin_policy import OriginPolicy
from .page import Page
from .responses import response, text_response

log = logging.getLogger(__name__)

# However many websockets are refused, the log gets one line in this long.
QUIET_SECONDS = 60
# `shorewalk check` connects once with this origin, to see that it is refused. That refusal is not logged.
_CHECK_ORIGIN = "https://stranger.invalid"
_STORE_AWAY = "The store does not answer."
# A link's "#", as apps escape it once or more, and enough of what follows to hold a code however it is escaped.
_ESCAPED_FRAGMENT = re.compile(r"%(?:25){0,2}23.{0,300}")


@cache
def _schema() -> bytes:
    return schema_text().encode()


class Routes:
    def __init__(self, hub: Hub, origin_policy: OriginPolicy, url: str | None) -> None:
        self._hub = hub
        self._origin_policy = origin_policy
        self._quiet_until = -math.inf
        self._page = Page(url)

    def refuse_socket(self, request: Request) -> Response | None:
        why = self._origin_policy.refuse_socket(request)
        if why is None:
            return text_response(HTTPStatus.SERVICE_UNAVAILABLE, _STORE_AWAY) if self._hub.cut_off else None
        # A browser does not show why a websocket was refused, so the host would never learn which flag to set.
        now = asyncio.get_running_loop().time()
        if now >= self._quiet_until and request.headers.get_all("Origin") != [_CHECK_ORIGIN]:
            self._quiet_until = now + QUIET_SECONDS
            log.warning("A web page was turned away, as it should be unless it is yours. %s", why)
        return text_response(HTTPStatus.FORBIDDEN, why)

    async def respond(self, request: Request) -> Response:
        path = request.path.partition("?")[0]
        if request.method not in ("GET", "HEAD"):
            refusal = text_response(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are served here.")
            refusal.headers["Allow"] = "GET, HEAD"
            return refusal
        if path == "/healthz":
            if await self._hub.healthy():
                return text_response(HTTPStatus.OK, "ok")
            return text_response(HTTPStatus.SERVICE_UNAVAILABLE, _STORE_AWAY)
        if path == "/schema.json":
            return response(HTTPStatus.OK, "application/json", _schema())
        if why := self._origin_policy.refuse_page(request):
            return text_response(HTTPStatus.FORBIDDEN, why)
        if path == people_cookie.PATH:
            why = self._origin_policy.refuse_socket(request)
            return text_response(HTTPStatus.FORBIDDEN, why) if why else people_cookie.respond(request)
        found = _redirect_to_room(request.path) or self._page.respond(request, path)
        return found or text_response(HTTPStatus.NOT_FOUND, "There is nothing here.")


def _redirect_to_room(target: str) -> Response | None:
    """Redirect a link whose "#" a mail or chat app has escaped, so that its code came as a part of the path."""
    fragment = _ESCAPED_FRAGMENT.search(target)
    if fragment is None:
        return None
    try:
        code = Link.parse(fragment[0]).code
    except Malformed:
        return None
    # The location is relative, since a proxy may serve the page under any path. Each slash after the "#" needs a "../".
    deeper = target.partition("?")[0][fragment.start() :].count("/")
    redirect = text_response(HTTPStatus.FOUND, "This link leads to a room.")
    redirect.headers["Location"] = f"{'../' * deeper or './'}#{code}"
    return redirect
