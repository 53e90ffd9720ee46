"""A failure that repeats shows in the log, as does its end, and neither floods it."""

import asyncio
import logging
import subprocess
import sys

from shorewalk_server import logs
from shorewalk_server.runtime import jobs
from shorewalk_server.runtime.documents import effects
from tests.server.hub.test_documents import ANN, BEN, node, settled
from tests.support.ledgers import LEDGERS, Pay, transfer


def test_a_long_outage_is_recalled_and_one_that_comes_and_goes_ends_on_the_truth(monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    outages = logs.Outages(logging.getLogger("test"))

    def lines_after(minutes, works):
        caplog.clear()
        for minute in minutes:
            with monkeypatch.context() as patch:
                patch.setattr(logs.time, "monotonic", lambda minute=minute: minute * 60)
                outages.worked("it", "Up.") if works(minute) else outages.failed("it", "Down.")
        return [each.replace(" Failures since the last such line:", "") for each in caplog.messages]

    assert lines_after(range(130), lambda minute: minute >= 125) == ["Down.", "Down. 59.", "Down. 59.", "Up. 4."]
    assert lines_after(range(130, 140), lambda minute: minute % 2) == ["Down.", "Up."]
    assert lines_after(range(140, 150), lambda _: False) == ["Down. 4."]


async def test_many_effects_that_fail_are_given_up_or_succeed_later_take_a_line_each(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "shorewalk_server")
    monkeypatch.setattr(effects, "FIRST_PAUSE", 20)
    monkeypatch.setattr(jobs, "MOST_TRIES", 3)
    tried = set()

    async def at_the_second_try(runner, effect, document, id):
        if id not in tried:
            tried.add(id)
            raise ConnectionError
        await transfer(runner, effect, document, id)

    async with node(str(tmp_path / "rooms.sqlite"), at_the_second_try) as hub:
        for to in "ledger:nobody", BEN:
            await asyncio.gather(*(hub.runner.run(LEDGERS, ANN, Pay(f"{to} {nth}", to, 1)) for nth in range(5)))
            await settled(hub)
    assert [record.levelname for record in caplog.records] == ["WARNING", "ERROR", "INFO"]


def test_the_same_error_is_written_ten_times_and_another_still_shows():
    program = """if True:
        import logging, shorewalk_server.logs
        shorewalk_server.logs.start_logging("text", "info")
        for what in ["An engine"] * 500 + ["A backup"]:
            logging.getLogger("shorewalk_server").error("%s failed.", what)
    """
    lines = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr
    *_, last_repeat, other = lines.splitlines()
    assert lines.count("An engine failed.") == 10 and "left out" in last_repeat and other.endswith("A backup failed.")
