"""A Redis URL, read so that its password reaches no message."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from redis.asyncio.connection import AbstractConnection, Connection, parse_url
from redis.exceptions import RedisError

from shorewalk_protocol.text import printable

from ..interface import CannotOpen, Unavailable

# Seconds to wait for a reply from a silent Redis, unless the URL sets `socket_timeout`.
TIMEOUT = 2.0

# What every key and channel begins with.
PREFIX = "shorewalk:"

Argument = str | bytes | int

_OPTIONS = {"db", "username", "password", "socket_timeout", "replicas"}
_TLS_OPTIONS = {"ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname"}
_MALFORMED = (
    "That Redis URL cannot be read. It looks like redis://user:password@host:6379/0, "
    "and a / ? # or @ in the password is written %2F %3F %23 or %40."
)


class Host(NamedTuple):
    name: str
    port: int

    @property
    def shown(self) -> str:
        return printable(f"[{self.name}]:{self.port}" if ":" in self.name else f"{self.name}:{self.port}")


@dataclass(frozen=True, slots=True)
class Address:
    """A parsed Redis URL. Any of the `hosts` may be the primary.

    `replicas` is how many others must have a write before it counts. It is a minimum unless `fixed`: see primary.py.
    """

    shown: str
    hosts: tuple[Host, ...]
    replicas: int
    fixed: bool
    database: int
    timeout: float
    _settings: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            parts = urlsplit(url)
            user, at, listed = parts.netloc.rpartition("@")
            names = [name.strip() for name in listed.split(",")]
            each: list[dict[str, Any]] = [
                dict(parse_url(parts._replace(netloc=user + at + (name or "localhost")).geturl())) for name in names
            ]
        except ValueError:
            raise CannotOpen(_MALFORMED) from None
        hosts = tuple(dict.fromkeys(Host(one.pop("host", "localhost"), one.pop("port", 6379)) for one in each))
        settings = each[0]
        # redis-py would take the front of a password with a slash in it for the host, and any path for database 0.
        number = parts.path.strip("/")
        if "@" in parts.query + parts.fragment or (number and not number.isdecimal()) or (names[1:] and "" in names):
            raise CannotOpen(_MALFORMED)
        allowed = _OPTIONS | _TLS_OPTIONS if parts.scheme == "rediss" else _OPTIONS
        if settings.keys() - allowed - {"connection_class"}:
            raise CannotOpen(f"A {parts.scheme}:// URL takes only these options: {', '.join(sorted(allowed))}.")
        timeout = settings.pop("socket_timeout", TIMEOUT)
        if not timeout > 0:
            raise CannotOpen("The Redis URL's socket_timeout needs a number of seconds above 0.")
        # Without a replica to wait for, nodes could write to two hosts that each take themselves for the primary.
        fixed = "replicas" in settings
        replicas, least = settings.pop("replicas", str(len(hosts) - 1)), min(1, len(hosts) - 1)
        if not (replicas.isdecimal() and len(replicas) < 3 and int(replicas) >= least):
            raise CannotOpen(f"The Redis URL's replicas needs a whole number from {least} to 99.")
        database = settings.get("db", 0)
        return cls(
            printable(f"{parts.scheme}://{listed}/{database}"), hosts, int(replicas), fixed, database, timeout, settings
        )

    @property
    def channels(self) -> str:
        """The prefix of channel names. It has the database's number, since all databases of a Redis share channels."""
        return f"{PREFIX}{self.database}:"

    @property
    def user(self) -> str:
        return printable(self._settings.get("username") or "default")

    def connection(self, host: Host) -> AbstractConnection:
        """A new, unconnected connection that never sends a command again. connection.py sees to timeouts."""
        settings: dict[str, Any] = self._settings | {"host": host.name, "port": host.port}
        kind: type[AbstractConnection] = settings.pop("connection_class", Connection)
        return kind(**settings, protocol=2, socket_timeout=None, socket_connect_timeout=None)

    def explain(self, error: BaseException | None) -> str:
        if not isinstance(error, RedisError | OSError | Unavailable):
            return f"its reply cannot be read ({type(error).__name__})"
        # Redis quotes the arguments of a command that it does not know, and they may be a password or a secret key.
        text = str(error).partition(", with args")[0]
        return printable(text).rstrip(". ") or type(error).__name__
