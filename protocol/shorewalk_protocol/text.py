"""Text as people type, paste and save it, and made safe to show."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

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
# Arabic, Hebrew and the other scripts that run from right to left.
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_PATH_OR_WORDS = re.compile(rf"[/\\]\S*|({_RIGHT_TO_LEFT}(?:[ '’\u200c\u200d-]?{_RIGHT_TO_LEFT})*)")
# Characters of other keyboards that look like ASCII ones, or stand for them, and that Unicode does not map to them.
_LOOK_ALIKES = {
    **dict(zip("АВСЕНІЈКМОРЅТԜХУҮЗасеіјорѕхуԁһ", "ABCEHIJKMOPSTWXYY3aceijopsxydh", strict=True)),  # Cyrillic
    **dict(zip("ΑΒϹΕϜΗΙΚΜΝΟΡΤΧΥΖαϲιϳο", "ABCEFHIKMNOPTXYZacijo", strict=True)),  # Greek
    **dict.fromkeys("ーｰ−─ـ", "-"),
    **dict.fromkeys("。｡·۔", "."),
    **dict.fromkeys("、､،", ","),
}


def decode_saved(data: bytes) -> str:
    """A file's text: UTF-8, or UTF-16 with a byte order mark. A guess at any other encoding would garble names."""
    with suppress(UnicodeDecodeError):
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
        if "\0" not in text:
            return text
    raise Malformed("This file is not text in UTF-8. Open it in an editor, and save it as UTF-8.", "not-text")


def drop_invisible(text: str) -> str:
    return text.translate(_INVISIBLE)


def fold_to_ascii(text: str) -> str:
    """`text` as an English keyboard would have typed it, as far as it can be. For codes, cells and the like, not names.

    Wide letters, every script's digits, dashes, look-alike letters and a phone's "…" become ASCII. The rest stays.
    """
    # One character at a time: normalising a long run of combining marks takes quadratic time.
    return text if text.isascii() else "".join(map(_fold_character, text))


@lru_cache(maxsize=1024)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Pd":
        return "-"
    if category == "Cf":
        return ""
    return _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)


def is_control(character: str) -> bool:
    return unicodedata.category(character) in _UNSAFE_CATEGORIES


def printable(text: str) -> str:
    """`text` on one line, with nothing that could steer a terminal or forge a line of a log."""
    return "".join("\ufffd" if is_control(character) else character for character in drop_invisible(text))


def for_reading(text: str) -> str:
    """`printable`, and with Unicode's isolates around words that run from right to left.

    Left bare, two such names swap places, and each draws in the numbers beside it. A path stays bare, to be copied.
    """
    line = printable(text)
    return (
        line
        if line.isascii()
        else _PATH_OR_WORDS.sub(lambda found: f"\u2068{found[1]}\u2069" if found[1] else found[0], line)
    )


def quoted(text: str, most: int = 40) -> str:
    """Someone's input in quotes, shortened and made printable, for an error message."""
    return f'"{printable(text[:most])}{"…" if len(text) > most else ""}"'
