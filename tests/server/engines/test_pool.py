"""The pool, with real worker processes."""

import asyncio
import pickle
import subprocess
import sys

import psutil
import pytest
from msgspec.structs import replace

from shorewalk_protocol import Refused
from shorewalk_protocol.four_shore import Position, Rules
from shorewalk_server.games.engines import processes
from shorewalk_server.games.engines.pool import PLAY_QUEUE_FACTOR, Pool
from shorewalk_server.games.four_shore.engine import ANALYSIS_SECONDS
from shorewalk_server.games.four_shore.questions import BestMove, BotMove, MoveValues
from shorewalk_server.games.walk_the_dog.questions import Draft
from shorewalk_server.runtime.documents.questions import Question
from tests.support.servers import PATIENCE, wait_for
from tests.support.wire import eventually
from tests.support.workers import frozen, has_ended, workers

TIC_TAC_TOE = Rules(".../.../...", line=3, waves=False)
ONE_WINS = "a1", "a2", "b1", "b2"
HINT, VALUES = BestMove(TIC_TAC_TOE, ONE_WINS), MoveValues(TIC_TAC_TOE, ONE_WINS)
ENDLESS = BotMove(Rules("/".join(["." * 10] * 10), line=5), (), "perfect", 10**6, "room")


@pytest.fixture
async def pool():
    pool = Pool(analysis_workers=1, queue=2)
    yield pool
    await pool.close()


def own_workers():
    """Not those of a server that other tests share."""
    return [worker for worker in workers() if worker.ppid() == psutil.Process().pid]


async def in_line(pool, question, count=1, **settings):
    tasks = [asyncio.create_task(pool.ask(question, **settings)) for _ in range(count)]
    # One turn of the loop takes each of them as far as its place in the queue.
    await asyncio.sleep(0)
    return tasks


async def test_a_worker_starts_when_it_is_needed_and_is_used_again(pool):
    assert own_workers() == []
    assert await pool.ask(HINT) == "c1"
    (worker,) = own_workers()
    with pytest.raises(Refused) as refusal:
        await pool.ask(Draft("CCC"))
    assert refusal.value.code == "bad-options"
    assert (await pool.ask(VALUES, analysis=True))["c1"].outcome == "win"
    assert own_workers() == [worker]
    assert worker.nice() == min(19, psutil.Process().nice() + 5)
    await pool.close()
    assert has_ended(worker)


async def test_a_full_queue_answers_slow_down_and_play_goes_past_it(pool):
    await pool.ask(HINT)
    with frozen(*own_workers()):
        waiting = await in_line(pool, VALUES, 3, analysis=True)
        with pytest.raises(Refused) as refusal:
            await pool.ask(VALUES, analysis=True)
        assert (refusal.value.code, refusal.value.reason) == ("slow-down", "engine-busy")
        assert refusal.value.retry_after > 0
        assert await pool.ask(HINT) == "c1"
        assert not any(task.done() for task in waiting)
    assert [values["c1"].plies for values in await asyncio.gather(*waiting)] == [1, 1, 1]
    assert (await pool.ask(VALUES, analysis=True))["c1"].plies == 1


async def test_the_queue_for_play_is_bounded_too_and_so_are_the_workers(pool):
    room_for = 1 + 2 * PLAY_QUEUE_FACTOR
    outcomes = await asyncio.gather(*(pool.ask(HINT) for _ in range(room_for + 1)), return_exceptions=True)
    assert outcomes[:-1] == ["c1"] * room_for
    assert outcomes[-1].code == "slow-down"
    assert len(own_workers()) == 2


async def test_workers_that_were_killed_while_idle_are_replaced(pool):
    await asyncio.gather(pool.ask(HINT), pool.ask(HINT))
    first, second = own_workers()
    first.kill()
    second.kill()
    assert await pool.ask(HINT) == "c1"


async def test_a_question_outlives_the_worker_that_was_thinking_about_it(pool):
    await pool.ask(HINT)
    (worker,) = own_workers()
    with frozen(worker):
        (asked,) = await in_line(pool, HINT)
        await asyncio.sleep(0)
        worker.kill()
    assert await asked == "c1"


async def test_a_question_that_ends_every_worker_is_refused_and_spoils_no_other(pool, capfd):
    with pytest.raises(Refused) as refusal:
        await pool.ask(Question())
    assert (refusal.value.code, refusal.value.reason) == ("unavailable", "engine-failed")
    assert "ModuleNotFoundError" in capfd.readouterr().err
    assert await pool.ask(HINT) == "c1"


async def test_a_stuck_worker_is_ended_and_replaced(pool, monkeypatch):
    await pool.ask(HINT)
    (worker,) = own_workers()
    with frozen(worker), monkeypatch.context() as impatient:
        impatient.setattr(processes, "TIMEOUT", 0)
        with pytest.raises(Refused) as refusal:
            await pool.ask(HINT)
        await eventually(lambda: has_ended(worker))
    assert refusal.value.code == "unavailable"
    assert await pool.ask(HINT) == "c1"


async def test_a_question_that_is_given_up_stops_its_search_and_keeps_its_worker(pool):
    await pool.ask(HINT)
    (worker,) = own_workers()
    before = worker.cpu_times().user
    (asked,) = await in_line(pool, MoveValues(ENDLESS.rules, ()), analysis=True)
    await eventually(lambda: worker.cpu_times().user > before + 0.05, "the search to begin")
    asked.cancel()
    assert (await pool.ask(VALUES, analysis=True))["c1"].plies == 1
    assert own_workers() == [worker]
    assert worker.cpu_times().user < before + ANALYSIS_SECONDS / 3


async def test_a_bot_in_an_empty_room_is_hurried_when_someone_needs_its_worker(pool):
    pool.is_attended = lambda room: False
    abandoned = [asyncio.create_task(pool.ask(replace(ENDLESS, room=room))) for room in "ab"]
    await eventually(lambda: len(own_workers()) == 2)
    async with asyncio.timeout(processes.TIMEOUT / 2):
        assert await pool.ask(HINT) == "c1"
        assert set(await asyncio.gather(*abandoned)) <= set(Position.start(ENDLESS.rules).legal)


async def test_the_answer_to_a_question_that_was_given_up_reaches_nobody_else(pool):
    await pool.ask(HINT)
    with frozen(*own_workers()):
        abandoned = await in_line(pool, VALUES, 3, analysis=True)
        for task in abandoned:
            task.cancel()
        await asyncio.wait(abandoned)
    assert await asyncio.gather(*await in_line(pool, HINT, 3, analysis=True)) == ["c1"] * 3


def test_a_worker_ends_with_its_input_even_in_the_middle_of_a_search():
    command = sys.executable, "-m", "shorewalk_server.games.engines.worker"
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        try:
            worker.stdin.write(pickle.dumps((HINT, 1)))
            worker.stdin.flush()
            assert pickle.loads(worker.stdout.read(int.from_bytes(worker.stdout.read(4)))) == "c1"
            spent = psutil.Process(worker.pid).cpu_times
            before = spent().user
            worker.stdin.write(pickle.dumps((ENDLESS, 1)))
            worker.stdin.flush()
            wait_for(lambda: spent().user > before + 0.05, "the search to begin")
            worker.stdin.close()
            assert worker.wait(PATIENCE) == 0
        finally:
            worker.kill()
