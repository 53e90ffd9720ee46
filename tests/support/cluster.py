"""Redis, three nodes and nginx."""

import asyncio
from contextlib import ExitStack, closing
from http.client import HTTPConnection

from .nginx import Nginx
from .redis_server import RedisProcess
from .servers import PATIENCE, ServerProcess, wait_for


class Cluster:
    """Use it in a `with`. Its `url` and `ws` are nginx's. `envs` has each node's environment."""

    def __init__(self, folder, *flags, envs=({}, {}, {})):
        self._folder, self._flags, self._envs = folder, flags, envs

    def __enter__(self):
        with ExitStack() as stack:
            users = [f"node{number}" for number in range(len(self._envs))]
            rules = [word for user in users for word in ("--user", user, "on", ">secret", "~*", "&*", "+@all")]
            self.redis = stack.enter_context(RedisProcess(self._folder, *rules))
            nginx = Nginx(self._folder)
            self.url, self.ws, self.port = nginx.url, nginx.ws, nginx.port
            flags = "--public-url", self.url, "--trusted-proxy", "127.0.0.1", *self._flags
            urls = [self.redis.patient_url.replace("//", f"//{user}:secret@") for user in users]
            self.nodes = [
                stack.enter_context(ServerProcess(url, *flags, env=env))
                for url, env in zip(urls, self._envs, strict=True)
            ]
            stack.enter_context(nginx.over(*self.nodes))
            self._stack = stack.pop_all()
        return self

    def cut_off(self, node):
        """This node alone loses Redis, and any other has it back. Returns once their health checks say so."""
        for number, each in enumerate(self.nodes):
            self.redis.client.execute_command("ACL", "SETUSER", f"node{number}", "off" if each is node else "on")
        self.redis.client.client_kill_filter(user=f"node{self.nodes.index(node)}")
        wait_for(lambda: all(_is_healthy(each) == (each is not node) for each in self.nodes), "the nodes to notice")

    def __exit__(self, *failure):
        return self._stack.__exit__(*failure)


def _is_healthy(node):
    with closing(HTTPConnection("127.0.0.1", node.port, timeout=PATIENCE)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200


async def insist(client, kind, id, **fields):
    """The reply to a bare client that sends a request again for as long as it is `unavailable`."""
    async with asyncio.timeout(PATIENCE):
        reply = await client.ask(kind, id, **fields)
        while reply.get("code") == "unavailable":
            await asyncio.sleep(0.02)
            reply = await client.ask(kind, id, **fields)
    assert reply["type"] != "error", reply
    return reply
