"""The steps of a check. Each rests on those before it, so the first that fails points at the cause."""

import ipaddress
import ssl
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from .page_files import has_wrong_type, named_in
from .target import Failed, JsonSocket, Message, NotInvited, Response, Target, UpgradeRefused, not_shorewalk

PINGS = 9
SLOW_SECONDS = 0.3
RENEW_DAYS = 7
FILES_AT_ONCE, MOST_FILES = 6, 500
# Only sent as an Origin header. Nobody can own a name under .invalid.
STRANGER = "https://stranger.invalid"


@dataclass(frozen=True, slots=True)
class Finding:
    step: str
    verdict: Literal["ok", "note", "FAIL"]
    seen: str
    cause: str | None = None


# A step returns what it saw and, if something should be improved, advice.
_Outcome = str | tuple[str, str]


def check(server: str, seconds: float, idle: float) -> Iterator[Finding]:
    target = Target(server, seconds)
    steps: dict[str, Callable[[Target], _Outcome]] = {
        "address": _address,
        "TLS": _tls,
        "health": _health,
        "page": _page,
        "websocket": _websocket,
        "origin": _origin,
        "links": _links,
        "move": _move,
        "delay": _delay,
    }
    if idle:
        steps["idle"] = lambda target: _idle(target, idle)
    for name, step in steps.items():
        try:
            outcome = step(target)
        except (Failed, UpgradeRefused, LookupError, TypeError) as error:
            failure = _as_failure(error)
            yield Finding(name, "FAIL", failure.seen, failure.cause)
            return
        yield Finding(name, "ok", outcome) if isinstance(outcome, str) else Finding(name, "note", *outcome)


def _as_failure(error: Exception) -> Failed:
    if isinstance(error, UpgradeRefused):
        cause = (
            "A proxy does not pass websockets on. nginx needs proxy_http_version 1.1 and the Upgrade and Connection "
            "headers: see deploy/nginx/."
        )
        return _unexpected("A request for a websocket", error.answer, cause)
    # A LookupError or a TypeError means that a reply lacked a field.
    return error if isinstance(error, Failed) else not_shorewalk()


def _unexpected(request: str, answer: Response, otherwise: str) -> Failed:
    said = answer.body.strip()
    if answer.location:
        cause = f"It redirects to {answer.location[:200]}. Check the address that players end up at."
    elif answer.status == 503 and "store" in said:
        cause = "The server runs, but its store does not answer: Redis is away or full, or the disk is. See its log."
    elif answer.status in (403, 429, 503) and said and not said.startswith("<"):
        cause = said[:300]
    elif answer.status in (500, 502, 503, 504):
        cause = "The proxy runs, but cannot reach Shorewalk. Is that running, on the port that the proxy expects?"
    elif answer.status in (401, 403, 407):
        cause = "Something in front of Shorewalk asks for a login (https://USER:PASSWORD@…), or blocks this address."
    elif answer.status == 400 and "https" in said.lower():
        cause = "This port needs https://."
    else:
        cause = otherwise
    return Failed(f"{request} got HTTP {answer.status}.", cause)


def _address(target: Target) -> _Outcome:
    with target.open_socket() as sock:
        return f"{sock.getpeername()[0]} answers on port {target.port}."


def _tls(target: Target) -> _Outcome:
    with target.secured(target.open_socket()) as sock:
        if not isinstance(sock, ssl.SSLSocket):
            if not ipaddress.ip_address(sock.getpeername()[0]).is_global:
                return "None, which will do on a private network."
            return "None, so anyone on the way can read links and take seats.", "Put a proxy with TLS in front."
        ends = ssl.cert_time_to_seconds(str((sock.getpeercert() or {})["notAfter"]))
        seen = f"{sock.version()}, with a trusted certificate until {datetime.fromtimestamp(ends, UTC):%Y-%m-%d}."
    return seen if ends - time.time() >= RENEW_DAYS * 86400 else (seen, "That is soon. See that it is renewed.")


def _health(target: Target) -> _Outcome:
    answer = target.get("healthz")
    cause = "Another program answers at this address, or the proxy does not take its path prefix off."
    if answer.status != 200:
        raise _unexpected("/healthz", answer, cause)
    if answer.body.strip() != "ok":
        raise Failed("/healthz answers, but not as Shorewalk does.", cause)
    return "The server and its store answer."


def _page(target: Target) -> _Outcome:
    answer, cause = target.get(""), "The proxy sends only some of the paths to Shorewalk."
    if answer.status != 200:
        raise _unexpected("The page", answer, cause)
    if "shorewalk" not in answer.body.lower():
        raise Failed("The page is not Shorewalk's.", cause)
    return f"It is served, and so are the {_page_files(target, answer)} files that it names."


