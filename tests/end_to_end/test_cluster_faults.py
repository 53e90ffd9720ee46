"""The promise, while nodes and Redis are really killed, frozen and restarted."""

import asyncio
import random
import shutil
import signal
from contextlib import asynccontextmanager

import pytest

from shorewalk_client import Unreachable, connection
from shorewalk_server.stores.interface import LONGEST_GAP
from tests.support.cluster import Cluster, insist
from tests.support.raw import fetch, until_status
from tests.support.redis_server import RedisProcess
from tests.support.relay import Relay
from tests.support.wire import eventually, play

# A hundred cells, and hardly a line to be made: a game that lasts.
BIG_BEACH = {"rules": "flotsam", "area": "/".join(["." * 10] * 10), "line": 6, "waves": False, "diagonals": False}
GAME_LENGTH = 40


class Table:
    """Two library clients who play game after game, and write down each move that is acknowledged."""

    def __init__(self, rooms, seed):
        self.rooms, self.games, self._rng = rooms, [[]], random.Random(seed)

    @property
    def played(self):
        return sum(map(len, self.games))

    async def play(self, enough):
        host = self.rooms[0]
        while not enough.is_set():
            moves, round = self.games[-1], len(self.games)
            if len(moves) == GAME_LENGTH:
                await host.until(lambda view, at=(round, GAME_LENGTH): (view.round, len(view.moves)) == at)
                await host.act("resign")
                await host.act("ask", what="rematch")
                await self.rooms[1].until(lambda view: view.offer)
                await self.rooms[1].act("answer", yes=True)
                self.games.append([])
                continue
            reached = round, len(moves)
            mover = self.rooms[(len(moves) + round - 1) % 2]
            view = await mover.until(lambda view, at=reached: view.turn and (view.round, len(view.moves)) >= at)
            assert list(view.moves) == moves
            cell = self._rng.choice(view.legal)
            if not view.position.play(cell).result:
                await mover.place(cell)
                moves.append(cell)
                # Brisk, but leaving the processor to the servers that are starting.
                await asyncio.sleep(0.03)

    async def stored(self, client):
        room = await client.join((await self.rooms[0].links()).watch)
        finished = [(await room.replay(number + 1)).record for number in range(room.view.records)]
        return [list(game.moves) for game in [*finished, room.view]]


@asynccontextmanager
async def load(cluster, player):
    """Gives a function that waits until every table has moved on. At the end, the store must hold what they wrote."""
    tables, enough = [], asyncio.Event()
    for seed in range(9):
        ann, ben = await player(cluster, "Ann", tokens=False), await player(cluster, "Ben", tokens=False)
        room = await ann.create("four-shore", **BIG_BEACH)
        tables.append(Table([room, await ben.join((await room.links()).play)], seed))

    async def all_play_on():
        goals = [table.played + 10 for table in tables]
        await eventually(lambda: all(table.played >= goal for table, goal in zip(tables, goals, strict=True)))

    async with asyncio.TaskGroup() as playing:
        for table in tables:
            playing.create_task(table.play(enough))
        await all_play_on()
        yield all_play_on
        enough.set()
    watcher = await player(cluster, "Cy", tokens=False)
    for table in tables:
        assert await table.stored(watcher) == table.games


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as running:
        yield running


@pytest.mark.long
async def test_killed_and_frozen_nodes_and_a_killed_redis_lose_and_double_no_move(cluster, player, monkeypatch):
    monkeypatch.setattr(connection, "HEARTBEAT", 1.5)
    first, second, _ = cluster.nodes
    async with load(cluster, player) as all_play_on:
        # From threads, so that each falls in the middle of requests.
        await asyncio.to_thread(first.kill)
        await all_play_on()
        await asyncio.to_thread(first.start)

        await asyncio.to_thread(second.process.send_signal, signal.SIGSTOP)
        await all_play_on()
        second.process.send_signal(signal.SIGCONT)
        await all_play_on()

        for _ in range(2):
            await asyncio.to_thread(cluster.redis.restart)
            await all_play_on()
    for node in cluster.nodes:
        await until_status(200, lambda node=node: fetch(node, "/healthz"))


