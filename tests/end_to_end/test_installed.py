"""The built wheel, installed where there is no checkout."""

import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.support.puzzles import EXAMPLE
from tests.support.servers import PATIENCE, ServerProcess, clean_environment

ROOT = Path(__file__).parents[2]
PROGRAM = """
import asyncio, sys, shorewalk_client
from shorewalk_protocol.walk_the_dog import Challenge, solutions

async def main():
    async with shorewalk_client.connect(sys.argv[1], name="Ann") as ann:
        room = await ann.create("four-shore")
        await room.act("add-bot", level="perfect")
        while (view := await room.until(lambda view: room.my_turn or view.result)).phase != "over":
            await room.place(view.legal[0])
        print(view.result.winner)
        view = await room.act("switch", game="walk-the-dog")
        for piece, at in solutions(Challenge.parse(view.challenge))[0].placed.items():
            view = await room.put(piece, walker=at.walker, dog=at.dog)
        print(view.phase, shorewalk_client.__file__)

asyncio.run(main())
"""


def run(*command, **settings):
    ended = subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE * 2, env=clean_environment(), **settings
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@pytest.fixture
def wheel(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    return next(tmp_path.glob("*.whl"))


def test_the_wheel_holds_every_file_and_plays_both_games(wheel, tmp_path):
    sources = {
        file.relative_to(package.parent).as_posix()
        for package in ROOT.glob("*/shorewalk_*")
        for file in package.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources

    home = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    run(sys.executable, "-m", "pip", "--python", home / "bin" / "python", "install", "--no-deps", "--no-index", wheel)
    # The libraries are borrowed, so that no network is needed. A borrowed folder's own .pth files, and so the
    # checkout, stay off the path.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    with ServerProcess(tmp_path / "rooms.sqlite", program=home / "bin" / "shorewalk-server") as server:
        winner, phase, client = run(home / "bin" / "python", "-c", PROGRAM, server.url, cwd=tmp_path).split()
    assert (winner, phase) == ("crab", "over")
    assert Path(client).is_relative_to(home)
    assert "one solution" in run(home / "bin" / "shorewalk", "solve", EXAMPLE, cwd=tmp_path).lower()
