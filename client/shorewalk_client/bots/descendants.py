"""The processes that a bot starts, and those that they start, so that none outlives it."""

import ctypes
import signal
import sys
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
# A process can start another just before it is killed, so the search is repeated.
_SEARCHES = 20


def adopt_orphans() -> None:
    """On Linux, make an orphaned descendant a child of this process and not of init, so that it can still be killed."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def any_descendant_is_computing() -> bool:
    return psutil.STATUS_RUNNING in _descendants(psutil.Process()).values()


def kill_descendants(pid: int) -> None:
    """Kill all of a process's descendants, including daemons that have left its process group."""
    killed: set[psutil.Process] = set()
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for _ in range(_SEARCHES):
            if not (found := _descendants(root).keys() - killed):
                return
            killed |= found
            for process in found:
                with suppress(psutil.Error):
                    process.kill()


def _descendants(root: psutil.Process) -> dict[psutil.Process, str]:
    """Each of a process's descendants, with its status."""
    found: dict[psutil.Process, str] = {}
    for process in root.children(recursive=True):
        with suppress(psutil.Error):
            found[process] = process.status()
    return found


def ending(status: int) -> str:
    """Say how a process ended, in words that follow its name in a sentence."""
    if status >= 0:
        return f"ended its process, with exit status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"
