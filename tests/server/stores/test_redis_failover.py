"""The Redis store, while its primary is replaced."""

import asyncio

import pytest

from shorewalk_server.stores.interface import Stored, Unavailable, Write
from tests.support.redis_pair import RedisPair
from tests.support.redis_server import RedisProcess
from tests.support.relay import Relay
from tests.support.servers import PATIENCE
from tests.support.wire import eventually

from .test_redis import once_back
from .test_redis_startup import as_documented_user, refusal

PATIENT = f"?socket_timeout={PATIENCE}"
FIRST, SECOND = Write("a", None, 1, b"first"), Write("a", 1, 2, b"second")


@pytest.fixture
def pair(tmp_path):
    with RedisPair(tmp_path) as running:
        yield running


async def test_a_name_that_leads_to_a_new_primary_is_followed_by_commands_and_by_the_feed(pair, listening, opened):
    async with Relay(pair.primary) as name:
        store, heard = await listening(f"redis://127.0.0.1:{name.port}{PATIENT}&replicas=0", "a")
        await (await opened(pair.url + PATIENT)).swap(FIRST)
        pair.promote()
        # Demoted, and following nobody: its connections stay open, and it has nothing more to publish.
        pair.replica.client.replicaof("127.0.0.1", name.port)
        pair.primary.client.execute_command("ACL", "SETUSER", "default", "-psync", "-sync")
        for _ in range(2):
            with pytest.raises(Unavailable, match="it is a replica"):
                await store.tick()
        name.server = pair.primary
        assert await store.swap(SECOND)
        await eventually(lambda: "missed" in heard)
        assert pair.primary.channels() == ["shorewalk:0:a"]


async def test_a_replica_that_is_behind_is_not_taken_for_lost_data(pair, opened):
    async with Relay(pair.primary) as name:
        store = await opened(f"redis://127.0.0.1:{name.port}{PATIENT}&replicas=0")
        pair.cut_replication()
        await store.swap(FIRST)
        name.server = pair.replica
        name.cut()
        for _ in range(2):
            with pytest.raises(Unavailable):
                await store.load("a")
        name.server = pair.primary
        assert await store.load("a") == Stored(1, b"first")


async def test_what_the_replica_lacks_is_not_acknowledged_read_or_shown_and_not_missed_later(pair, listening):
    writer, _ = await listening(pair.url + PATIENT)
    await writer.swap(FIRST)
    reader, heard = await listening(pair.url + PATIENT, "a")
    # After its first copy a replica writes its log anew. Until then its disk would not bring it back whole.
    rewriting = "aof_rewrite_in_progress", "aof_rewrite_scheduled"
    await eventually(lambda: not any(map(pair.replica.client.info("persistence").get, rewriting)))
    # Still connected, and with all that the reader has written, so that a bare WAIT would let the read through.
    pair.replica.freeze()
    swap = writer.swap(SECOND)
    assert await eventually(lambda: heard) == [("a", 2)]
    load = asyncio.ensure_future(reader.load("a"))
    await eventually(lambda: pair.primary.client.info("clients")["blocked_clients"] == 2 or load.done() or swap.done())
    pair.replica.kill()
    pair.primary.kill()
    for call in swap, load:
        with pytest.raises(Unavailable):
            await call

    pair.replica.start()
    pair.promote()
    pair.replica.start()
    pair.attach()
    assert await once_back(lambda: reader.load("a")) == Stored(1, b"first")
    assert await once_back(lambda: writer.swap(SECOND))


async def test_with_replicas_0_the_same_failover_loses_an_acknowledged_write_and_says_so(pair, opened):
    async with Relay(pair.primary) as name:
        store = await opened(f"redis://127.0.0.1:{name.port}{PATIENT}&replicas=0")
        pair.cut_replication()
        assert await store.swap(FIRST)
        pair.promote()
        name.server = pair.primary
        name.cut()
        with pytest.raises(Unavailable):
            await store.tick()
        with pytest.raises(Unavailable, match="lost data"):
            await store.tick()


async def test_with_no_replica_nothing_is_sent_so_clocks_stand_still_and_no_node_starts(pair, opened):
    store = await opened(pair.url)
    pair.replica.kill()
    with pytest.raises(Unavailable, match="0 of the 1 replicas"):
        await store.tick()
    before = pair.primary.contents()
    calls = store.tick(), store.swap(FIRST), refusal(pair.url)
    tick, swap, why = await asyncio.gather(*calls, return_exceptions=True)
    assert (type(tick), type(swap), pair.primary.contents()) == (Unavailable, Unavailable, before)
    assert f"127.0.0.1:{pair.primary.port}: 0 of the 1 replicas" in why and f"127.0.0.1:{pair.replica.port}: " in why


async def test_the_documented_user_can_wait_and_only_a_replica_too_many_is_warned_of(pair, opened, caplog, tmp_path):
    assert "wait" in await refusal(as_documented_user(pair.primary, "-wait") + "&replicas=1")
    url = as_documented_user(pair.primary) + "&replicas=1"
    assert await (await opened(url)).swap(FIRST)
    assert (pair.replica.client.hget("shorewalk:room:a", "document"), caplog.messages) == (b"first", [])
    with RedisProcess(tmp_path, "--replicaof", "127.0.0.1", pair.primary.port):
        await eventually(lambda: pair.primary.client.info()["connected_slaves"] == 2)
        await opened(url)
    (warning,) = caplog.messages
    assert "replicas=2" in warning
