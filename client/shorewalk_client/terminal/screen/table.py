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

from shorewalk_protocol import ShorewalkError, View
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.pushes import Signalled, Update
from shorewalk_protocol.signals import Point, React
from shorewalk_protocol.text import printable
from shorewalk_protocol.walk_the_dog.wire import LAST_STAGE, PuzzleHint

from ...room import Connection, Event
from .. import verbs
from ..sheets import Choice, Sheet
from ..sitting import Sitting
from ..verbs.playing import is_asked
from ..verbs.verb import Verb
from ..words import games, state
from ..words.news import REACTIONS, connection_lost
from ..words.records import Replay
from . import panel
from .board import Board, Mark, Order
from .canvas import text
from .dialogs import Key, Question, ReplayScreen, SheetDialog, board_for
from .park import ParkBoard

_KEYED = {verb.key: verb for verb in verbs.VERBS.values() if verb.key}
_POINTING_SECONDS = 6
_NEWS_KEPT = 4
_HINTED = {True: Mark("??", "#bfeaff"), False: Mark("??", "#17597a")}


def _hinted(view: View) -> Sequence[str]:
    hint = view.hint
    if not isinstance(hint, PuzzleHint):
        return [hint.cell] if hint else []
    return [*filter(None, (hint.placement.walker, hint.placement.dog))] if hint.placement else hint.cells


