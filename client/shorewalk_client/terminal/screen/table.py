"""The playing screen."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical, VerticalScroll
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Static

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.pushes import Signalled, Update
from shorewalk_protocol.signals import Point, React
from shorewalk_protocol.text import printable

from ...room import Connection, Event
from .. import commands, state
from ..bell import Bell
from ..club_moves import follow_club
from ..commands.command import Command
from ..commands.playing import is_asked
from ..completion import completions
from ..controller import Controller
from ..dialog import Choice, Dialog
from ..games import Replay
from ..news import REACTIONS, connection_lost
from . import panel
from .board import Board, Mark, RunCommand
from .boards import BOARD_KEYS, BOARDS
from .canvas import text
from .dialogs import CommandLine, DialogScreen, Key, Question, ReplayScreen, screen_for

_KEYED = [command for command in commands.all_commands() if command.key]
_POINTING_SECONDS = 6
_NEWS_KEPT = 4


class TableScreen(Screen[None]):
    """The board, the panel beside it, the status and the keys."""

    AUTO_FOCUS = "Board"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "run('menu')"),
        Binding("question_mark,f1", "run('help')"),
        Binding("q", "run('quit')"),
        # This binding has priority. On a slow connection the next keys arrive with it, and would each run a command.
        Binding("colon,slash", "type", priority=True),
        Binding("pageup", "scroll_notes(-1)"),
        Binding("pagedown", "scroll_notes(1)"),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.board = BOARDS[controller.game.id](controller.facts.board)
        self._scene = controller.scene
        # The version of the view that is on the screen, which can be a moment behind the controller's.
        self._shown = controller.version
        self._news: deque[str] = deque(maxlen=_NEWS_KEPT)
        self._history: list[str] = []
        self._message = Text()
        self._play_link: str | None = None
        self._pointed: dict[str, Mark] = {}
        self._pointing: Timer | None = None
        self._notes = Text()
        self._parts = {id: Static(id=id) for id in ("title", "connection", "members", "notes", "news", "status")}
        self._command_keys = {Key(str(each.key), each.name.title()): each for each in _KEYED}
        self._board_keys = [Key(*each) for each in dict.fromkeys(BOARD_KEYS)]
        self._scroll = VerticalScroll(self._parts["notes"], id="scroll", can_focus=False)

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield self._parts["title"]
            yield self._parts["connection"]
        with Horizontal(id="middle"):
            yield Container(self.board, id="frame")
            with Vertical(id="panel"):
                yield self._parts["members"]
                yield self._scroll
                yield self._parts["news"]
        yield self._parts["status"]
        with Horizontal(classes="keys"):
            yield from self._command_keys
            yield from self._board_keys
            yield from (Key("p", "Point"), Key(":", "Type"), Key("m", "Menu"), Key("q", "Quit"))

    def on_mount(self) -> None:
        self.controller.listeners.append(self._on_event)
        self.set_interval(0.25, self._tick)
        self.run_worker(Bell(self.controller, self.app.bell).run())
        self.run_worker(follow_club(self.controller))
        self._redraw()

    def on_unmount(self) -> None:
        self.controller.listeners.remove(self._on_event)

    def _on_event(self, event: Event, news: Sequence[str]) -> None:
        # This is called on the controller's task, where Textual's timers do not work.
        if isinstance(event, Update):
            self._message = Text()
        self.call_later(self._apply, event, news)

    def _apply(self, event: Event, news: Sequence[str]) -> None:
        if self.controller.scene != self._scene:
            self._news.clear()
        if not isinstance(event, Connection):
            self._news.extend(news)
        if isinstance(event, Signalled) and isinstance(event.gesture, React):
            self._news[-1] = f"{REACTIONS[event.gesture.picture][0]} {self._news[-1]}"
        elif isinstance(event, Signalled) and isinstance(event.gesture, Point):
            self._point_at(event.gesture.cell)
        self._redraw()

    def _point_at(self, cell: str) -> None:
        if self._pointing:
            self._pointing.stop()
        self._pointed = {cell: Mark("▶◀")}
        self._pointing = self.set_timer(_POINTING_SECONDS, self._stop_pointing)

    def _stop_pointing(self) -> None:
        self._pointed = {}
        self._redraw()

    def _tick(self) -> None:
        if self.controller.facts.running_clock:
            self._parts["members"].update(panel.members(self.controller, self.board))

    def _redraw(self) -> None:
        controller = self.controller
        self._shown = controller.version
        self._show_board()
        self._parts["title"].update(text(controller.facts.title))
        connection = text("● Connected") if controller.connected else text(" ○ Reconnecting… ", "bold reverse")
        self._parts["connection"].update(connection)
        self._parts["members"].update(panel.members(controller, self.board))
        if (notes := panel.notes(controller)) != self._notes:
            self._notes = notes
            self._parts["notes"].update(notes)
            self.set_class(bool(notes), "noted")
            # A long hint is read from the top, but its last stage only adds a line at the end.
            (self._scroll.scroll_end if controller.facts.hint_is_complete else self._scroll.scroll_home)(animate=False)
        self._parts["news"].update(panel.news([*self._news][-1:] if notes else [*self._news]))
        self._show_status()
        for key in self.query(Key):
            key.display = self._is_live(key)
        if self._invites():
            # Pass the function and not a coroutine, which would warn if the next worker replaced it before it began.
            self.run_worker(self._fetch_play_link, group="link", exclusive=True)  # type: ignore[arg-type]

    def _show_board(self) -> None:
        facts, in_club = self.controller.facts, self.controller.in_club
        if self.controller.scene != self._scene:
            self._scene, self._pointed = self.controller.scene, {}
            if self.board.holding:
                self.run_worker(self._let_go())
            self.board.remove()
            self.board = BOARDS[self.controller.game.id](facts.board)
            self.query_one("#frame").mount(self.board)
            self.board.focus()
        self.query_one("#frame").styles.width = self.board.WIDTH
        self.board.can_focus = bool(self.controller.mine) or in_club
        self.board.active = self.controller.may_move or in_club
        self.board.show(facts.board, dict.fromkeys(facts.hinted_cells, self.board.HINTED) | self._pointed)

    def _show_status(self) -> None:
        controller, view = self.controller, self.controller.view
        if not controller.connected:
            below = text("".join(controller.waiting_acts()) or connection_lost(view), panel.TROUBLE)
        elif self._message:
            below = self._message
        elif questions := state.questions(view, controller.mine):
            below = text(questions[0], "bold #ffd23f")
        elif self._play_link and self._invites():
            below = text("Send this link: ", panel.QUIET).append(printable(self._play_link), "bold #ffffff")
        else:
            idle = "" if controller.mine else "You are watching."
            below = text(self.board.guide if self.board.active else idle, panel.QUIET)
        self._parts["status"].update(Text("\n").join([text(state.status(view, controller.mine), "bold"), below]))

    def _invites(self) -> bool:
        """Whether the room is still waiting for people to come by its link."""
        controller, view = self.controller, self.controller.view
        is_new = controller.is_host and not controller.me.room.club_view.tables if controller.in_club else not view.club
        return view.phase == "waiting" and bool(controller.mine) and is_new

    async def _let_go(self) -> None:
        with suppress(ShorewalkError):
            await self.controller.mover.room.signal("hold", piece=None)

    async def _fetch_play_link(self) -> None:
        with suppress(ShorewalkError):
            self._play_link = (await self.controller.me.room.links()).play
            self._show_status()

    def _is_live(self, shown: Key) -> bool:
        controller, key = self.controller, shown.key
        if key in (":", "m", "q"):
            return True
        if self.board.takes(key) or (is_asked(controller) and key not in ("y", "n")):
            return False
        if shown in self._command_keys:
            return self._command_keys[shown].is_offered(controller)
        return (
            bool(controller.mine and controller.facts.cells)
            if key == "p"
            else self.board.active and key in self.board.LABELS
        )

    def on_key(self, event: events.Key) -> None:
        for command in _KEYED:
            if command.key == event.key and command.is_offered(self.controller):
                self.action_run(command.name)

    def on_run_command(self, message: RunCommand) -> None:
        self.action_run(message.line)

    def on_board_changed(self, _: Board.Changed) -> None:
        self._say(Text())

    async def action_type(self) -> None:
        field = CommandLine(self._history, partial(completions, self.controller))
        question = Question('Type a move or a command. "help" lists them.', field=field)
        await self.app.push_screen(question, partial(self._run_typed, self._shown))

    def _run_typed(self, seen: int, line: str | None) -> None:
        if line and [line] != self._history[-1:]:
            self._history.append(line)
        self._run(seen, line)

    def action_scroll_notes(self, pages: int) -> None:
        self._scroll.scroll_relative(y=pages * max(1, self._scroll.size.height - 1), animate=False)

    def action_run(self, line: str) -> None:
        self._run(self._shown, line)

    def _run(self, seen: int, line: str | None) -> None:
        """A dialog covers the board, so what is chosen in it goes with the view that was `seen` before it opened."""
        # In a worker, so that the screen stays responsive during an outage.
        if line:
            self.run_worker(self._execute(line, seen))

    async def _execute(self, line: str, seen: int) -> None:
        try:
            command, rest = commands.read(self.controller, line)
            if not await self._is_confirmed(command, rest):
                return
            answer = await commands.run(self.controller, command, rest, seen)
        except commands.Quit:
            self.app.exit()
        except ShorewalkError as error:
            self._say(text(f"✗ {error}", f"bold {panel.TROUBLE}"))
        else:
            if answer is not None:
                self._say(text(answer if isinstance(answer, str) else ""))
            if isinstance(answer, Dialog):
                self.app.push_screen(screen_for(answer), partial(self._run, seen))
            elif isinstance(answer, Replay):
                self.app.push_screen(ReplayScreen(answer))

    async def _is_confirmed(self, command: Command, rest: str) -> bool:
        if (question := command.confirm(self.controller, rest)) is None:
            return True
        choices = [Choice("No", ""), Choice(f"Yes, {command.name} {rest}", "yes")]
        return bool(await self.app.push_screen_wait(DialogScreen(Dialog(question.title, question.lines, choices))))

    def show_wait(self, sentence: str) -> None:
        self.call_later(self._say, text(sentence, panel.TROUBLE))

    def _say(self, message: Text) -> None:
        self._message = message
        self._show_status()
