"""A kind of document that the server has never heard of, and its effects, on both real stores."""

import asyncio
from contextlib import asynccontextmanager
from itertools import pairwise

import pytest

from shorewalk_protocol import Refused
from shorewalk_server.hub import Hub, Settings
from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.runtime import jobs, runner
from shorewalk_server.runtime.documents import effects
from shorewalk_server.runtime.jobs import Read
from shorewalk_server.stores import open_store
from tests.support.hubs import in_memory
from tests.support.ledgers import LEDGERS, WITH_LEDGERS, Open, Pay, Transfer, transfer
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE
from tests.support.wire import eventually

ANN, BEN, CY = (f"ledger:{name}" for name in ("ann", "ben", "cy"))


@pytest.fixture(params=["sqlite", "redis"])
def place(request, tmp_path, monkeypatch):
    monkeypatch.setattr(effects, "FIRST_PAUSE", 20)
    if request.param == "sqlite":
        yield str(tmp_path / "rooms.sqlite")
    else:
        with RedisProcess(tmp_path) as running:
            yield running.patient_url


@asynccontextmanager
async def node(place, handler=transfer):
    store = await open_store(place)
    hub = Hub(store, None, Settings(**WITH_LEDGERS | {"effect_handlers": {Transfer: handler}}))
    await hub.start()
    try:
        for id in ANN, BEN, CY:
            await hub.runner.run(LEDGERS, id, Open(id, "family", 10))
        yield hub
    finally:
        await hub.stop()
        await store.close()


async def until(hub, id, wanted):
    async with asyncio.timeout(PATIENCE):
        while not wanted(snapshot := await hub.runner.run(LEDGERS, id, Read())):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return snapshot


async def settled(hub):
    """The balances, once Ann's ledger has no effect left."""
    assert (await until(hub, ANN, lambda snapshot: not snapshot.effects)).due_at is None
    return [(await hub.runner.read(LEDGERS, id)).balance for id in (ANN, BEN, CY)]


async def never_ends(runner, effect, document, id):
    await asyncio.Event().wait()


async def test_a_kind_gets_indexes_records_and_due_work(place):
    async with node(place) as hub:
        await hub.runner.run(LEDGERS, "ledger:brief", Open("ledger:brief", "guest", 0, closes_in=50))
        await hub.runner.run(LEDGERS, ANN, Pay("gift", BEN, 3))
        assert await settled(hub) == [7, 13, 10]
        assert await hub.store.find(f"account:{BEN}") == BEN
        assert await hub.store.tagged("owner:family", "", 10) == [ANN, BEN, CY]
        assert [number for number, _ in await hub.store.records(BEN, 9, 9)] == [1]
        assert (await until(hub, "ledger:brief", lambda snapshot: snapshot.value.closed)).due_at is None
        await eventually(lambda: not in_memory(hub), "the documents to leave memory")


async def test_an_id_reaches_no_document_of_another_kind(place):
    async with node(place) as hub:
        with pytest.raises(Refused, match="not the id of a room"):
            await hub.runner.read(ROOMS, ANN)
        assert not hub.runner.unreadable


async def test_an_effect_outlives_the_node_that_stored_it(place):
    async with node(place, never_ends) as hub:
        assert (await hub.runner.run(LEDGERS, ANN, Pay("gift", BEN, 3))).effects
    async with node(place) as hub:
        assert await settled(hub) == [7, 13, 10]


async def test_an_effect_keeps_its_id_through_its_tries_so_a_repeat_is_harmless(place):
    ids = []

    async def fails_after_its_work(runner, effect, document, id):
        ids.append(id)
        await transfer(runner, effect, document, id)
        if len(ids) < 3:
            raise OSError("the answer was lost")

    async with node(place, fails_after_its_work) as hub:
        await hub.runner.run(LEDGERS, ANN, Pay("gift", BEN, 3))
        assert await settled(hub) == [7, 13, 10]
    assert len(ids) >= 3 and len(set(ids)) == 1


async def test_an_effect_that_hangs_holds_up_no_other_and_no_command(place):
    async def hangs_for_ben(runner, effect, document, id):
        await (never_ends if effect.to == BEN else transfer)(runner, effect, document, id)

    async with node(place, hangs_for_ben) as hub:
        for number, to in enumerate([BEN, CY, CY]):
            await hub.runner.run(LEDGERS, ANN, Pay(str(number), to, 1))
        await until(hub, CY, lambda snapshot: snapshot.value.balance == 12)
        await until(hub, ANN, lambda snapshot: len(snapshot.effects) == 1)


async def test_an_effect_that_keeps_failing_is_given_up_with_a_line_in_the_log(place, monkeypatch, caplog):
    monkeypatch.setattr(jobs, "MOST_TRIES", 3)
    async with node(place) as hub:
        await hub.runner.run(LEDGERS, ANN, Pay("gift", "ledger:nobody", 3))
        assert await settled(hub) == [7, 10, 10]
    assert [record.levelname for record in caplog.records] == ["WARNING", "ERROR"]
    assert "Gave up" in caplog.text and "(transfer) after 3 tries" in caplog.text


async def test_a_document_holds_only_so_many_effects(place, monkeypatch):
    monkeypatch.setattr(runner, "MOST_PENDING", 2)
    async with node(place, never_ends) as hub:
        for id in "ab":
            await hub.runner.run(LEDGERS, ANN, Pay(id, BEN, 1))
        with pytest.raises(Refused) as refusal:
            await hub.runner.run(LEDGERS, ANN, Pay("c", BEN, 1))
        assert (refusal.value.code, (await hub.runner.read(LEDGERS, ANN)).balance) == ("slow-down", 8)


def test_tries_come_every_two_minutes_or_sooner_for_an_hour_and_go_on_for_a_day():
    (effect,), times = effects.first_tries((Transfer(BEN, 1),), "cause", 0), [0]
    while effect.tries < effects.MOST_TRIES:
        times.append(effect.retry_at)
        effect = effects.next_try(effect, effect.retry_at)
    assert max(later - time for time, later in pairwise(times) if time < 3_600_000) == 120_000
    assert 24 < times[-1] / 3_600_000 < 26
