"""Web Push from real servers to a stand-in service: on one node with SQLite, and across two nodes with Redis."""

import asyncio
import re
import time
import urllib.request
from contextlib import ExitStack, contextmanager

import pytest

from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.runtime.documents.snapshot import decode_document
from shorewalk_server.stores import open_store
from tests.end_to_end.test_backup_commands import command
from tests.support.push_service import REDIRECT, SILENCE, PushService
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE, ServerProcess
from tests.support.stored import let_time_pass
from tests.support.wire import eventually, play

GRACE = 1


@pytest.fixture(scope="module")
def service():
    with PushService() as running:
        yield running


@pytest.fixture(scope="module", params=["sqlite", pytest.param("redis", marks=pytest.mark.long)])
def kind_of_store(request):
    return request.param


@contextmanager
def started(kind_of_store, folder, service, grace):
    flags = "--push-origin", service.origin, "--limit", f"push-grace-seconds={grace}"
    with ExitStack() as stack:
        if kind_of_store == "sqlite":
            yield (stack.enter_context(ServerProcess(folder / "rooms.sqlite", *flags)),) * 2
        else:
            redis = stack.enter_context(RedisProcess(folder))
            yield [stack.enter_context(ServerProcess(redis.patient_url, *flags)) for _ in range(2)]


@pytest.fixture(scope="module")
def nodes(kind_of_store, service, tmp_path_factory):
    """Their grace period outlasts any test."""
    with started(kind_of_store, tmp_path_factory.mktemp("push"), service, 3600) as running:
        yield running


@pytest.fixture
def own_nodes(kind_of_store, service, tmp_path):
    with started(kind_of_store, tmp_path, service, GRACE) as running:
        yield running


@pytest.fixture
def subscriber(wire, service):
    """`await subscriber(node, "Ann")` is a bare client, with its subscription as `device`."""

    async def subscribe(node, name):
        client = await wire(node, name)
        client.device = service.device(client.heard[0]["push_key"])
        await client.ok("subscribe", **client.device.subscription, language="el")
        return client

    return subscribe


@pytest.fixture
def table(subscriber, wire):
    """A room in which Ben is on turn, and the subscribed Ann, on the other node, waits for his move."""

    async def lay(nodes, *, ann_leaves=True):
        ben, ann = await wire(nodes[0], "Ben"), await subscriber(nodes[1], "Ann")
        room, _ = await ben.host("four-shore", ann)
        await ben.latest("presence", room, lambda presence: ann.player in presence["here"])
        if ann_leaves:
            await leave(ann, room, ben)
        return room, ann, ben

    return lay


async def leave(client, room, witness):
    await client.ok("part", room=room)
    await witness.latest("presence", room, lambda presence: client.player not in presence["here"])


async def all_sent(node, room):
    """Wait until the stored room has no notification left, now or for later."""
    store = await open_store(str(node.store), serving=False)
    try:
        async with asyncio.timeout(PATIENCE):
            while True:
                stored = await store.load(room)
                value, effects = decode_document(ROOMS, room, stored.document, stored.base)
                if not any(member.notice for member in value.joined) and not effects:
                    return
                await asyncio.sleep(0.02)
    finally:
        await store.close()


async def test_each_kind_of_news_leaves_at_once_for_one_who_is_away_and_holds_no_secret(nodes, subscriber, wire):
    ann, ben, cy = await subscriber(nodes[0], "Ann"), await wire(nodes[1], "Ben"), await wire(nodes[0], "Cy")
    room, codes = await ann.host()
    await ann.ok("part", room=room)

    async def brings(news, cause):
        began = time.monotonic()
        await cause
        messages = [await ann.device.next_message() for _ in news]
        assert {message.json["what"] for message in messages} == news and messages[-1].at - began < 5

    await brings({"arrived", "turn"}, ben.ok("join", code=codes["play"]))
    await ann.ok("act", room=room, action={"type": "place", "cell": "a"})
    await brings({"turn"}, ben.act(room, "place", cell="b"))
    await brings({"offer"}, ben.act(room, "ask", what="draw"))
    await brings({"arrived"}, cy.ok("join", code=codes["play"]))
    await brings({"claim"}, cy.act(room, "claim", player=ben.player))
    await brings({"over"}, ben.act(room, "resign"))
    await all_sent(nodes[0], room)

    messages = ann.device.requests
    assert [message.json["with"] for message in messages] == ["Ben"] * 4 + ["Cy", "Ben", "Ben"]
    assert len({len(message.body) for message in messages}) == 1
    for message in messages:
        assert message.json.items() >= {"type": "news", "room": room, "player": ann.player, "language": "el"}.items()
        assert int(message.headers["TTL"]) >= 3600
        sent = f"{message.payload} {message.headers}".lower().replace("-", "")
        assert not [each for each in (ann.token, ben.token, *codes.values()) if each.lower().replace("-", "") in sent]


