"""A server with `--online`, on a machine whose only tunnel programs are stand-ins."""

import json
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from .nginx import certificate
from .programs import need_program
from .servers import ServerProcess, free_port, wait_for

# For the server's own check: every name is the stand-in's proxy, so no test can reach out. Like a router, this
# remembers that it was asked for a name which did not exist yet.
NAMES = """
import pathlib, socket, sys, time
real, folder = socket.getaddrinfo, pathlib.Path(__file__).parent

def getaddrinfo(host, port, *more, **settings):
    if "trycloudflare" in str(host):
        if time.time() < float((folder / "name exists at").read_text()):
            (folder / "no such name").touch()
        if (folder / "no such name").exists():
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return real(host, port, *more, **settings) if host == "127.0.0.1" else real("127.0.0.1", {port}, *more, **settings)

socket.getaddrinfo = getaddrinfo

if "--online" in sys.orig_argv:
    from shorewalk_server.operating.tunnels import cloudflared, tailscale
    tailscale.WATCH_SECONDS = 0.5
    if not {name_after}:
        cloudflared.NAME_SECONDS = 0.5
"""
WELL = dict.fromkeys(["logged_in", "switched_on", "operator", "funnel", "network", "cloudflare", "udp"], True)
WELL |= {"slow": False, "forgotten": False, "name_after": 0}


class OnlineServer(ServerProcess):
    """It does not wait for the tunnel: use `public_url`. `state` is how the services are, as in `WELL`."""

    def __init__(self, folder, programs, *flags, backups=False, **state):
        self.folder, self.proxy_port, self._seen = folder, free_port(), 0
        self._state = WELL | {"port": self.proxy_port, "nginx": need_program("nginx")}
        self.set(**state)
        self.cert, _ = certificate(folder, "DNS:*.trycloudflare.test,DNS:laptop.tail0.ts.net.test")
        (folder / "sitecustomize.py").write_text(NAMES.format(**self._state))
        (path := folder / "bin").mkdir()
        for program in programs:
            command = sys.executable, "-S", str(Path(__file__).with_name("tunnel_programs.py")), str(folder), program
            (path / program).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
            (path / program).chmod(0o700)
        env = {"PATH": str(path), "PYTHONPATH": str(folder), "SSL_CERT_FILE": str(self.cert), "TUNNEL_NAME": "mine"}
        self.stand_ins = env
        super().__init__(folder / "rooms.sqlite", "--online", *flags, backups=backups, env=env)
        self.ready = "Opening a tunnel"

    def set(self, **state):
        self._state |= state
        (self.folder / "state.new").write_text(json.dumps(self._state))
        (self.folder / "state.new").replace(self.folder / "state.json")

    def says(self, pattern):
        """The next match in its output."""
        found = wait_for(lambda: re.compile(pattern).search(self.output, self._seen), pattern)
        self._seen = found.end()
        return found

    def public_url(self):
        return self.says(r"Others open (\S+)\n")[1]

    @property
    def calls(self):
        return (self.folder / "calls").read_text()

    @property
    def tunnel(self):
        return psutil.Process(int((self.folder / "pid").read_text()))


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
