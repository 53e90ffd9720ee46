"""The Redis store, when Redis or the way to it fails."""

import asyncio

import pytest

from shorewalk_server.runtime.documents.kind import Lifetime, Listing
from shorewalk_server.stores.interface import Stored, Unavailable, Write
from shorewalk_server.stores.redis.scripts import FORMAT
from tests.support.relay import Relay
from tests.support.servers import PATIENCE

LISTED = Listing(frozenset({"CODE"}), frozenset({"ann"}), Lifetime.SHORT)
# It touches every kind of key.
FIRST = Write("a", None, 1, b"first", 5, LISTED, ((1, b"one"),))
SECOND = Write(
    "a", 1, 2, b"second", None, Listing(frozenset({"NEW"}), frozenset({"ben"}), Lifetime.LONG), ((2, b"two"),)
)


async def once_back(call):
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                return await call()
            except Unavailable:
                await asyncio.sleep(0.01)


def script_calls(redis):
    counts = redis.client.info("commandstats")
    return sum(
        counts[f"cmdstat_{name}"]["calls"] - counts[f"cmdstat_{name}"]["failed_calls"] for name in ("eval", "evalsha")
    )


async def test_writes_of_many_documents_share_a_script_and_callers_share_a_connection(redis, opened):
    store = await opened(redis.patient_url)
    before = script_calls(redis)
    rooms = [str(number) for number in range(500)]
    assert all(await asyncio.gather(*(store.swap(Write(room, None, 1, room.encode())) for room in rooms)))
    assert script_calls(redis) - before == 2
    assert await asyncio.gather(*map(store.load, rooms)) == [Stored(1, room.encode()) for room in rooms]
    assert len(redis.client.client_list()) == 2


async def test_a_script_whose_reply_is_lost_is_not_run_again(redis, opened):
    async with Relay(redis) as relay:
        store = await opened(f"{relay.url.replace('http', 'redis')}0?socket_timeout={PATIENCE}")
        await store.swap(FIRST)
        before = script_calls(redis)
        relay.swallow("reply")
        swap = store.swap(SECOND)
        await relay.swallowed.wait()
        relay.cut()
        with pytest.raises(Unavailable):
            await swap
        assert await once_back(lambda: store.load("a")) == Stored(2, b"second")
        assert script_calls(redis) - before == 1


async def test_what_was_acknowledged_outlives_kill_9_and_the_store_comes_back_by_itself(redis, opened):
    store = await opened(redis.patient_url)
    await store.swap(FIRST)
    uptime = (await store.tick()).uptime
    redis.kill()
    for call in lambda: store.swap(SECOND), lambda: store.load("a"), store.tick:
        with pytest.raises(Unavailable):
            await call()
    redis.start()
    assert (await once_back(store.tick)).uptime >= uptime
    assert await store.swap(SECOND)
    assert await store.records("a", 9, 9) == [(2, b"two"), (1, b"one")]


async def test_a_silent_redis_is_given_up_and_a_late_reply_reaches_nobody_else(redis, opened):
    store = await opened(redis.url)
    await once_back(lambda: store.swap(FIRST))
    redis.freeze()
    with pytest.raises(Unavailable, match="said nothing for 2 seconds"):
        await store.load("a")
    with pytest.raises(Unavailable):
        await store.load("a")
    redis.wake()
    assert await once_back(lambda: store.load("b")) is None


async def test_a_caller_that_gives_up_leaves_its_reply_to_nobody_else(redis, opened):
    store = await opened(redis.patient_url)
    await store.swap(FIRST)
    impatient = asyncio.create_task(store.load("a"))
    await asyncio.sleep(0)
    impatient.cancel()
    assert await store.load("b") is None


async def test_scripts_that_redis_forgot_are_sent_again(redis, opened):
    store = await opened(redis.patient_url)
    await store.swap(FIRST)
    redis.client.script_flush()
    assert await store.swap(SECOND)


async def test_a_full_redis_takes_no_part_of_a_write_but_can_be_read_and_emptied(redis, opened):
    store = await opened(redis.patient_url)
    await store.swap(FIRST)
    before = redis.contents()
    redis.client.config_set("maxmemory", 1)
    for call in lambda: store.swap(SECOND), store.tick:
        with pytest.raises(Unavailable, match="maxmemory"):
            await call()
    assert redis.contents() == before
    beside = await opened(redis.patient_url, serving=False)
    assert await beside.load("a") == Stored(1, b"first")
    await store.add_time_served(None, 1)
    assert [await store.idle(Lifetime.SHORT, 1) for _ in range(2)] == [[], [("a", 1)]]
    assert await store.drop("a", 1)
    await store.tidy()
    assert redis.client.keys() == [b"shorewalk:meta"]


