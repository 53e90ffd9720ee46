"""The front end that goes line by line, for screen readers and pipes. It never moves the cursor or uses a colour."""

import asyncio
import io
import sys
import threading
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.pushes import Update
from shorewalk_protocol.text import decode_saved, fold_to_ascii, printable

from ..room import Event
from . import verbs
from .sheets import Sheet
from .sitting import Sitting
from .verbs.verb import Answer, Verb
from .words import games, people, state
from .words.records import Replay

_LONGEST_LINE = 1 << 16
_LONGEST_SCRIPT = 1 << 24
_MOST_TYPED_AHEAD = 100
NEXT_STEP = "Press Enter for each step."


def say(lines: Iterable[str], *, error: bool = False) -> None:
    """The one way out for text, so that none of it can steer the terminal."""
    if stream := sys.stderr if error else sys.stdout:
        text = "".join(f"{printable(line)}\n" for line in lines)
        stream.write(text.encode(stream.encoding, "replace").decode(stream.encoding))
        stream.flush()


def is_typed() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def ask(question: str) -> str | None:
    say([question])
    return (_read_line(_keyboard()).strip() or None) if sys.stdin else None


def pick(sheet: Sheet) -> str | None:
    """The line of the choice whose number is typed."""
    choices = {str(number): choice for number, choice in enumerate(sheet.choices, 1)}
    say([sheet.title, *sheet.lines, *(f"{number}. {choice.label}" for number, choice in choices.items())])
    while typed := ask(f"Type a number from 1 to {len(choices)}."):
        choice = choices.get(fold_to_ascii(typed).rstrip("."))
        if choice and choice.ask is None:
            return choice.line
        if choice and choice.ask and (answer := ask(choice.ask)):
            return f"{choice.line} {answer}"
    return None


def sheet_lines(sheet: Sheet) -> list[str]:
    return [
        sheet.title if sheet.title.endswith("?") else f"{sheet.title}:",
        *(f"{purpose}: {link}" for purpose, link in sheet.links.items()),
        *sheet.lines,
        *(f"  {each.label}  (type: {each.line}{' …' * bool(each.ask)})" for each in sheet.choices if each.line),
    ]


def replay_steps(replay: Replay) -> Iterator[list[str]]:
    for number, (board, caption) in enumerate(replay.frames[replay.start :]):
        yield [caption, *(str(board).splitlines() if number else games.picture(board))]


