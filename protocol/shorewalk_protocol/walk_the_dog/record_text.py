"""A solved challenge of Walk the Dog as short text, and back."""

import csv
import re

from ..errors import Malformed
from ..record_lines import Line, RecordLines, write_record_lines
from ..text import quoted
from .booklet import BOOKLET
from .challenge import Challenge
from .park import Park
from .search import solutions
from .wire import LEVELS, PIECES, Placement, Step, WalkTheDogRecord

TITLE = "Walk the Dog"
MOST_STEPS = 100
MOST_SOLVERS = 32

_STEP_NUMBER = re.compile(r"(?<![a-z0-9])[0-9]{1,3}(?:\.++|\))", re.IGNORECASE)
_WORD = re.compile(r"[^\s,:;.-]+")
_PIECES = {str(piece): piece for piece in PIECES}


def write(record: WalkTheDogRecord) -> str:
    headers = {
        "Challenge": record.challenge,
        "Level": record.level,
        "Number": record.number,
        "Solvers": ", ".join(map(_write_name, record.solvers)) or None,
    }
    body = [f"{number}. {_write_step(step)}" for number, step in enumerate(record.steps, 1)]
    return write_record_lines(TITLE, record.finished, headers, body, "solved")


def read(lines: RecordLines) -> WalkTheDogRecord:
    """Read a record, and check that its steps solve its challenge."""
    lines.allow_only(["challenge", "level", "number", "solvers"])
    headers = lines.headers
    challenge = _read_challenge(headers)
    park, steps = Park(challenge), list[Step]()
    for line in lines.body:
        for text in filter(None, map(str.strip, _STEP_NUMBER.split(line.text))):
            if park.solved:
                raise line.wrong(f"step {len(steps)} has already solved the challenge.")
            if len(steps) == MOST_STEPS:
                raise line.wrong(f"a record holds at most {MOST_STEPS} steps.")
            with line.locating_errors(f"step {len(steps) + 1}"):
                step = _read_step(text)
                park = park.play(step)
            steps.append(Step(step.piece, park.pieces[step.piece]))
    if headers["result"].choice({"solved": True}) != park.solved:
        raise headers["result"].wrong(f"the result is given as solved, but after step {len(steps)} it is not.")
    level = headers["level"].choice({level: level for level in LEVELS}) if "level" in headers else None
    number = _read_number(headers["number"], challenge) if "number" in headers else None
    solvers = _read_names(headers["solvers"]) if "solvers" in headers else ()
    return WalkTheDogRecord(lines.finished(), str(challenge), level, number, solvers, tuple(steps))


def _write_step(step: Step) -> str:
    if step.placement is None:
        return f"lift {step.piece}"
    return f"{step.piece} {'-'.join(filter(None, [step.placement.walker, step.placement.dog]))}"


def _read_step(text: str) -> Step:
    match _WORD.findall(text.lower()):
        case ["lift", piece] if piece in _PIECES:
            return Step(_PIECES[piece], None)
        case [piece, dog] if piece in _PIECES:
            return Step(_PIECES[piece], Placement(dog=dog))
        case [piece, walker, dog] if piece in _PIECES:
            return Step(_PIECES[piece], Placement(walker=walker, dog=dog))
    raise Malformed(f'{quoted(text)} is not a step such as "blue b5-b4", "loose d1" or "lift red".', "record-line")


def _read_challenge(headers: dict[str, Line]) -> Challenge:
    line = headers.get("challenge")
    if line is None:
        raise headers["game"].wrong('this record has no line that begins with "Challenge:".')
    with line.locating_errors():
        challenge = Challenge.parse(line.text)
    if len(solutions(challenge)) > 1:
        raise line.wrong("this challenge has more than one solution.")
    return challenge


def _read_number(line: Line, challenge: Challenge) -> int:
    for number, (_, letters) in BOOKLET.items():
        if line.folded == str(number) and letters == str(challenge):
            return number
    raise line.wrong(f"this challenge is not number {quoted(line.text)} of the booklet.")


def _write_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name


def _read_names(line: Line) -> tuple[str, ...]:
    try:
        names = [name for row in csv.reader([line.text], skipinitialspace=True) for name in row]
    except csv.Error:
        raise line.wrong("the solvers should be names, with commas between them.") from None
    if len(names) > MOST_SOLVERS:
        raise line.wrong(f"a record names at most {MOST_SOLVERS} solvers.")
    return tuple(Line(line.number, name).name() for name in names)