@pytest.mark.long
async def test_a_rolling_restart_loses_and_doubles_no_move(cluster, player):
    async with load(cluster, player) as all_play_on:
        for node in cluster.nodes:
            assert await asyncio.to_thread(node.stop) == 0
            await asyncio.to_thread(node.start)
            await all_play_on()


@pytest.mark.long
async def test_a_node_that_alone_loses_redis_sends_its_clients_on_and_takes_no_others(tmp_path, player, wire):
    with Cluster(tmp_path, envs=[{}, {}]) as cluster:
        lost, other = cluster.nodes
        bare = await wire(lost)
        async with load(cluster, player) as all_play_on:
            await asyncio.to_thread(cluster.cut_off, lost)
            assert await bare.closed() == 1012
            await all_play_on()
            # A bare client tries only once, so nginx has to pick the right node.
            for _ in range(3):
                await (await wire(cluster)).ok("create", game="four-shore")
            with pytest.raises(Unreachable, match="its store does not answer"):
                await player(lost)

            def take_turns(reply):
                proxy.server = other if proxy.server is lost else lost
                return reply

            # Another proxy may pick the wrong one first.
            async with Relay(lost, lambda reply: take_turns(reply) if reply.startswith(b"HTTP") else reply) as proxy:
                await player(proxy)

        cluster.redis.kill()
        await until_status(503, lambda: fetch(cluster, "/ws", headers={"Connection": "close"}))
        assert (await fetch(cluster, "/", headers={"Connection": "close"})).status == 200
        await asyncio.to_thread(cluster.redis.start)
        await until_status(200, lambda: fetch(lost, "/healthz"))
        await (await wire(lost)).ok("create", game="four-shore")


@pytest.fixture
def redis(tmp_path):
    with RedisProcess(tmp_path) as running:
        yield running


async def test_a_draining_node_answers_what_it_accepted_and_sends_its_clients_on_one_by_one(redis, start_server, wire):
    node = start_server("--drain-seconds", 3600, store=redis.patient_url)
    ann, ben = await wire(node, "Ann"), await wire(node, "Ben")
    redis.freeze()
    for each in ann, ben:
        await each.send("create", "make", game="four-shore")
        await each.ok("ping")
    node.process.terminate()
    await eventually(lambda: "Stopping" in node.output)
    redis.wake()

    closes = {asyncio.create_task(each.closed()): each for each in (ann, ben)}
    (closed,), (still_open,) = await asyncio.wait(closes, return_when=asyncio.FIRST_COMPLETED)
    assert closed.result() == 1012
    assert closes[closed].heard[-1]["type"] == "created"
    # The other one's turn to go is in half an hour, and until then it is served.
    await closes[still_open].ok("create", game="four-shore")
    still_open.cancel()
    with pytest.raises(ConnectionRefusedError):
        await fetch(node, "/healthz")


async def test_updates_cross_nodes_again_after_redis_restarts(redis, start_server, wire):
    nodes = [start_server(store=redis.patient_url) for _ in range(2)]
    ann, ben = await wire(nodes[0], "Ann"), await wire(nodes[1], "Ben")
    room, _ = await ann.host("four-shore", ben)
    move = {"room": room, "action": {"type": "place", "cell": "c"}}

    redis.kill()
    assert (await ann.ask("act", "move", **move))["code"] == "unavailable"
    for node in nodes:
        await until_status(503, lambda node=node: fetch(node, "/healthz"))
    await asyncio.to_thread(redis.start)

    await insist(ann, "act", "move", **move)
    assert (await ben.view(room, lambda view: view["moves"]))["moves"] == ["c1"]
    await eventually(lambda: redis.client.pubsub_numsub(f"shorewalk:0:{room}")[0][1] == 2)
    # A gesture is never stored, so only the feed can have carried it.
    await ben.ok("signal", room=room, gesture={"type": "react", "picture": "wave"})
    assert (await ann.latest("signalled", room))["player"] == ben.player
    for node in nodes:
        await until_status(200, lambda node=node: fetch(node, "/healthz"))
        await eventually(lambda node=node: "The store answers again" in node.output)


