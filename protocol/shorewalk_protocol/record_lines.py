"""What the text of every record has in common: `Name: value` lines, then the moves, and `Result:` last."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

from .annotations import Annotations
from .errors import Illegal, Malformed
from .names import clean_name
from .text import drop_invisible, fold_to_ascii, quoted

T = TypeVar("T")

_COLON = re.compile("[:：]")
_HEADER_NAME = re.compile(r"[a-z][a-z ]{0,39}")
_MAIL_QUOTE = re.compile(r"^[>\s]+")
_DATE = "%Y-%m-%d %H:%M UTC"


@dataclass(frozen=True, slots=True)
class Line:
    """Some text, and the line of the record that it stands on."""

    number: int
    text: str

    @property
    def folded(self) -> str:
        return fold_to_ascii(self.text)

    def wrong(self, why: str) -> Malformed:
        return Malformed(f"Line {self.number}: {why}", "record-line")

    @contextmanager
    def locating_errors(self, what: str = "") -> Iterator[None]:
        """Name this line, and perhaps a move, in any error of the rules."""
        try:
            yield
        except (Malformed, Illegal) as error:
            raise type(error)(f"Line {self.number}{', ' if what else ''}{what}: {error}", error.reason) from None

    def choice(self, choices: Mapping[str, T]) -> T:
        spelled = " ".join(self.folded.lower().split()).rstrip(".")
        for words, value in choices.items():
            if words.lower() == spelled:
                return value
        raise self.wrong(f"{quoted(self.text)} is not one of: {'; '.join(choices)}.")

    def name(self) -> str:
        with self.locating_errors():
            return clean_name(self.text)


@dataclass(frozen=True, slots=True)
class RecordLines:
    """A record's lines, sorted into headers (by their names in small letters) and the moves, without annotations."""

    headers: dict[str, Line]
    body: tuple[Line, ...]

    @classmethod
    def read(cls, text: str) -> "RecordLines":
        """Read one record. Text above `Game:` and below `Result:`, such as a mail's greeting, is ignored."""
        return next(cls.split(text, only_one=True))

    @classmethod
    def split(cls, text: str, *, only_one: bool = False) -> Iterator["RecordLines"]:
        """Each record of a text. Its lines keep the numbers that they have in the whole text."""
        headers: dict[str, Line] = {}
        body: list[Line] = []
        annotations = Annotations()
        # `stray` is a `Result:` line outside any record. Among several records it means that one has lost its `Game:`
        # line, and that record must not be skipped as if it were a greeting or a signature.
        stray, several = None, False
        for number, raw in enumerate(drop_invisible(text).splitlines(), 1):
            line = Line(number, _MAIL_QUOTE.sub("", raw).rstrip())
            name, value = (None, line) if annotations.is_open else _split_header(line)
            if not line.text:
                continue
            if not headers or "result" in headers:
                if name == "result":
                    stray, several = stray or line, several or bool(headers)
                if name != "game":
                    continue
                if headers and only_one:
                    raise line.wrong("a second record begins here. Import one at a time.")
                if headers:
                    yield cls(headers, tuple(body))
                    headers, body, several = {}, [], True
            if name is None:
                body.append(Line(number, annotations.strip(number, line.folded)))
            elif name in headers:
                raise line.wrong(f"{quoted(name.capitalize())} was already given on line {headers[name].number}.")
            elif name == "result":
                headers[name] = Line(number, Annotations().strip(number, value.folded) or value.text)
            else:
                headers[name] = value
        annotations.check_closed()
        if not headers:
            raise Malformed('This is not a record: no line begins with "Game:".', "not-a-record")
        if "result" not in headers:
            raise Malformed('This record is cut short: its last line should begin with "Result:".', "record-cut")
        if stray and several and not only_one:
            raise stray.wrong('a record ends here that has no line beginning with "Game:".')
        yield cls(headers, tuple(body))

    def allow_only(self, names: Iterable[str]) -> None:
        known = ["game", "date", *names, "result"]
        for name, line in self.headers.items():
            if name not in known:
                raise line.wrong(f"{quoted(name)} is not one of this game's headings: {', '.join(known)}.")

    def finished(self) -> int | None:
        line = self.headers.get("date")
        if line is None:
            return None
        for pattern in _DATE, "%Y-%m-%d %H:%M", "%Y-%m-%d":
            try:
                moment = datetime.strptime(line.folded, pattern).replace(tzinfo=UTC)
            except ValueError:
                continue
            if moment.year >= 1970:
                return int(moment.timestamp()) * 1000
        raise line.wrong(f"{quoted(line.text)} is not a date such as 2026-12-25 14:30 UTC.")


def _split_header(line: Line) -> tuple[str | None, Line]:
    """A header's name and value, or None and the line."""
    before, *after = _COLON.split(line.text, maxsplit=1)
    name = fold_to_ascii(before).lower().rstrip()
    return (name, Line(line.number, after[0].strip())) if after and _HEADER_NAME.fullmatch(name) else (None, line)


def write_record_lines(
    title: str, finished: int | None, headers: Mapping[str, object], body: Iterable[str], result: str
) -> str:
    """A record's text. A header whose value is None is left out."""
    date = None if finished is None else datetime.fromtimestamp(finished // 1000, UTC).strftime(_DATE)
    top = [f"{name}: {value}" for name, value in {"Game": title, "Date": date, **headers}.items() if value is not None]
    return "\n".join([*top, "", *body, "", f"Result: {result}", ""])
