"""A challenge: the cats, the tree and the clues, and how they are read from text."""

import re
from dataclasses import dataclass

from ..errors import Illegal, Malformed
from ..text import decode_saved, fold_to_ascii, quoted
from .grid import CELLS, MOST_CATS, MOST_TREES, SIZE, picture
from .wire import Piece

BLANK, CAT, TREE, DOG, WALKER, LEASH = ".", "C", "T", "D", "W", "L"
WALKER_LETTERS: dict[Piece, str] = {"blue": "B", "yellow": "Y", "red": "R"}
CLUE_LETTERS = DOG + WALKER + "".join(WALKER_LETTERS.values()) + LEASH
LETTERS = BLANK + CAT + TREE + CLUE_LETTERS

# What people, spreadsheets and chat programs put between and around the letters.
_SEPARATORS = re.compile(r"""[\s,;|"'`“”‘’„«»]+""")
_ROW_NUMBER = re.compile(r"\s*([0-9])(?:[:)]|\.?[\s,;|])")


@dataclass(frozen=True, slots=True)
class Challenge:
    """One letter for each cell, row by row. Make one with `Challenge.parse`; `str()` gives its standard form."""

    letters: str

    def __post_init__(self) -> None:
        if len(self.letters) != len(CELLS) or self.letters.strip(LETTERS):
            raise Malformed(f"A challenge is {len(CELLS)} of the letters {LETTERS}.", "challenge-letter")
        for letter, most, things in (CAT, MOST_CATS, "cats"), (TREE, MOST_TREES, "trees"):
            if self.letters.count(letter) > most:
                cells = self.cells_with(letter)
                raise Illegal(
                    f"This challenge has {len(cells)} {things} ({', '.join(cells)}), and the box holds {most}.",
                    f"too-many-{things}",
                )

    @classmethod
    def parse(cls, text: str | bytes) -> "Challenge":
        """Read a challenge as people type it, or a file's bytes as any common editor saves them.

        `C` is a cat and `T` the tree. The clues are `D` for a dog, `L` for a leash, `W` for any walker, and `B`, `Y` or
        `R` for the walker of that colour. Raises `Malformed`, naming the row, or `Illegal`.

        >>> str(Challenge.parse(".crd. / ....w / ..t.. / .d... / .b..."))
        '.CRD./....W/..T../.D.../.B...'
        """
        rows = _find_rows(decode_saved(text) if isinstance(text, bytes) else text)
        if not rows:
            raise Malformed(
                f'There is no challenge here. Write {SIZE} rows of {SIZE} letters, with "/" or a line break between '
                "rows, such as .CRD./....W/..T../.D.../.B...",
                "challenge-rows",
            )
        if len(rows) == 1 and len(letters := _letters(rows[0])) == len(CELLS):
            rows = [letters[start : start + SIZE] for start in range(0, len(CELLS), SIZE)]
        letters = "".join(_read_row(number, row) for number, row in enumerate(rows[: SIZE + 1], 1))
        if len(rows) > SIZE:
            raise Malformed(
                f"Row {SIZE + 1}, {quoted(rows[SIZE].strip())}, is one too many: a challenge has {SIZE} rows.",
                "challenge-rows",
            )
        if len(rows) < SIZE:
            raise Malformed(f"Row {len(rows) + 1} is missing: a challenge has {SIZE} rows.", "challenge-rows")
        return cls(letters)

    @property
    def cats(self) -> tuple[str, ...]:
        """The cells on which cats sit."""
        return self.cells_with(CAT)

    @property
    def tree(self) -> str | None:
        """The tree's cell, or None if there is no tree."""
        return CELLS[self.letters.index(TREE)] if TREE in self.letters else None

    @property
    def clues(self) -> dict[str, str]:
        """The letter of each cell that shows a dog, a walker or a leash."""
        return {cell: letter for cell, letter in zip(CELLS, self.letters, strict=True) if letter in CLUE_LETTERS}

    def cells_with(self, letters: str) -> tuple[str, ...]:
        """Return the cells that show any of these letters.

        >>> Challenge.parse(".CRD./....W/..T../.D.../.B...").cells_with("CT")
        ('b1', 'c3')
        """
        return tuple(cell for cell, letter in zip(CELLS, self.letters, strict=True) if letter in letters)

    def picture(self) -> str:
        """Return the challenge as text, with row numbers and column letters. `parse` reads that too.

        >>> Challenge.parse(".CRD./....W/..T../.D.../.B...").picture().splitlines()[0]
        '1 . C R D .'
        """
        return picture(dict(zip(CELLS, self.letters, strict=True)))

    def __str__(self) -> str:
        return "/".join(self.letters[start : start + SIZE] for start in range(0, len(CELLS), SIZE))


def _find_rows(text: str) -> list[str]:
    """The rows, without a title above them or a note below."""
    lines = [rows for line in fold_to_ascii(text).splitlines() if (rows := _split_line(line))]
    found = [number for number, rows in enumerate(lines) if any(map(_looks_like_row, rows))]
    if not found:
        return [row for rows in lines for row in rows] if sum(map(len, lines)) == SIZE else []
    before, after = lines[: found[0]], lines[found[-1] + 1 :]
    rows = [row for line in lines[found[0] : found[-1] + 1] for row in line]
    if 1 < len(rows) < SIZE:
        # Rows are missing, so a neighbouring line of five letters is a mistyped row, which the error should name.
        while before and len(rows) < SIZE and len(_letters(before[-1][-1])) == SIZE:
            rows = before.pop() + rows
        while after and len(rows) < SIZE and len(_letters(after[0][0])) == SIZE:
            rows += after.pop(0)
    return rows


def _split_line(line: str) -> list[str]:
    title, colon, rest = line.rpartition(":")
    if colon and "/" in rest and not any(map(_looks_like_row, title.split("/"))):
        line = rest
    rows = [row for row in line.split("/") if _SEPARATORS.sub("", row)]
    column_letters = "".join(cell[0] for cell in CELLS[:SIZE]).upper()
    return [] if [_letters(row) for row in rows] == [column_letters] else rows


def _letters(row: str) -> str:
    numbered = _ROW_NUMBER.match(row)
    # Folded again, because some letters look Latin only as capitals.
    return fold_to_ascii(_SEPARATORS.sub("", row[numbered.end() :] if numbered else row).upper())


def _looks_like_row(row: str) -> bool:
    """True of a row with one slip in it, and false of a title, even one such as "Teddy"."""
    letters = _letters(row)
    strange = sum(letter not in LETTERS for letter in letters)
    if BLANK in letters:
        return strange <= 1 and len(letters) > 2
    return not strange and len(letters) == SIZE


def _read_row(number: int, row: str) -> str:
    numbered, letters = _ROW_NUMBER.match(row), _letters(row)
    if numbered and int(numbered[1]) != number:
        raise Malformed(f"Row {number} is numbered {numbered[1]}. Write row 1 first.", "challenge-rows")
    for letter in letters:
        if letter not in LETTERS:
            raise Malformed(
                f"Row {number} has {quoted(letter)}. Use a dot for no clue, or one of {', '.join(LETTERS[1:])}.",
                "challenge-letter",
            )
    if len(letters) != SIZE:
        raise Malformed(
            f"Row {number}, {quoted(row.strip())}, has {len(letters)} cell{'' if len(letters) == 1 else 's'} and needs "
            f"{SIZE}. Write a dot for each cell with no clue.",
            "challenge-row-length",
        )
    return letters