class TableScreen(Screen[None]):
    """`play_link` is shown while a seat is empty."""

    AUTO_FOCUS = "Board"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "order('menu')"),
        Binding("question_mark,f1", "order('help')"),
        Binding("q", "order('quit')"),
        # Ahead of the keys that follow it, which over a slow link arrive together, and would each be a command.
        Binding("colon,slash", "type", priority=True),
        Binding("pageup", "scroll_notes(-1)"),
        Binding("pagedown", "scroll_notes(1)"),
    ]

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting
        self.board = board_for(games.board_of(sitting.view))
        self._round = sitting.view.round
        # The version of the view that is on the screen, which can be a moment behind the sitting's.
        self._shown = sitting.version
        self._news: deque[str] = deque(maxlen=_NEWS_KEPT)
        self._message = Text()
        self._play_link: str | None = None
        self._pointed: dict[str, Mark] = {}
        self._pointing: Timer | None = None
        self._notes = Text()
        self._parts = {id: Static(id=id) for id in ("title", "connection", "company", "notes", "news", "status")}
        self._scroll = VerticalScroll(self._parts["notes"], id="scroll", can_focus=False)

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield self._parts["title"]
            yield self._parts["connection"]
        with Horizontal(id="middle"):
            yield Container(self.board, id="frame")
            with Vertical(id="panel"):
                yield self._parts["company"]
                yield self._scroll
                yield self._parts["news"]
        yield self._parts["status"]
        with Horizontal(classes="keys"):
            yield from (Key(key, verb.name.title()) for key, verb in _KEYED.items())
            yield from (Key("x", "Lift"), Key("p", "Point"), Key(":", "Type"), Key("m", "Menu"), Key("q", "Quit"))

    def on_mount(self) -> None:
        self.sitting.listeners.append(self._hear)
        self.set_interval(0.25, self._tick)
        self._look_again()

    def on_unmount(self) -> None:
        self.sitting.listeners.remove(self._hear)

    def _hear(self, event: Event, news: Sequence[str]) -> None:
        # This is called on the sitting's task, where Textual's timers do not work.
        if isinstance(event, Update):
            self._message = Text()
        self.call_later(self._take_in, event, news)

    def _take_in(self, event: Event, news: Sequence[str]) -> None:
        if self.sitting.view.round != self._round:
            self._news.clear()
        if not isinstance(event, Connection):
            self._news.extend(news)
        if isinstance(event, Signalled) and isinstance(event.gesture, React):
            self._news[-1] = f"{REACTIONS[event.gesture.picture][0]} {self._news[-1]}"
        elif isinstance(event, Signalled) and isinstance(event.gesture, Point):
            self._point_at(event.gesture.cell)
        self._look_again()

    def _point_at(self, cell: str) -> None:
        if self._pointing:
            self._pointing.stop()
        self._pointed = {cell: Mark("▶◀")}
        self._pointing = self.set_timer(_POINTING_SECONDS, self._stop_pointing)

    def _stop_pointing(self) -> None:
        self._pointed = {}
        self._look_again()

    def _tick(self) -> None:
        view = self.sitting.view
        if isinstance(view, FourShoreView) and view.clock and view.clock.running:
            self._parts["company"].update(panel.company(self.sitting))

    def _look_again(self) -> None:
        sitting, view = self.sitting, self.sitting.view
        self._shown = sitting.version
        self._show_board()
        self._parts["title"].update(text(games.title(view)))
        self._parts["connection"].update(
            text("● Connected") if sitting.connected else text(" ○ Reconnecting… ", "bold reverse")
        )
        self._parts["company"].update(panel.company(sitting))
        if (notes := panel.notes(sitting)) != self._notes:
            self._notes = notes
            self._parts["notes"].update(notes)
            self.set_class(bool(notes), "noted")
            # A long hint is read from the top, but its last stage adds only its last line.
            is_last = isinstance(view.hint, PuzzleHint) and view.hint.stage == LAST_STAGE
            (self._scroll.scroll_end if is_last else self._scroll.scroll_home)(animate=False)
        self._parts["news"].update(panel.news([*self._news][-1:] if notes else [*self._news]))
        self._show_status()
        for key in self.query(Key):
            key.display = self._is_live(key.key)
        if view.phase == "waiting" and sitting.mine:
            self.run_worker(self._fetch_play_link(), group="link", exclusive=True)

    def _show_board(self) -> None:
        view, shown = self.sitting.view, games.board_of(self.sitting.view)
        if view.round != self._round:
            self._round, self._pointed = view.round, {}
            if isinstance(self.board, ParkBoard) and self.board.holding:
                self.run_worker(self._let_go())
            self.board.remove()
            self.board = board_for(shown)
            self.query_one("#frame").mount(self.board)
            self.board.focus()
        is_beach = isinstance(view, FourShoreView)
        self.set_class(not is_beach, "park")
        self.board.can_focus = bool(self.sitting.mine)
        self.board.active = self.sitting.may_move
        self.board.show(shown, dict.fromkeys(_hinted(view), _HINTED[is_beach]) | self._pointed)  # type: ignore[arg-type]

    def _show_status(self) -> None:
        sitting, view = self.sitting, self.sitting.view
        if not sitting.connected:
            below = text("".join(sitting.waiting_acts()) or connection_lost(view), panel.TROUBLE)
        elif self._message:
            below = self._message
        elif questions := state.questions(view, sitting.mine):
            below = text(questions[0], "bold #ffd23f")
        elif view.phase == "waiting" and self._play_link:
            below = text("Send this link: ", panel.QUIET).append(printable(self._play_link), "bold #ffffff")
        else:
            below = text(
                self.board.guide if self.board.active else "" if sitting.mine else "You are watching.", panel.QUIET
            )
        self._parts["status"].update(Text("\n").join([text(state.status(view, sitting.mine), "bold"), below]))

    async def _let_go(self) -> None:
        with suppress(ShorewalkError):
            await self.sitting.mover.room.signal("hold", piece=None)

    async def _fetch_play_link(self) -> None:
        with suppress(ShorewalkError):
            self._play_link = (await self.sitting.me.room.links()).play
            self._show_status()

    def _is_live(self, key: str) -> bool:
        sitting = self.sitting
        if key in (":", "m", "q"):
            return True
        if self.board.takes(key) or (is_asked(sitting) and key not in ("y", "n")):
            return False
        if key in _KEYED:
            return _KEYED[key].is_offered(sitting)
        return bool(sitting.mine) if key == "p" else self.board.active and isinstance(self.board, ParkBoard)

    def on_key(self, event: events.Key) -> None:
        if (verb := _KEYED.get(event.key)) and verb.is_offered(self.sitting):
            self.action_order(verb.name)

    def on_order(self, order: Order) -> None:
        self.action_order(order.line)

    def on_board_changed(self, _: Board.Changed) -> None:
        self._say(Text())

    async def action_type(self) -> None:
        question = Question('Type a move or a command. "help" lists them.')
        await self.app.push_screen(question, partial(self._order, self._shown))

    def action_scroll_notes(self, pages: int) -> None:
        self._scroll.scroll_relative(y=pages * max(1, self._scroll.size.height - 1), animate=False)

    def action_order(self, line: str) -> None:
        self._order(self._shown, line)

    def _order(self, seen: int, line: str | None) -> None:
        """A dialog covers the board, so what is chosen in it goes with the view that was `seen` before it opened."""
        # In a worker, so that the screen lives on while the server is away.
        if line:
            self.run_worker(self._obey(line, seen))

    async def _obey(self, line: str, seen: int) -> None:
        try:
            verb, rest = verbs.read(self.sitting, line)
            if not await self._is_sure(verb, rest):
                return
            if verb.name == "review":
                self._say(text("Thinking it over…", panel.QUIET))
            answer = await verbs.run(self.sitting, verb, rest, seen)
        except verbs.Quit:
            self.app.exit()
        except ShorewalkError as error:
            self._say(text(f"✗ {error}", f"bold {panel.TROUBLE}"))
        else:
            if answer is not None:
                self._say(text(answer if isinstance(answer, str) else ""))
            if isinstance(answer, Sheet):
                self.app.push_screen(SheetDialog(answer), partial(self._order, seen))
            elif isinstance(answer, Replay):
                self.app.push_screen(ReplayScreen(answer))

    async def _is_sure(self, verb: Verb, rest: str) -> bool:
        if (question := verb.sure(self.sitting, rest)) is None:
            return True
        choices = [Choice("No", ""), Choice(f"Yes, {verb.name} {rest}", "yes")]
        return bool(await self.app.push_screen_wait(SheetDialog(Sheet(question.title, question.lines, choices))))

    def show_wait(self, sentence: str) -> None:
        self.call_later(self._say, text(sentence, panel.TROUBLE))

    def _say(self, message: Text) -> None:
        self._message = message
        self._show_status()
