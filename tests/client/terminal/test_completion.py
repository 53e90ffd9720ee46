"""History and completion of commands. The full screen's keys are tested with that screen."""

import os
import pty
import subprocess
import termios

from shorewalk_client.terminal.completion import completions
from tests.support.servers import BIN, PATIENCE, wait_for
from tests.support.terminal import environment


async def test_commands_and_what_they_take_are_completed(seats):
    ann = await seats.new()
    await seats.join("Aunt Bea", await ann.link())
    await ann.sees(lambda view: len(view.members) == 2)
    expected = {
        " TAKE": [" takeback"],
        "remove a": ["remove Ann", "remove Aunt Bea"],
        "remove aunt b": ["remove Aunt Bea"],
        "bot p": ["bot perfect"],
        "hints o": ["hints on", "hints off"],
        "switch four-shore --no-w": ["switch four-shore --no-waves"],
        "point f": [f"point f{row}" for row in range(1, 6)],
        "lif": [],
        "nonsense a": [],
    }
    assert {typed: completions(ann.controller, typed) for typed in expected} == expected
    park = await seats.new("Cy", "walk-the-dog", number=1)
    assert [completions(park.controller, typed) for typed in ("yel", "lift b")] == [["yellow"], ["lift blue"]]


def test_the_plain_terminal_completes_and_recalls_and_is_given_back(server):
    keys, terminal = pty.openpty()
    os.set_blocking(keys, False)
    usual, shown = termios.tcgetattr(terminal), bytearray()

    def answers(typed, words):
        def read():
            try:
                shown.extend(os.read(keys, 65536))
            except BlockingIOError:
                return words in shown

        wait_for(lambda: termios.tcgetattr(terminal) != usual, "a line to be awaited")
        os.write(keys, typed)
        wait_for(read, words)

    command = [BIN / "shorewalk", "new", "--plain", "--name=Ann", "--with=Bénédicte", "--server", server.url]
    settings = environment(TERM="xterm", LC_ALL="C.UTF-8", INPUTRC=os.devnull)
    process = subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env=settings)
    try:
        answers(b"pla\t c\r", b"played c1.")
        answers(b"\x1b[A\r", b"played c2.")
        answers(b"resi\t b\t\r", "Bénédicte (crab) resigned".encode())
        answers(b"qu\t\r", b"kept")
        assert process.wait(PATIENCE) == 0 and termios.tcgetattr(terminal) == usual
    finally:
        process.kill()
        process.wait()
        os.close(keys)
        os.close(terminal)
