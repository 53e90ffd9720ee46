"""Three nodes on one Redis behind nginx, while nothing fails. One of them believes that it is next year."""

import asyncio
from typing import get_args

import pytest

from shorewalk_protocol.four_shore.wire import BotLevel
from tests.support.cluster import Cluster
from tests.support.puzzles import EXAMPLE
from tests.support.raw import fetch
from tests.support.wire import eventually, play

WRONG_CLOCK = """
import time
real, real_ns = time.time, time.time_ns
time.time, time.time_ns = lambda: real() + 4e7, lambda: real_ns() + 4 * 10**16
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    (folder / "sitecustomize.py").write_text(WRONG_CLOCK)
    with Cluster(folder, envs=[{}, {"PYTHONPATH": str(folder)}, {}]) as running:
        yield running


@pytest.fixture
async def three(cluster, wire):
    """One client on each node."""
    return [await wire(node, name) for node, name in zip(cluster.nodes, ["Ann", "Ben", "Cy"], strict=True)]


@pytest.mark.long
async def test_a_game_through_nginx_reaches_every_node(cluster, wire):
    origin = {"origin": cluster.url.rstrip("/")}
    ann, ben, cy = [await wire(cluster, name, **origin) for name in ("Ann", "Ben", "Cy")]
    room, codes = await ann.host("four-shore", ben)
    await cy.ok("join", code=codes["watch"])
    final = await play(room, ann, ben, "cdcdcdc")
    assert final["result"]["winner"] == "starfish"
    assert await cy.view(room, lambda view: view["phase"] == "over") == final
    assert [record["number"] for record in (await cy.ok("list-records", room=room))["records"]] == [1]
    for path, status in ("/", 200), ("/healthz", 200), ("/find-a-node", 404):
        assert (await fetch(cluster, path, headers={"Connection": "close"})).status == status


async def test_nginx_spreads_the_players(cluster, wire):
    ann = await wire(cluster)
    room, codes = await ann.host()
    for _ in range(8):
        await (await wire(cluster, "Cy")).ok("join", code=codes["watch"])
    assert cluster.redis.client.pubsub_numsub(f"shorewalk:0:{room}")[0][1] == 3


async def test_presence_pointing_reactions_and_held_pieces_cross_nodes(three):
    ann, ben, cy = three
    room, codes = await ann.host("walk-the-dog", ben, challenge=EXAMPLE)
    await cy.ok("join", code=codes["watch"])
    for each in three:
        await each.latest(
            "presence", room, lambda push: (push["here"], push["watchers"]) == ([ann.player, ben.player], 1)
        )

    for gesture in {"type": "point", "cell": "c3"}, {"type": "react", "picture": "clap"}:
        await ben.ok("signal", room=room, gesture=gesture)
        for each in ann, cy:
            assert (await each.latest("signalled", room, lambda push, g=gesture: push["gesture"] == g))[
                "player"
            ] == ben.player
    assert len(ben.pushes("signalled", room)) <= 2
    await ben.ok("signal", room=room, gesture={"type": "hold", "piece": "red"})
    await cy.latest("presence", room, lambda push: push["holding"] == {ben.player: "red"})

    await ben.drop()
    await cy.latest("presence", room, lambda push: (push["here"], push["holding"]) == ([ann.player], {}))


async def test_a_node_follows_a_room_only_while_it_has_people_in_it(cluster, three):
    ann, ben, _ = three
    room, _ = await ann.host("four-shore", ben)

    def followers():
        return cluster.redis.client.pubsub_numsub(f"shorewalk:0:{room}")[0][1]

    assert followers() == 2
    await ben.ok("part", room=room)
    await eventually(lambda: followers() == 1)
    await ann.drop()
    await eventually(lambda: followers() == 0)


async def test_one_request_sent_to_every_node_at_once_takes_effect_once(cluster, three, wire):
    ann, ben, _ = three
    tabs = [await wire(node, token=ann.token) for node in cluster.nodes]
    created = await asyncio.gather(*(tab.ok("create", "make", game="four-shore") for tab in tabs))
    assert created[0] == created[1] == created[2]
    room = created[0]["room"]
    for each in ann, ben:
        await each.ok("join", code=created[0]["codes"]["play"])
    move = {"room": room, "action": {"type": "place", "cell": "c"}}
    done = await asyncio.gather(*(tab.ok("act", "move", **move) for tab in tabs))
    assert done[0] == done[1] == done[2]
    assert (await ben.act(room, "place", cell="d"))["moves"] == ["c1", "d1"]


async def test_a_removed_player_is_shut_out_on_another_node(three):
    ann, ben, _ = three
    room, codes = await ann.host("four-shore", ben)
    await ann.act(room, "remove", player=ben.player)
    assert (await ben.latest("left", room))["reason"] == "removed"
    assert (await ben.refused("join", code=codes["play"]))[0] == "unknown-code"


async def test_a_flag_falls_once_and_by_redis_s_clock(three):
    ann, ben, cy = three
    room, codes = await ben.host("four-shore", clock={"seconds": 1})
    await cy.ok("join", code=codes["watch"])
    await ann.ok("join", code=codes["play"])
    await play(room, ben, ann, "cd")
    views = [await each.view(room, lambda view: view["phase"] == "over") for each in three]
    assert views[0] == views[1] == views[2]
    assert (views[0]["result"]["reason"], views[0]["result"]["winner"]) == ("time", "crab")
    assert (views[0]["records"], sum(views[0]["score"]["wins"].values())) == (1, 1)
    times = [(await each.ok("ping"))["now"] for each in three]
    assert max(times) - min(times) < 600_000


async def test_a_house_bot_moves_once_whichever_node_was_moved_on(cluster, three, wire):
    ann, _, cy = three
    room, codes = await ann.host()
    await cy.ok("join", code=codes["watch"])
    await ann.act(room, "add-bot", level=get_args(BotLevel)[0])
    for turn, node in enumerate(cluster.nodes, 1):
        tab = await wire(node, token=ann.token)
        await tab.ok("join", room=room)
        before = await tab.ok("act", room=room, action={"type": "place", "cell": "ace"[turn - 1]})
        update = await cy.latest("update", room, lambda push, turn=turn: len(push["view"]["moves"]) == 2 * turn)
        assert update["version"] == before["version"] + 1