@pytest.mark.long
async def test_a_frozen_redis_makes_a_node_say_so_and_stops_the_clocks(redis, start_server, wire):
    node = start_server(store=redis.url)
    ann, ben = await wire(node, "Ann"), await wire(node, "Ben")
    created = await insist(ann, "create", "make", game="four-shore", options={"clock": {"seconds": 3600}})
    room = created["room"]
    for each in ann, ben:
        await insist(each, "join", "join", code=created["codes"]["play"])
    began = (await ann.ok("ping"))["now"]
    for ply, each in enumerate([ann, ben, ann]):
        await insist(each, "act", f"ply {ply}", room=room, action={"type": "place", "cell": "c"})
    move = {"room": room, "action": {"type": "place", "cell": "d"}}
    # An outage sets the uptime back to its last tick, so the ticks must have counted some of Ben's turn.
    counted = int(redis.client.hget("shorewalk:meta", "uptime")) + LONGEST_GAP * 1000
    await eventually(lambda: int(redis.client.hget("shorewalk:meta", "uptime")) > counted)

    redis.freeze()
    assert (await fetch(node, "/schema.json")).status == 200
    await until_status(503, lambda: fetch(node, "/healthz"))
    assert (await ben.ask("act", "second", **move))["code"] == "unavailable"
    redis.wake()

    done = await insist(ben, "act", "second", **move)
    view = await ann.view(room, version=done["version"])
    assert view["moves"] == ["c1", "c2", "c3", "d1"]
    charged, passed = 3_600_000 - view["clock"]["crab"], (await ann.ok("ping"))["now"] - began
    assert 0 < charged <= passed - 1000


@pytest.mark.long
async def test_another_node_does_a_dead_node_s_work_and_rooms_expire_without_a_trace(redis, start_server, wire):
    dying = start_server(store=redis.patient_url)
    ann, ben = await wire(dying, "Ann"), await wire(dying, "Ben")
    await ann.ok("create", game="walk-the-dog")
    await play((await ann.host("four-shore", ben, clock={"seconds": 3600}))[0], ann, ben, "cd")
    room, codes = await ann.host("four-shore", ben, clock={"seconds": 1})
    await play(room, ann, ben, "cd")
    dying.kill()

    survivor = start_server(store=redis.patient_url)
    cy = await wire(survivor, "Cy")
    await cy.ok("join", code=codes["watch"])
    view = await cy.view(room, lambda view: view["phase"] == "over")
    assert (view["result"]["reason"], view["records"]) == ("time", 1)

    # The rooms go by the doing of a node on which nobody is in them.
    start_server("--expire-unplayed", "0.1s", "--expire-idle", "0.1s", store=redis.patient_url)
    assert (await cy.latest("left", room))["reason"] == "expired"
    left = [b"shorewalk:meta", b"shorewalk:room:server:settings", b"shorewalk:rooms"]
    await eventually(lambda: sorted(redis.client.keys()) == left and room not in str(redis.channels()))
    assert redis.client.zrange("shorewalk:rooms", 0, -1) == [b"server:settings"]


@pytest.mark.parametrize("state", ["empty", "older"])
async def test_a_redis_that_comes_back_with_less_is_reported_and_left_as_it_is(redis, start_server, wire, state):
    node = start_server(store=redis.patient_url)
    ann, ben = await wire(node, "Ann"), await wire(node, "Ben")
    room, _ = await ann.host("four-shore", ben)
    log = redis.folder / "appendonlydir"
    older = shutil.copytree(log, redis.folder / "older")
    await play(room, ann, ben, "cd")
    redis.kill()
    right = log.rename(redis.folder / "right")
    if state == "older":
        older.rename(log)
    redis.start()

    await eventually(lambda: "Redis has come back empty or older" in node.output, "the log to say so")
    before = redis.contents()
    assert (await ann.ask("act", room=room, action={"type": "place", "cell": "c"}))["code"] == "unavailable"
    assert (await ben.ask("join", room=room))["code"] == "unavailable"
    await until_status(503, lambda: fetch(node, "/healthz"))
    assert (ann.pushes("left", room), redis.contents()) == ([], before)
    assert node.output.count("Redis has come back") == 1

    redis.kill()
    shutil.rmtree(log)
    right.rename(log)
    redis.start()
    await asyncio.to_thread(node.restart)
    ann = await wire(node, token=ann.token)
    await ann.ok("join", room=room)
    assert (await ann.view(room))["moves"] == ["c1", "d1"]
