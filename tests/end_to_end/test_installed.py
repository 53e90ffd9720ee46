"""The whole and the thin library, installed where there is no checkout."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.puzzles import EXAMPLE
from tests.support.servers import PATIENCE, ServerProcess, clean_environment

ROOT = Path(__file__).parents[2]
PROGRAM = """
import asyncio, sys, shorewalk_client
from shorewalk_protocol.walk_the_dog import Challenge, solutions

async def main():
    async with shorewalk_client.connect(sys.argv[1], name="Ann") as ann:
        room = await ann.create("four-shore", bot="perfect")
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


@pytest.fixture
def home(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    return tmp_path / "venv"


def packages_in(home):
    return next(home.glob("lib/*/site-packages"))


def install(home, source):
    # The libraries are borrowed, so that no network is needed. A borrowed folder's own .pth files, and so the
    # checkout, stay off the path.
    (packages_in(home) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    flags = "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"
    run(home / "bin" / "python", "-m", "pip", "install", *flags, source, cwd=home)


def all_needed_by(requirements):
    needed = (each for each in map(Requirement, requirements or ()) if not each.marker or each.marker.evaluate())
    return {name for each in needed for name in (each.name, *all_needed_by(distribution(each.name).requires))}


def test_the_wheel_holds_every_file_and_plays_both_games(wheel, home, tmp_path):
    sources = {
        file.relative_to(package.parent).as_posix()
        for package in ROOT.glob("*/shorewalk_*")
        for file in package.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources

    install(home, wheel)
    with ServerProcess(tmp_path / "rooms.sqlite", program=home / "bin" / "shorewalk-server") as server:
        winner, phase, client = run(home / "bin" / "python", "-c", PROGRAM, server.url, cwd=tmp_path).split()
    assert (winner, phase) == ("crab", "over")
    assert Path(client).is_relative_to(home)
    assert "one solution" in run(home / "bin" / "shorewalk", "solve", EXAMPLE, cwd=tmp_path).lower()


def test_the_thin_install_has_the_version_and_the_bounds_of_the_whole():
    whole, thin = (tomllib.loads((each / "pyproject.toml").read_text())["project"] for each in (ROOT, ROOT / "client"))
    assert thin["version"] == f"{whole['version']}+thin"
    assert set(thin["dependencies"]) < set(whole["dependencies"])
    for key in "name", "requires-python", "optional-dependencies":
        assert thin[key] == whole[key]


@pytest.fixture
def git_url(tmp_path):
    """Of a repository that holds the checkout as it is now."""
    copy = tmp_path / "repository"
    for name in "client", "protocol", "server":
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("web", "__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, copy)
    git = "git", "-c", "user.name=Test", "-c", "user.email=test@example.org"
    for words in ["init"], ["add", "."], ["commit", "-m", "All"]:
        run(*git, *words, cwd=copy)
    return f"git+{copy.as_uri()}"


def check_that_it_is_thin_and_plays(home, server):
    packages = packages_in(home)
    (packages / "borrowed.pth").unlink()
    (metadata,) = packages.glob("*.dist-info")
    others = all_needed_by(Distribution.at(metadata).requires)
    for file in (file for name in others for file in distribution(name).files if file.parts[0] != ".."):
        if file.locate().exists():
            (packages / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), packages / file)
    assert len(others) <= 6 and sum(file.stat().st_size for file in packages.rglob("*")) <= 15e6
    assert not [*packages.glob("shorewalk_server"), *packages.glob("shorewalk_client/bundle")]

    program = f"from shorewalk_client import bots, sync\n{PROGRAM}"
    winner, phase, client = run(home / "bin" / "python", "-c", program, server.url, cwd=home).split()
    assert (winner, phase) == ("crab", "over") and Path(client).is_relative_to(home)
    typed = subprocess.run([home / "bin" / "shorewalk", "new"], capture_output=True, text=True)
    assert typed.returncode == 1 and "install the whole" in typed.stderr


@pytest.mark.long
def test_the_thin_wheel_plays_both_games(home, server, tmp_path):
    # With no flag, `build` makes the wheel from a source archive, which must therefore hold the rules.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT / "client")
    install(home, next(tmp_path.glob("*.whl")))
    check_that_it_is_thin_and_plays(home, server)


@pytest.mark.long
def test_the_thin_install_from_git_plays_both_games_and_the_whole_replaces_it(home, server, git_url):
    install(home, f"{git_url}#subdirectory=client")
    check_that_it_is_thin_and_plays(home, server)

    install(home, git_url)
    assert len(list(packages_in(home).glob("shorewalk*.dist-info"))) == 1
    assert "one solution" in run(home / "bin" / "shorewalk", "solve", EXAMPLE, cwd=home).lower()
    assert "thin" not in run(home / "bin" / "shorewalk-server", "--version", cwd=home)
