"""A real Redis primary and its replica, and a real Sentinel to replace the one by the other."""

import shutil
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import redis

from .redis_server import RedisProcess
from .servers import wait_for


class RedisPair:
    """Use it in a `with`. `url` names both, and so waits for the replica."""

    def __init__(self, folder):
        self.primary, self.replica = RedisProcess(folder), RedisProcess(folder)
        self.url = f"redis://127.0.0.1:{self.replica.port},127.0.0.1:{self.primary.port}/0"

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.primary)
            stack.enter_context(self.replica)
            self.attach()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *failure):
        return self._stack.__exit__(*failure)

    def attach(self):
        self.replica.client.replicaof("127.0.0.1", self.primary.port)
        self.replica.client.config_rewrite()
        wait_for(self.replicates, "the replica")

    def replicates(self):
        # WAIT is an error on a replica, which the primary may just have become.
        with suppress(redis.ConnectionError, redis.ResponseError):
            self.primary.client.publish("any-write", "")
            return self.primary.client.wait(1, 50) == 1
        return False

    def cut_replication(self):
        """The primary goes on taking writes, and the replica gets none of them."""
        self.primary.client.execute_command("ACL", "SETUSER", "default", "-psync", "-sync")
        self.primary.client.client_kill_filter(_type="replica")

    def promote(self):
        """The old primary is not told."""
        self.replica.client.replicaof("NO", "ONE")
        self.primary, self.replica = self.replica, self.primary


class Sentinel(RedisProcess):
    """Each of its failovers returns once the old primary is the new one's replica."""

    def __init__(self, folder, pair):
        super().__init__(folder, "--sentinel")
        self._pair = pair
        Path(self.configuration).write_text(
            "bind 127.0.0.1\n"
            f"sentinel monitor rooms 127.0.0.1 {pair.primary.port} 1\n"
            "sentinel down-after-milliseconds rooms 2000\n"
            "sentinel failover-timeout rooms 5000\n"
        )

    def start(self):
        super().start()
        # Its usual pace would make each failover take a quarter of a minute.
        self._ask("DEBUG", "info-period", 200, "publish-period", 100)
        return self

    def kill_primary(self):
        """It comes back with its disk, believing that it is still the primary."""
        self._fail_over(RedisProcess.kill, RedisProcess.start)

    def destroy_primary(self):
        """With writes that its replica never got. An empty Redis takes its place."""

        def destroy(old):
            self._pair.cut_replication()
            time.sleep(0.2)
            old.kill()
            shutil.rmtree(old.folder / "appendonlydir")

        self._fail_over(destroy, RedisProcess.start)

    def freeze_primary(self):
        self._fail_over(RedisProcess.freeze, RedisProcess.wake)

    def replace_live_primary(self):
        self._fail_over(lambda old: self._ask("FAILOVER", "rooms"), lambda old: None)

    def _fail_over(self, strike, bring_back):
        """Both are called with the primary that is to be replaced."""
        pair = self._pair
        self._wait_for(self._knows_the_replica, "Sentinel to see the replica")
        old = pair.primary
        strike(old)
        self._wait_for(lambda: pair.primary is not old, "the failover")
        bring_back(old)
        self._wait_for(pair.replicates, "the old primary to become a replica")

    def _wait_for(self, condition, what):
        """The pair follows Sentinel's roles. On a busy machine, Sentinel also replaces a primary that was only slow."""
        pair = self._pair

        def holds():
            if int(self._ask("GET-MASTER-ADDR-BY-NAME", "rooms")[1]) != pair.primary.port:
                pair.primary, pair.replica = pair.replica, pair.primary
            return condition()

        wait_for(holds, what)

    def _knows_the_replica(self):
        known = self._ask("REPLICAS", "rooms")
        replicas = [each if isinstance(each, dict) else dict(zip(each[::2], each[1::2], strict=True)) for each in known]
        state = [(int(each[b"port"]), each[b"flags"], each[b"master-link-status"]) for each in replicas]
        return state == [(self._pair.replica.port, b"slave", b"ok")]

    def _ask(self, *words):
        return self.client.execute_command("SENTINEL", *words)
