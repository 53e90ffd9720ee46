"""`shorewalk-server`, as the relative who hosts meets it."""

import signal
import socket
import subprocess

import click
import psutil
import pytest

from shorewalk_server.operating.commands import main
from tests.support.servers import BIN, PATIENCE, clean_environment, free_port


def failure(*flags, **variables):
    """The one line with which the server refuses to start."""
    ended = subprocess.run(
        [BIN / "shorewalk-server", *map(str, flags)],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        env=clean_environment(**variables),
    )
    assert ended.returncode == 1
    (line,) = ended.stderr.splitlines()
    return line


def test_a_taken_port_and_a_taken_store_each_get_one_line(server, tmp_path):
    assert f"Port {server.port} is taken" in failure("--store", tmp_path / "x", SHOREWALK_PORT=str(server.port))
    assert "Another Shorewalk server is using" in failure("--port", 0, SHOREWALK_STORE=str(server.store))


def test_a_place_that_cannot_be_written_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    for store in tmp_path / "file" / "rooms.sqlite", tmp_path:
        assert f"Cannot keep the rooms in {store}" in failure("--port", 0, "--store", store)


def test_every_flag_has_its_variable():
    flags = [option for option in main.params if isinstance(option, click.Option) and option.name != "version"]
    assert {option.opts[0]: option.envvar for option in flags} == {
        option.opts[0]: "SHOREWALK_" + option.opts[0][2:].upper().replace("-", "_") for option in flags
    }


def test_by_default_it_listens_on_loopback_and_keeps_rooms_in_the_data_folder(tmp_path):
    environment = clean_environment(HOME=str(tmp_path), XDG_DATA_HOME=str(tmp_path / "data"))
    command = [BIN / "shorewalk-server", "--port", str(free_port())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            assert "serving at http://127.0.0.1:" in process.stdout.readline()
            assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}
        finally:
            process.terminate()
    assert [file.parent.name for file in tmp_path.rglob("rooms.sqlite")] == ["shorewalk"]


async def test_lan_prints_a_qr_code_and_sets_the_links(start_server, player):
    # Any address of this machine can stand for the home network's.
    server = start_server("--lan", "--host", "127.0.0.1", env={"PYTHONIOENCODING": "utf-8"})
    assert f"Others open {server.url}" in server.output
    assert server.output.count("█") > 100
    assert (await (await (await player(server)).create("four-shore")).links()).play.startswith(server.url + "#")


async def test_the_public_url_sets_the_links(start_server, player):
    server = start_server(env={"SHOREWALK_PUBLIC_URL": "https://Example.com/games"})
    room = await (await player(server)).create("four-shore")
    assert (await room.links()).watch.startswith("https://example.com/games/#")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_it_stops_cleanly_with_people_who_do_not_answer_and_an_engine_at_work(start_server, wire, number):
    server = start_server()
    ann, deaf = await wire(server), await wire(server, "Ben")
    await ann.host("walk-the-dog", deaf)
    deaf.socket.transport.pause_reading()
    await ann.send("analyse", moves=[], options={"rules": "flotsam", "area": "/".join(["." * 9] * 9)})
    await ann.ok("ping")
    with socket.create_connection(("127.0.0.1", server.port)):
        server.process.send_signal(number)
        assert await ann.closed() == 1012
        assert server.process.wait(PATIENCE) == 0
    assert not server.store.with_name("rooms.sqlite-wal").exists()
