"""`make fuzz` starts from samples. One that its target no longer accepts would leave it testing only the refusal."""

import re
from pathlib import Path

import pytest

from tests.fuzz import parsers, server_input

SAMPLES = parsers.SAMPLES | server_input.SAMPLES


@pytest.mark.parametrize("target", SAMPLES, ids=lambda target: target.__name__)
def test_a_target_accepts_its_samples_and_refuses_rubbish(target):
    assert [sample for sample in SAMPLES[target] if not target(sample)] == []
    assert not target(b"\xff\x1b rubbish\r\n\r\n")


def test_make_fuzz_runs_every_target():
    listed = re.search(r"FUZZ_TARGETS \?= (.*)", (Path(__file__).parents[2] / "Makefile").read_text())
    assert set(listed[1].split()) == {target.__name__ for target in SAMPLES}


def test_a_fault_behind_the_codec_is_noticed(monkeypatch):
    monkeypatch.setattr("shorewalk_server.people.requests.clean_name", lambda name, most: name * (1 // (name != "Bob")))
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        server_input.json(b'{"type": "hello", "id": "1", "name": "Bob"}')