class Plain:
    """Typed lines are tried at once. Piped ones wait until they make sense: a move for its turn."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._typed = is_typed()
        self._view = sitting.view
        self._said: list[str] = []
        self._steps: Iterator[list[str]] = iter(())
        self._refused = 0
        # The command that the next line is to confirm.
        self._unconfirmed: tuple[Verb, str] | None = None

    async def play(self, opening: Sequence[str] = ()) -> int:
        """Until the input ends, the player quits, or the room is gone. Returns how many piped lines were refused."""
        sitting = self._sitting
        self._greet(opening)
        sitting.listeners.append(self._hear)
        obeying = asyncio.create_task(self._obey_typed() if self._typed else self._obey_script())
        try:
            done, _ = await asyncio.wait([obeying, sitting.ended], return_when=asyncio.FIRST_COMPLETED)
        finally:
            sitting.listeners.remove(self._hear)
            obeying.cancel()
        for task in done:
            with suppress(verbs.Quit):
                task.result()
        return self._refused

    def _greet(self, opening: Sequence[str]) -> None:
        sitting, view = self._sitting, self._sitting.view
        roll = people.roll(view, sitting.mine, sitting.away, sitting.presence)
        here = [f"{name} ({said})" for name, said in roll.items()]
        say([f"{games.title(view)}. In the room: {', '.join(here) or 'nobody yet'}."])
        say(opening)
        say(games.picture(games.board_of(view)))
        if self._typed:
            example = "c3" if isinstance(view, FourShoreView) else "blue b5 b4"
            example = "c" if isinstance(view, FourShoreView) and view.position.rules.waves else example
            move = f'a move such as "{example}", ' if sitting.mine else ""
            say([f'Type {move}"look" for the board in words, "help" or "quit". Enter alone draws the board.'])
        self._say_what_stands(moved=True)

    def _hear(self, event: Event, news: Sequence[str]) -> None:
        say(news)
        if isinstance(event, Update):
            before, view = self._view, event.view
            self._view = view
            if view.round != before.round or (view.phase == "over" and before.phase != "over"):
                say(games.picture(games.board_of(view)))
            self._say_what_stands(moved=(view.round, games.board_of(view)) != (before.round, games.board_of(before)))

    def _say_what_stands(self, *, moved: bool) -> None:
        """Only what is new, but whose turn it is after every move."""
        sitting, view = self._sitting, self._sitting.view
        status = state.status(view, sitting.mine)
        standing = [
            *(f"Problem: {problem}" for problem in state.problems(view)),
            *(f"Hint: {sentence}" for sentence in state.hint(view)),
            status,
            *([people.score(view)] if view.phase == "over" and isinstance(view, FourShoreView) else []),
            *state.questions(view, sitting.mine),
            *filter(None, (state.lost_seat(view, player) for player in sitting.mine)),
        ]
        if moved:
            say(state.clocks(view, sitting.now()))
        say(line for line in standing if line not in self._said or (moved and line == status))
        self._said = standing

    async def _obey_script(self) -> None:
        sitting = self._sitting
        async for line in _input_lines():
            if not line.strip() or line.strip().startswith("#"):
                continue
            try:
                verb, rest = verbs.read(sitting, line)
                await sitting.until(partial(verb.ready, sitting))
                self._show(await verbs.run(sitting, verb, rest))
            except ShorewalkError as error:
                self._refused += 1
                say([str(error)], error=True)
        if not sitting.mine:
            await sitting.until_over()

    async def _obey_typed(self) -> None:
        """Each line is read as it is typed, so that it goes with the view that was then the latest.

        It waits for the line before it, except offline, where `look` and `quit` must not be held up.
        """
        sitting = self._sitting
        typed: asyncio.Queue[tuple[str, int, bool] | None] = asyncio.Queue(_MOST_TYPED_AHEAD)

        async def read() -> None:
            async for line in _input_lines():
                await typed.put((line.strip(), sitting.version, sitting.connected))
            await typed.put(None)

        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(read())
                while entry := await typed.get():
                    line, seen, was_connected = entry
                    # Offline, a line that is typed twice is more likely impatience than the next move.
                    seen = sitting.with_own_changes(seen) if was_connected else seen
                    offline = tasks.create_task(sitting.until(lambda: not sitting.connected))
                    obeying = tasks.create_task(self._obey(line, seen))
                    await asyncio.wait([obeying, offline], return_when=asyncio.FIRST_COMPLETED)
                    offline.cancel()
                raise verbs.Quit
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _obey(self, line: str, seen: int) -> None:
        if not line and (step := next(self._steps, None)):
            say(step)
            return
        unconfirmed, self._unconfirmed, self._steps = self._unconfirmed, None, iter(())
        try:
            verb, rest = verbs.read(self._sitting, line)
            if unconfirmed and verb.name in ("yes", "no"):
                is_sure = verb.name == "yes"
                self._show(await verbs.run(self._sitting, *unconfirmed, seen) if is_sure else "Nothing was changed.")
            # A typed word is seldom a slip, but this one costs more than it says.
            elif verb.name == "remove" and (question := verb.sure(self._sitting, rest)):
                self._unconfirmed = verb, rest
                say([*sheet_lines(question), "Yes or no?"])
            else:
                self._show(await verbs.run(self._sitting, verb, rest, seen))
        except ShorewalkError as error:
            say([str(error)], error=True)

    def _show(self, answer: Answer) -> None:
        if isinstance(answer, Replay):
            self._steps = replay_steps(answer)
            say([answer.title, *[NEXT_STEP] * self._typed, *next(self._steps)])
            if not self._typed:
                say(line for step in self._steps for line in step)
        elif answer is not None:
            say([answer] if isinstance(answer, str) else sheet_lines(answer))


def _keyboard() -> io.FileIO:
    # Unbuffered: a thread that still waits in a buffered read would hold its lock when Python exits.
    return io.FileIO(sys.stdin.fileno(), closefd=False)


def _read_line(source: io.FileIO) -> str:
    """Empty at the end of the input."""
    with suppress(OSError):
        return source.readline(_LONGEST_LINE).decode(sys.stdin.encoding, "replace")
    return ""


async def _input_lines() -> AsyncIterator[str]:
    if sys.stdin is None:
        return
    source = _keyboard()
    if source.seekable() and not source.isatty():
        for line in decode_saved(source.read(_LONGEST_SCRIPT) or b"").splitlines():
            yield line
        return
    while line := await _next_line(source):
        yield line


def _next_line(source: io.FileIO) -> asyncio.Future[str]:
    """On a daemon thread: nothing can interrupt the read, so nothing may wait for it at exit."""
    line: Future[str] = Future()
    line.set_running_or_notify_cancel()
    threading.Thread(target=lambda: line.set_result(_read_line(source)), daemon=True).start()
    return asyncio.wrap_future(line)
