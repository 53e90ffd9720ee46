"""`make windows`: the server and the client on Windows' own build of Python, under Wine."""

import json
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.programs import need_program
from tests.support.servers import PATIENCE, ServerProcess, clean_environment, wait_for

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build" / "windows"
PYTHON = BUILD / "python" / "python.exe"
CLIENT = "-c", "from shorewalk_client.commands import main; main()"
# Under Wine 8, Python cannot start with a file as a standard stream.
THROUGH_PIPES = "bash", "-c", 'exec wine "$@" < <(:) > >(cat) 2>&1', "bash"
GAME = """
import asyncio, sys, shorewalk_client

async def main():
    async with shorewalk_client.connect(sys.argv[1], name="Zoë") as client:
        room = await client.create("four-shore")
        await room.act("add-bot", level="perfect")
        played = []
        while (view := await room.until(lambda view: room.my_turn or view.result)).phase != "over":
            played.append(view.legal[0])
            await room.place(played[-1])
            if len(played) == 2:
                print("half-way", flush=True)
                await asyncio.to_thread(input)
        print(sys.platform, view.result.winner, list(view.moves[::2]) == played)

asyncio.run(main())
"""
# Wine cannot be made to fail an accept, so this stands in for a client that resets its connection early.
FAILING_ACCEPT = """
import asyncio, itertools
real, calls = asyncio.IocpProactor.accept, itertools.count()

def accept(self, listener):
    if next(calls) % 2:
        raise OSError(22, "The specified network name is no longer available", None, 64)
    return real(self, listener)

asyncio.IocpProactor.accept = accept
import shorewalk_server.__main__
"""


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def env():
    assert PYTHON.exists(), "run: make windows"
    paths = [BUILD / "libraries", ROOT / "protocol", ROOT / "server", ROOT / "client"]
    env = clean_environment(
        WINEPREFIX=str(BUILD / "wine"),
        WINEDEBUG="-all",
        LC_ALL="C.UTF-8",
        WINEPATH=on_windows(BUILD / "python" / "Library" / "bin"),
        PYTHONPATH=";".join(map(on_windows, paths)),
        PYTHONPYCACHEPREFIX=on_windows(BUILD / "cache"),
    )
    # Wine's own services start here. Started by a later command, they would keep its pipes open.
    (BUILD / "wine").mkdir(exist_ok=True)
    subprocess.run([need_program("wineserver"), "--persistent"], env=env, check=True)
    subprocess.run([need_program("wine"), "winecfg", "/v", "win10"], env=env, check=True)
    yield env
    subprocess.run(["wineserver", "--kill"], env=env)


def wine(env, *command, status=0):
    ended = subprocess.run(["wine", *command], env=env, input=b"", capture_output=True, timeout=PATIENCE * 2)
    said = (ended.stdout + ended.stderr).decode(errors="replace")
    assert ended.returncode == status, said
    return said


def server_on(env, folder, *flags, start=("-m", "shorewalk_server")):
    server = ServerProcess(on_windows(folder / "Zoë's rooms.sqlite"), *flags, env=env)
    server.command[:1] = *THROUGH_PIPES, str(PYTHON), *start
    return server


def test_a_game_against_a_house_bot_outlives_a_hard_kill(env, tmp_path):
    with server_on(env, tmp_path, "--backup-every", "1d", "--lan") as server:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(["wine", PYTHON, "-c", GAME, server.url], env=env, text=True, **pipes) as game:
            try:
                assert game.stdout.readline() == "half-way\n"
                wait_for(lambda: "acked up" in server.output or "ERROR" in server.output, "a backup")
                server.restart()
                assert game.communicate("\n", PATIENCE)[0].split() == ["win32", "crab", "True"]
            finally:
                game.kill()
        [backup] = (tmp_path / "backups").iterdir()
        assert "is sound" in wine(env, PYTHON, "-m", "shorewalk_server", "restore", "--check-only", on_windows(backup))
        assert "is taken" in wine(env, *server.command[len(THROUGH_PIPES) :], status=1)


def test_the_port_stays_open_after_a_failed_accept(env, tmp_path):
    with server_on(env, tmp_path, start=("-c", FAILING_ACCEPT)) as server:
        assert "Players can play here." in wine(env, PYTHON, *CLIENT, "check", "--timeout", "60", server.url)


def test_a_child_ends_with_a_server_that_is_killed(env):
    child = "import os, socket, sys, time; link = socket.create_connection(('127.0.0.1', sys.argv[1])); time.sleep(300)"
    parent = """
import asyncio, os, sys
from shorewalk_server.operating.children.process import child_process

async def main():
    async with child_process([sys.executable, "-c", *sys.argv[1:]], os.environ) as output:
        print(await output.read())

asyncio.run(main())
"""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(PATIENCE)
        command = ["wine", PYTHON, "-c", parent, child, str(listening.getsockname()[1])]
        server = subprocess.Popen(
            command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        with server, listening.accept()[0] as link, suppress(ConnectionResetError):
            server.kill()
            link.settimeout(PATIENCE)
            assert link.recv(1) == b""


def test_cmd_reads_back_what_the_client_tells_people_to_type(env, tmp_path):
    words = ["Ann", "Mary Jo", "O'Neil & Co", 'the "Crab"', "back\\", "https://example.org/games/#7KMC-49XT-HW2R"]
    quote = "import sys; from shorewalk_client.terminal.words import shell_word; print(*map(shell_word, sys.argv[1:]))"
    show = '-c "import json, sys; print(json.dumps(sys.argv[1:]))"'
    (tmp_path / "typed.cmd").write_text(f'@"{on_windows(PYTHON)}" {show} {wine(env, PYTHON, "-c", quote, *words)}')
    assert json.loads(wine(env, "cmd", "/c", on_windows(tmp_path / "typed.cmd"))) == words


def test_the_file_for_log_in_starts_the_server(env, tmp_path):
    server = server_on(env, tmp_path)
    store = tmp_path / "100% R&D" / "rooms.sqlite"
    flags = "--port", str(server.port), "--store", on_windows(store)
    said = wine(env, PYTHON, "-m", "shorewalk_server", "autostart", *flags)
    server.command = [*THROUGH_PIPES, "cmd", "/c", said.splitlines()[0].removeprefix("Wrote ")]
    with server:
        assert store.exists()
    assert "Removed" in wine(env, PYTHON, "-m", "shorewalk_server", "autostart", "--remove")
