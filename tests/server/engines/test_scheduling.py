"""The order in which the pool hands out questions, and the time that it allows them. The test plays the workers."""

import asyncio

import pytest
from msgspec.structs import replace

from shorewalk_protocol import Refused
from shorewalk_protocol.four_shore import WAVES
from shorewalk_server.games.engines.pool import PLAY_QUEUE_FACTOR, Pool
from shorewalk_server.games.engines.processes import Processes
from shorewalk_server.games.four_shore.questions import BestMove, BotMove, MoveValues
from shorewalk_server.games.walk_the_dog.questions import Draft


class Bench:
    """A pool of two workers. Nobody is in a room whose name begins with "empty". A search takes all of its time."""

    def __init__(self, patch, **limits):
        self.pool = Pool(1, 2, **limits)
        self.pool.is_attended = lambda room: not room.startswith("empty")
        self.started, self.shares, self.asked = [], [], []
        self._running, self._seconds = [], 0
        loop = asyncio.get_running_loop()
        patch.setattr(Processes, "run", lambda _, search: self._run(search))
        patch.setattr(loop, "time", lambda now=loop.time(): now + self._seconds)  # noqa: B008

    async def _run(self, search):
        self.started.append(search.question)
        self.shares.append(search._share)
        ends = self._seconds + (search.question.search_seconds * search._share or 0.001)
        self._running.append((ends, len(self.started), answered := asyncio.Event()))
        await answered.wait()
        return "a1"

    async def ask(self, *questions, address="", analysis=False):
        for question in questions:
            self.asked.append(asyncio.create_task(self.pool.ask(question, address, analysis=analysis)))
        await self._settle()
        return self.asked[-1]

    async def answer(self, count):
        for _ in range(count):
            self._running.remove(first := min(self._running))
            self._seconds = first[0]
            first[2].set()
            await self._settle()

    async def _settle(self):
        for _ in range(4):
            await asyncio.sleep(0)


@pytest.fixture
async def bench(monkeypatch, request):
    bench = Bench(monkeypatch, **getattr(request, "param", {}))
    yield bench
    for task in bench.asked:
        task.cancel()
    await asyncio.gather(*bench.asked, return_exceptions=True)
    await bench.pool.close()


def turn(room, level="perfect"):
    return BotMove(WAVES, (), level, 1.5, room)


def turns(name, count, level="perfect"):
    return [turn(f"{name} {number}", level) for number in range(count)]


@pytest.mark.parametrize(
    ("backlog", "backlog_level", "address", "newcomer"),
    [
        ("empty", "perfect", "", turn("busy", "easy")),
        ("empty", "easy", "", turn("busy", "easy")),
        ("empty", "perfect", "", turn("busy")),
        ("empty", "perfect", "", turn("empty", "easy")),
        ("empty", "perfect", "home", turn("empty")),
        ("busy", "perfect", "", turn("busy", "easy")),
        ("busy", "hard", "", turn("busy", "easy")),
        ("busy", "easy", "home", turn("busy", "easy")),
        ("busy", "perfect", "home", turn("busy")),
        ("busy", "perfect", "", Draft("")),
    ],
)
async def test_a_newcomer_passes_a_backlog_that_is_not_its_own_kind(bench, backlog, backlog_level, address, newcomer):
    await bench.ask(*turns(backlog, 400, backlog_level))
    await bench.answer(10)
    await bench.ask(newcomer, address=address)
    await bench.answer(3)
    assert newcomer in bench.started


async def test_quick_questions_get_as_much_time_as_long_ones_and_not_as_many_places(bench):
    await bench.ask(*turns("long", 6), *turns("quick", 30, "easy"))
    await bench.answer(33)
    assert set(turns("quick", 30, "easy")) <= set(bench.started)


async def test_quick_questions_do_not_wait_for_a_long_one_from_each_of_many_addresses(bench):
    for address in range(20):
        await bench.ask(turn(str(address)), address=str(address))
    await bench.ask(*turns("quick", 10, "easy"))
    await bench.answer(10)
    assert bench.started[2:] == turns("quick", 10, "easy")


async def test_perfect_bots_get_on_beside_an_endless_supply_of_quick_questions(bench):
    await bench.ask(*turns("quick", 4000, "easy"), turn("long"))
    await bench.answer(1600)
    assert turn("long") in bench.started


async def test_empty_rooms_and_analyses_get_on_however_many_people_play(bench):
    await bench.ask(*turns("busy", 100), turn("empty"))
    await bench.ask(analysis := MoveValues(WAVES, ()), analysis=True)
    await bench.answer(8)
    assert {turn("empty"), analysis} <= set(bench.started)


async def test_a_search_is_shortened_only_for_rivals_of_its_own_address_and_priority(bench):
    await bench.ask(*turns("empty", 2))
    assert bench.shares == [1, 1]
    await bench.ask(*turns("empty too", 400), *turns("class", 20), address="school")
    await bench.ask(turn("family"), address="home")
    await bench.answer(10)
    shares = dict(zip(bench.started, bench.shares, strict=True))
    assert shares[turn("family")] == 1
    assert shares[turn("class 0")] == pytest.approx(2 / 21)
    assert shares[turn("empty too 0")] < 0.01


async def test_a_room_has_one_question_waiting_and_keeps_its_place(bench):
    await bench.ask(*turns("first", 2))
    outdated = await bench.ask(turn("room"))
    moved_on = replace(turn("room"), moves=("a1",))
    repeated = await bench.ask(moved_on)
    await bench.ask(turn("last"))
    latest = await bench.ask(moved_on)
    await bench.answer(4)
    assert bench.started[2:] == [moved_on, turn("last")]
    assert latest.result() == "a1"
    assert outdated.exception().code == repeated.exception().code == "stale"


@pytest.mark.parametrize("bench", [{}, {"per_address": 1000}], indirect=True)
async def test_a_queue_full_of_hints_refuses_no_bot_and_no_quick_question(bench):
    for address in range(2 + 2 * PLAY_QUEUE_FACTOR):
        last = await bench.ask(BestMove(WAVES, ()), address=str(address))
    assert last.exception().reason == "engine-busy"
    for question in Draft(""), turn("room"):
        assert not (await bench.ask(question, address="late")).done()


@pytest.mark.parametrize("bench", [{"per_address": 20}], indirect=True)
async def test_one_address_cannot_fill_the_queue_for_the_others(bench):
    assert not (await bench.ask(*[Draft("")] * 20, address="school")).done()
    with pytest.raises(Refused) as refusal:
        await (await bench.ask(Draft(""), address="school"))
    assert (refusal.value.reason, refusal.value.retry_after) == ("too-many-questions", 1)
    assert not (await bench.ask(Draft(""), address="home")).done()
    await bench.answer(1)
    assert not (await bench.ask(Draft(""), address="school")).done()
