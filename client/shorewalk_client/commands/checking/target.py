"""Reaching the server under test, without proxies or retries, which would hide a failure."""

import asyncio
import http.client
import json
import secrets
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Origin

from shorewalk_protocol.links import server_address, socket_address

from ...sockets import FRAMES_LOG, authorization

Message = dict[str, Any]

# Some firewalls and tunnels turn away a request that has no User-Agent.
USER_AGENT = "shorewalk-check"
LARGEST_FILE = 2**22


class Failed(Exception):
    """What was seen, and its likely cause."""

    def __init__(self, seen: str, cause: str) -> None:
        super().__init__(seen, cause)
        self.seen, self.cause = seen, cause


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    body: str
    location: str | None = None
    content_type: str = ""


class UpgradeRefused(Exception):
    """A request for a websocket got an ordinary HTTP answer."""

    def __init__(self, answer: Response) -> None:
        self.answer = answer


class NotInvited(Exception):
    """The server is private."""


class Target:
    def __init__(self, server: str, seconds: float) -> None:
        self.server, self.seconds = server_address(server), seconds
        self._authorization = authorization(server)
        parts = urlsplit(self.server)
        self.secure = parts.scheme == "https"
        self.host, self.port = parts.hostname or "", parts.port or (443 if self.secure else 80)
        self.origin = f"{parts.scheme}://{parts.netloc}".encode("idna").decode()
        self._path = quote(parts.path, "/%")
        self._tls = ssl.create_default_context() if self.secure else None

    def open_socket(self) -> socket.socket:
        where = f"{self.host} port {self.port}"
        try:
            return socket.create_connection((self.host, self.port), self.seconds)
        except socket.gaierror:
            raise Failed(f"The name {self.host} is not known.", "It is mistyped, or has no DNS record yet.") from None
        except ConnectionRefusedError:
            cause = "The server or its proxy is not running, or listens on 127.0.0.1 alone: see --lan and --host."
            raise Failed(f"Nothing listens on {where}.", cause) from None
        except OSError as error:
            cause = "A firewall or router blocks the port, the machine is asleep, or it is on another network."
            raise Failed(f"There is no answer from {where} ({error.strerror or error}).", cause) from None

    def secured(self, plain: socket.socket) -> socket.socket:
        if self._tls is None:
            return plain
        try:
            return self._tls.wrap_socket(plain, server_hostname=self.host)
        except ssl.SSLCertVerificationError as error:
            raise Failed(f"The certificate is not trusted: {error.verify_message.rstrip('.')}.", _why(error)) from None
        except OSError as error:
            if getattr(error, "reason", "") == "TLSV1_ALERT_INTERNAL_ERROR":
                cause = "The proxy has no certificate for this name yet. Ports 80 and 443 must reach it: see its log."
            else:
                cause = "This port does not speak TLS. Try http://, or put a proxy with a certificate in front."
            raise Failed("The TLS handshake failed.", cause) from None

    def get(self, path: str) -> Response:
        with closing(http.client.HTTPConnection(self.host, self.port)) as connection:
            connection.sock = self.secured(self.open_socket())
            try:
                headers = {"Host": urlsplit(self.origin).netloc, "User-Agent": USER_AGENT, **self._authorization}
                connection.request("GET", self._path + quote(path, "/%?=&"), headers=headers)
                response = connection.getresponse()
                body = response.read(LARGEST_FILE).decode(errors="replace")
            except TimeoutError:
                raise self._silent(f"for /{path}") from None
            except (OSError, http.client.HTTPException):
                cause = "Another program has this port" + ("." if self.secure else ", or it needs https://.")
                raise Failed("What answers there does not speak HTTP.", cause) from None
            return Response(
                response.status, body, response.getheader("Location"), response.getheader("Content-Type", "")
            )

    @contextmanager
    def websocket(self, origin: str | None = None) -> Iterator["JsonSocket"]:
        """Open a websocket for the block. Raises `UpgradeRefused` or `Failed`."""
        # Not websockets.sync: it reads and writes one TLS socket from two threads, which at times loses the request.
        with self.open_socket() as sock, asyncio.Runner() as runner:
            connection = runner.run(self._upgrade(sock, origin))
            try:
                yield JsonSocket(runner, connection, self.seconds)
            finally:
                runner.run(connection.close())

    async def _upgrade(self, sock: socket.socket, origin: str | None) -> ClientConnection:
        try:
            # On a socket of ours, websockets uses no proxy and follows no redirect.
            return await connect(
                socket_address(self.server),
                sock=sock,
                additional_headers=self._authorization,
                user_agent_header=USER_AGENT,
                ssl=self._tls,
                origin=Origin(origin) if origin else None,
                open_timeout=self.seconds,
                ping_interval=None,
                close_timeout=1,
                logger=FRAMES_LOG,
            )
        except TimeoutError:
            raise self._silent("for a websocket") from None
        except (OSError, EOFError, ValueError, WebSocketException) as error:
            refusal = error if isinstance(error, InvalidStatus) else error.__context__
            if not isinstance(refusal, InvalidStatus):
                raise Failed("The websocket handshake broke off.", "A proxy does not support websockets.") from None
            response = refusal.response
            location = next(iter(response.headers.get_all("Location")), None)
            raise UpgradeRefused(
                Response(response.status_code, response.body.decode(errors="replace"), location)
            ) from None

    def _silent(self, what: str) -> Failed:
        seen = f"A request {what} got no answer in {self.seconds:g} seconds."
        return Failed(seen, "The server is frozen or overloaded, or a proxy waits for a node that is.")