async def test_there_is_none_for_the_actor_or_from_a_muted_room(nodes, table):
    room, ann, ben = await table(nodes)

    async def ann_does(kind, **fields):
        await ann.ok("act", room=room, action={"type": kind, **fields})
        await all_sent(nodes[0], room)

    await ann_does("prefer", muted=True)
    await ben.act(room, "place", cell="a")
    await all_sent(nodes[0], room)
    await ann_does("place", cell="b")
    await ann_does("prefer", muted=False)
    await ann_does("resign")
    assert not ann.device.requests
    await ben.act(room, "ask", what="rematch")
    assert (await ann.device.next_message()).json["what"] == "offer"


async def test_a_quick_game_brings_none_and_seen_stops_the_last(nodes, table, service):
    room, ann, ben = await table(nodes, ann_leaves=False)
    await ben.ok("subscribe", **(phone := service.device()).subscription)
    await play(room, ben, ann, "cdcdcdc")
    update = await ann.latest("update", room, lambda update: update["view"]["phase"] == "over")
    await ann.ok("seen", room=room, version=update["version"])
    await all_sent(nodes[0], room)
    assert not ann.device.requests and not phone.requests


async def test_the_reminder_of_a_slow_clock_outlasts_a_crash(start_server, service, subscriber, wire):
    server = start_server("--push-origin", service.origin)
    ann, ben = await subscriber(server, "Ann"), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben, clock={"seconds": 3 * 24 * 3600})
    await play(room, ann, ben, "ab")
    await ann.drop()
    assert (await ann.device.next_message()).json["what"] == "turn"
    await all_sent(server, room)
    server.kill()
    let_time_pass(server.store, hours=49)
    server.start()
    assert (await ann.device.next_message()).json["what"] == "clock"


async def test_leaving_a_room_without_having_looked_sends_it_at_once(nodes, table):
    room, ann, ben = await table(nodes, ann_leaves=False)
    await ben.act(room, "place", cell="a")
    await ann.view(room, lambda view: view["moves"])
    await ann.drop()
    assert (await ann.device.next_message()).json["what"] == "turn"


async def test_there_is_none_while_i_look_at_the_room_though_the_other_s_node_is_new_to_it(nodes, subscriber, wire):
    ann, ben = await subscriber(nodes[0], "Ann"), await subscriber(nodes[1], "Ben")
    room, _ = await ann.host("four-shore", ben)
    await ann.latest("presence", room, lambda presence: ben.player in presence["here"])
    await leave(ben, room, ann)
    # Ben's is sent at once. By then, any that was wrongly sent to Ann has arrived too.
    await ann.act(room, "place", cell="a")
    await ben.device.next_message()
    assert not ann.device.requests

    # This time Ben's node has nobody in the room. It has to ask before it can tell that Cy alone is away.
    cy = await subscriber(nodes[0], "Cy")
    room, codes = await ann.host("four-shore", cy)
    await leave(cy, room, ann)
    await ann.act(room, "lock", locked=True)
    await ben.ok("knock", code=codes["play"])
    assert (await cy.device.next_message()).json["what"] == "claim"
    await ann.act(room, "lock", locked=False)
    await all_sent(nodes[0], room)
    assert not ann.device.requests


async def test_a_silent_service_delays_no_move(nodes, table):
    room, ann, ben = await table(nodes)
    ann.device.answer(*[SILENCE] * 3)
    for turn in range(1, 4):
        await ben.act(room, "place", cell="a")
        await eventually(lambda: len(ann.device.requests) >= turn)  # noqa: B023
        await ann.ok("act", room=room, action={"type": "place", "cell": "b"})
    # A move that waited for the service would have had to outlast the sender's time-out.
    assert time.monotonic() - ann.device.requests[0].at < 10


