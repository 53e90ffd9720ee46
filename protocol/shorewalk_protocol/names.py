"""What a player may be called."""

import unicodedata
from collections.abc import Iterable

from .errors import Malformed
from .text import drop_invisible, is_control

# Counted in code points, of which one joined emoji can take ten. No server's own limit can be set above this.
LONGEST_NAME = 256
# Unicode counts these as letters and symbols, but they show nothing.
_BLANK = frozenset("\u115f\u1160\u2800\u3164\uffa0")


def clean_name(text: str, most: int = LONGEST_NAME) -> str:
    """The name as others will see it: trimmed, and without direction overrides."""
    name = drop_invisible(text).strip()
    if len(name) > most:
        raise Malformed(f"A name has at most {most} characters, and this one has {len(name)}.", "name-too-long")
    if any(map(is_control, name)):
        raise Malformed("A name cannot hold line breaks or other control characters.", "name-control")
    if not any(map(_is_visible, name)):
        raise Malformed("A name needs at least one visible character.", "name-empty")
    return name


def folded_name(name: str) -> str:
    """A key for comparing names, which ignores letter case, spacing and Unicode's variant forms."""
    return " ".join(unicodedata.normalize("NFKC", drop_invisible(name)).casefold().split())


def distinct_names(names: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """Number the names that repeat, so that a second Ben is "Ben 2". A `reserved` name counts as already taken."""
    taken, last_number, found = set(map(folded_name, reserved)), dict[str, int](), []
    for name in names:
        distinct, folded = name, folded_name(name)
        while folded_name(distinct) in taken:
            number = last_number[folded] = last_number.get(folded, 1) + 1
            distinct = f"{name[: LONGEST_NAME - len(f' {number}')]} {number}"
        taken.add(folded_name(distinct))
        found.append(distinct)
    return found


def _is_visible(character: str) -> bool:
    # An emoji can be younger than this Python's Unicode tables.
    is_emoji = 0x1F000 <= ord(character) <= 0x1FAFF
    return is_emoji or (unicodedata.category(character)[0] in "LNPS" and character not in _BLANK)
