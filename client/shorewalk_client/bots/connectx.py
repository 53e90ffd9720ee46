"""4 Shore as an agent for Kaggle's ConnectX sees it.

Its board is one list, row after row. Pieces fall towards the list's end, so that is where our row 1 goes.
"""

import inspect
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from shorewalk_protocol import Illegal, View
from shorewalk_protocol.cells import cell_place
from shorewalk_protocol.four_shore import FourShoreOptions, FourShoreView, Rules
from shorewalk_protocol.four_shore.rules import OUTSIDE
from shorewalk_protocol.four_shore.wire import GAME

from .calls import BotError, fault

# Kaggle's defaults. Agents budget their thinking by them.
_TIMES = {"actTimeout": 2, "timeout": 2, "agentTimeout": 60, "runTimeout": 1200, "episodeSteps": 1000}
_OVERAGE_SECONDS = 60


class _Fields(dict[str, Any]):
    """Agents write both `observation.board` and `observation["board"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def is_agent(function: Callable[..., object]) -> bool:
    """Whether a function that its author has named wants an observation, and not a view."""
    needed = _needed(function)
    return len(needed) == 2 or any(name == "o" or name.startswith("obs") for name in needed[:1])


def can_be_agent(function: Callable[..., object]) -> bool:
    """Whether a file's last function can be an agent. One that takes `view` is more likely a misspelt `choose`."""
    needed = _needed(function)
    return len(needed) <= 2 and needed != ["view"] and not inspect.isclass(function)


def _needed(function: Callable[..., object]) -> list[str]:
    named = (each for each in _parameters(function) or [] if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
    return [each.name for each in named if each.default is each.empty]


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter] | None:
    with suppress(TypeError, ValueError):
        return list(inspect.signature(function).parameters.values())
    return None


def check_room(path: Path, game: str, options: Mapping[str, Any]) -> None:
    if game != GAME:
        raise _misfit(path, "4 Shore")
    _check_rules(path, msgspec.convert(options, FourShoreOptions).to_rules())


def check_view(path: Path, view: View) -> FourShoreView:
    if not isinstance(view, FourShoreView):
        raise _misfit(path, "4 Shore")
    _check_rules(path, view.options.to_rules())
    return view


def _check_rules(path: Path, rules: Rules) -> None:
    needs = {
        "waves": rules.waves,
        "a full rectangle": OUTSIDE not in rules.area,
        "diagonals": rules.diagonals,
        "a line that wins": not rules.line_loses,
    }
    if missing := [need for need, is_met in needs.items() if not is_met]:
        raise _misfit(path, " and ".join(missing))


def _misfit(path: Path, need: str) -> BotError:
    return fault("rules", f"{path} is a ConnectX agent, which needs {need}.")


def arguments(agent: Callable[..., object], view: FourShoreView) -> list[object]:
    """The observation and the configuration, or as many of them as the agent takes."""
    rules, step = view.options.to_rules(), len(view.moves)
    board = [0] * (rules.rows * rules.columns)
    for number, (column, row) in enumerate(map(cell_place, view.moves)):
        board[(rules.rows - 1 - row) * rules.columns + column] = number % 2 + 1
    both: list[object] = [
        _Fields(board=board, mark=step % 2 + 1, step=step, remainingOverageTime=_OVERAGE_SECONDS),
        _Fields(columns=rules.columns, rows=rules.rows, inarow=rules.line, **_TIMES),
    ]
    taken = _parameters(agent) or []
    return both if any(each.kind is each.VAR_POSITIONAL for each in taken) else both[: len(taken)]


def cell_of(column: Any, view: FourShoreView) -> str:
    cells = {cell_place(cell)[0]: cell for cell in view.legal}
    with suppress(TypeError, KeyError):
        return cells[operator.index(column)]
    raise Illegal(f"A move is the number of a column that is not full: {', '.join(map(str, cells))}.")
