"""How late flags and house bots are while the engines have far too much to do. The server has two workers."""

import asyncio
import time
from contextlib import ExitStack

import psutil
import pytest

from tests.soak.pressure import OPEN_BEACH
from tests.support.redis_server import RedisProcess

pytestmark = pytest.mark.slow
SEVEN_BY_SIX = {"rules": "flotsam", "area": "/".join(["." * 7] * 6)}


async def two_perfect_bots(host, **options):
    room = (await host.ok("create", game="four-shore", options=options))["room"]
    for _ in range(2):
        await host.ok("act", room=room, action={"type": "add-bot", "level": "perfect"})
    host.heard.clear()
    return room


async def start_clock(ann, ben, seconds):
    room, _ = await ann.host("four-shore", ben, clock={"seconds": seconds})
    for each in ann, ben:
        await each.act(room, "place", cell="a")
    return room


async def lateness_of_the_flag(player, room):
    await player.ok("join", room=room)
    clock = (await player.view(room))["clock"]
    assert clock["running"], "the flag fell before it could be watched"
    await player.view(room, lambda view: view["result"])
    return time.time() - (clock["since"] + clock["starfish"]) / 1000


async def slowest_easy_move(player):
    waits = []
    for _ in range(5):
        room, _ = await player.host()
        await player.act(room, "add-bot", level="easy")
        for cell in "abc":
            began = time.monotonic()
            done = await player.ok("act", room=room, action={"type": "place", "cell": cell})
            await player.view(room, lambda view: view["turn"] != "crab", done["version"])
            waits.append(time.monotonic() - began)
            await asyncio.sleep(0.2)
    return max(waits)


async def moves_in(player, rooms):
    played = []
    for room in rooms:
        await player.ok("join", room=room, watch=True)
        played.append(len((await player.view(room))["moves"]))
        await player.ok("part", room=room)
        player.heard.clear()
    return played


@pytest.mark.parametrize(("games", "store"), [(400, "SQLite"), (400, "Redis"), (4000, "SQLite")])
async def test_abandoned_games_hold_up_nobody_after_a_restart(start_server, wire, tmp_path, games, store):
    with ExitStack() as stack:
        place = {"store": stack.enter_context(RedisProcess(tmp_path)).patient_url} if store == "Redis" else {}
        server = start_server("--engines", 2, **place)
        hosts = [await wire(server) for _ in range(20)]
        rooms = []
        while len(rooms) < games:
            rooms += await asyncio.gather(*(two_perfect_bots(host, **OPEN_BEACH) for host in hosts))
        ann = await wire(server)
        timed = await start_clock(ann, await wire(server), 2)
        await asyncio.to_thread(server.restart)

        ann, cy, host = (
            await wire(server, token=ann.token),
            await wire(server),
            await wire(server, token=hosts[0].token),
        )
        flag, bot = await asyncio.gather(lateness_of_the_flag(ann, timed), slowest_easy_move(cy))
        megabytes = psutil.Process(server.process.pid).memory_info().rss / 1e6
        print(f"\n| {games:,} on {store} | {flag:.2f} s | {bot:.2f} s | {megabytes:.0f} MB |")
        assert flag < 1 and bot < 3

        before = sum(await moves_in(host, sample := rooms[::20]))
        await asyncio.sleep(10)
        assert sum(await moves_in(host, sample)) > before, "the abandoned games get on"
        server.kill()


@pytest.mark.parametrize(("tables", "seconds"), [(30, 10), (300, 1)])
async def test_no_house_bot_loses_on_time(start_server, wire, tables, seconds):
    server = start_server("--engines", 2)
    hosts, began = [await wire(server) for _ in range(tables)], time.monotonic()

    async def reason(host):
        room = await two_perfect_bots(host, clock={"seconds": seconds}, **SEVEN_BY_SIX)
        await host.ok("join", room=room, watch=True)
        return (await host.view(room, lambda view: view["result"]))["result"]["reason"]

    reasons = await asyncio.gather(*map(reason, hosts))
    print(f"\n{tables} tables, {seconds} s: {reasons.count('time')} lost on time, in {time.monotonic() - began:.0f} s")
    assert "time" not in reasons
