"""Values and grades, in words and as JSON."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from shorewalk_protocol.four_shore import MoveValue, Position, Rules

from ..bots.grading import POINTS, Attempt, Stage, Values, stages
from ..terminal.words import counted, listed

_ROW = "{:8} {:>7} {:>10} {:>22} {:>10}"
_VERBS = {"win": "wins", "draw": "draws", "loss": "loses", "unknown": "is not proved"}


def value_lines(position: Position, values: Values) -> list[str]:
    """The board, and its moves from the best to the worst."""
    if result := position.result:
        ending = f"the {result.winner} has won" if result.winner else "a draw"
        return [*str(position).split("\n"), "", f"The game is over: {ending}."]
    lines = [f"{cell:3} {_in_words(values[cell])}" for cell in _best_first(values)]
    return [*_drawing(position), "", *lines]


def grade_lines(rules: Rules, attempts: Sequence[Attempt], mistakes: int) -> Iterator[str]:
    """The table comes last, where it stays on the screen."""
    for number, attempt in enumerate(_worst_first(attempts)[:mistakes], 1):
        yield from [f"Mistake {number}. {_mistake(attempt)}", "", *_drawing(attempt.problem.position), ""]
    yield _ROW.format("Stage", "Pieces", "Positions", "Kept the best outcome", "By chance")
    for stage, its in _by_stage(rules, attempts).items():
        yield _ROW.format(stage.name, f"{stage.pieces[0]}-{stage.pieces[-1]}", *_figures(its))
    yield _ROW.format("all", "", *_figures(attempts))


def grade_json(rules: Rules, attempts: Sequence[Attempt]) -> dict[str, Any]:
    by_stage = _by_stage(rules, attempts)
    return {
        "stages": [{"name": stage.name, "positions": len(its), "kept": _kept(its)} for stage, its in by_stage.items()],
        "mistakes": [
            {
                "moves": each.problem.position.moves,
                "played": each.cell,
                "values": msgspec.to_builtins(each.problem.values),
            }
            for each in _worst_first(attempts)
        ],
        "faults": [{"reason": each.fault.reason, "message": str(each.fault)} for each in attempts if each.fault],
    }


def _drawing(position: Position) -> list[str]:
    after = f"after {' '.join(position.moves)}" if position.moves else "on the empty beach"
    return [*str(position).split("\n"), "", f"The {position.turn} is to move, {after}."]


def _in_words(value: MoveValue) -> str:
    if value.plies is None:
        return _VERBS[value.outcome]
    return f"{_VERBS[value.outcome]} {'at once' if value.plies == 1 else 'in ' + counted(value.plies, 'move')}"


def _best_first(values: Values) -> list[str]:
    def rank(cell: str) -> tuple[float, float]:
        value = values[cell]
        plies = value.plies or math.inf
        # A move that is not proved stands between a draw and a loss.
        return -POINTS.get(value.outcome, 0.5), plies if value.outcome == "win" else -plies

    return sorted(values, key=rank)


def _worst_first(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Sort the mistakes by their cost, and then by how short a look ahead would have avoided them."""

    def rank(attempt: Attempt) -> tuple[int, float]:
        values = attempt.problem.values
        cells = [*attempt.problem.best, *filter(None, [attempt.cell])]
        return -attempt.cost, min(values[cell].plies or math.inf for cell in cells)

    return sorted((each for each in attempts if each.cost and not each.fault), key=rank)


def _kept(attempts: Sequence[Attempt]) -> int:
    return sum(each.cost == 0 for each in attempts)


def _by_stage(rules: Rules, attempts: Sequence[Attempt]) -> dict[Stage, list[Attempt]]:
    return {stage: [each for each in attempts if each.problem.stage == stage] for stage in stages(rules)}


def _figures(attempts: Sequence[Attempt]) -> tuple[int, str, str]:
    if not attempts:
        return 0, "-", "-"
    count, kept = len(attempts), _kept(attempts)
    chance = sum(len(each.problem.best) / len(each.problem.values) for each in attempts) / count
    # Rounded down, so that 100% means no mistake.
    return count, f"{kept} ({100 * kept // count}%)", f"{chance:.0%}"


def _mistake(attempt: Attempt) -> str:
    values, cell = attempt.problem.values, attempt.cell
    best, *others = _best_first({each: values[each] for each in attempt.problem.best})
    played = f"It played {cell}, which {_in_words(values[cell])}." if cell else "It resigned."
    also = f" The {values[best].outcome} is also kept by {listed(others)}." * bool(others)
    return f"{played} {best} {_in_words(values[best])}.{also}"
