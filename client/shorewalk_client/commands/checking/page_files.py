"""Which files a browser would fetch for the page: those that its HTML names, and what `files.json` lists."""

import re
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

# The page names `files.json`, which lists all that its script and its styles may ask for.
_LISTED = re.compile(r'"([\w./-]+)"')
# A browser refuses a script or a style sheet whose Content-Type does not have this word.
_NEEDED_TYPES = {".js": "javascript", ".css": "css"}


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        wanted = {"script": "src", "img": "src", "link": "href"}.get(tag)
        self.found += [value for name, value in attrs if name == wanted and value]


def named_in(url: str, content_type: str, text: str) -> list[str]:
    """The URLs, without fragments, that the file at `url` names."""
    found: list[str] = []
    if "html" in content_type:
        links = _Links()
        links.feed(text)
        found = links.found
    elif urlsplit(url).path.endswith("/files.json"):
        found = _LISTED.findall(text)
    paths = filter(None, (name.partition("#")[0] for name in found if not name.startswith("//") and ":" not in name))
    return [urljoin(url, path) for path in paths]


def has_wrong_type(url: str, content_type: str) -> bool:
    """A site that answers every unknown path with its own front page gives HTML for a script or a picture."""
    path = urlsplit(url).path
    return "html" in content_type or any(
        path.endswith(end) and word not in content_type for end, word in _NEEDED_TYPES.items()
    )
