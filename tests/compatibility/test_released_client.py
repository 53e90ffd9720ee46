"""The released client works against today's server, and a program that was written for it works with today's client."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.servers import PATIENCE

HERE = Path(__file__).parent


def run_program(server, **environment):
    """Returns the file of the library that it ran with."""
    command = [sys.executable, HERE / "released_program.py", server.url]
    ran = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=PATIENCE)
    assert ran.returncode == 0, ran.stderr
    return Path(ran.stdout.strip())


def test_the_released_client_plays_both_games(server, released_code):
    path = os.pathsep.join(str(released_code / package) for package in ("client", "protocol"))
    assert run_program(server, PYTHONPATH=path).is_relative_to(released_code)


def test_a_program_for_the_released_client_runs_with_today_s(server):
    assert run_program(server).is_relative_to(HERE.parents[1])