@pytest.mark.long
async def test_410_removes_the_subscription_429_waits_and_a_redirect_is_not_followed(nodes, table):
    async def tries_after(answer):
        room, ann, ben = await table(nodes)
        ann.device.answer(answer)
        await ben.act(room, "place", cell="a")
        await all_sent(nodes[0], room)
        (device,) = (await ann.ok("list-devices"))["devices"]
        assert not [node for node in nodes if ann.device.path in node.output]
        return ann.device.requests, device.get("subscribed", False)

    # Longer than the pause before a second try. Only the node that got the answer knows of it, so that needs one node.
    pause = 4 if nodes[0] is nodes[1] else 0
    answers = 410, REDIRECT, 500, (429, {"Retry-After": str(pause)})
    results = await asyncio.gather(*map(tries_after, answers))
    assert [(len(tries), subscribed) for tries, subscribed in results] == [(1, False), (1, True), (2, True), (2, True)]
    throttled, accepted = results[-1][0]
    assert accepted.at - throttled.at >= pause


@pytest.mark.long
async def test_a_silent_socket_gets_it_after_the_grace_period_and_it_outlives_an_outage_and_kill_9(
    own_nodes, table, service
):
    room, ann, ben = await table(own_nodes, ann_leaves=False)
    began = time.monotonic()
    await ben.act(room, "place", cell="a")
    message = await ann.device.next_message()
    assert message.json["what"] == "turn" and message.at - began >= GRACE * 0.9

    # One notification is in its grace period when the nodes die, and the other has failed once.
    other_room, away, other_ben = await table(own_nodes)
    await ann.act(room, "place", cell="b")
    service.stop()
    await other_ben.act(other_room, "place", cell="a")
    await eventually(lambda: any("push service" in node.output for node in own_nodes))
    await ben.act(room, "place", cell="a")
    for node in set(own_nodes):
        node.kill()
    service.start()
    await asyncio.to_thread(own_nodes[1].start)
    for client, its_room in (ann, room), (away, other_room):
        assert (await client.device.next_message()).json.items() >= {"room": its_room, "what": "turn"}.items()


@pytest.mark.long
async def test_a_subscription_works_after_a_restore_into_a_store_with_a_key_of_its_own(
    start_server, service, table, wire, tmp_path
):
    flags = "--push-origin", service.origin, "--public-url", "https://games.example.org/", "--metrics-port", 0
    old, new = start_server(*flags), start_server(*flags, store=tmp_path / "new.sqlite")
    room, ann, ben = await table((old, old))
    assert (await wire(new)).heard[0]["push_key"] != ann.device.push_key
    new.kill()
    await command("backup", tmp_path / "backup", "--store", old.store)
    assert "Restored 1 room" in await command("restore", tmp_path / "backup", "--store", new.store)
    await asyncio.to_thread(new.start)

    ben = await wire(new, "Ben", token=ben.token)
    assert ben.heard[0]["push_key"] == ann.device.push_key
    await ben.ok("act", room=room, action={"type": "place", "cell": "a"})
    assert (await ann.device.next_message()).claims["sub"] == "https://games.example.org"
    await all_sent(new, room)
    with urllib.request.urlopen(re.findall(r"Metrics are at (\S+)", new.output)[-1]) as metrics:  # noqa: ASYNC210
        assert b'shorewalk_pushes_total{outcome="sent"} 1.0' in metrics.read()


@pytest.mark.parametrize("answer", [503, 403])
async def test_a_service_that_fails_for_many_takes_one_line_of_the_log_and_its_return_another(
    start_server, service, table, answer
):
    server = start_server("--push-origin", service.origin)

    async def notify(*answers):
        room, ann, ben = await table((server, server))
        ann.device.answer(*answers)
        await ben.act(room, "place", cell="a")
        await eventually(lambda: ann.device.requests)

    await asyncio.gather(*(notify(*[answer] * 9) for _ in range(12)))
    await notify()
    await eventually(lambda: re.search("(answers|accepts notifications) again", server.output))
    lines = [line for line in server.output.splitlines() if "push service" in line or "effect" in line]
    assert len(lines) == 2 and f"HTTP {answer}" in lines[0]


async def test_no_push_sends_nothing_even_to_earlier_subscribers(start_server, service, table, wire):
    server = start_server("--push-origin", service.origin)
    room, ann, ben = await table((server, server))
    elsewhere = {**ann.device.subscription, "endpoint": "http://127.0.0.1:1/"}
    assert await ann.refused("subscribe", **elsewhere) == ("not-allowed", "unknown-push-service")
    server.kill()

    server = start_server("--push-origin", service.origin, "--no-push")
    ben = await wire(server, "Ben", token=ben.token)
    assert ben.heard[0].get("push_key") is None
    assert await ben.refused("subscribe", **service.device().subscription) == ("not-allowed", "push-off")
    await ben.ok("act", room=room, action={"type": "place", "cell": "a"})
    await all_sent(server, room)
    assert not ann.device.requests
