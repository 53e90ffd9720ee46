"""House bots and their workers, in a real server."""

import asyncio

import pytest

from shorewalk_protocol.four_shore import BOT_LEVELS
from tests.support.wire import eventually, play
from tests.support.workers import frozen, has_ended, workers

TIC_TAC_TOE = {"rules": "flotsam", "area": ".../.../...", "line": 3, "waves": False}
OPEN_BEACH = {"rules": "flotsam", "area": "/".join(["." * 10] * 10), "line": 5, "waves": False}


async def against(host, level, **options):
    room, _ = await host.host(**options)
    await host.act(room, "add-bot", level=level)
    return room


async def reply_to(host, room, cell):
    """The view once the bot has answered this move."""
    done = await host.ok("act", room=room, action={"type": "place", "cell": cell})
    return await host.view(room, lambda view: view["turn"] != "crab", done["version"])


async def warm_worker(server, client):
    await client.ok("analyse", moves=[], options=TIC_TAC_TOE)
    (worker,) = workers(server.process.pid)
    return worker


@pytest.mark.parametrize("level", BOT_LEVELS)
async def test_a_house_bot_is_shown_as_a_bot_and_plays_to_the_end(server, wire, level):
    ann = await wire(server)
    room = await against(ann, level)
    view = await ann.view(room)
    assert [(each["seat"], each.get("bot"), each.get("level")) for each in view["members"]] == [
        ("starfish", None, None),
        ("crab", True, level),
    ]
    while view["phase"] == "playing":
        view = await reply_to(ann, room, view["legal"][0])
    (kept,) = (await ann.ok("list-records", room=room))["records"]
    assert (kept["record"]["crab"], kept["record"]["moves"]) == (f"House bot ({level})", view["moves"])
    if level == "perfect":
        assert view["result"]["winner"] == "crab"


@pytest.mark.parametrize(
    ("options", "winner"), [({}, None), (TIC_TAC_TOE, None), ({"rules": "windless"}, "starfish")], ids=str
)
async def test_two_perfect_bots_play_while_the_host_looks_on(server, wire, options, winner):
    ann = await wire(server)
    room, _ = await ann.host(**options)
    await ann.act(room, "free-seat")
    await ann.act(room, "add-bot", level="perfect")
    await ann.act(room, "add-bot", level="perfect")
    assert (await ann.view(room, lambda view: view["result"]))["result"]["winner"] == winner


async def test_a_house_bot_accepts_takebacks_and_rematches_and_plays_on_when_offered_a_draw(server, wire):
    ann = await wire(server)
    room = await against(ann, "easy")
    assert len((await reply_to(ann, room, "c"))["moves"]) == 2
    view = await ann.act(room, "ask", what="takeback")
    assert (view["moves"], view["turn"], view["offer"]) == ([], "starfish", None)
    draw = {"type": "ask", "what": "draw"}
    assert await ann.refused("act", room=room, action=draw) == ("not-allowed", "bot-plays-on")

    await ann.act(room, "resign")
    await ann.act(room, "ask", what="rematch")
    view = await ann.view(room, lambda view: view["turn"] == "starfish")
    assert (view["first"], len(view["moves"])) == ("crab", 1)
    assert view["score"]["wins"] == {view["members"][1]["player"]: 1}


async def test_a_bots_turn_survives_a_restart_and_its_worker_does_not(start_server, wire):
    server = start_server()
    ann = await wire(server)
    room = await against(ann, "perfect")
    worker = await warm_worker(server, ann)
    with frozen(worker):
        assert (await ann.act(room, "place", cell="c"))["turn"] == "crab"
        server.kill()
    await eventually(lambda: has_ended(worker), "the worker to end")

    await asyncio.to_thread(server.start)
    await eventually(lambda: workers(server.process.pid), "the bot to think, with nobody in the room")
    ann = await wire(server, token=ann.token)
    await ann.ok("join", room=room)
    view = await ann.view(room, lambda view: view["turn"] == "starfish")
    assert len(view["moves"]) == 2 and view["moves"][0] == "c1"


