"""A bot that is a Python file, with `choose` or with a ConnectX agent."""

import asyncio
import inspect
import os
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from shorewalk_protocol import Illegal, View
from shorewalk_protocol.four_shore import Rules

from . import connectx
from .bot_file import BotFile
from .calls import Call, Choose, authors_stack, authors_traceback, fault
from .games import Move, usually_accepts


class PythonFile:
    kind = "python"

    def __init__(self, function: str, choose: Choose, answer_offer: Any) -> None:
        self.function, self._choose, self._answer_offer = function, choose, answer_offer
        self.answers_offers = callable(answer_offer)
        # One loop for the bot's whole life, so that an async bot can keep a connection open between moves.
        self._runner = asyncio.Runner()

    def choose(self, view: View) -> Move:
        call = Call(self._choose, view, self.function)
        return call.checked(self._make(call))

    def answer_offer(self, view: View) -> bool:
        call = Call(self._answer_offer, view, "answer_offer")
        return call.yes_or_no(self._make(call))

    def _make(self, call: Call) -> object:
        answer = call.start()
        return self._runner.run(call.finish(answer)) if inspect.isawaitable(answer) else answer


class ConnectXFile:
    kind = "connectx"
    answers_offers = False

    def __init__(self, path: Path, name: str, module: ModuleType) -> None:
        self._path, self.function, self._module = path, name, module
        # The game as the agent last left it.
        self._rules: Rules | None = None
        self._moves: tuple[str, ...] = ()

    def choose(self, view: View) -> Move:
        view = connectx.check_view(self._path, view)
        # Kaggle runs the file anew for each game, and agents that keep a search tree in a global rely on that.
        if self._moves and (view.moves[: len(self._moves)] != self._moves or view.position.rules != self._rules):
            self._module = _run(self._path, self._module.__name__)
        agent: Callable[..., object] = getattr(self._module, self.function)
        call = Call(agent, view, self.function)
        column = call.start(connectx.arguments(agent, view))
        try:
            cell = connectx.cell_of(column, view)
        except Illegal as error:
            raise call.wrong(column, str(error)) from None
        self._moves, self._rules = (*view.moves, cell), view.position.rules
        return call.checked(cell)

    def answer_offer(self, view: View) -> bool:
        return usually_accepts(view)


def load(file: BotFile) -> PythonFile | ConnectXFile:
    path = file.path
    sys.argv = [str(path), *file.arguments]
    sys.path.insert(0, str(path.resolve().parent))
    # A bot called random.py must not stand in for the module that it imports.
    module = _run(path, f"{path.stem}_bot" if path.stem in sys.modules else path.stem)
    functions = {name: value for name, value in vars(module).items() if callable(value) and not name.startswith("__")}
    # With no `choose`, do as Kaggle does: take the last callable in the file, even a class or an import.
    name = file.function or ("choose" if "choose" in functions else next(reversed(functions), "choose"))
    if name not in functions:
        if file.function:
            raise fault("load", f"{path} has no function called {name}. It has: {', '.join(functions) or 'none'}.")
        example = "    def choose(view):\n        return view.legal[0]"
        headline = f"{path} has no function called choose.{_if_a_program(path)} The smallest bot is:"
        raise fault("load", headline, lines=example)
    if name == "choose" or (file.function and not connectx.is_agent(functions[name])):
        return PythonFile(name, functions[name], functions.get("answer_offer"))
    if not file.function and not connectx.can_be_agent(functions[name]):
        raise fault(
            "load",
            f"{path} has no function called choose. Kaggle would play its last function, {name}, which does not take "
            f"an observation and a configuration. Name the one to play, as in {path}:NAME.",
        )
    return ConnectXFile(path, name, module)


def where_python_is() -> str:
    """The author's lines that the main thread is in."""
    return authors_stack(traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0]))


def _run(path: Path, name: str) -> ModuleType:
    """Run the file much as `python FILE` would, but not as `__main__`."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        source = path.read_bytes()
    except OSError as error:
        raise fault("load", f"Cannot read {path}: {error.strerror}.") from None
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        advice = _if_a_program(path) or _if_not_installed(error)
        raise fault("load", f"{path} does not load.{advice}", lines=authors_traceback(error)) from None
    return module


def _if_not_installed(error: BaseException) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return ""
    return f" It runs on {sys.executable}, so what it imports must be installed there: with uv, by `--with PACKAGE`."


def _if_a_program(path: Path) -> str:
    if path.suffix.lower() == ".py" or os.access(path, os.X_OK):
        return ""
    return " It was read as Python, since it is not executable. If it is a program, run chmod +x on it."
