"""A room's codes: twelve characters that can be read out over the phone."""

from .errors import Malformed
from .text import fold_to_ascii

# No two look alike (0 O Q, 1 I L, 5 S, 2 Z, 8 B, 6 G, U V), and with no vowels a code spells no word.
ALPHABET = "23456789CFHJKMRTWXY"
LENGTH = 12
CODES = len(ALPHABET) ** LENGTH  # just under 2**51

# A letter that is not in the alphabet stands for the digit it was mistaken for.
_MISREAD = str.maketrans("ZSGB", "2568", "-_")


def spell_code(number: int) -> str:
    """The code with this number, which is below `CODES`."""
    characters = []
    for _ in range(LENGTH):
        number, digit = divmod(number, len(ALPHABET))
        characters.append(ALPHABET[digit])
    return _grouped("".join(characters))


def read_code(text: str) -> str:
    """Return a code in its standard spelling, whatever letter case, spaces, dashes and keyboard it was typed with."""
    bare = "".join(fold_to_ascii(text.upper()).upper().translate(_MISREAD).split())
    if len(bare) != LENGTH:
        raise Malformed(f"A code has {LENGTH} letters and digits, and this one has {len(bare)}.", "code-length")
    for place, character in enumerate(bare, 1):
        if character not in ALPHABET:
            raise Malformed(f"Character {place} of the code is wrong: codes use only {ALPHABET}.", "code-character")
    return _grouped(bare)


def _grouped(bare: str) -> str:
    return f"{bare[:4]}-{bare[4:8]}-{bare[8:]}"
