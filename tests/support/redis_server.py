"""A real redis-server, set up by deploy/redis.conf."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from .programs import need_program
from .servers import PATIENCE, free_port, wait_for

DEPLOY = Path(__file__).parents[2] / "deploy"


class RedisProcess:
    """Keeps its port and its data through restarts. Use it in a `with`. `settings` are flags such as "--maxmemory".

    `url` has the server's own patience with a silent Redis. `patient_url` outwaits a machine that is merely busy.
    """

    def __init__(self, folder, *settings):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.patient_url = f"{self.url}?socket_timeout={PATIENCE}"
        self.folder = Path(folder) / f"redis-{self.port}"
        self.folder.mkdir(parents=True)
        # A copy, since a failover rewrites it.
        self.configuration = shutil.copy(DEPLOY / "redis.conf", self.folder)
        self.command = [need_program("redis-server"), self.configuration, "--port", self.port, *settings]
        self.client = redis.Redis("127.0.0.1", self.port, socket_timeout=PATIENCE, retry=Retry(NoBackoff(), 1))
        self.process = None

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as file:
            self.process = subprocess.Popen(list(map(str, self.command)), cwd=self.folder, stdout=file, stderr=file)
        wait_for(lambda: self.process.poll() is not None or self._answers(), "Redis")
        assert self.process.poll() is None, log.read_text()
        return self

    def _answers(self):
        with suppress(redis.ConnectionError):
            try:
                return self.client.ping()
            except redis.AuthenticationError:
                return True
        return False

    def kill(self):
        """kill -9."""
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED)

    def wake(self):
        self.process.send_signal(signal.SIGCONT)

    def contents(self):
        """Every key, with its value."""
        return {key: self.client.dump(key) for key in self.client.keys()}  # noqa: SIM118

    def channels(self):
        return sorted(channel.decode() for channel in self.client.pubsub_channels())

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.client.close()
        self.kill()
