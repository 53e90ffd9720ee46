import hashlib
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from .chaos import Fault
from .history import Broken
from .plants import PLANTS
from .trial import simulate

SEEDS = 300
REACHED = (
    "acts answered from a receipt",
    "acts played from an old view",
    "acts refused as stale",
    "amendments",
    "devices signed out",
    "effects stored",
    "flags fallen",
    "games finished",
    "house bots' moves",
    "keys redeemed",
    "leavers' receipts dropped",
    "moves in the last 10 ms",
    "puzzles solved",
    "requests sent again",
    "slow games",
    "takebacks",
    "tournaments",
)


def history_of(seed):
    lines = []
    simulate(seed, lines.append)
    return "".join(f"{line}\n" for line in lines)


def test_no_history_breaks_the_promise():
    seen = Counter()
    for seed in range(SEEDS):
        try:
            seen += simulate(seed).seen
        except Exception as error:
            error.add_note(f"See it happen: python -m tests.simulation --replay {seed}")
            raise
    assert [what for what in (*Fault, *REACHED) if seen[what] < 5] == []


def test_a_seed_gives_the_same_history_whatever_ran_before():
    first = [history_of(seed) for seed in range(15)]
    assert [history_of(seed) for seed in reversed(range(15))] == first[::-1]
    assert len(set(first)) == 15


@pytest.mark.parametrize("hash_seed", ["1", "2"])
@pytest.mark.long
def test_a_seed_gives_the_same_history_in_another_process(hash_seed):
    seeds = range(20, 40)
    replayed = subprocess.run(
        [sys.executable, "-m", "tests.simulation", *(f"--replay={seed}" for seed in seeds)],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": hash_seed},
        capture_output=True,
        check=True,
    )
    here = "".join(map(history_of, seeds)).encode()
    assert hashlib.sha256(replayed.stdout).hexdigest() == hashlib.sha256(here).hexdigest()


def failure_of(seed, faults):
    try:
        simulate(seed, only=faults)
    except Broken as broken:
        return broken.rule, str(broken)
    return None, None


@pytest.mark.parametrize("bug", PLANTS)
@pytest.mark.long
def test_a_planted_bug_is_caught_and_its_seed_replays(bug, monkeypatch):
    plant, rules, faults, seeds = PLANTS[bug]
    with monkeypatch.context() as patch:
        plant(patch)
        for seed in seeds:
            if (failure := failure_of(seed, faults))[0] in rules:
                break
        else:
            pytest.fail("no seed caught it")
        assert failure_of(seed, faults) == failure
    # With the bug pulled out, the same seed is sound.
    assert failure_of(seed, faults) == (None, None)
