"""The released client works against today's server, and a program that was written for it works with today's client."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from tests.support.clubs import Club
from tests.support.servers import PATIENCE

HERE = Path(__file__).parent


def path_to(code):
    return os.pathsep.join(str(code / package) for package in ("client", "protocol"))


def run_program(server, **environment):
    """Returns the file of the library that it ran with."""
    command = [sys.executable, HERE / "released_program.py", server.url]
    ran = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=PATIENCE)
    assert ran.returncode == 0, ran.stderr
    return Path(ran.stdout.strip())


def test_the_released_client_plays_both_games(server, released_code):
    assert run_program(server, PYTHONPATH=path_to(released_code)).is_relative_to(released_code)


async def test_the_released_client_of_a_club_s_member_plays_at_its_table(server, wire, released_code):
    club = await Club.of(wire, server, "Ann", "Ben")
    (table,) = await club.start("swiss")
    (ann, ben), room = await club.seated(table), table["room"]
    command = sys.executable, HERE / "released_club_member.py", server.url, ben.token
    environment = os.environ | {"PYTHONPATH": path_to(released_code)}
    program = await asyncio.create_subprocess_exec(*command, env=environment, stdout=subprocess.PIPE)
    await ann.act(room, "place", cell="a")
    await ann.view(room, lambda view: view["moves"] == ["a1", "b1"])
    await club.act("withdraw", player=ann.player)
    assert (await program.communicate())[0].split() == [b"crab", b"forfeit"]


def test_a_program_for_the_released_client_runs_with_today_s(server):
    assert run_program(server).is_relative_to(HERE.parents[1])
