"""The Textual application, and the ways to start it."""

import asyncio
import signal
from contextlib import suppress
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input

from ..controller import Controller
from ..dialog import Dialog
from ..games import Replay
from ..waits import showing_waits
from .dialogs import Question, ReplayScreen, screen_for
from .table import TableScreen

# Longer than the delay before a held key starts to repeat, which is 0.66 s on X11 and less elsewhere.
_DOUBLE_PRESS_SECONDS = 0.7
# A terminal does not report that a key was let go. Presses this close together are one that is held.
_HELD_SECONDS = 0.15
_HARMLESS = frozenset({"left", "right", "up", "down", "tab", "shift+tab", "pageup", "pagedown", "escape", "ctrl+c"})


class ShorewalkApp(App[Any]):
    """Shows one screen, and ends with what that gives back."""

    TITLE = "Shorewalk"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, first: Screen[Any]) -> None:
        super().__init__()
        self._first = first
        self._repeats = Repeats()
        if isinstance(first, TableScreen):
            # Enter has just started this screen, in a shell or a menu. Its repeat must not play a move.
            self._repeats.ignores(events.Key("enter", None), is_typing=False)
        self.interrupted = False

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent) and not event.is_forwarded:
            is_repeat = self._repeats.ignores(event, is_typing=isinstance(self.focused, Input))
            # Stepping quickly through a replay changes nothing.
            if is_repeat and not isinstance(self.screen, ReplayScreen):
                return
        await super().on_event(event)

    def on_mount(self) -> None:
        self.push_screen(self._first, self.exit)

    def action_interrupt(self) -> None:
        self.interrupted = True
        self.exit()


async def play(controller: Controller) -> None:
    table = TableScreen(controller)
    app = ShorewalkApp(table)

    def close(_: asyncio.Task[str]) -> None:
        app.exit()

    # SIGTERM must exit through Textual, which restores the terminal. Windows has no such handlers.
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, app.exit)
    controller.ended.add_done_callback(close)
    try:
        with showing_waits(table.show_wait):
            await app.run_async()
    finally:
        controller.ended.remove_done_callback(close)
    if app.return_code:
        raise SystemExit(app.return_code)


def pick(dialog: Dialog) -> str | None:
    return _answer_of(screen_for(dialog))


def ask(question: str) -> str | None:
    return _answer_of(Question(question))


def step_through(replay: Replay) -> None:
    _answer_of(ReplayScreen(replay))


def _answer_of(dialog: Screen[str | None]) -> str | None:
    app = ShorewalkApp(dialog)
    answer: str | None = app.run()
    if app.interrupted:
        raise KeyboardInterrupt
    return answer


class Repeats:
    """Detects a double press or a held key, which would act twice, or on a dialog that the first press has opened."""

    def __init__(self) -> None:
        # Tracked separately, because a click on a key's name also presses that key.
        self._keys, self._clicks = _Presses(), _Presses()
        self._is_click_ignored = False

    def ignores(self, event: events.InputEvent, *, is_typing: bool) -> bool:
        """Whether to ignore an event as a repeat. Call this for every event, in order."""
        if isinstance(event, events.Key):
            is_harmless = event.key in _HARMLESS or (is_typing and event.key != "enter")
            return self._keys.is_repeat(event.key, event.time) and not is_harmless
        if isinstance(event, events.MouseDown):
            self._is_click_ignored = self._clicks.is_repeat((event.button, event.screen_offset), event.time)
        return isinstance(event, events.MouseDown | events.MouseUp) and self._is_click_ignored


class _Presses:
    def __init__(self) -> None:
        self._last: object = None
        self._ignored_until = 0.0

    def is_repeat(self, pressed: object, time: float) -> bool:
        if pressed == self._last and time < self._ignored_until:
            self._ignored_until = max(self._ignored_until, time + _HELD_SECONDS)
            return True
        self._last, self._ignored_until = pressed, time + _DOUBLE_PRESS_SECONDS
        return False
