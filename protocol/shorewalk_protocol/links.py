"""Links to a room, and addresses of a server, as people paste them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from .codes import LENGTH, read_code
from .errors import Malformed
from .text import drop_invisible, fold_to_ascii, is_control, quoted

DEFAULT_PORT = 8440
DEFAULT_SERVER = f"http://127.0.0.1:{DEFAULT_PORT}/"

_LONGEST_ADDRESS = 2000

_WRAPPING = " \t\r\n\u00a0\u3000\"'`<>()“”„‘’«»「」"
_AROUND_A_LINK = _WRAPPING + ".,;:!?。[]*_"
_WEB_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}
_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")
# Only full-width ASCII is folded in an address, because its host and path may really be in another script.
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
# Markdown's backslashes, and the "=" with which a mail's source ends a wrapped line.
_ESCAPES = re.compile(r"\\(?=[#._-])|=\r?\n")
_LINE_BREAK = re.compile(r"[\r\n][\s>]*")

# Each redirector that a link goes through percent-encodes it once more: "#", "%23", "%2523".
_MOST_ENCODINGS = 3
_HASH = re.compile(r"(#|%(?:25){0,2}23)")
_SCHEME = re.compile(
    r"(?:[?&](?P<parameter>\w{1,30})=)?(?P<scheme>https?|wss?)(?P<colon>:|%(?:25){0,2}3A)(?:/|%(?:25){0,2}2F){2}",
    re.IGNORECASE,
)
# The names of the parameters in which a redirector carries its destination. Others, such as `ref`, say where the
# visitor came from.
_DESTINATION = re.compile(r"[aqu]|to|\w*(?:url|uri|link|target)|redir\w*|dest\w*", re.IGNORECASE)
# Whatever follows a code's last character is a tracking parameter, or the rest of someone's sentence.
_CODE = re.compile(rf"(?:[\s_+-]*+[0-9A-Z]){{{LENGTH}}}(?![0-9A-Z@])")


@dataclass(frozen=True, slots=True)
class Link:
    """A room's code and, unless the code came alone, its server's address."""

    code: str
    server: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Link":
        """Find the one link or code in some text, or raise `Malformed`. A user name and password in it are left out.

        >>> Link.parse("Come and play: https://example.org/#c2f3-h4j5-k6m7!")
        Link(code='C2F3-H4J5-K6M7', server='https://example.org/')
        """
        code, address = find_link(text)
        return cls(code, address and server_address(address))

    def __str__(self) -> str:
        # A browser never sends the fragment, so the code reaches no proxy's log.
        return f"{self.server}#{self.code}" if self.server else self.code


def find_link(text: str) -> tuple[str, str | None]:
    """The code of the one link in some text, and its `address_with_credentials`."""
    text = _ESCAPES.sub("", drop_invisible(text).translate(_NARROW))
    links = list(_links_in(text))
    codes = {code for code, _ in links} | {code for word in text.split() if (code := _code_or_none(word))}
    # A Markdown link's label, or a mail program's, repeats the address, often without its scheme.
    addresses = [address for _, address in links if "://" in address] or [address for _, address in links if address]
    if len(codes) > 1 or len(set(map(server_address, addresses))) > 1:
        raise many_links()
    if links:
        return links[0][0], address_with_credentials(addresses[-1]) if addresses else None
    _, mark, rest = _decoded(text).rpartition("#")
    rest = rest.strip(_AROUND_A_LINK)
    if mark or not re.search(r"[/:]", rest):
        # This raises for a link whose code is wrong, and says why.
        code = read_code(re.split(r"[&?]", rest)[0])
        if not mark:
            return code, None
    raise Malformed("This link has no code. The whole link ends in # and 12 letters and digits.", "no-code")


def many_links() -> Malformed:
    return Malformed("There is more than one link here. Give one at a time.", "many-links")


def _links_in(text: str) -> Iterator[tuple[str, str]]:
    """Each code that follows a "#", with the address before it, which may be empty."""
    first, *parts = _HASH.split(text)
    before = [first]
    for mark, after in zip(parts[::2], parts[1::2], strict=True):
        found = _CODE.match(fold_to_ascii(_LINE_BREAK.sub(" ", _decoded(after)).upper()).upper())
        if found and (code := _code_or_none(found[0].replace("+", ""))):
            yield code, _last_address("".join(before), mark)
            before = [after]
        else:
            before += mark, after


def _last_address(text: str, mark: str) -> str:
    """The address with which `text` ends: the innermost, if redirectors have wrapped it."""
    joined = _LINE_BREAK.sub("", text)
    for start in reversed([*_SCHEME.finditer(joined)]):
        parameter = start["parameter"]
        if parameter and mark == "#" and not _DESTINATION.fullmatch(parameter):
            continue
        address = joined[start.start("scheme") :]
        address = _decoded(address.partition("&")[0] if parameter else address, len(start["colon"]) // 2)
        # One space can be a line break that a shell has replaced. More are a sentence.
        if len(address.split()) > 2:
            raise _bad_address(address)
        return address
    word = "".join(text.split()[-1:]).lstrip(_WRAPPING + "*_")
    word = word if "/" in word else _decoded(word)
    word = word if re.match(r"\[[0-9a-f:]+]", word, re.IGNORECASE) else word.lstrip("[")
    return word if re.search(r"\w[/.:]\w|\w/" if text[-1:].isspace() else r"\w", word) else ""


def _decoded(text: str, times: int = _MOST_ENCODINGS) -> str:
    for _ in range(times):
        text = unquote(text)
    return text


def _code_or_none(text: str) -> str | None:
    with suppress(Malformed):
        return read_code(text.strip(_AROUND_A_LINK))
    return None


def server_address(text: str) -> str:
    """A server's web address in its standard spelling, ending in a slash. `text` may be the websocket's address."""
    return _read_address(text)[0]


def address_with_credentials(text: str) -> str:
    """`server_address`, with the `user:password@` that a proxy may ask for. Connect to it, but never show it."""
    address, credentials = _read_address(text)
    return address.replace("://", f"://{credentials}@", 1) if credentials else address


def _read_address(text: str) -> tuple[str, str]:
    bare = "".join(drop_invisible(text).translate(_NARROW).strip(_WRAPPING).split())
    if len(bare) > _LONGEST_ADDRESS:
        raise Malformed(f"A server's address has at most {_LONGEST_ADDRESS:,} characters.", "bad-address")
    try:
        # Paths can depend on letter case, but a link in capitals throughout was not written that way.
        parts = urlsplit(("" if "://" in bare else "http://") + (bare.lower() if bare.isupper() else bare))
        scheme, host, port = _WEB_SCHEMES[parts.scheme], parts.hostname or "", parts.port
        host.encode("idna")
    except (KeyError, ValueError):
        raise _bad_address(text) from None
    if not _HOST.fullmatch(host) or any(map(is_control, bare)):
        raise _bad_address(text)
    if ":" in host:
        host = f"[{host}]"
    if port is not None and port != {"http": 80, "https": 443}[scheme]:
        host += f":{port}"
    path = parts.path.rstrip("/").removesuffix("/ws").removesuffix("/index.html").rstrip("/")
    return f"{scheme}://{host}{path}/", parts.netloc.rpartition("@")[0]


def _bad_address(text: str) -> Malformed:
    _, at, shown = text.rpartition("@")
    message = f"{quoted(f'…@{shown}' if at else shown, 80)} is not a server's address, such as {DEFAULT_SERVER}"
    return Malformed(message + " In a password, write / ? # as %2F %3F %23." * bool(at), "bad-address")


def server_in(text: str) -> str:
    """The `address_with_credentials` of a server that is given by its address, or by any link to it."""
    try:
        return find_link(text)[1] or DEFAULT_SERVER
    except Malformed as error:
        if "#" in text or error.reason == "many-links":
            raise
        return address_with_credentials(text)


def socket_address(server: str) -> str:
    return "ws" + server_address(server).removeprefix("http") + "ws"