async def test_a_bot_moves_although_its_worker_is_killed(start_server, wire):
    server = start_server()
    ann = await wire(server)
    room = await against(ann, "hard")
    worker = await warm_worker(server, ann)
    with frozen(worker):
        await ann.act(room, "place", cell="c")
        worker.kill()
    assert len((await ann.view(room, lambda view: view["turn"] == "starfish"))["moves"]) == 2

    (replacement,) = workers(server.process.pid)
    assert await asyncio.to_thread(server.stop) == 0
    assert has_ended(replacement)


async def test_a_move_is_taken_back_while_the_bot_thinks_about_it(start_server, wire):
    server = start_server()
    ann = await wire(server)
    room = await against(ann, "perfect", opening=["a1", "f1", "a2", "f2"])
    with frozen(await warm_worker(server, ann)):
        # The bot sets about blocking on a4. By the time it has an answer, there is nothing to block.
        await ann.act(room, "place", cell="a")
        assert (await ann.act(room, "ask", what="takeback"))["moves"][4:] == []
        await ann.act(room, "place", cell="f")
    view = await ann.view(room, lambda view: view["turn"] == "starfish")
    assert view["moves"][4] == "f3" and len(view["moves"]) == 6


async def test_a_client_that_leaves_during_an_analysis_costs_no_worker(start_server, wire):
    server = start_server("--engines", 2)
    ann, ben = await wire(server), await wire(server)
    worker = await warm_worker(server, ann)
    before = worker.cpu_times().user
    await ann.send("analyse", moves=[], options=OPEN_BEACH)
    await eventually(lambda: worker.cpu_times().user > before + 0.05, "the search to begin")
    await ann.drop()
    assert await warm_worker(server, ben) == worker


async def test_a_bot_whose_clock_runs_out_while_it_waits_for_a_worker_plays_on(start_server, wire):
    server = start_server()
    ann = await wire(server)
    room = await against(ann, "easy", clock={"seconds": 1, "increment": 5})
    await reply_to(ann, room, "a")
    with frozen(*workers(server.process.pid)):
        done = await ann.ok("act", room=room, action={"type": "place", "cell": "b"})
        await asyncio.sleep(1.1)
        assert (await ann.act(room, "lock"))["result"] is None
    view = await ann.view(room, lambda view: view["turn"] != "crab", done["version"])
    assert (view["result"], len(view["moves"])) == (None, 4)


async def test_a_flag_falls_in_a_room_whose_bot_still_waits_for_an_answer(start_server, wire):
    server = start_server()
    ann = await wire(server)
    room = await against(ann, "easy", clock={"seconds": 2})
    await reply_to(ann, room, "a")
    (worker,) = workers(server.process.pid)
    with frozen(worker):
        await ann.act(room, "place", cell="b")
        await ann.ok("list-rooms")
        await ann.act(room, "ask", what="takeback")
        assert (await ann.view(room, lambda view: view["result"]))["result"] == {"winner": "crab", "reason": "time"}
        assert not has_ended(worker), "the flag waited until the worker was given up"


async def test_a_full_queue_answers_slow_down_and_no_room_waits_for_it(start_server, wire):
    server = start_server("--engines", 2, "--limit", "engine-queue=2")
    student, ann, ben = [await wire(server, name) for name in ("Cy", "Ann", "Ben")]
    with frozen(await warm_worker(server, student)):
        waiting = [await student.send("analyse", moves=["c"]) for _ in range(3)]
        refusal = await student.ask("analyse", "one-too-many", moves=["c"])
        assert (refusal["code"], refusal["reason"]) == ("slow-down", "engine-busy") and refusal["retry_after"] > 0

        room, _ = await ann.host("four-shore", ben)
        assert (await play(room, ann, ben, "abababa"))["result"]["winner"] == "starfish"
        assert len((await reply_to(student, await against(student, "perfect"), "c"))["moves"]) == 2
        assert not any(message.get("id") in waiting for message in student.heard)
    for id in waiting:
        assert (await student.hears(lambda message, id=id: message.get("id") == id))["type"] == "analysis"
    await student.ok("analyse", "one-too-many", moves=["c"])
