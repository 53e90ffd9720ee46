"""A Redis URL, read so that its password reaches no message."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio.connection import AbstractConnection, Connection, parse_url

from shorewalk_protocol.text import printable

from ..interface import CannotOpen

# Seconds to wait for a reply from a silent Redis, unless the URL sets `socket_timeout`.
TIMEOUT = 2.0

_OPTIONS = {"db", "username", "password", "socket_timeout"}
_TLS_OPTIONS = {"ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname"}
_MALFORMED = (
    "That Redis URL cannot be read. It looks like redis://user:password@host:6379/0, "
    "and a / ? # or @ in the password is written %2F %3F %23 or %40."
)


@dataclass(frozen=True, slots=True)
class Address:
    shown: str
    database: int
    timeout: float
    _settings: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            parts = urlsplit(url)
            settings: dict[str, Any] = dict(parse_url(parts.geturl()))
        except ValueError:
            raise CannotOpen(_MALFORMED) from None
        # redis-py would take the front of a password with a slash in it for the host, and any path for database 0.
        number = parts.path.strip("/")
        if "@" in parts.query + parts.fragment or (number and not number.isdecimal()):
            raise CannotOpen(_MALFORMED)
        allowed = _OPTIONS | _TLS_OPTIONS if parts.scheme == "rediss" else _OPTIONS
        if settings.keys() - allowed - {"host", "port", "connection_class"}:
            raise CannotOpen(f"A {parts.scheme}:// URL takes only these options: {', '.join(sorted(allowed))}.")
        timeout = settings.pop("socket_timeout", TIMEOUT)
        if not timeout > 0:
            raise CannotOpen("The Redis URL's socket_timeout needs a number of seconds above 0.")
        database = settings.get("db", 0)
        shown = printable(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/{database}")
        return cls(shown, database, timeout, settings)

    def connection(self) -> AbstractConnection:
        """Not yet connected. It has no timeout, since connection.py keeps its own, and never sends a command again."""
        settings = dict(self._settings)
        kind: type[AbstractConnection] = settings.pop("connection_class", Connection)
        return kind(**settings, protocol=2, socket_timeout=None, socket_connect_timeout=None)

    def explain(self, error: BaseException) -> str:
        # Redis quotes the arguments of a command that it does not know, and they may be a password or a secret key.
        text = str(error).partition(", with args")[0]
        return printable(text).rstrip(". ") or type(error).__name__
