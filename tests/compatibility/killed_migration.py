"""For each line of standard input, `STEP PLACE`: open that store in a child process, and `kill -9` it at that step.

A step is a line of Python in the migration, or an SQL statement. Prints whether the child was killed. Forking saves
importing the server anew for each step.
"""

import asyncio
import os
import signal
import sqlite3
import sys
import threading
from itertools import count

import shorewalk_server.stores.redis
import shorewalk_server.stores.sqlite
from shorewalk_server.stores import open_store

assert shorewalk_server.stores.redis and shorewalk_server.stores.sqlite


def open_until(last_step, place):
    steps = count()

    def step(*_):
        if next(steps) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(("migrations.py", "atomic_file.py")):
            return None
        if frame.f_code.co_name == "migrate" and isinstance(db := frame.f_locals.get("db"), sqlite3.Connection):
            db.set_trace_callback(step)
        step()
        return trace

    sys.settrace(trace)
    threading.settrace(trace)
    asyncio.run(open_store(place))


if __name__ == "__main__":
    for line in sys.stdin:
        last_step, place = line.rstrip("\n").split(" ", 1)
        if not os.fork():
            open_until(int(last_step), place)
            os._exit(0)
        print({-signal.SIGKILL: "killed", 0: "finished"}[os.waitstatus_to_exitcode(os.wait()[1])], flush=True)
