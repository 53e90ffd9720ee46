"""Opening one websocket, and saying in one line why that failed."""

import base64
import ipaddress
import logging
import socket
import ssl
from typing import Protocol
from urllib.parse import unquote_to_bytes, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from shorewalk_protocol.codecs import Codec
from shorewalk_protocol.links import server_address, socket_address
from shorewalk_protocol.text import printable

from .errors import Unreachable

OPEN_SECONDS = 8
LARGEST_MESSAGE = 16 * 2**20

# At DEBUG websockets logs frames, and so tokens. This logger has no parent, so no setting can turn that on.
FRAMES_LOG = logging.Logger("shorewalk_client.frames", logging.CRITICAL)


class Dropped(Exception):
    """The socket is gone. `code` is the server's close code, if it sent one."""

    def __init__(self, code: int | None = None) -> None:
        self.code = code


class TurnedAway(Unreachable):
    """HTTP 503. Behind a proxy, the next try may reach another node."""


class Socket(Protocol):
    """One websocket. `send` and `receive` raise `Dropped` once it has closed."""

    async def send(self, frame: bytes) -> None: ...

    async def receive(self) -> bytes: ...

    async def close(self) -> None: ...


class _WebSocket:
    def __init__(self, connection: ClientConnection, codec: Codec) -> None:
        self._connection = connection
        self._text = not codec.binary

    async def send(self, frame: bytes) -> None:
        try:
            await self._connection.send(frame, text=self._text)
        except ConnectionClosed as closed:
            raise Dropped(closed.rcvd.code if closed.rcvd else None) from None

    async def receive(self) -> bytes:
        try:
            return await self._connection.recv(decode=False)
        except ConnectionClosed as closed:
            raise Dropped(closed.rcvd.code if closed.rcvd else None) from None

    async def close(self) -> None:
        await self._connection.close()


async def open_socket(server: str, codec: Codec) -> Socket:
    """Open a websocket, or raise `Unreachable`. The address `server` may hold a user name and a password."""
    try:
        connection = await connect(
            socket_address(server),
            additional_headers=authorization(server),
            subprotocols=[Subprotocol(codec.subprotocol)],
            compression=None,
            # A proxy that is set for the internet would otherwise capture this machine and the home network too.
            proxy=None if _is_local(server) else True,
            open_timeout=OPEN_SECONDS,
            ping_interval=None,
            close_timeout=0.5,
            max_size=LARGEST_MESSAGE,
            logger=FRAMES_LOG,
        )
    except (OSError, EOFError, ValueError, ImportError, WebSocketException) as error:
        turned_away = isinstance(error, InvalidStatus) and error.response.status_code == 503
        raise (TurnedAway if turned_away else Unreachable)(
            f"Cannot reach Shorewalk at {server_address(server)}: {_explain(error)}"
        ) from None
    return _WebSocket(connection, codec)


def authorization(server: str) -> dict[str, str]:
    """The header for an address's `user:password@`, if it has one. websockets drops it on a redirect elsewhere."""
    parts = urlsplit(server)
    if parts.username is None:
        return {}
    credentials = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return {"Authorization": f"Basic {base64.b64encode(credentials).decode()}"}


def is_this_machine(server: str) -> bool:
    address = _address(server)
    return address.is_loopback if address else urlsplit(server).hostname == "localhost"


def _is_local(server: str) -> bool:
    address, name = _address(server), urlsplit(server).hostname or ""
    return not address.is_global if address else "." not in name or name.endswith((".local", ".localhost"))


def _address(server: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(urlsplit(server).hostname or "")
    except ValueError:
        return None


def _explain(error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return "that name is not known. Check the link, and this machine's connection."
    if isinstance(error, TimeoutError):
        return "it does not answer. Is its machine awake, and on a network that this one reaches?"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message})."
    if isinstance(error, ssl.SSLError):
        return "it does not speak https. Try the link with http://."
    if isinstance(error, InvalidStatus):
        status, body = error.response.status_code, error.response.body.decode(errors="replace").strip()
        if status == 401:
            return "it needs the right user name and password. Put them before its name: https://USER:PASSWORD@…"
        if status == 503:
            return "it cannot serve just now (HTTP 503): it is full, or its store does not answer. Try again shortly."
        if status in (403, 429) and body and not body.startswith("<"):
            return printable(body)[:200]
        return f"what answers there sent HTTP {status}, not a websocket. Check the link, and any proxy in between."
    if isinstance(error, ConnectionRefusedError) or "Connect call failed" in str(error):
        return "no server is running there. Its host starts one with shorewalk-server."
    if isinstance(error, OSError | ImportError):
        return f"{printable(getattr(error, 'strerror', None) or str(error))}."
    return "what answers there is not a Shorewalk server. Check the port, and http or https."
