"""Metrics and logs of a real node."""

import asyncio
import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

from prometheus_client.parser import text_string_to_metric_families

from tests.support.cluster import insist
from tests.support.raw import fetch
from tests.support.redis_server import RedisProcess
from tests.support.servers import BIN, PATIENCE, clean_environment
from tests.support.wire import eventually, play

DOC = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()


async def metrics(server, wanted=lambda found: True):
    """Each sample's value by its name and labels, once `wanted` holds."""
    private = SimpleNamespace(port=int(re.search(r"http://127.0.0.1:(\d+)/metrics", server.output)[1]))
    async with asyncio.timeout(PATIENCE):
        while True:
            families = text_string_to_metric_families((await fetch(private, "/metrics")).body.decode())
            found = {" ".join([s.name, *s.labels.values()]): s.value for family in families for s in family.samples}
            if wanted(found):
                return found
            await asyncio.sleep(0.05)


async def test_metrics_count_what_happened_on_a_port_of_their_own(start_server, wire):
    server = start_server("--metrics-port", 0)
    assert (await fetch(server, "/metrics")).status == 404
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben)
    await play(room, ann, ben, "cdc")
    await ann.refused("act", room=room, action={"type": "place", "cell": "c"})
    await ann.act(room, "resign")

    found = await metrics(server, lambda found: found["shorewalk_loop_delay_seconds_count"])
    expected = {
        "shorewalk_connections": 2,
        "shorewalk_rooms": 1,
        "shorewalk_moves_total": 3,
        "shorewalk_acts_total resign": 1,
        "shorewalk_errors_total not-your-turn": 1,
        "shorewalk_errors_total unavailable": 0,
        "shorewalk_store_up": 1,
        # Two writes made the server's settings.
        "shorewalk_store_delay_seconds_count": 9,
    }
    assert {name: found[name] for name in expected} == expected
    names = {re.sub(r"_(bucket|count|sum)$", "", name.split()[0]) for name in found if name.startswith("shorewalk_")}
    assert names == set(re.findall(r"^\| `(shorewalk_\w+)`", DOC, re.MULTILINE))

    await asyncio.gather(ann.drop(), ben.drop())
    await metrics(server, lambda found: found["shorewalk_connections"] == found["shorewalk_rooms"] == 0)


async def test_a_json_log_tells_of_an_outage_and_holds_no_secret(tmp_path, start_server, wire):
    with RedisProcess(tmp_path, "--requirepass", "hunter2", "--appendfsync", "everysec") as redis:
        store = redis.patient_url.replace("//", "//:hunter2@")
        server = start_server("--metrics-port", 0, "--unsafe-store", store=store, env={"SHOREWALK_LOG_FORMAT": "json"})
        ann = await wire(server)
        _, codes = await ann.host()
        redis.kill()
        assert (await ann.ask("join", code=codes["watch"]))["code"] == "unavailable"
        await metrics(server, lambda found: not found["shorewalk_store_up"])
        await asyncio.to_thread(redis.start)
        await insist(ann, "join", "again", code=codes["watch"])
        await eventually(lambda: "answers again" in server.output)
        assert await asyncio.to_thread(server.stop) == 0

    lines = [json.loads(line) for line in server.output.splitlines()]
    assert all(line.keys() == {"time", "level", "logger", "message"} for line in lines)
    levels = {word: line["level"] for line in lines for word in ("can lose", "not answer") if word in line["message"]}
    assert levels == {"can lose": "warning", "not answer": "error"}
    for secret in "hunter2", ann.token, *codes.values():
        assert secret not in server.output


def test_a_failure_to_start_is_json_too(server, tmp_path):
    flags = "--port", "0", "--store", tmp_path / "x", "--metrics-port", str(server.port), "--log-format", "json"
    ended = subprocess.run(
        [BIN / "shorewalk-server", *flags], capture_output=True, env=clean_environment(), timeout=PATIENCE
    )
    assert ended.returncode == 1
    assert "choose another with --metrics-port" in json.loads(ended.stderr)["message"]
