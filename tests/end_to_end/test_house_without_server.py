"""`shorewalk new --bot`, with and without a server on this machine."""

import socket
import subprocess
import sys

import pytest

from shorewalk_client.tokens import TokenFile
from tests.support.servers import PATIENCE
from tests.support.terminal import environment

# The usual port may have somebody's real server on it.
WITH_DEFAULT_SERVER = """
import sys
from shorewalk_client.commands import main, playing
playing.DEFAULT_SERVER = sys.argv.pop(1)
main()
"""


@pytest.fixture
def nowhere():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{deaf.getsockname()[1]}/"


def new(default_server, *flags, typed="", **variables):
    command = sys.executable, "-c", WITH_DEFAULT_SERVER, default_server, "new", "--name", "Ann", *flags
    settings = {"capture_output": True, "encoding": "utf-8", "timeout": 2 * PATIENCE}
    return subprocess.run(command, input=typed, env=environment(**variables), **settings)


def test_with_no_server_the_house_plays_and_nothing_is_left_behind(nowhere, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    done = new(nowhere, "--bot", "easy", "--with", "Ben", typed="a\nb\nresign\n", TMPDIR=str(scratch))
    assert (done.returncode, done.stderr) == (0, "")
    assert "lasts only until you leave" in done.stdout and "as crab played" in done.stdout
    assert "http" not in done.stdout and done.stdout.endswith("start shorewalk-server first.\n")
    assert TokenFile().players() == [] and list(scratch.iterdir()) == []


def test_a_server_that_runs_is_used(server):
    assert "Your place is kept" in new(server.url, "--bot", "easy").stdout


@pytest.mark.parametrize("flags", [[], ["--bot", "easy", "--server", "{}"]])
def test_a_room_for_people_or_a_named_server_is_not_replaced(nowhere, flags):
    done = new(nowhere, *(flag.format(nowhere) for flag in flags))
    assert done.returncode == 1 and "no server is running there" in done.stderr
