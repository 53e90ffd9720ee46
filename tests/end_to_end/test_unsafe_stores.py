"""No server acknowledges what its store can lose, unless it was told to."""

import asyncio
import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.cluster import insist
from tests.support.raw import fetch, until_status
from tests.support.redis_pair import RedisPair
from tests.support.redis_server import RedisProcess
from tests.support.servers import BIN, PATIENCE, clean_environment, run_command
from tests.support.wire import eventually


def run(*words):
    command = [BIN / "shorewalk-server", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=clean_environment(), timeout=PATIENCE)


def refusal(store):
    """What a server says when it does not start."""
    ended = run("--port", 0, "--backup-every", "never", "--store", store)
    assert ended.returncode == 1 and "Traceback" not in ended.stderr, ended.stderr
    return ended.stderr


def problems(store):
    return json.loads(run_command(store, "status", "--json"))["problems"]


@pytest.fixture
def stock_redis(tmp_path):
    redis = RedisProcess(tmp_path)
    Path(redis.configuration).write_text("bind 127.0.0.1\n")
    with redis:
        yield redis


@pytest.fixture
def pair(tmp_path):
    with RedisPair(tmp_path) as running:
        yield running


async def test_a_stock_redis_is_refused_with_lines_that_mend_it_for_good(stock_redis, start_server, wire):
    redis, url = stock_redis, stock_redis.patient_url
    said = refusal(url)
    assert "--unsafe-store" in said and redis.contents() == {}
    for line in re.findall(r"^  (.*)$", said, re.MULTILINE):
        redis.client.execute_command(*line.split())
    await eventually(lambda: not redis.client.info("persistence")["aof_rewrite_in_progress"])

    server = start_server(store=url)
    _, codes = await (await wire(server)).host()
    server.kill()
    redis.restart()
    await (await wire(server.start(), "Ben")).ok("join", code=codes["play"])
    assert problems(url) == []


@pytest.mark.long
async def test_a_redis_that_becomes_unsafe_gets_no_write_until_it_is_mended(tmp_path, start_server, wire):
    with RedisProcess(tmp_path) as redis:
        server = start_server(store=redis.patient_url)
        ann = await wire(server)
        _, codes = await ann.host()
        redis.client.config_set("maxmemory-policy", "allkeys-lru")
        await until_status(503, lambda: fetch(server, "/healthz"))
        before = redis.contents()
        assert await ann.refused("create", game="four-shore") == ("unavailable", "store-away")
        assert redis.contents() == before
        assert "CONFIG SET maxmemory-policy noeviction" in server.output

        redis.client.config_set("maxmemory-policy", "noeviction")
        await until_status(200, lambda: fetch(server, "/healthz"))
        ben = await wire(server, "Ben")
        await insist(ben, "join", "back", code=codes["play"])
        await insist(ben, "create", "new", game="four-shore")


@pytest.mark.long
async def test_an_unsafe_redis_can_be_read_but_is_written_only_with_the_flag(stock_redis, start_server, wire, tmp_path):
    url, file = stock_redis.patient_url, tmp_path / "rooms.backup"
    server = start_server("--unsafe-store", store=url)
    room, _ = await (await wire(server)).host()
    assert (await fetch(server, "/healthz")).status == 200
    server.kill()

    assert problems(url) == ["unsafe-store"]
    assert "can lose an acknowledged move" in run_command(url, "status")
    assert "Saved 1 room" in run_command(url, "backup", file)
    before = stock_redis.contents()
    writes = ("delete", room, "--yes"), ("restore", file, "--room", room)
    for words in writes:
        assert "CONFIG SET appendonly yes" in run_command(url, *words, fails=True)
    assert stock_redis.contents() == before
    for words, rooms in zip(writes, (0, 1), strict=True):
        assert run("--unsafe-store", *words, "--store", url).returncode == 0
        assert json.loads(run_command(url, "status", "--json"))["rooms"] == rooms


async def test_a_replica_that_comes_later_is_waited_for_unasked(tmp_path, start_server, wire):
    with RedisProcess(tmp_path) as primary:
        server = start_server(store=primary.patient_url)
        ann = await wire(server)
        with RedisProcess(tmp_path, "--replicaof", "127.0.0.1", primary.port) as replica:
            await eventually(lambda: primary.client.publish("any", "") == 0 and primary.client.wait(1, 50))
            replica.freeze()
            making = asyncio.create_task(ann.ok("create", game="four-shore"))
            await eventually(lambda: making.done() or primary.client.info("clients")["blocked_clients"])
            assert not making.done()
            replica.wake()
            assert replica.client.exists(f"shorewalk:room:{(await making)['room']}")


@pytest.mark.long
async def test_the_count_of_replicas_outlasts_them_until_a_url_sets_it_anew(pair, start_server, wire, tmp_path):
    url = pair.primary.patient_url
    start_server(store=url).kill()
    pair.replica.kill()

    said = refusal(f"{pair.primary.url}?socket_timeout=4")
    assert "0 of the 1 replicas" in said and "replicas=N" in said
    assert "Saved 0 rooms" in run_command(url, "backup", tmp_path / "rooms.backup")
    for each in f"{url}&replicas=0", url:
        server = start_server(store=each)
        await (await wire(server)).host()
        server.kill()


async def test_a_hard_link_lets_in_no_second_server_and_hides_no_room(start_server, wire, tmp_path):
    first = start_server()
    _, codes = await (await wire(first)).host()
    (tmp_path / "elsewhere").mkdir()
    (link := tmp_path / "elsewhere" / "link.sqlite").hardlink_to(first.store)
    assert "Another Shorewalk server is using" in refusal(link)
    assert "Saved 1 room" in run_command(link, "backup", tmp_path / "rooms.backup")

    # The room is only in the log, which lies beside the first name.
    first.kill()
    await (await wire(start_server(store=link), "Ben")).ok("join", code=codes["play"])
    assert "Another Shorewalk server is using" in refusal(first.store)


def test_a_file_in_use_is_refused_under_a_name_that_leads_to_neither_its_log_nor_its_lock(start_server, tmp_path):
    """As in a container that has only the file mounted."""
    server = start_server(store=tmp_path / "inside" / "rooms.sqlite")
    (link := tmp_path / "link.sqlite").hardlink_to(server.store)
    hidden = server.store.parent.rename(tmp_path / "hidden")
    assert "has a hard link" in refusal(link)
    (hidden / "rooms.sqlite").unlink()
    assert "under another name" in refusal(link)


async def test_a_file_that_is_moved_from_its_log_is_refused_until_it_is_back(start_server, wire, tmp_path):
    server = start_server()
    _, codes = await (await wire(server)).host()
    moved = server.store.rename(tmp_path / "moved.sqlite")
    assert "without its log" in refusal(moved)
    server.kill()
    assert "without its log" in refusal(moved)

    moved.rename(server.store)
    assert await asyncio.to_thread(server.start().stop) == 0
    server.store.rename(moved)
    await (await wire(start_server(store=moved), "Ben")).ok("join", code=codes["play"])
