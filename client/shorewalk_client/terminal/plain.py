"""The front end that goes line by line, for screen readers and pipes. Its text has no colour and moves no cursor."""

import asyncio
import atexit
import io
import re
import sys
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.pushes import Update
from shorewalk_protocol.text import decode_saved, drop_invisible, fold_to_ascii, for_reading

from ..room import Event
from ..tasks import in_daemon_thread, until_one_ends
from . import commands, state, words
from .bell import Bell
from .club_moves import follow_club
from .commands.command import Answer, Command
from .commands.next_game import is_fixed
from .completion import completions
from .controller import Controller
from .dialog import Choice, Dialog
from .games import Replay, facts_of

_LONGEST_LINE = 1 << 16
_LONGEST_SCRIPT = 1 << 24
_MOST_TYPED_AHEAD = 100
NEXT_STEP = "Press Enter for each step."


def say(lines: Iterable[str], *, error: bool = False) -> None:
    """All text is printed here, with control characters removed so that no name can send escape sequences."""
    if stream := sys.stderr if error else sys.stdout:
        text = "".join(f"{for_reading(line)}\n" for line in lines)
        # An encoding that lacks the isolates would print question marks for them.
        text = text if stream.encoding.lower().startswith("utf") else drop_invisible(text)
        stream.write(text.encode(stream.encoding, "replace").decode(stream.encoding))
        stream.flush()


def ring() -> None:
    """The bell goes to the terminal, and never into a file or a pipe."""
    if stream := next((each for each in (sys.stdout, sys.stderr) if each and each.isatty()), None):
        stream.write("\a")
        stream.flush()


def is_typed() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def ask(question: str) -> str | None:
    say([question])
    return (_read_line(_keyboard()).strip() or None) if sys.stdin else None


def pick(dialog: Dialog) -> str | None:
    """The line of the choice whose number is typed."""
    choices = {str(number): choice for number, choice in enumerate(dialog.choices, 1)}
    picture, numbered = dialog.picture, (f"{number}. {choice.label}" for number, choice in choices.items())
    say([dialog.title, *(picture.in_letters() if picture else ()), *dialog.lines, *numbered])
    plays = picture and picture.plays
    while typed := ask(f"Type {'a move, or ' * bool(plays)}a number from 1 to {len(choices)}."):
        if plays and (cell := _cell_in(typed)):
            return f"{plays} {cell}"
        choice = choices.get(fold_to_ascii(typed).rstrip("."))
        if choice and choice.ask is None:
            return choice.line
        if choice and choice.ask and (answer := ask(choice.ask)):
            return f"{choice.line} {answer}"
    return None


def _cell_in(line: str) -> str | None:
    """A cell or a column, if that is all that a line holds."""
    squeezed = "".join(fold_to_ascii(line).lower().split())
    return squeezed if re.fullmatch("[a-j][0-9]*", squeezed) else None


def dialog_lines(dialog: Dialog) -> list[str]:
    return [
        dialog.title if dialog.title.endswith("?") else f"{dialog.title}:",
        *(f"{purpose}: {link}" for purpose, link in dialog.links.items()),
        *(dialog.picture.in_letters() if dialog.picture else ()),
        *dialog.lines,
        *_choice_lines(dialog.choices),
    ]


def _choice_lines(choices: Sequence[Choice]) -> list[str]:
    return [f"  {each.label}  (type: {each.line}{' …' * bool(each.ask)})" for each in choices if each.line]


def replay_steps(replay: Replay) -> Iterator[list[str]]:
    for number, (board, caption) in enumerate(replay.frames[replay.start :]):
        yield [caption, *(str(board).splitlines() if number else replay.game.picture(board))]


