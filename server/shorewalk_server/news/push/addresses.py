"""Where messages may go, and whom they name as their sender."""

import ipaddress
import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

from shorewalk_protocol.errors import not_allowed

_KNOWN_ORIGINS = {
    "Google": r"https://(fcm\.googleapis|jmt[0-9]+\.google)\.com",
    "Mozilla": r"https://updates\.push\.services\.mozilla\.com",
    "Apple": r"https://([a-z0-9-]+\.)+push\.apple\.com",
    "Microsoft": r"https://([a-z0-9-]+\.)+notify\.windows\.com",
}
# An endpoint comes from a client. This is far stricter than a URL parser, so that no HTTP client can read another
# host out of it than we do: it has no room for a user name, a backslash or a space.
_URL = re.compile(
    r"(https?)://((?:[a-z0-9-]{1,63}\.)*[a-z0-9-]{1,63}|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?(/[\w.~%!$&'()*+,;=:@/?-]*)?",
    re.ASCII | re.IGNORECASE,
)
_DEFAULT_PORTS = {"http": 80, "https": 443}
_PRIVATE_NAME = re.compile(r"[^.]*|[0-9.]+|.*\.(localhost|local|lan|home|arpa|internal|test|invalid|example)")
# Apple refuses a message unless its contact is at a real domain. This one is real, and reserved: it troubles nobody.
NO_CONTACT = "https://example.com"


class Target(NamedTuple):
    """Where a message goes. `service` is a company's name, or an origin that the owner allowed. `url` is secret."""

    service: str
    origin: str
    url: str


def target_of(endpoint: str, more_origins: Collection[str]) -> Target:
    """The target for a subscription's endpoint. Raises `Refused` unless its push service is known or allowed."""
    origin, path = _split(endpoint)
    if origin in more_origins:
        return Target(origin, origin, origin + path)
    for service, pattern in _KNOWN_ORIGINS.items():
        if re.fullmatch(pattern, origin):
            return Target(service, origin, origin + path)
    raise not_allowed("unknown-push-service", "This server does not send notifications through that push service.")


def push_origin(text: str) -> str:
    """The value of `--push-origin`, in its one spelling."""
    origin, path = _split(text.strip())
    if not origin or path != "/":
        raise ValueError("Give only a scheme, a host and perhaps a port, such as https://push.example.org.")
    if origin.startswith("http:") and not _is_loopback(urlsplit(origin).hostname or ""):
        raise ValueError("A push service needs https, unless it is on this machine.")
    return origin


def push_contact(text: str) -> str:
    """The value of `--push-contact`, as a VAPID subject."""
    text = text.strip()
    if mail := re.fullmatch(r"(?:mailto:)?([\w.+'-]+@([a-z0-9.-]+))", text, re.ASCII | re.IGNORECASE):
        if not _PRIVATE_NAME.fullmatch(mail[2].lower()):
            return f"mailto:{mail[1]}"
    elif _is_public(origin := _split(text)[0]):
        return origin + _split(text)[1].rstrip("/")
    raise ValueError("Give an e-mail address or an https:// address, at a public domain.")


def default_contact(public_url: str | None) -> str:
    origin = _split(public_url or "")[0]
    return origin if _is_public(origin) else NO_CONTACT


def _split(url: str) -> tuple[str, str]:
    """A URL's origin as a browser spells it, and the rest. Both are empty if it is not a plain web address."""
    found = _URL.fullmatch(url)
    if found is None:
        return "", ""
    scheme, host = found[1].lower(), found[2].lower()
    port = int(found[3] or _DEFAULT_PORTS[scheme])
    if not 0 < port < 2**16:
        return "", ""
    return f"{scheme}://{host}" + (f":{port}" if port != _DEFAULT_PORTS[scheme] else ""), found[4] or "/"


def _is_public(origin: str) -> bool:
    return origin.startswith("https:") and not _PRIVATE_NAME.fullmatch(urlsplit(origin).hostname or "")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
