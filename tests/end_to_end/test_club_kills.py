"""Bots play a tournament through kill -9. A separate count of the records must give the club's standings."""

import asyncio
import json
import math
import random
from collections import Counter
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import WebSocketException

from shorewalk_protocol.records import read_record
from tests.support.cluster import insist
from tests.support.redis_server import RedisProcess
from tests.support.servers import run_command
from tests.support.wire import Wire, eventually

SMALL_BEACH = {"rules": "flotsam", "area": "4x3", "line": 3}


class Bot:
    """It plays at random wherever the club's view seats it. After a kill it comes back to any node."""

    def __init__(self, name, nodes, may_move):
        self.name, self.token, self.acknowledged = name, name.replace(" ", "-") * 8, {}
        self._nodes, self._may_move, self._rng = nodes, may_move, random.Random(name)

    async def play(self, club):
        while True:
            with suppress(OSError, WebSocketException):
                client = await Wire.open(self._rng.choice(self._nodes), self.name, token=self.token)
                try:
                    return await self._attend(client, club)
                finally:
                    await client.drop()
            await asyncio.sleep(0.1)

    async def _attend(self, client, club):
        def my_table(view):
            mine = (each for each in view["tables"] if client.player in (each["starfish"], each["crab"]))
            return next((each["room"] for each in mine if each["room"] not in finished), None)

        finished = set()
        await client.ok("join", room=club)
        while room := my_table(await client.view(club, lambda view: my_table(view) or view["tournament"]["over"])):
            await client.ok("join", room=room)
            await self._play_game(client, room)
            finished.add(room)
            await client.ok("part", room=room)
            client.heard[:] = client.pushes("update", club)[-1:]

    async def _play_game(self, client, room):
        (seat,) = (each["seat"] for each in (await client.view(room))["members"] if each["player"] == client.player)
        played = 0

        def is_wanted(push):
            return push["view"]["result"] or (push["view"]["turn"] == seat and len(push["view"]["moves"]) >= played)

        while not (view := (push := await client.latest("update", room, is_wanted))["view"])["result"]:
            await eventually(self._may_move, "the killed node to start")
            cell = self._rng.choice(view["legal"])
            reply = await client.ask("act", room=room, version=push["version"], action={"type": "place", "cell": cell})
            # A move from before the kill may have been stored since this view.
            assert reply["type"] == "done" or reply["code"] == "stale", reply
            if reply["type"] == "done":
                self.acknowledged[room] = (*view["moves"], cell)
            played = len(view["moves"]) + 1


async def run_tournament(wire, nodes, system, count, moves_between_kills, options):
    host, pause_at = await wire(nodes[0], "Host"), math.inf
    bots = [Bot(f"Bot {number}", nodes, lambda: moves() < pause_at) for number in range(count)]
    clients = [await wire(nodes[-1], bot.name, token=bot.token) for bot in bots]
    club, _ = await host.host("club", *clients)
    await host.act(club, "start-tournament", system=system, players=[each.player for each in clients], options=options)
    await asyncio.gather(*(each.drop() for each in clients))

    def moves():
        return sum(len(each) for bot in bots for each in bot.acknowledged.values()) // 2

    playing, kills = asyncio.gather(*(bot.play(club) for bot in bots)), 0
    while not playing.done():
        # Without a pause, the bots could finish on the other node while this one starts, and see no second kill.
        pause_at, goal = moves() + moves_between_kills // 2, moves() + moves_between_kills
        await asyncio.to_thread(nodes[kills % len(nodes)].restart)
        kills, pause_at = kills + 1, math.inf
        await eventually(lambda goal=goal: playing.done() or moves() >= goal, "play to go on")
    await playing

    host = await wire(nodes[0], "Host", token=host.token)
    results, records, page = await host.ok("get-results", room=club), {}, {"before": 2**50}
    while page["before"]:
        page = await insist(host, "list-records", None, room=club, before=page["before"], limit=50, texts=True)
        records |= {each["number"]: read_record(each["text"]) for each in page["records"]}
    check(results, records, bots, system)
    stored = json.loads(await asyncio.to_thread(run_command, nodes[0].store, "status", "--json"))
    assert (stored["rooms"], stored["records"]) == (1 + len(records), 2 * len(records)) and kills >= 2
    print(f"{system} of {count}: {len(records)} games through {kills} kills")


def check(results, records, bots, system):
    tournament, points, played = results["tournament"], Counter(), Counter()
    assert tournament["over"] and tournament["round"] == tournament["rounds"]
    pairs = {frozenset((record.starfish, record.crab)) for record in records.values()}
    assert len(pairs) == len(records) == len(results["games"]) == len(bots) // 2 * tournament["rounds"]
    for record in records.values():
        for seat in "starfish", "crab":
            played[getattr(record, seat)] += 1
            points[getattr(record, seat)] += 0.5 if record.result.winner is None else record.result.winner == seat
    if system == "swiss":
        points.update({bot.name: tournament["rounds"] - played[bot.name] for bot in bots})
    assert {row["name"]: row["points"] for row in tournament["standings"]} == points
    assert [row["points"] for row in tournament["standings"]] == sorted(points.values(), reverse=True)
    moves = {game["room"]: records[game["record"]].moves for game in results["games"]}
    assert all(moves[room][: len(cells)] == cells for bot in bots for room, cells in bot.acknowledged.items())


@pytest.fixture
def nodes(request, start_server, tmp_path):
    with ExitStack() as stack:
        if request.param == "sqlite":
            yield [start_server()]
        else:
            redis = stack.enter_context(RedisProcess(tmp_path))
            yield [start_server(store=redis.patient_url) for _ in range(2)]


@pytest.mark.parametrize(("nodes", "system"), [("sqlite", "swiss"), ("redis", "round-robin")], indirect=["nodes"])
@pytest.mark.long
async def test_a_small_tournament(wire, nodes, system):
    await run_tournament(wire, nodes, system, 5 if system == "swiss" else 4, 18, SMALL_BEACH)


@pytest.mark.slow
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("nodes", ["sqlite", "redis"], indirect=True)
@pytest.mark.parametrize(("system", "count", "moves_between_kills"), [("swiss", 64, 150), ("round-robin", 7, 20)])
async def test_a_contest_of_bots(wire, nodes, system, count, moves_between_kills):
    await run_tournament(wire, nodes, system, count, moves_between_kills, None)
