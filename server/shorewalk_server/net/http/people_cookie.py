"""The cookie in which a browser keeps a copy of its people's tokens. Safari deletes all that a script has stored after
a week without a visit, and spares a cookie that a server has set.

The server only turns a header into the cookie and back. Nothing is stored, and no request is authenticated by it.
"""

import hashlib
import re
from http import HTTPStatus

from websockets.http11 import Request, Response

from .responses import text_response

# With no Path attribute, a browser sends the cookie only to this route's folder, under whatever path a proxy adds.
PATH = "/device/people"
# The page's origin. Another site's page cannot send a header of its own without CORS, which is never granted.
ORIGIN_HEADER = "Shorewalk-Origin"
PEOPLE_HEADER = "Shorewalk-People"
# Browsers keep no cookie for longer, and none of more than 4,096 bytes.
LIFE_SECONDS = 400 * 24 * 3600
MOST_BYTES = 3800
_VALUE = re.compile(rf"[A-Za-z0-9%_.!~*'()-]{{1,{MOST_BYTES}}}")


def respond(request: Request) -> Response:
    """Set the cookie from `PEOPLE_HEADER` or, without that header, renew it. The response's body is its value."""
    origins, sites = request.headers.get_all(ORIGIN_HEADER), request.headers.get_all("Sec-Fetch-Site")
    if len(origins) != 1 or sites not in ([], ["same-origin"]):
        return text_response(HTTPStatus.FORBIDDEN, "This is only for Shorewalk's own page.")
    secure = origins[0].startswith("https:")
    # Cookies ignore ports, so the name tells two servers on one host apart.
    name = f"{'__Secure-' * secure}shorewalk-{hashlib.sha256(origins[0].encode()).hexdigest()[:12]}"
    given = request.headers.get_all(PEOPLE_HEADER)
    if given and not _VALUE.fullmatch(given[0]):
        return text_response(HTTPStatus.BAD_REQUEST, f"{PEOPLE_HEADER} holds 1 to {MOST_BYTES} URL-encoded bytes.")
    value = given[0] if given else _cookie(request, name)
    answer = text_response(HTTPStatus.OK, value)
    if value:
        attributes = f"Max-Age={LIFE_SECONDS}; HttpOnly; SameSite=Strict{'; Secure' * secure}"
        answer.headers["Set-Cookie"] = f"{name}={value}; {attributes}"
    return answer


def _cookie(request: Request, name: str) -> str:
    # `http.cookies` would give up at the first cookie of another program that it finds malformed.
    pairs = (pair.strip().partition("=") for pair in ";".join(request.headers.get_all("Cookie")).split(";"))
    return next((value for key, _, value in pairs if key == name and _VALUE.fullmatch(value)), "")