def _page_files(target: Target, page: Response) -> int:
    answers, seen = {target.server: page}, {target.server}
    with ThreadPoolExecutor(FILES_AT_ONCE) as threads:
        while answers:
            named = {new for url, answer in answers.items() for new in named_in(url, answer.content_type, answer.body)}
            urls = sorted(url for url in named - seen if url.startswith(target.server))[: MOST_FILES - len(seen)]
            seen.update(urls)
            fetched = threads.map(lambda url: _page_file(target, url.removeprefix(target.server)), urls)
            answers = dict(zip(urls, fetched, strict=True))
    return len(seen) - 1


def _page_file(target: Target, path: str) -> Response:
    answer, what = target.get(path), f"The page's file {path[:100]}"
    cause = "The proxy has a rule of its own for such files. nginx needs `location ^~`: see deploy/nginx/subpath.conf."
    if answer.status != 200:
        raise _unexpected(what, answer, cause)
    if has_wrong_type(path, answer.content_type):
        raise Failed(f"{what} came as {answer.content_type[:100] or 'no type'}, which browsers refuse.", cause)
    return answer


def _hello(websocket: JsonSocket) -> Message:
    welcome = websocket.ask("hello", name="Check")
    if welcome.get("type") != "welcome":
        raise not_shorewalk()
    return welcome


def _websocket(target: Target) -> _Outcome:
    with target.websocket() as websocket:
        _hello(websocket)
    return "It opens, and the server says welcome."


def _origin(target: Target) -> _Outcome:
    try:
        with target.websocket(target.origin):
            pass
    except UpgradeRefused as refusal:
        if refusal.answer.status != 403:
            raise
        raise Failed(
            "The server refuses its own page's websocket, so bots can play and browsers cannot.",
            f"A proxy changes the Host header. Pass it on, or start the server with --public-url {target.server}",
        ) from None
    with suppress(UpgradeRefused), target.websocket(STRANGER):
        return "Any site's pages may use this server.", "Drop --allow-origin '*', or make the proxy pass Origin on."
    return "The server's own page is let in, and other sites' are not."


def _links(target: Target) -> _Outcome:
    with target.websocket() as websocket:
        url = _hello(websocket).get("url")
    if url in (None, target.server):
        return f"They begin with {target.server}"
    return f"They begin with {str(url)[:200]}", f"If players cannot reach that, use --public-url {target.server}"


def _move(target: Target) -> _Outcome:
    with target.websocket(target.origin) as host, target.websocket(target.origin) as guest:
        token = _hello(host)["token"]
        _hello(guest)
        try:
            created = host.ask("create", game="four-shore")
        except NotInvited:
            return "Not tried: the server is private, and rightly lets no stranger make a room."
        try:
            seconds = _play(host, guest, created)
        finally:
            deleted = _delete(target, token, created["room"])
    seen = f"It was stored and reached the other player in {seconds * 1000:.0f} ms."
    if not deleted:
        return f"{seen} The room could not be deleted.", f"Delete it with: shorewalk-server delete {created['room']}"
    return f"{seen} The room is deleted."


def _play(host: JsonSocket, guest: JsonSocket, created: Message) -> float:
    for websocket in host, guest:
        websocket.ask("join", code=created["codes"]["play"])
    began = time.perf_counter()
    done = host.ask("act", room=created["room"], action={"type": "place", "cell": "c"})
    update = guest.receive(lambda message: message.get("type") == "update" and message["version"] >= done["version"])
    if update is None:
        cause = "Nodes do not hear one another. See that they share one Redis, and that its user may use channels."
        raise Failed("The move was stored, but the other player did not see it.", cause)
    return time.perf_counter() - began


def _delete(target: Target, token: str, room: str) -> bool:
    """Delete the check's room on a new connection, since the host's may have broken. A retry may reach another node."""
    for _ in range(3):
        with suppress(Failed, UpgradeRefused), target.websocket() as websocket:
            websocket.ask("hello", name="Check", token=token)
            websocket.ask("act", room=room, action={"type": "delete"})
            return True
    return False


def _delay(target: Target) -> _Outcome:
    times = []
    with target.websocket() as websocket:
        _hello(websocket)
        for _ in range(PINGS):
            began = time.perf_counter()
            websocket.ask("ping")
            times.append(time.perf_counter() - began)
    usual = statistics.median(times)
    seen = f"{usual * 1000:.0f} ms there and back, and at worst {max(times) * 1000:.0f} ms."
    return seen if usual < SLOW_SECONDS else (seen, "Moves will feel slow. The server is far away, or a link is weak.")


def _idle(target: Target, seconds: float) -> _Outcome:
    with target.websocket() as websocket:
        _hello(websocket)
        began = time.monotonic()
        try:
            websocket.receive(lambda message: False, seconds)
            websocket.ask("ping")
        except Failed:
            raise Failed(
                f"A quiet connection was dead after {time.monotonic() - began:.0f} seconds.",
                "A proxy drops idle links sooner than the server pings, which is every 20 seconds. Raise its time-out.",
            ) from None
    return f"A quiet connection is still up after {seconds:g} seconds."
