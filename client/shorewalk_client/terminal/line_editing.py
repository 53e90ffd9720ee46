"""History and completion for lines that are typed in the plain terminal, by Python's `readline`."""

import atexit
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec


def can_edit_lines() -> bool:
    """Windows has no `readline`, and its console keeps a history of its own."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)) and bool(find_spec("readline"))


@contextmanager
def edited_lines(completions: Callable[[str], list[str]]) -> Iterator[Callable[[], str]]:
    """Gives a function that waits for a line. That is empty at the end of the input."""
    assert sys.platform != "win32" and isinstance(sys.stdin, io.TextIOWrapper)
    import readline
    import termios

    def complete(word: str, number: int) -> str | None:
        start = readline.get_begidx()
        lines = completions(readline.get_line_buffer()[:start] + word)
        return lines[number][start:] if number < len(lines) else None

    def restore_terminal() -> None:
        with suppress(termios.error):
            termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)

    readline.set_completer(complete)
    readline.set_completer_delims(" ")
    # macOS has another library behind this module.
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
    sys.stdin.reconfigure(errors="replace")
    # A game ends while a thread waits for the next line, with echo turned off. It may only be starting to wait.
    usual = termios.tcgetattr(sys.stdin)
    atexit.register(restore_terminal)
    try:
        yield _read
    finally:
        restore_terminal()


def _read() -> str:
    try:
        return input() + "\n"
    except (EOFError, OSError):
        return ""
