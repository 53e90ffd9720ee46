"""People's keys as cards, and the list of names that a class's cards are made from."""

import html
import os
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from shorewalk_protocol import Link, Malformed, ShorewalkError
from shorewalk_protocol.names import clean_name, folded_name
from shorewalk_protocol.text import drop_invisible, quoted

from .files import create

_MOST_NAMES = 500
_ADVICE = (
    'Open the link in a browser, or with "shorewalk join". At a new address of the server, the code alone will do.',
    "Whoever has this key is you, so keep it safe.",
)
_STYLE = (
    "body{font:11pt sans-serif;display:grid;grid-template-columns:1fr 1fr}"
    "section{border:1px dashed;padding:4mm;break-inside:avoid;overflow-wrap:anywhere;text-align:center}"
    "h2,p{margin:2mm}svg{width:36mm}code{display:block;font-size:16pt}"
)
# A quoted mail's marks, a bullet, or a number such as "3." or "3)".
_MARKER = re.compile(r"^(?:[>*•–-]\s*|\d{1,3}(?:[.)]\s*|[\t,;]))+")
_NOT_IN_A_NAME = re.compile(r"[\t,;|@:，；：、]|^#|^[^\"]*\"[^\"]*$")
_HEADINGS = ("name", "names", "first name", "full name", "pupil", "pupils", "student", "students", "sep=")


@dataclass(frozen=True, slots=True)
class KeyCard:
    name: str
    link: Link

    def lines(self) -> list[str]:
        return [f"The key of {self.name}: {self.link}", f"Its code: {self.link.code}", *_ADVICE]

    def as_html(self) -> str:
        import segno

        qr = segno.make_qr(str(self.link)).svg_inline(omitsize=True, light="white")
        name, server = html.escape(self.name), html.escape(str(self.link.server))
        return f"<section><h2>{name}</h2>{qr}<code>{self.link.code}</code><p>{server}</p><p>{_ADVICE[1]}</p></section>"


async def save_cards(path: Path, make: Callable[[], Awaitable[Sequence[KeyCard]]]) -> None:
    """Save the cards that `make` returns: as a page to print if the name ends in .html, and otherwise as text.

    A key is told only once, so the file is created before `make` is called.
    """
    file = create(path, 0o600)
    try:
        cards = await make()
    except BaseException:
        file.close()
        path.unlink(missing_ok=True)
        raise
    if path.suffix.lower() in (".html", ".htm"):
        head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Keys</title><style>{_STYLE}</style>'
        text = "\n".join([head, *(card.as_html() for card in cards), ""])
    else:
        text = "\n".join("\n".join([*card.lines(), ""]) for card in cards)
    try:
        with file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        keys = "; ".join(f"{card.name} {card.link.code}" for card in cards)
        raise ShorewalkError(f"The keys could not be saved: {error.strerror}. Copy them from here: {keys}") from None


def read_names(text: str) -> list[str]:
    """One name a line. A line that may hold more than a name is refused, since each becomes a person."""
    names: list[str] = []
    for number, line in enumerate(drop_invisible(text).splitlines(), 1):
        # A spreadsheet adds separators for its empty columns, and may put quotes round a cell.
        cell = _MARKER.sub("", line.strip().strip(",;").strip()).strip()
        cell = cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
        if not cell or cell.startswith("```") or (not names and folded_name(cell) in _HEADINGS):
            continue
        try:
            if folded_name(cell) in _HEADINGS:
                raise Malformed(f"{quoted(cell)} is a heading. Take it out, with the lines above it.")
            if _NOT_IN_A_NAME.search(cell):
                raise Malformed(f"{quoted(cell)} is not just a name. Write one name on each line, and nothing else.")
            names.append(clean_name(" ".join(cell.split())))
        except Malformed as error:
            raise Malformed(f"Line {number}: {error}", error.reason) from None
    if not 0 < len(names) <= _MOST_NAMES:
        raise Malformed(f"This file has {len(names)} names. Give 1 to {_MOST_NAMES}, one on each line.")
    return names
