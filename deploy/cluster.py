"""`make cluster`: Redis, three nodes and nginx on this machine, from the configurations in this folder."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from . import local_nginx

NODES = 3
PATIENCE = 60


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--port", type=click.IntRange(1, 65531), default=8080, show_default=True, help="It takes the next 4 too.")
@click.option("--folder", type=Path, default=Path("build/cluster"), show_default=True, help="Where the rooms are kept.")
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def main(port: int, folder: Path, flags: tuple[str, ...]) -> None:
    """Any other FLAGS go to each node."""
    redis, nginx = _find("redis-server"), _find("nginx")
    nodes, redis_port = [port + number for number in range(1, NODES + 1)], port + NODES + 1
    for taken in filter(_answers, [port, *nodes, redis_port]):
        raise click.ClickException(f"Port {taken} is taken. Choose others, as in: make cluster ARGS='--port 9080'")
    url, folder = f"http://127.0.0.1:{port}/", folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.default_int_handler)

    with suppress(KeyboardInterrupt), ExitStack() as stack:
        settings = ["--port", str(redis_port), "--dir", str(folder), "--loglevel", "warning"]
        parts = [_start(stack, "Redis", redis_port, redis, str(Path(__file__).with_name("redis.conf")), *settings)]
        _wait_until_loaded(redis_port)
        server = [str(Path(sys.executable).with_name("shorewalk-server")), "--store", f"redis://127.0.0.1:{redis_port}"]
        server += ["--public-url", url, "--trusted-proxy", "127.0.0.1", "--backups", str(folder / "backups"), *flags]
        parts += [_start(stack, "A node", node, *server, "--port", str(node)) for node in nodes]
        site = local_nginx.cluster_site(port, nodes)
        parts.append(_start(stack, "nginx", port, nginx, *local_nginx.arguments(folder / "nginx", site)))
        click.echo("\n".join([f"The cluster is serving at {url}", *parts, f"Rooms are kept in {folder}"]))
        click.echo("Kill a node, and play goes on. Ctrl-C stops them all.")
        while True:
            signal.pause()


def _find(program: str) -> str:
    path = shutil.which(program, path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
    if path is None:
        raise click.ClickException(f"{program} is not installed. On Debian or Ubuntu: sudo apt install {program}")
    return path


def _start(stack: ExitStack, name: str, port: int, *command: str) -> str:
    # Each gets a session of its own. Otherwise Ctrl-C would stop Redis before the nodes have drained.
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True)
    stack.callback(_stop, process)
    deadline = time.monotonic() + PATIENCE
    while not _answers(port):
        if process.poll() is not None or time.monotonic() > deadline:
            raise click.ClickException(f"{name} did not start on port {port}.")
        time.sleep(0.05)
    return f"  {name} is on port {port}, as process {process.pid}"


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    process.send_signal(signal.SIGCONT)
    process.wait()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _wait_until_loaded(port: int) -> None:
    with socket.create_connection(("127.0.0.1", port)) as link:
        while link.send(b"PING\r\n") and link.recv(200).startswith(b"-LOADING"):
            time.sleep(0.05)


if __name__ == "__main__":
    main()
