"""The web page's files. They are read once, so a request's path is only ever a key and never reaches the disk."""

import base64
import gzip
import hashlib
import html
import importlib.util
import json
import re
from dataclasses import dataclass, replace
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from websockets.http11 import Request, Response

from .responses import response

# These are spelled out, because the system's own table can be wrong: on Windows it may call JavaScript plain text.
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".txt": "text/plain; charset=utf-8",
}
# The page may use only its own files and its own websocket, and nothing inline but the loader, which its hash allows.
# The Trusted Types rule keeps any string, such as a player's name, from becoming markup.
_POLICY = (
    "default-src 'none'; script-src 'self' {loader}; style-src 'self'; img-src 'self'; manifest-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "connect-src 'self'"
)
_INDEX = "index.html"
# Files under static/HASH/ are cached for good. Any other hash gets a 404, so no cache can mix two versions.
_FOR_GOOD = "public, max-age=31536000, immutable"
# The browser's own copy opens with no wait, and with no network. The page then asks whether there is a newer one.
_OWN_COPY = "private, max-age=2592000"
# Safari learns a host's CNAME only when it fetches the page itself. Without that, it takes the page's own requests for
# a tracker's, and cuts their cookie to 7 days. Over HTTPS the service worker has a copy for when there is no network.
_SAFARI, _ASKED_FOR_EACH_TIME = "AppleWebKit/605", "private, no-cache"
_CANNOT_RUN = re.compile(rb'(?<=<p id="cannot-run" )[^<]*')
_PLAIN_HOST = re.compile(r"[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?")
_REFUSED = re.compile(r"q=0(\.0*)?")


@dataclass(frozen=True, slots=True)
class _File:
    content_type: str
    plain: bytes
    gzipped: bytes
    tag: str
    cache_control: str


class Page:
    def __init__(self, url: str | None = None) -> None:
        """`url` is the page's public address, where a proxy may hide that from the requests."""
        self._hosts = [urlsplit(url).netloc] if url else []
        self._is_https = bool(url and url.startswith("https:"))
        self._indexes, self._files = _files()
        loader = self._indexes["en"].plain.partition(b"<script>")[2].partition(b"</script>")[0]
        self._rules = _POLICY.format(loader=f"'sha256-{base64.b64encode(hashlib.sha256(loader).digest()).decode()}'")

    def respond(self, request: Request, path: str) -> Response | None:
        """The file at `path`, or None if the page has none. `path` has no query. The caller drops the body for HEAD."""
        is_index = path in ("/", f"/{_INDEX}")
        file = self._index(request) if is_index else self._files.get(path)
        if file is None:
            return None
        headers = {"ETag": f"W/{file.tag}", "Cache-Control": file.cache_control, "Vary": "Accept-Encoding"}
        if is_index:
            headers["Vary"] += ", Accept-Language"
        if file.content_type.startswith(("text/html", "image/svg")):
            headers["Content-Security-Policy"] = self._policy(request)
        if {file.tag, "*"} & {tag.removeprefix("W/") for tag in _listed(request, "If-None-Match")}:
            answer = response(HTTPStatus.NOT_MODIFIED, file.content_type, b"")
            del answer.headers["Content-Length"]
        elif len(file.gzipped) < len(file.plain) and _takes_gzip(request):
            answer = response(HTTPStatus.OK, file.content_type, file.gzipped)
            headers["Content-Encoding"] = "gzip"
        else:
            answer = response(HTTPStatus.OK, file.content_type, file.plain)
        answer.headers.update(headers)
        return answer

    def _index(self, request: Request) -> _File:
        """index.html in the browser's best language. Only its sentence for a browser that runs no script differs."""
        codes = (re.split("[-;]", tag.lower())[0] for tag in _listed(request, "Accept-Language"))
        languages = ("no" if code in ("nb", "nn") else code for code in codes)
        index = self._indexes[next((language for language in languages if language in self._indexes), "en")]
        if self._is_https and _SAFARI in "".join(request.headers.get_all("User-Agent")):
            return replace(index, cache_control=_ASKED_FOR_EACH_TIME)
        return index

    def _policy(self, request: Request) -> str:
        # Before 15.4, Safari does not count the page's own websocket as 'self'.
        hosts = filter(_PLAIN_HOST.fullmatch, dict.fromkeys([*request.headers.get_all("Host")[:1], *self._hosts]))
        return " ".join([self._rules, *(f"ws://{host} wss://{host}" for host in hosts)])


@cache
def _files() -> tuple[dict[str, _File], dict[str, _File]]:
    """index.html by language, and the other files by path."""
    # The package is found but not imported, since the server does not depend on the client's code.
    spec = importlib.util.find_spec("shorewalk_client")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent / "bundle"
    paths = (path for path in folder.rglob("[!.]*") if path.suffix in _CONTENT_TYPES)
    contents = dict(sorted((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths))
    version = _hash("".join(name + _hash(content) for name, content in contents.items()).encode())
    index = contents.pop(_INDEX).replace(b"static/VERSION/", f"static/{version}/".encode())
    indexes, files = {}, {}
    for name, content in contents.items():
        if name.startswith("texts/"):
            language, words = Path(name).stem, html.escape(json.loads(content)["page.cannot-run"])
            indexes[language] = _file(_INDEX, _CANNOT_RUN.sub(f'lang="{language}">{words}'.encode(), index), _OWN_COPY)
        # The manifest, its icons and the service worker need an address that outlasts an upgrade.
        files[f"/{name}"] = file = _file(name, content, "no-cache")
        files[f"/static/{version}/{name}"] = replace(file, cache_control=_FOR_GOOD)
    return indexes, files


def _file(name: str, plain: bytes, cache_control: str) -> _File:
    return _File(
        _CONTENT_TYPES[Path(name).suffix], plain, gzip.compress(plain, mtime=0), f'"{_hash(plain)}"', cache_control
    )


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _listed(request: Request, header: str) -> list[str]:
    return ",".join(request.headers.get_all(header)).replace(" ", "").split(",")


def _takes_gzip(request: Request) -> bool:
    codings = dict(coding.lower().partition(";")[::2] for coding in _listed(request, "Accept-Encoding"))
    quality = codings.get("gzip", codings.get("*"))
    return quality is not None and not _REFUSED.fullmatch(quality)