class Plain:
    """Plays a room line by line. A typed line is tried at once. A piped one waits, such as a move for its turn."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._typed = is_typed()
        self._view, self._room = controller.view, controller.me.room.id
        self._said: list[str] = []
        self._steps: Iterator[list[str]] = iter(())
        self._refused = 0
        # The command that the next line is to confirm.
        self._unconfirmed: tuple[Command, str] | None = None
        # While a mistake is tried again, a typed cell is appended to this command, and is not played in the room.
        self._plays: str | None = None

    async def play(self, opening: Sequence[str] = ()) -> int:
        """Until the input ends, the player quits, or the room is gone. Returns how many piped lines were refused."""
        controller = self._controller
        self._greet(opening)
        controller.listeners.append(self._on_event)
        if self._typed:
            jobs = [self._execute_typed(), Bell(controller, ring).run(), follow_club(controller)]
        else:
            jobs = [self._execute_script()]
        try:
            with suppress(commands.Quit):
                await until_one_ends(*jobs, asyncio.wait([controller.ended]))
        finally:
            controller.listeners.remove(self._on_event)
        return self._refused

    def _greet(self, opening: Sequence[str]) -> None:
        controller, game, view = self._controller, self._controller.game, self._controller.view
        roster = state.roster(view, controller.mine, controller.away, controller.presence)
        here = [f"{name} ({said})" for name, said in roster.items()]
        say([f"{controller.facts.title}. In the room: {', '.join(here) or 'nobody yet'}."])
        say(opening)
        say(game.picture(controller.facts.board))
        move = f'a move such as "{controller.facts.example_move}", ' if controller.mine else ""
        if self._typed and controller.in_club:
            say(['Type "challenge NAME", "watch NAME", "menu", "help" or "quit". Enter alone lists the tables.'])
        elif self._typed and controller.club:
            say([f'Type {move}"look" for the board in words, or "back" for the club.'])
        elif self._typed:
            say([f'Type {move}"look" for the board in words, "help" or "quit". Enter alone draws the board.'])
        self._say_state(moved=True)

    def _on_event(self, event: Event, news: Sequence[str]) -> None:
        say(news)
        if self._room != self._controller.me.room.id:
            self._view, self._room, self._said = self._controller.view, self._controller.me.room.id, []
            self._greet([])
        elif isinstance(event, Update) and self._controller.in_club:
            self._say_state(moved=False)
        elif isinstance(event, Update):
            before, view, board = self._view, event.view, self._controller.facts.board
            self._view = view
            if view.round != before.round:
                self._plays = None
            if view.round != before.round or (view.phase == "over" and before.phase != "over"):
                say(self._controller.game.picture(board))
            self._say_state(moved=view.round != before.round or board != facts_of(before).board)

    def _say_state(self, *, moved: bool) -> None:
        """Say what has not been said yet. After a move, always say whose turn it is."""
        controller, view = self._controller, self._controller.view
        status = state.status(view, controller.mine)
        standing = [
            *(f"Problem: {problem}" for problem in controller.facts.problems),
            *(f"Hint: {sentence}" for sentence in controller.facts.hint),
            status,
            *(
                words.score(view)
                if view.phase == "over" and controller.facts.is_scored and not is_fixed(controller)
                else []
            ),
            *state.questions(view, controller.mine),
            *filter(None, (state.lost_seat(view, player) for player in controller.mine)),
        ]
        if moved:
            say(state.clocks(view, controller.now()))
        say(line for line in standing if line not in self._said or (moved and line == status))
        self._said = standing

    async def _execute_script(self) -> None:
        controller = self._controller
        async for line in _input_lines():
            if not line.strip() or line.strip().startswith("#"):
                continue
            try:
                command, rest = self._read(line)
                await controller.until(partial(command.ready, controller))
                await self._show(await commands.run(controller, command, rest))
            except ShorewalkError as error:
                self._refused += 1
                say([str(error)], error=True)
        if not controller.mine:
            await controller.until_over()

    async def _execute_typed(self) -> None:
        """Each line is read as it is typed, so that it goes with the view that was then the latest.

        It waits for the line before it, except offline, where `look` and `quit` must not be held up.
        """
        controller = self._controller
        typed: asyncio.Queue[tuple[str, int, bool] | None] = asyncio.Queue(_MOST_TYPED_AHEAD)

        async def read() -> None:
            async for line in _edited_lines(controller) if _can_edit_lines() else _input_lines():
                await typed.put((line.strip(), controller.version, controller.connected))
            await typed.put(None)

        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(read())
                while entry := await typed.get():
                    line, seen, was_connected = entry
                    # Offline, a line that is typed twice is more likely impatience than the next move.
                    seen = controller.with_own_changes(seen) if was_connected else seen
                    offline = tasks.create_task(controller.until(lambda: not controller.connected))
                    executing = tasks.create_task(self._execute(line, seen))
                    await asyncio.wait([executing, offline], return_when=asyncio.FIRST_COMPLETED)
                    offline.cancel()
                raise commands.Quit
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _execute(self, line: str, seen: int) -> None:
        if not line and (step := next(self._steps, None)):
            say(step)
            return
        controller = self._controller
        unconfirmed, self._unconfirmed, self._steps = self._unconfirmed, None, iter(())
        try:
            command, rest = self._read(line)
            if unconfirmed and command.name in ("yes", "no"):
                confirmed = command.name == "yes"
                await self._show(
                    await commands.run(controller, *unconfirmed, seen) if confirmed else "Nothing was changed."
                )
            # Typed commands are not confirmed, except `remove`, which also replaces the links and drops wins.
            elif command.name == "remove" and (question := command.confirm(controller, rest)):
                self._unconfirmed = command, rest
                say([*dialog_lines(question), "Yes or no?"])
            else:
                await self._show(await commands.run(controller, command, rest, seen))
        except ShorewalkError as error:
            say([str(error)], error=True)

    def _read(self, line: str) -> tuple[Command, str]:
        plays, self._plays = self._plays, None
        cell = plays and _cell_in(line)
        return commands.read(self._controller, f"{plays} {cell}" if cell else line)

    async def _show(self, answer: Answer) -> None:
        if isinstance(answer, Replay):
            self._steps = replay_steps(answer)
            say([answer.title, *[NEXT_STEP] * self._typed, *next(self._steps)])
            if not self._typed:
                say(line for step in self._steps for line in step)
        elif isinstance(answer, str):
            say([answer])
        elif answer is not None:
            say(dialog_lines(replace(answer, choices=())))
            say([*(await answer.later() if answer.later else ()), *_choice_lines(answer.choices)])
            self._plays = answer.picture.plays if answer.picture else None
            say(["Type a move to try it. Anything else goes back to the room."] * bool(self._plays))


def _keyboard() -> io.FileIO:
    # Unbuffered: a thread that still waits in a buffered read would hold its lock when Python exits.
    return io.FileIO(sys.stdin.fileno(), closefd=False)


def _read_line(source: io.FileIO) -> str:
    """Read one line, or return an empty string at the end of the input."""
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
    while line := await in_daemon_thread(partial(_read_line, source)):
        yield line


def _can_edit_lines() -> bool:
    """Windows has no `readline`, and its console keeps a history of its own."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)) and bool(find_spec("readline"))


async def _edited_lines(controller: Controller) -> AsyncIterator[str]:
    """Yield the typed lines, with history and completion by Python's `readline`."""
    assert sys.platform != "win32" and isinstance(sys.stdin, io.TextIOWrapper)
    import readline
    import termios

    def complete(word: str, number: int) -> str | None:
        start = readline.get_begidx()
        lines = completions(controller, readline.get_line_buffer()[:start] + word)
        return lines[number][start:] if number < len(lines) else None

    def restore_terminal() -> None:
        with suppress(termios.error):
            termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)

    readline.set_completer(complete)
    readline.set_completer_delims(" ")
    # On macOS this module is built on libedit, which binds keys differently.
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
    sys.stdin.reconfigure(errors="replace")
    # The game can end while a thread waits in `input()` with echo turned off. That thread may even turn it off after
    # the `finally` below, so the terminal is restored at exit too.
    usual = termios.tcgetattr(sys.stdin)
    atexit.register(restore_terminal)
    try:
        while line := await in_daemon_thread(_read_edited):
            yield line
    finally:
        restore_terminal()


def _read_edited() -> str:
    """Read one edited line, or return an empty string at the end of the input."""
    try:
        return input() + "\n"
    except (EOFError, OSError):
        return ""
