"""The checks of `Host` and `Origin`, which keep other sites' pages out, and a client's address behind proxies."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from websockets.http11 import Request

from shorewalk_protocol.text import printable

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

# Nobody on the internet can own a name that ends like this, and so point it at a home network.
_LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".home", ".home.arpa", ".internal")
_UNKNOWN = "unknown"


class OriginPolicy:
    """Decides which requests to serve. One without `Origin` is allowed, since it comes from no other site's page."""

    def __init__(
        self,
        public_url: str | None = None,
        hosts: Iterable[str] = (),
        origins: Iterable[str] = (),
        proxies: Iterable[Network] = (),
        address_header: str = "X-Forwarded-For",
    ) -> None:
        named = [public_url] if public_url else []
        self._origins = {origin if origin == "*" else _host_and_port(origin) for origin in [*origins, *named]}
        self._hosts = {host if host == "*" else _host_and_port(host)[0] for host in [*hosts, *named]}
        self._proxies = tuple(proxies)
        self._address_header = address_header

    def refuse_page(self, request: Request) -> str | None:
        """The reason to refuse, if `Host` is a name that a stranger may have pointed here (DNS rebinding)."""
        for host in request.headers.get_all("Host"):
            name = _host_and_port(host)[0]
            if host and not (_is_local_name(name) or name in self._hosts or "*" in self._hosts):
                shown = printable(name or host)[:100]
                return f"This server does not know that name. Start it with --public-url, or --allow-host {shown}"
        return None

    def refuse_socket(self, request: Request) -> str | None:
        for origin in request.headers.get_all("Origin"):
            name, port = _host_and_port(origin)
            if "*" in self._origins or (name and (name, port) in self._origins):
                continue
            # A proxy that passes the name on often drops the port.
            own = any(_host_and_port(host) in ((name, port), (name, None)) for host in request.headers.get_all("Host"))
            if not (name and own):
                shown = printable(origin)[:100]
                return (
                    f"That site's pages may not use this server. Start it with --public-url, or --allow-origin {shown}"
                )
            if refusal := self.refuse_page(request):
                return refusal
        return None

    def peer_address(self, peer: tuple[str, int] | None) -> str | None:
        """The client's address, or None for a trusted proxy: only its request will tell."""
        address = _address(peer[0]) if peer else None
        if address is None:
            return _UNKNOWN
        return None if self._is_proxy(address) else _limit_key(address)

    def address_of(self, request: Request, peer: tuple[str, int] | None) -> str:
        """The client's address, for the limits. Each trusted proxy is believed about the hop before it."""
        address = _address(peer[0]) if peer else None
        hops = ",".join(request.headers.get_all(self._address_header)).split(",")
        while address and hops and self._is_proxy(address):
            before = _address(hops.pop().strip())
            if before is None:
                break
            address = before
        return _limit_key(address) if address else _UNKNOWN

    def _is_proxy(self, address: Address) -> bool:
        return any(address in proxy for proxy in self._proxies)


def _host_and_port(text: str) -> tuple[str, int | None]:
    """The name and the port in an origin, a URL or a Host header. The web's usual ports count as none."""
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        return (parts.hostname or "").rstrip("."), None if parts.port in (80, 443) else parts.port
    except ValueError:
        return "", None


def _address(text: str) -> Address | None:
    """An address, which may have a port after it."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        try:
            address = ipaddress.ip_address(_host_and_port(text)[0])
        except ValueError:
            return None
    return getattr(address, "ipv4_mapped", None) or address


def _limit_key(address: Address) -> str:
    """What the limits count as one address. An IPv6 customer is given a whole /64."""
    return str(ipaddress.IPv6Network((int(address), 64), strict=False) if address.version == 6 else address)


def _is_local_name(name: str) -> bool:
    return (name != "" and "." not in name) or name.endswith(_LOCAL_SUFFIXES) or _address(name) is not None
