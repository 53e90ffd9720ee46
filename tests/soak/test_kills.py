"""kill -9 under load, again and again. Every acknowledged act must make exactly the next version of its room."""

import asyncio
import os
import random
import sqlite3
from contextlib import closing

import pytest

from shorewalk_protocol.walk_the_dog import Park
from tests.support.redis_server import RedisProcess
from tests.support.wire import eventually

pytestmark = [pytest.mark.slow, pytest.mark.timeout(7200)]

ROUNDS = int(os.environ.get("ROUNDS", 200))
TABLES = 12


class Table:
    """Two players who act as fast as they are answered. `view`, `version` and `games` are as acknowledged."""

    def __init__(self, number):
        self.acts, self.games, self.waiting = 0, [], False
        self._rng = random.Random(number)
        self._game = ("four-shore", {}) if number % 3 else ("walk-the-dog", {"number": number + 1})

    async def sit_down(self, ann, ben):
        hosted = await ann.create(self._game[0], **self._game[1])
        self.links = await hosted.links()
        self.rooms = [hosted, await ben.join(self.links.play)]
        self.view, self.version = self.rooms[1].view, self.rooms[1].version

    async def play(self, enough):
        while not enough.is_set():
            await (self._at_the_beach() if self.view.__struct_config__.tag == "four-shore" else self._in_the_park())

    async def _act(self, room, action, **fields):
        await room.until(lambda _: room.version >= self.version)
        assert (room.version, room.view) == (self.version, self.view)
        self.waiting = True
        view = await room.act(action, **fields)
        self.waiting = False
        assert room.version == self.version + 1
        self.view, self.version, self.acts = view, room.version, self.acts + 1

    async def _at_the_beach(self):
        before = self.view
        if before.phase == "over":
            await self._act(self.rooms[0], "ask", what="rematch")
            await self._act(self.rooms[1], "answer", yes=True)
            return
        cell = self._rng.choice(before.legal)
        await self._act(next(room for room in self.rooms if room.seat == before.turn), "place", cell=cell)
        assert self.view.moves == (*before.moves, cell)
        if self.view.phase == "over":
            self.games.append(self.view.moves)

    async def _in_the_park(self):
        # Nothing but its receipt keeps a put from being played twice. The loose dog stays out, so it is never solved.
        room, piece = self._rng.choice(self.rooms), self._rng.choice(["blue", "yellow", "red"])
        if placements := Park.from_view(self.view).placements(piece):
            placement = self._rng.choice(placements)
            await self._act(room, "put", piece=piece, walker=placement.walker, dog=placement.dog)
            assert self.view.pieces[piece] == placement
        else:
            await self._act(room, "reset")

    async def check_as(self, stranger):
        room = await stranger.join(self.links.watch)
        assert (room.version, room.view) == (self.version, self.view)
        games, before = [], None
        while True:
            page = await room.records(before=before, limit=50)
            games += [entry.record.moves for entry in page.records]
            if (before := page.before) is None:
                break
        assert games[::-1] == self.games


async def kill_under_load(player, nodes, victims, rounds=ROUNDS):
    tables, enough, rng = [Table(number) for number in range(TABLES)], asyncio.Event(), random.Random(0)
    for table in tables:
        await table.sit_down(await player(nodes[0], "Ann", tokens=False), await player(nodes[-1], "Ben", tokens=False))
    cut_off = 0
    async with asyncio.TaskGroup() as group:
        for table in tables:
            group.create_task(table.play(enough))
        for round in range(rounds):
            # Every table has to be playing again first.
            goals = [(table, table.acts + 2) for table in tables]
            await eventually(lambda goals=goals: all(table.acts >= goal for table, goal in goals), "play to go on")
            await asyncio.sleep(rng.random() / 50)
            cut_off += sum(table.waiting for table in tables)
            await asyncio.to_thread(victims[round % len(victims)].restart)
        enough.set()

    # So that what is read now comes from the disk.
    for process in dict.fromkeys([*victims, *nodes]):
        await asyncio.to_thread(process.restart)
    stranger = await player(nodes[0], "Cy", tokens=False)
    for table in tables:
        await table.check_as(stranger)
    assert cut_off >= rounds
    acts, games = sum(table.acts for table in tables), sum(len(table.games) for table in tables)
    print(f"{rounds} kills, {acts:,} acts acknowledged, {cut_off:,} waiting at a kill, {games:,} games recorded")


async def test_killing_the_server_on_sqlite(start_server, player):
    server = start_server()
    await kill_under_load(player, [server], [server])
    server.kill()
    with closing(sqlite3.connect(server.store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.fixture
def cluster(tmp_path, start_server):
    # A small log, so that kills also fall while Redis rewrites it.
    with RedisProcess(tmp_path, "--auto-aof-rewrite-min-size", "1mb") as redis:
        yield redis, [start_server(store=redis.url) for _ in range(2)]


async def test_killing_the_nodes_on_redis(cluster, player):
    _, nodes = cluster
    await kill_under_load(player, nodes, nodes)


async def test_killing_redis_under_its_nodes(cluster, player):
    redis, nodes = cluster
    await kill_under_load(player, nodes, [redis])
