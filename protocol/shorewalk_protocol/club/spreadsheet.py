"""A tournament's standings as CSV."""

import csv
import io
import unicodedata

from .wire import Tournament

_COLUMNS = "name", "place", "points", "buchholz", "sonneborn_berger", "wins", "draws", "losses", "byes", "withdrawn"


def standings_csv(tournament: Tournament) -> str:
    """Return a tournament's standings as CSV, beginning with the byte order mark that Excel needs.

    Save the text as UTF-8, with its line ends as they are.

    >>> from pathlib import Path
    >>> Path("standings.csv").write_bytes(standings_csv(club.club_view.tournament).encode())
    """
    text = io.StringIO("\ufeff")
    text.seek(1)
    csv.writer(text).writerow(_COLUMNS)
    # The name comes first, so that its quotes also hold in a program that splits lines at semicolons.
    rows = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in tournament.standings:
        numbers = (float(getattr(row, column)) for column in _COLUMNS[1:])
        rows.writerow(
            [_as_text(row.shown or row.name), *(int(each) if each.is_integer() else each for each in numbers)]
        )
    return text.getvalue()


def _as_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would take for a formula, a number or a truth value."""
    plain = unicodedata.normalize("NFKC", name).lstrip()
    first = plain[:1]
    is_value = (first.isascii() and not first.isalpha()) or first.isdigit() or plain.lower() in ("true", "false")
    return f"'{name}" if is_value else name
