"""Text as people type, paste and save it, and made safe to show."""

import unicodedata
from contextlib import suppress

import webencodings

from .errors import Malformed

# Phones and mail programs wrap copied text in these. They steer the direction of what follows, or hide.
_INVISIBLE = dict.fromkeys(
    [
        0xAD,
        0x61C,
        0x200B,
        0x200E,
        0x200F,
        *range(0x202A, 0x202F),
        *range(0x2060, 0x2070),
        0xFEFF,
        *range(0xFFF9, 0xFFFC),
    ]
)
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})


def decode_saved(data: bytes) -> str:
    """A file's text: UTF-8, or UTF-16 with a byte order mark. A guess at any other encoding would garble names."""
    with suppress(UnicodeDecodeError):
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
        if "\0" not in text:
            return text
    raise Malformed("This file is not text in UTF-8. Open it in an editor, and save it as UTF-8.", "not-text")


def drop_invisible(text: str) -> str:
    return text.translate(_INVISIBLE)


def is_control(character: str) -> bool:
    return unicodedata.category(character) in _UNSAFE_CATEGORIES


def printable(text: str) -> str:
    """`text` on one line, with nothing that could steer a terminal or forge a line of a log."""
    return "".join("\ufffd" if is_control(character) else character for character in drop_invisible(text))


def quoted(text: str, most: int = 40) -> str:
    """Someone's input, fit to stand in an error message."""
    return f'"{printable(text[:most])}{"…" if len(text) > most else ""}"'
