"""Real server processes."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BIN = Path(sys.executable).parent
PATIENCE = 60


def free_port():
    """A port below the range that the system hands out, so that it stays free while its server restarts."""
    while True:
        port = 10000 + int.from_bytes(os.urandom(2)) % 22000
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port


def wait_for(condition, what="the condition"):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


def clean_environment(**more):
    return {name: value for name, value in os.environ.items() if not name.startswith("SHOREWALK_")} | more


class ServerProcess:
    """`shorewalk-server` on a port of its own, which it keeps through restarts. Use it in a `with`.

    It makes no backups, unless `backups` is set or `flags` ask for them.
    """

    def __init__(self, store, *flags, rate_limits=False, backups=False, env=None, program=BIN / "shorewalk-server"):
        self.store = store
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.ws = f"ws://127.0.0.1:{self.port}/ws"
        self.command = [str(program), "--port", str(self.port), "--store", str(store), *map(str, flags)]
        if not rate_limits:
            self.command.append("--no-rate-limits")
        if not backups and not {"--backups", "--backup-every"} & set(flags):
            self.command += ["--backup-every", "never"]
        self.process = None
        self.ready = "Ctrl-C"
        self._env = clean_environment(**(env or {}))
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115

    @property
    def output(self):
        """All that it has printed and logged, across restarts."""
        return os.pread(self._log.fileno(), 2**26, 0).decode(errors="replace")

    @property
    def owner_link(self):
        return run_command(self.store, "owner").strip()

    def start(self):
        before = len(self.output)
        self.process = subprocess.Popen(
            self.command, stdin=subprocess.DEVNULL, stdout=self._log, stderr=self._log, env=self._env
        )
        wait_for(lambda: re.search(self.ready, self.output[before:]) or self.process.poll() is not None, "the server")
        assert self.process.poll() is None, self.output
        return self

    def kill(self):
        """kill -9."""
        self.process.kill()
        self.process.wait()

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(PATIENCE)

    def restart(self):
        """kill -9, and start again. From async code: `await asyncio.to_thread(server.restart)`."""
        self.kill()
        self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, kind, *_):
        self.kill()
        output = self.output
        self._log.close()
        assert kind is not None or "Traceback" not in output, output


def run_command(store, *words, fails=False):
    """`shorewalk-server` with a subcommand. Returns its standard output, or its errors if it `fails`."""
    command = [BIN / "shorewalk-server", *words, "--store", str(store)]
    done = subprocess.run(command, input="", capture_output=True, text=True, env=clean_environment(), timeout=PATIENCE)
    assert bool(done.returncode) == fails and "Traceback" not in done.stderr, done.stderr
    return done.stderr if fails else done.stdout


def restore_over(server, backup):
    """Kill the server, restore with `overwrite`, and start it again."""
    server.kill()
    run_command(server.store, "restore", backup, "--existing", "overwrite")
    server.start()
