"""Dialogs, questions, the field for a command, and replays, shown over the table."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widgets import Input, OptionList, Static

from shorewalk_protocol.text import printable

from ..dialog import Dialog, Picture
from ..games import Replay
from .beach import MARKS, Beach
from .board import RunCommand
from .boards import BOARDS
from .canvas import text

_NARROWEST = 44
# The border, the padding and a scroll bar.
_EDGES = 6

Completions = Callable[[str], list[str]]


class Key(Static):
    """A key's name and meaning. A click presses it."""

    ALLOW_SELECT = False

    def __init__(self, key: str, meaning: str, shown: str | None = None) -> None:
        super().__init__(Text.assemble((shown or key, "bold #ffd23f"), f" {meaning}"))
        self.key = key

    def on_click(self, event: events.Click) -> None:
        event.stop()
        self.app.simulate_key(self.key)


class _Modal(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "close")]

    def action_close(self, line: str | None = None) -> None:
        # Two quick presses can both arrive here, and the second would close the screen underneath.
        if self.is_active:
            self.dismiss(line)

    def on_click(self, event: events.Click) -> None:
        if any(not box.region.contains_point(event.screen_offset) for box in self.query(".dialog")):
            self.action_close()


class Question(_Modal):
    """Asks for a line of text, and gives back `before` followed by what was typed."""

    def __init__(self, question: str, before: str = "", field: Input | None = None) -> None:
        super().__init__()
        self._question, self._before, self._field = question, before, field

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(text(self._question), classes="title")
            yield self._field or Input(compact=True)
            with Horizontal(classes="keys"):
                yield Key("enter", "OK", "Enter")
                yield Key("escape", "Back", "Esc")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_close(f"{self._before} {event.value}".strip() if event.value.strip() else None)


class DialogScreen(_Modal):
    """Gives back the line of the choice that was picked."""

    AUTO_FOCUS = None

    def __init__(self, dialog: Dialog) -> None:
        super().__init__()
        self.dialog = dialog

    def compose(self) -> ComposeResult:
        dialog = self.dialog
        lines = [text(f"{purpose}: ").append(printable(link), "bold") for purpose, link in dialog.links.items()]
        lines += map(text, dialog.lines)
        labels = [*(f"Copy the link {purpose.lower()}" for purpose in dialog.links), *(c.label for c in dialog.choices)]
        with Vertical(classes="dialog") as box:
            widest = max(line.cell_len for line in (text(dialog.title), *lines, *map(text, labels)))
            box.styles.width = max(_NARROWEST, widest + _EDGES)
            yield Static(text(dialog.title), classes="title")
            if lines:
                yield VerticalScroll(Static(Text("\n").join(lines)), classes="with-choices" * bool(labels))
            if labels:
                yield OptionList(*map(text, labels), compact=True)
            with Horizontal(classes="keys"):
                yield Key("escape", "Back", "Esc")

    def on_mount(self) -> None:
        for focusable in self.query("OptionList, VerticalScroll")[-1:]:
            focusable.focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        links = [*self.dialog.links.values()]
        if event.option_index < len(links):
            self.app.copy_to_clipboard(links[event.option_index])
            self.query_one(".title", Static).update(text("Copied, if your terminal allows it. Or Shift and drag."))
            return
        choice = self.dialog.choices[event.option_index - len(links)]
        if choice.ask:
            self.app.push_screen(Question(choice.ask, choice.line), self._answered)
        else:
            self.action_close(choice.line or None)

    def _answered(self, line: str | None) -> None:
        if line:
            self.call_later(self.action_close, line)


