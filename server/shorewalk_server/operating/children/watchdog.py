"""Run a command until it ends or this process's standard input closes, as it does when the server dies.

This file is run by its path, and imports only from the standard library.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading

_PR_SET_PDEATHSIG = 1


def _die_with_parent() -> None:
    """Have Linux kill the command if the watchdog dies, as it may along with the server."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _kill_when_input_closes(child: subprocess.Popen[bytes]) -> None:
    os.read(0, 1)
    if sys.platform == "win32":
        child.kill()
    else:
        # Kill the whole group, since the command may be a script that has started the real program.
        os.killpg(0, signal.SIGKILL)


def main() -> None:
    before = _die_with_parent if sys.platform == "linux" else None
    try:
        child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=1, stderr=1, preexec_fn=before)
    except OSError as error:
        sys.exit(f"Cannot run {sys.argv[1]}: {error.strerror}")
    threading.Thread(target=_kill_when_input_closes, args=[child], daemon=True).start()
    os._exit(child.wait() != 0)


if __name__ == "__main__":
    main()
