"""News between nodes."""

import pytest

from shorewalk_server.stores.interface import Unavailable, Write, Written
from tests.support.relay import Relay
from tests.support.wire import eventually


async def test_a_node_hears_of_the_rooms_that_it_follows_and_of_no_others(redis, listening):
    writer, _ = await listening(redis.patient_url, "a")
    reader, heard = await listening(redis.patient_url, "a", "a", "gone")
    reader.feed.unfollow("gone")
    for room in "other", "gone", "a":
        await writer.swap(Write(room, None, 2**62 - 1, b""))
    writer.feed.tell("a", b"\xff\r\n")
    await writer.drop("a", 2**62 - 1)
    await eventually(lambda: len(heard) >= 3)
    assert heard == [("a", 2**62 - 1), ("a", b"\xff\r\n"), ("a", None)]
    await eventually(lambda: redis.channels() == ["shorewalk:0:a"])


async def test_a_writer_that_does_not_follow_the_room_still_tells_its_one_follower(redis, listening):
    writer, _ = await listening(redis.patient_url)
    _, heard = await listening(redis.patient_url, "a")
    await writer.swap(Write("a", None, 7, b""))
    assert await eventually(lambda: heard) == [("a", 7)]


async def test_a_change_comes_with_its_document_but_not_to_its_writer(redis, listening):
    writer, echoes = await listening(redis.patient_url, "a")
    _, heard = await listening(redis.patient_url, "a")
    await writer.swap(Write("a", None, 2**62 - 1, b""))
    await writer.swap(Write("a", 2**62 - 1, 0, b" two  spaces \xff\0\r\n"))
    writer.feed.tell("a", b"last")
    await eventually(lambda: len(heard) == 3 and echoes)
    assert (heard[1], echoes) == (("a", Written(2**62 - 1, 0, b" two  spaces \xff\0\r\n")), [("a", b"last")])


async def test_the_loss_of_a_write_that_was_only_heard_of_is_noticed_and_then_none_is_shown(redis, listening, opened):
    writer = await opened(redis.patient_url)
    await writer.swap(Write("a", None, 1, b""))
    reader, heard = await listening(redis.patient_url, "a")
    older = redis.contents()
    await writer.swap(Write("a", 1, 2, b""))
    await eventually(lambda: heard)
    for key, value in older.items():
        redis.client.restore(key, 0, value, replace=True)
    with pytest.raises(Unavailable, match="lost data"):
        await reader.load("a")
    await (await opened(redis.patient_url)).swap(Write("a", 1, 3, b""))
    assert await eventually(lambda: heard[1:]) == [("a", 3)]


async def test_a_node_that_is_alone_in_a_room_publishes_nothing(redis, listening):
    store, _ = await listening(redis.patient_url, "a")
    redis.client.config_resetstat()
    assert await store.swap(Write("a", None, 7, b""))
    assert "cmdstat_publish" not in redis.client.info("commandstats")


async def test_servers_on_two_databases_do_not_hear_each_other(redis, listening):
    store, heard = await listening(redis.patient_url, "a")
    other, _ = await listening(redis.patient_url.replace("/0", "/1"))
    await other.swap(Write("a", None, 7, b""))
    store.feed.tell("a", b"last")
    assert await eventually(lambda: heard) == [("a", b"last")]
    assert await store.load("a") is None


async def test_after_a_restart_every_room_is_followed_again_and_the_gap_is_owned_up_to(redis, listening):
    store, heard = await listening(redis.patient_url, "a", "b")
    redis.kill()
    with pytest.raises(Unavailable):
        await store.feed.follow("c")
    store.feed.unfollow("b")
    redis.start()
    await eventually(lambda: "missed" in heard)
    assert redis.channels() == ["shorewalk:0:a", "shorewalk:0:c"]


async def test_a_link_that_dies_without_a_word_is_noticed(redis, listening, opened):
    writer = await opened(redis.patient_url)
    async with Relay(redis) as relay:
        _, heard = await listening(f"{relay.url.replace('http', 'redis')}0", "a")
        relay.swallow("reply")
        await eventually(lambda: "missed" in heard)
        await writer.swap(Write("a", None, 7, b""))
        await eventually(lambda: ("a", 7) in heard)
