"""Draws and proves the positions that `shorewalk grade` uses on the beach with waves."""

import gzip
import math
from functools import partial

from shorewalk_client.bots.grading import MOST_POSITIONS, SOLVED, SOLVED_SEED, draw_problems, solved_line
from shorewalk_protocol.four_shore import WAVES
from shorewalk_server.engine import analyse

problems = draw_problems(WAVES, MOST_POSITIONS, SOLVED_SEED, partial(analyse, seconds=math.inf))
SOLVED.write_bytes(gzip.compress("\n".join(map(solved_line, problems)).encode(), mtime=0))
