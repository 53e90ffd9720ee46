"""Which Redis a node accepts, how it says to mend one, and that no message holds the password."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest

from shorewalk_server.runtime.documents.kind import Lifetime, Listing
from shorewalk_server.stores import open_store, shown_place
from shorewalk_server.stores.interface import CannotOpen, Write
from tests.support.nginx import certificate
from tests.support.redis_server import RedisProcess
from tests.support.servers import free_port

from .test_every_store import given, listed_as

DOC = (Path(__file__).parents[3] / "docs" / "cluster.md").read_text()
PASSWORD = "hunter2/p@ss#?"


async def refusal(place, **settings):
    with pytest.raises(CannotOpen) as refused:
        await open_store(place, **settings)
    assert "hunter2" not in str(refused.value)
    assert "\n" not in str(refused.value)
    return str(refused.value)


async def mending_lines(place):
    with pytest.raises(CannotOpen, match="can lose acknowledged moves") as refused:
        await open_store(place)
    assert "hunter2" not in str(refused.value)
    return re.findall(r"^  (.*)$", str(refused.value), re.MULTILINE)


def as_documented_user(redis, *changes):
    rules = re.search(r"^user shorewalk (.*)$", DOC, re.MULTILINE)[1].replace("PASSWORD", PASSWORD).split()
    redis.client.execute_command("ACL", "SETUSER", "shorewalk", *rules, *changes)
    return redis.patient_url.replace("//", f"//shorewalk:{quote(PASSWORD, safe='')}@")


async def test_the_documented_user_can_do_everything_and_is_warned_of_nothing(redis, opened, caplog):
    url = as_documented_user(redis).replace("/0?", "/3?")
    store = await opened(url)
    await store.feed.follow("a")
    listed = Listing(frozenset({"CODE"}), frozenset({"ann"}), Lifetime.SHORT)
    assert await store.swap(Write("a", None, 1, b"", 5, listed, ((1, b"one"),)))
    assert await store.swap(Write("a", 1, 2, b"", None, listed, (), True))
    assert await store.find("CODE") == "a"
    assert (await store.ids("", 9), (await store.load("a")).revision) == (["a"], 2)
    assert await store.swap_with_records([tuple((n, b"") for n in range(1500))], given(Write("a", 2, 3, b"")))
    assert (await store.records("a", 1, 9), await store.add_time_served(None, 1)) == ([(0, b"")], 1)
    assert await listed_as(store, Lifetime.SHORT) == ["a"] and await store.size() > 0
    assert await store.drop("a", 3)
    await store.tidy()
    await opened(url)
    denied = {entry["object"] for entry in redis.client.acl_log()}
    assert {command for command in denied if not command.startswith("client")} == set()
    assert caplog.messages == []
    assert shown_place(url) == f"redis://127.0.0.1:{redis.port}/3"


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("resetchannels", "&shorewalk:*"),
        ("-subscribe", "+subscribe"),
        ("-zadd", "ZADD"),
        ("-eval", "eval"),
        ("-zrange", "zrange"),
    ],
)
async def test_a_user_who_lacks_something_is_refused_at_the_start(redis, change, named):
    assert named in await refusal(as_documented_user(redis, change))
    assert redis.contents() == {}


@pytest.mark.parametrize(
    ("setting", "unsafe", "safe"),
    [
        ("appendonly", "no", "yes"),
        ("appendfsync", "everysec", "always"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
        ("maxmemory-policy", "allkeys-lru", "noeviction"),
    ],
)
async def test_each_setting_that_can_lose_a_move_is_refused_unless_asked(redis, opened, caplog, setting, unsafe, safe):
    redis.client.config_set(setting, unsafe)
    assert await mending_lines(redis.patient_url) == [f"CONFIG SET {setting} {safe}", "CONFIG REWRITE"]
    assert redis.contents() == {}
    assert await (await opened(redis.patient_url, unsafe=True)).is_unsafe()
    (warning,) = caplog.messages
    assert "can lose acknowledged moves" in warning


@pytest.mark.parametrize("hidden", ["-config", "-info"])
async def test_a_redis_that_hides_its_settings_is_refused_unless_asked(redis, opened, hidden):
    url = as_documented_user(redis, hidden)
    lines = await mending_lines(url)
    store = await opened(url, unsafe=True)
    assert await store.swap(Write("a", None, 1, b"")) and await store.is_unsafe()
    for line in lines:
        redis.client.execute_command(*line.split())
    assert not await (await opened(url)).is_unsafe()


async def test_a_replica_is_refused(redis, tmp_path):
    with RedisProcess(tmp_path, "--replicaof", "127.0.0.1", redis.port) as replica:
        assert "is a replica" in await refusal(replica.patient_url)


async def test_redis_cluster_is_refused(tmp_path):
    with RedisProcess(tmp_path, "--cluster-enabled", "yes", "--cluster-port", free_port()) as redis:
        assert "cluster mode" in await refusal(redis.patient_url)


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("SET shorewalk:meta theirs", "another program's data"),
        ("HSET shorewalk:meta owner someone", "another program's data"),
        ("LPUSH shorewalk:queue job", "another program's data"),
        ("HSET shorewalk:meta format 99", "newer Shorewalk (format 99"),
    ],
)
async def test_a_database_that_is_not_ours_is_refused_by_name_and_left_as_it_is(redis, command, named):
    redis.client.execute_command(*command.split())
    before = redis.contents()
    why = await refusal(redis.patient_url)
    assert named in why and redis.url in why
    assert redis.contents() == before


async def test_other_keys_beside_ours_are_no_obstacle(redis, opened):
    redis.client.mset({f"shop:{number}": number for number in range(3000)})
    assert "There is no store" in await refusal(redis.patient_url, serving=False)
    await opened(redis.patient_url)
    assert redis.client.dbsize() == 3001


async def test_a_wrong_or_missing_password_is_named(redis):
    assert "password" in await refusal(redis.patient_url.replace("//", "//:hunter2@"))
    redis.client.config_set("requirepass", "right")
    assert "password" in await refusal(redis.patient_url.replace("//", "//:hunter2@"))
    assert "Authentication required" in await refusal(redis.patient_url)


async def test_a_redis_that_quotes_the_password_back_is_not_quoted(tmp_path):
    with RedisProcess(tmp_path, "--rename-command", "AUTH", "") as redis:
        assert "unknown command" in await refusal(redis.patient_url.replace("//", "//:hunter2@"))


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("redis://:hunter2@127.0.0.1:{port}", "Cannot keep the rooms in redis://127.0.0.1:"),
        (" REDIS://127.0.0.1:{port}?password=hunter2\n", "Cannot keep the rooms in redis://127.0.0.1:"),
        ("redis://:hunter2/x@127.0.0.1:{port}", "%2F"),
        ("redis://:hunter2#x@127.0.0.1:{port}", "%23"),
        ("redis://127.0.0.1:{port}/hunter2@127.0.0.1", "%2F"),
        ("redis://127.0.0.1:{port}/rooms", "cannot be read"),
        ("redis://127.0.0.1:{port}?hunter2=1", "only these options"),
        ("redis://127.0.0.1:{port}?retry_on_timeout=1", "only these options"),
        ("redis://127.0.0.1:{port}?socket_timeout=0", "above 0"),
        ("redis://:hunter2@127.0.0.1:{port}?replicas=one", "whole number from 0"),
        ("redis://:hunter2@127.0.0.1:{port},localhost:{port}?replicas=0", "whole number from 1"),
        ("redis://:hunter2@127.0.0.1:{port},", "cannot be read"),
        ("redis://:hunter2@127.0.0.1:{port},redis://:hunter2@localhost:{port}", "cannot be read"),
        ("redis://:hunter2@127.0.0.1:{port}, localhost:{port}", "; localhost:"),
        ("redis:/:hunter2@127.0.0.1:{port}", "begins with redis:"),
        ("'redis://:hunter2@127.0.0.1:{port}'", "begins with 'redis://"),
        ("postgres://me:hunter2@127.0.0.1:{port}", "begins with postgres://"),
    ],
)
async def test_a_bad_url_gets_one_line_without_its_password(url, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert named in await refusal(url.format(port=free_port()))
    assert list(tmp_path.iterdir()) == []


async def test_another_program_on_the_port_gets_one_line(server):
    assert "Cannot keep the rooms" in await refusal(f"redis://:hunter2@127.0.0.1:{server.port}?socket_timeout=1")


async def test_tls_checks_the_certificate(tmp_path, opened):
    (cert, key), port = certificate(tmp_path), free_port()
    tls = "--tls-port", port, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert
    with RedisProcess(tmp_path, *tls) as redis:
        url = redis.patient_url.replace("redis", "rediss").replace(str(redis.port), str(port))
        assert "certificate verify failed" in await refusal(url)
        assert "No such file" in await refusal(f"{url}&ssl_ca_certs={tmp_path}/missing")
        store = await opened(f"{url}&ssl_ca_certs={cert}&ssl_certfile={cert}&ssl_keyfile={key}")
        assert await store.swap(Write("a", None, 1, b""))
