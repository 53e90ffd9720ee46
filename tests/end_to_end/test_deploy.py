"""deploy/, and the manual's word on it."""

import asyncio
import json
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from shorewalk_server.operating.auto_backup.schedule import STOP_WAITS
from shorewalk_server.operating.commands import main
from tests.support.programs import need_program
from tests.support.servers import PATIENCE, clean_environment, free_port
from tests.support.wire import eventually, play

ROOT = Path(__file__).parents[2]


def test_deploy_and_the_manual_set_no_unknown_variable():
    files = [file for file in (ROOT / "deploy").iterdir() if file.is_file() and not file.name.startswith(".")]
    text = "".join(file.read_text() for file in (*files, *ROOT.glob("docs/*.md")))
    the_client_s = {"SHOREWALK_NAME", "SHOREWALK_SERVER", "SHOREWALK_TOKENS"}
    assert set(re.findall(r"SHOREWALK_[A-Z_]+", text)) - {option.envvar for option in main.params} == the_client_s


@pytest.mark.parametrize("recipe", ["Dockerfile", "compose.yaml", "compose.cluster.yaml", "shorewalk.service"])
async def test_no_recipe_lets_a_stranger_make_rooms(recipe, start_server, wire):
    text = (ROOT / "deploy" / recipe).read_text()
    server = start_server(env=dict(re.findall(r'^[^#\n]*(SHOREWALK_PRIVATE)[=:] ?"?(\w+)', text, re.MULTILINE)))
    assert await (await wire(server)).refused("create", game="four-shore") == ("not-allowed", "not-invited")
    assert "shorewalk-server owner" in text


@pytest.mark.parametrize("recipe", ["compose.yaml", "compose.cluster.yaml"])
def test_docker_outwaits_the_backup_at_a_stop(recipe):
    text = (ROOT / "deploy" / recipe).read_text()
    drain = sum(map(int, re.findall(r'DRAIN_SECONDS: "(\d+)"', text)))
    assert int(re.search(r"stop_grace_period: (\d+)s", text)[1]) >= drain + STOP_WAITS + 5


def test_a_server_on_sqlite_loads_neither_redis_nor_prometheus(start_server):
    imported = start_server(backups=True, env={"PYTHONPROFILEIMPORTTIME": "1"}).output
    assert "sqlite3" in imported
    assert not re.search(r"\| +(redis|prometheus_client)$", imported, re.MULTILINE)


def test_the_image_s_health_check_tells_a_server_from_none(server):
    _, *words = json.loads(re.search(r"CMD (\[.*\])", (ROOT / "deploy" / "Dockerfile").read_text())[1])
    for port, status in (server.port, 0), (free_port(), 1):
        ended = subprocess.run([sys.executable, *words], env={"SHOREWALK_PORT": str(port)}, capture_output=True)
        assert ended.returncode == status


def five_free_ports():
    while True:
        first = free_port()
        with ExitStack() as stack:
            try:
                for port in range(first, first + 5):
                    stack.enter_context(socket.create_server(("127.0.0.1", port)))
            except OSError:
                continue
        return first


@pytest.mark.long
async def test_the_local_cluster_serves_and_leaves_no_process_behind(tmp_path, wire):
    need_program("redis-server"), need_program("nginx")
    port, log = five_free_ports(), tmp_path / "log"
    command = [sys.executable, "-m", "deploy.cluster", "--port", str(port), "--folder", tmp_path / "with a space"]
    with log.open("wb") as file:
        cluster = psutil.Popen(command, cwd=ROOT, stdout=file, stderr=file, env=clean_environment())
    try:
        await eventually(lambda: "Ctrl-C" in log.read_text() or cluster.poll() is not None)
        parts = cluster.children()
        assert len(parts) == 5, log.read_text()
        ann, ben = [await wire(f"ws://127.0.0.1:{port}/ws", name) for name in ("Ann", "Ben")]
        room, _ = await ann.host("four-shore", ben)
        assert (await play(room, ann, ben, "cd"))["moves"] == ["c1", "d1"]
        await eventually(lambda: "Backed up" in log.read_text())
    finally:
        cluster.terminate()
        await asyncio.to_thread(cluster.wait, PATIENCE)
    assert not any(part.is_running() for part in parts)
    assert sorted("latest" in file.name for file in (tmp_path / "with a space" / "backups").iterdir()) == [False, True]
    assert "can lose" not in log.read_text() and "Traceback" not in log.read_text()
