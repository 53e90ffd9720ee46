"""A server that could not store a move does not start."""

import os
import shutil
import subprocess

import pytest

from tests.support.programs import need_program
from tests.support.servers import BIN, PATIENCE, ServerProcess, clean_environment


def run_without_privileges(*words):
    """Root is held to a file's permissions like anyone else, once it has given up the right to override them."""
    before = [need_program("setpriv"), "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    words = [*before, BIN / "shorewalk-server", *words]
    return subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, env=clean_environment())


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    """The folder of a server that was killed, and so left every kind of file."""
    with ServerProcess(tmp_path_factory.mktemp("killed") / "rooms.sqlite") as server:
        return server.store.parent


@pytest.mark.parametrize("name", ["rooms.sqlite", "rooms.sqlite-wal", "rooms.sqlite-shm", "rooms.sqlite.lock", "."])
def test_the_server_exits_and_names_what_it_may_not_write(killed, tmp_path, name):
    folder = shutil.copytree(killed, tmp_path / "store")
    if name == ".":
        (folder / "rooms.sqlite-shm").unlink()
    before = {file: file.read_bytes() for file in folder.iterdir()}
    (folder / name).chmod(0o500)
    ran = run_without_privileges("--port", "0", "--store", folder / "rooms.sqlite")
    (folder / name).chmod(0o700)
    (said,) = ran.stderr.splitlines()
    assert ran.returncode == 1 and f"{folder / name} is read-only" in said
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_file_that_is_read_only_can_still_be_backed_up(killed, tmp_path):
    store = shutil.copytree(killed, tmp_path / "store") / "rooms.sqlite"
    store.chmod(0o400)
    assert "Saved 0 rooms" in run_without_privileges("backup", tmp_path / "backup", "--store", store).stdout