class PictureScreen(DialogScreen):
    """A dialog with a beach beside it. Where a move is asked for, it gives back the line with that cell."""

    def __init__(self, dialog: Dialog, picture: Picture) -> None:
        super().__init__(dialog)
        self._picture, self.board = picture, Beach(picture.board)
        # If a choice offers another try, this board shows why the last one was wrong, and takes no move.
        is_asked = bool(picture.plays) and all(each.line != picture.plays for each in dialog.choices)
        self.board.can_focus = self.board.active = is_asked
        self.board.marks = {cell: MARKS[sides] for cell, sides in picture.marks.items()}
        self.board.styles.min_width = 4 * picture.board.rules.columns + 4
        self._lines = Static()

    def compose(self) -> ComposeResult:
        yield Static(text(self.dialog.title), id="title")
        with Horizontal(id="middle"):
            yield self.board
            with Vertical(id="panel"):
                yield VerticalScroll(self._lines)
                yield OptionList(*(text(each.label) for each in self.dialog.choices), compact=True)
        with Horizontal(classes="keys"):
            yield from (Key("enter", "Choose", "Enter"), Key("tab", "Next part", "Tab"), Key("escape", "Close", "Esc"))

    def on_mount(self, event: events.Mount) -> None:  # type: ignore[override]
        event.prevent_default()
        (self.board if self.board.active else self.query_one(OptionList)).focus()
        self._write(["Thinking it over…"] * bool(self.dialog.later))
        self.run_worker(self._add_later_lines)  # type: ignore[arg-type]

    async def _add_later_lines(self) -> None:
        if self.dialog.later:
            self._write(await self.dialog.later())

    def _write(self, later: Sequence[str]) -> None:
        parts = [(self._picture.caption, "bold"), (self._picture.legend, "dim"), (self.dialog.lines, ""), (later, "")]
        paragraphs = (Text("\n").join(text(line, style) for line in lines) for lines, style in parts if lines)
        self._lines.update(Text("\n\n").join(paragraphs))

    def on_run_command(self, message: RunCommand) -> None:
        verb, _, cell = message.line.partition(" ")
        if verb == "place" and self.board.active:
            self.action_close(f"{self._picture.plays} {cell}")


def screen_for(dialog: Dialog) -> DialogScreen:
    return PictureScreen(dialog, dialog.picture) if dialog.picture else DialogScreen(dialog)


class ReplayScreen(_Modal):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space,enter", "step(1)"),
        Binding("left,backspace", "step(-1)"),
        Binding("home", "step(-1000)"),
        Binding("end", "step(1000)"),
    ]

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay, self._step = replay, replay.start
        self.board = BOARDS[replay.game.id](replay.frames[0][0])
        self.board.can_focus = False
        self._caption = Static(id="status")

    def compose(self) -> ComposeResult:
        yield Static(text(self._replay.title), id="title")
        yield self.board
        yield self._caption
        with Horizontal(classes="keys"):
            yield from (Key("left", "Back", "←"), Key("right", "On", "→"), Key("home", "Start", "Home"))
            yield from (Key("end", "Finish", "End"), Key("escape", "Close", "Esc"))

    def on_mount(self) -> None:
        self.action_step(0)

    def action_step(self, by: int) -> None:
        last = len(self._replay.frames) - 1
        self._step = min(max(self._step + by, 0), last)
        shown, caption = self._replay.frames[self._step]
        self.board.show(shown)
        self._caption.update(text(caption, "bold").append(f"\n{self._step} of {last}", "not bold dim"))


class CommandLine(Input):
    """Up and Down go through `history`. The first completion is shown in grey, and Tab goes through them all."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(-1)"),
        Binding("down", "recall(1)"),
        Binding("tab", "complete"),
    ]

    def __init__(self, history: Sequence[str], completions: Completions) -> None:
        super().__init__(compact=True, suggester=_FirstCompletion(completions))
        self._completions = completions
        # The history, followed by the line that is being typed.
        self._recalled, self._place = [*history, ""], len(history)
        self._offered: list[str] = []

    def action_recall(self, by: int) -> None:
        self._recalled[self._place] = self.value
        self._place = min(max(self._place + by, 0), len(self._recalled) - 1)
        self._put(self._recalled[self._place])

    def action_complete(self) -> None:
        if self.value in self._offered:
            self._put(self._offered[(self._offered.index(self.value) + 1) % len(self._offered)])
            return
        self._offered = self._completions(self.value)
        if self._offered:
            self._put(next((line for line in self._offered if line != self.value), self.value))

    def _put(self, line: str) -> None:
        self.value = line
        self.cursor_position = len(line)


class _FirstCompletion(Suggester):
    def __init__(self, completions: Completions) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._completions = completions

    async def get_suggestion(self, value: str) -> str | None:
        # One letter is a column more often than the start of a command.
        return next(iter(self._completions(value)), None) if len(value) > 1 else None