def _why(error: ssl.SSLCertVerificationError) -> str:
    # OpenSSL's X509_V_ERR_ numbers.
    if error.verify_code in (9, 10):
        return "It was not renewed, or this machine's date is wrong."
    if error.verify_code in (62, 64):
        return "It is for another name. Use that name, or get a certificate for this one."
    if error.verify_code in (20, 21):
        return "The proxy sends it without its chain (use fullchain.pem), or a private authority issued it."
    return "It is self-signed, so browsers will warn of it. Caddy and certbot get a trusted one for free."


class JsonSocket:
    """The protocol in JSON, by hand. The library would hide an outage by waiting it out."""

    def __init__(self, runner: asyncio.Runner, connection: ClientConnection, seconds: float) -> None:
        self._run = runner.run
        self._connection = connection
        self._seconds = seconds
        self._unread: list[Message] = []

    def ask(self, kind: str, **fields: object) -> Message:
        id = secrets.token_hex(8)
        try:
            self._run(self._connection.send(json.dumps({"type": kind, "id": id, **fields})))
        except ConnectionClosed:
            raise _dropped() from None
        reply = self.receive(lambda message: message.get("id") == id)
        if reply is None:
            cause = "A proxy holds websocket messages back, or the server is overloaded."
            raise Failed(f'"{kind}" got no reply in {self._seconds:g} seconds.', cause)
        if reply.get("reason") == "not-invited":
            raise NotInvited
        if reply.get("type") == "error":
            raise Failed(f'"{kind}" was refused: {reply.get("message")}', _CAUSES.get(str(reply.get("code")), _OTHER))
        return reply

    def receive(self, wanted: Callable[[Message], object], seconds: float | None = None) -> Message | None:
        deadline = time.monotonic() + (seconds or self._seconds)
        while not (found := next(filter(wanted, self._unread), None)):
            try:
                message = json.loads(self._run(asyncio.wait_for(self._connection.recv(), deadline - time.monotonic())))
            except TimeoutError:
                return None
            except ConnectionClosed:
                raise _dropped() from None
            except (ValueError, RecursionError):
                message = None
            if not isinstance(message, dict):
                raise not_shorewalk()
            self._unread.append(message)
        self._unread.remove(found)
        return found


_OTHER = "The server's log may say more."
_CAUSES = {
    "unavailable": "The server's store fails: Redis is away or full, or the disk is. See the server's log.",
    "slow-down": "This address has met a limit. Behind a proxy all share one, unless the server has --trusted-proxy.",
    "unknown-code": "The proxy's nodes do not share one Redis. Give them all the same --store.",
}


def not_shorewalk() -> Failed:
    return Failed("The websocket does not speak Shorewalk's protocol.", "The proxy sends /ws to another program.")


def _dropped() -> Failed:
    return Failed("The websocket was closed.", "The server restarted, or a proxy in between cuts websockets.")