@pytest.mark.parametrize("key", ["codes", "players", "due-at", "idle:played", "records:a", "room:a"])
async def test_a_key_of_the_wrong_type_stops_a_write_before_it_begins(redis, opened, key):
    store = await opened(redis.patient_url)
    await store.swap(FIRST)
    redis.client.set(f"shorewalk:{key}", "someone else's")
    before = redis.contents()
    with pytest.raises(Unavailable, match="another program"):
        await store.swap(SECOND)
    assert redis.contents() == before


async def test_one_damaged_document_does_not_fail_the_writes_beside_it(redis, opened):
    store = await opened(redis.patient_url)
    redis.client.set("shorewalk:room:a", "someone else's")
    spoilt, sound = await asyncio.gather(
        store.swap(FIRST), store.swap(Write("b", None, 1, b"")), return_exceptions=True
    )
    assert isinstance(spoilt, Unavailable)
    assert sound is True


@pytest.mark.parametrize("command", ["hset", "hdel", "zadd", "zrem", "zremrangebyscore", "del"])
async def test_a_permission_that_is_withdrawn_stops_a_write_before_it_begins(redis, opened, command):
    store = await opened(redis.patient_url)
    await store.swap(FIRST)
    redis.client.execute_command("ACL", "SETUSER", "default", f"-{command}")
    before = redis.contents()
    for call in lambda: store.swap(SECOND), lambda: store.drop("a", 1), store.tick:
        with pytest.raises(Unavailable, match=f"may not run {command.upper()} "):
            await call()
    assert redis.contents() == before


async def test_a_write_counts_even_if_it_may_not_be_published(redis, opened):
    store = await opened(redis.patient_url)
    redis.client.execute_command("ACL", "SETUSER", "default", "resetchannels")
    assert await store.swap(FIRST)


async def test_a_node_stops_writing_once_a_newer_one_has_changed_the_format(redis, opened):
    store = await opened(redis.patient_url)
    await store.swap(FIRST)
    redis.client.hset("shorewalk:meta", "format", FORMAT + 1)
    before = redis.contents()
    for call in CALLS.values():
        with pytest.raises(Unavailable, match=f"format {FORMAT + 1}"):
            await call(store)
    assert redis.contents() == before


async def test_nodes_share_one_uptime_and_other_commands_leave_it_alone(redis, opened):
    nodes = [await opened(redis.patient_url) for _ in range(3)]
    ticks = [await nodes[turn % 3].tick() for turn in range(60)]
    assert [tick.uptime for tick in ticks] == sorted(tick.uptime for tick in ticks)
    assert 0 < ticks[-1].uptime - ticks[0].uptime <= ticks[-1].now - ticks[0].now

    before = redis.contents()
    assert (await (await opened(redis.patient_url, serving=False)).tick()).uptime == ticks[-1].uptime
    assert redis.contents() == before


CALLS = {
    "load": lambda store: store.load("a"),
    "find": lambda store: store.find("NEW"),
    "records": lambda store: store.records("a", 9, 9),
    "swap": lambda store: store.swap(Write("b", None, 1, b"")),
    "drop": lambda store: store.drop("a", 1),
    "tick": lambda store: store.tick(),
}


@pytest.mark.parametrize("first", CALLS)
@pytest.mark.parametrize("state", ["empty", "older"])
async def test_whichever_call_first_meets_a_redis_that_lost_data_all_calls_fail(redis, opened, caplog, state, first):
    writer, store = await opened(redis.patient_url), await opened(redis.patient_url)
    await writer.swap(FIRST)
    older = redis.contents() if state == "older" else {}
    await writer.swap(SECOND)
    await store.tick()
    redis.client.flushdb()
    for key, value in older.items():
        redis.client.restore(key, 0, value)
    before = redis.contents()
    for name in first, *CALLS:
        with pytest.raises(Unavailable, match="lost data"):
            await CALLS[name](store)
    assert redis.contents() == before

    # Another node that starts on it, and writes more than was lost, does not make it the old store again.
    newcomer = await opened(redis.patient_url)
    for room in "xyz":
        assert await newcomer.swap(Write(room, None, 1, b""))
    with pytest.raises(Unavailable, match="lost data"):
        await store.load("a")
    assert caplog.text.count("Redis has come back empty or older") == 1


async def test_the_records_of_a_restore_that_broke_off_are_never_seen_and_go_in_the_end(redis, opened):
    store = await opened(redis.patient_url)

    async def write_after_a_long_pause():
        await store.tidy()
        assert (len(redis.client.keys("shorewalk:*records:*")), await store.records("a", 9, 9)) == (1, [])
        redis.client.hincrby("shorewalk:meta", "uptime", 61_000)
        await store.tidy()
        return Write("a", None, 1, b"first", listing=LISTED)

    assert not await store.swap_with_records([((1, b"one"),), ((2, b"two"),)], write_after_a_long_pause)
    assert redis.client.keys() == [b"shorewalk:meta"]
