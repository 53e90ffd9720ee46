"""A finished game of 4 Shore as short text, and back."""

import re
from collections.abc import Sequence
from typing import Literal

import msgspec

from ..errors import Malformed
from ..record_lines import Line, RecordLines, write_record_lines
from ..text import drop_invisible, fold_to_ascii, quoted
from .notation import Notation, split_area
from .position import CREATURES, Position, Result, other
from .wire import ClockOptions, FourShoreOptions, FourShoreRecord

TITLE = "4 Shore"

_RULES: dict[str, Literal["waves", "windless", "flotsam"]] = {
    "Waves": "waves",
    "Windless Day": "windless",
    "windless": "windless",
    "Flotsam": "flotsam",
}
_SWITCHES = {"Waves": "waves", "Diagonals": "diagonals", "Line loses": "line_loses"}
_YES_NO = {"yes": True, "no": False}
_RESULTS = {
    **{f"{winner} wins by a line": Result(winner, "line") for winner in CREATURES},
    **{f"{winner} wins, {other(winner)} resigned": Result(winner, "resignation") for winner in CREATURES},
    **{f"{winner} wins on time": Result(winner, "time") for winner in CREATURES},
    "draw, the beach is full": Result(None, "full"),
    "draw by agreement": Result(None, "agreement"),
}
_RULINGS = {
    **{f"{winner} wins, as the host decided": Result(winner, "decision") for winner in CREATURES},
    **{f"{winner} wins by forfeit": Result(winner, "forfeit") for winner in CREATURES},
    "draw, as the host decided": Result(None, "decision"),
    "both lose": Result(None, "forfeit"),
    "it does not count": Result(None, "cancelled"),
}
_WORDS = {result: words for words, result in (_RESULTS | _RULINGS).items()}
_CLOCK = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)\s*(?:\+\s*([0-9]{1,9}(?:\.[0-9]+)?))?")


def write(record: FourShoreRecord) -> str:
    options = record.options
    headers: dict[str, object] = {"Rules": next(name for name, rules in _RULES.items() if rules == options.rules)}
    if options.rules == "flotsam":
        rules = options.to_rules()
        headers |= {"Area": rules.area, "Line": rules.line}
        headers |= {name: "yes" if getattr(rules, field) else "no" for name, field in _SWITCHES.items()}
    if options.clock:
        headers["Clock"] = f"{_seconds(options.clock.seconds)}+{_seconds(options.clock.increment)}"
    headers |= {"Starfish": record.starfish, "Crab": record.crab, "Starts": record.first}
    headers["Ruling"] = record.ruling and _WORDS[record.ruling]
    turns = [f"{ply // 2 + 1}. {' '.join(record.moves[ply : ply + 2])}" for ply in range(0, len(record.moves), 2)]
    body = ["  ".join(turns[start : start + 5]) for start in range(0, len(turns), 5)]
    return write_record_lines(TITLE, record.finished, headers, body, _WORDS[record.result])


def read(lines: RecordLines) -> FourShoreRecord:
    """Read a record, and check it by playing its moves through."""
    lines.allow_only(["rules", "area", "line", *map(str.lower, _SWITCHES), "clock", *CREATURES, "starts", "ruling"])
    headers = lines.headers
    options = _read_options(headers)
    first = headers["starts"].choice({name: name for name in CREATURES}) if "starts" in headers else CREATURES[0]
    with (headers.get("area") or headers.get("line") or headers["game"]).locating_errors():
        position = Position.start(options.to_rules(), first=first)
    position = _read_moves(position, lines.body)
    names = [headers[creature].name() if creature in headers else creature.title() for creature in CREATURES]
    result = _read_result(headers["result"], position)
    ruling = headers["ruling"].choice(_RULINGS) if "ruling" in headers else None
    return FourShoreRecord(
        lines.finished(), options.of_the_game(), names[0], names[1], first, position.moves, result, ruling
    )


def read_bare(text: str) -> FourShoreRecord | None:
    """Read a game in Connect Four's notation: column digits, perhaps after `Area: 7x6`. None for any other text."""
    folded = fold_to_ascii(drop_invisible(text))
    area, moves = split_area(folded)
    if not Notation(moves).in_digits:
        return None
    area_line = Line(len(f"{folded.removesuffix(moves)}.".splitlines()), area or "")
    options = _read_options({"area": area_line} if area else {})
    with area_line.locating_errors():
        empty = Position.start(options.to_rules())
    body = [Line(number, line) for number, line in enumerate(moves.splitlines(), area_line.number) if line.strip()]
    position = _read_moves(empty, body)
    if position.result is None:
        raise body[-1].wrong(f"after move {len(position.moves)} the game is not over, and a record is a whole game.")
    names = [creature.title() for creature in CREATURES]
    return FourShoreRecord(
        None, options.of_the_game(), names[0], names[1], position.first, position.moves, position.result
    )


def _read_moves(position: Position, body: Sequence[Line]) -> Position:
    notation = Notation(" ".join(line.text for line in body))
    for line in body:
        if ";" in line.text:
            raise line.wrong('the moves after ";" may be a remark. Put a remark in {braces}, or take the ";" out.')
        for move in notation.split(line.text):
            with line.locating_errors(f"move {len(position.moves) + 1} ({quoted(move, 10)})"):
                position = position.play(notation.playable(move, position.rules))
    return position


def _read_options(headers: dict[str, Line]) -> FourShoreOptions:
    line = headers.get("line")
    switches = {
        field: headers[name.lower()].choice(_YES_NO) for name, field in _SWITCHES.items() if name.lower() in headers
    }
    implied: Literal["waves", "flotsam"] = "flotsam" if "area" in headers or line or switches else "waves"
    return FourShoreOptions(
        rules=headers["rules"].choice(_RULES) if "rules" in headers else implied,
        area=headers["area"].text if "area" in headers else None,
        line=line.choice({str(length): length for length in range(3, 7)}) if line else None,
        waves=switches.get("waves"),
        diagonals=switches.get("diagonals"),
        line_loses=switches.get("line_loses"),
        clock=_read_clock(headers["clock"]) if "clock" in headers else None,
    )


def _read_clock(line: Line) -> ClockOptions:
    if found := _CLOCK.fullmatch(line.folded):
        try:
            return msgspec.convert({"seconds": float(found[1]), "increment": float(found[2] or 0)}, ClockOptions)
        except msgspec.ValidationError:
            pass
    raise line.wrong(f"{quoted(line.text)} is not a clock such as 300+2: seconds for the game, and for each move.")


def _read_result(line: Line, position: Position) -> Result:
    claimed = line.choice(_RESULTS)
    if position.result is None and claimed.reason in ("line", "full"):
        raise _contradiction(line, f"after move {len(position.moves)} the game is not over")
    if position.result is not None and position.result != claimed:
        raise _contradiction(line, f'move {len(position.moves)} ends the game as "{_WORDS[position.result]}"')
    return claimed


def _contradiction(line: Line, fact: str) -> Malformed:
    return line.wrong(f"the result is given as {quoted(line.text)}, but {fact}.")


def _seconds(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")
