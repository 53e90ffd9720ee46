"""One call of an author's `choose`: its answer is checked by the rules, and a fault is traced to the author's line."""

import inspect
import reprlib
import sys
import traceback
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import msgspec

from shorewalk_protocol import Illegal, Malformed, ShorewalkError, View
from shorewalk_protocol.text import printable

from .games import Move, describe, move_for

Choose = Callable[[Any], Any]

_KIT = Path(__file__).parent


class BotError(ShorewalkError):
    """A bot is at fault. The message shows the position, and the author's own line.

    `reason` is `load`, `exception`, `illegal-move`, `exit`, `time`, `output` (a program wrote more than its answer)
    or `rules` (a ConnectX agent cannot play them).
    """


def fault(reason: str, headline: str, view: View | None = None, lines: str = "") -> BotError:
    parts = [printable(headline), lines.rstrip(), describe(view) if view else ""]
    # An exception's text can hold a lone surrogate, which neither JSON nor a terminal takes.
    return BotError("\n\n".join(filter(None, parts)).encode(errors="backslashreplace").decode(), reason)


def authors_traceback(error: BaseException) -> str:
    """The traceback as Python would print it, from the author's first frame on."""
    shown = traceback.TracebackException.from_exception(error)
    shown.stack = _authors_part(shown.stack)
    return "".join(shown.format())


def authors_stack(frames: Iterable[traceback.FrameSummary]) -> str:
    return "".join(_authors_part(frames).format())


def _authors_part(frames: Iterable[traceback.FrameSummary]) -> traceback.StackSummary:
    kept: list[traceback.FrameSummary] = []
    for frame in frames:
        kept = [] if Path(frame.filename).parent == _KIT else [*kept, frame]
    return traceback.StackSummary.from_list(kept)


class Call:
    """`start` it, `finish` it if that gave an awaitable, and pass the answer to `checked`. Each raises `BotError`."""

    def __init__(self, choose: Callable[..., Any], view: View, name: str = "choose") -> None:
        self._choose, self._view, self._name = choose, view, name
        # The frame of `choose`. Kept after it returns, it tells which line returned an illegal move.
        self._frame: FrameType | None = None

    def start(self, arguments: Sequence[object] | None = None) -> object:
        """Call the author's function with the view, or with `arguments` if they are given."""
        with self._reporting_exceptions(), self._recording_the_frame():
            return self._choose(*([self._view] if arguments is None else arguments))

    async def finish(self, answer: Awaitable[object]) -> object:
        self._frame = getattr(answer, "cr_frame", self._frame)
        with self._reporting_exceptions():
            return await answer

    def checked(self, answer: object) -> Move:
        try:
            return move_for(self._view, answer)
        except (Illegal, Malformed) as error:
            raise self.wrong(answer, str(error)) from None

    def yes_or_no(self, answer: object) -> bool:
        # NumPy's booleans are not Python's, but they are equal to them.
        if not isinstance(answer, Hashable) or answer not in (True, False):
            raise self.wrong(answer, "An offer takes True or False.")
        return bool(answer)

    def wrong(self, answer: object, why: str) -> BotError:
        shown = repr(answer) if isinstance(answer, msgspec.Struct) else reprlib.repr(answer)
        line = authors_stack(traceback.extract_stack(self._frame, limit=1)) if self._frame else ""
        return fault("illegal-move", f"{self._name} returned {shown}. {why}", self._view, line)

    @contextmanager
    def _reporting_exceptions(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            headline = f"{self._name} raised {type(error).__name__}."
            raise fault("exception", headline, self._view, authors_traceback(error)) from error

    @contextmanager
    def _recording_the_frame(self) -> Iterator[None]:
        """Note the frame of `choose` as it begins. The profiling hook is then removed, so it does not slow the bot."""
        if sys.getprofile() is not None:
            yield
            return
        code = getattr(inspect.unwrap(self._choose), "__code__", None)

        def notice(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and (frame.f_code is code or (code is None and _called_by_start(frame))):
                self._frame = frame
                sys.setprofile(None)

        sys.setprofile(notice)
        try:
            yield
        finally:
            if sys.getprofile() is notice:
                sys.setprofile(None)


def _called_by_start(frame: FrameType) -> bool:
    caller = frame.f_back
    return caller is not None and caller.f_code is Call.start.__code__ and frame.f_globals["__name__"] != "contextlib"
