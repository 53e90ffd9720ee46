"""Each example, run as docs/bots.md says."""

import asyncio
import json
import re
import runpy
import subprocess
from contextlib import suppress

import pytest
from msgspec.structs import replace
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from shorewalk_protocol.walk_the_dog import PIECES, Challenge, Park, solutions
from tests.support.bots import EXAMPLES, my_turn, running, soon
from tests.support.programs import need_program

FOUR_SHORE = ["ten_lines.py", "minimax.py", "open_spiel_mcts.py"]
# Areas that are not square would show columns and rows mixed up.
OBLONG = {"rules": "flotsam", "area": "..../..../....", "line": 3, "waves": False}


@pytest.mark.parametrize("example", FOUR_SHORE)
async def test_an_example_blocks_a_line_and_plays_to_the_end(server, player, example):
    room = await (await player(server)).create("four-shore", opening=["a1", "f1", "a2", "f2"])
    async with running("bot", EXAMPLES / example, (await room.links()).play, "--games", 1) as bot:
        view = await my_turn(room)
        await room.place("a")
        view = await my_turn(room)
        assert view.moves[-1] == "a4"
        while view.phase == "playing":
            await room.place(view.legal[0])
            view = await my_turn(room)
        status, output, errors = await bot.ends()
    assert (status, errors) == (0, "") and " ".join(view.moves) in output


@pytest.mark.parametrize("example", FOUR_SHORE)
@pytest.mark.parametrize(
    ("options", "opening", "best"),
    [
        ({}, "a1 f1 a2 f2 a3 f3", "a4"),
        ({"rules": "windless"}, "a5 b2 f5 c2 f1 a2", "d2"),
        (OBLONG, "d1 a3 d2 b3", "d3"),
    ],
)
async def test_an_example_wins_or_blocks_under_any_rules(server, player, example, options, opening, best):
    room = await (await player(server)).create("four-shore", opening=opening.split(), **options)
    view = await room.act("add-bot", level="easy")
    assert runpy.run_path(EXAMPLES / example)["choose"](view) == best


async def test_minimax_keeps_what_the_engine_says_that_it_has(server, player):
    ann, choose = await player(server), runpy.run_path(EXAMPLES / "minimax.py")["choose"]
    options = {**OBLONG, "area": ".../.../..."}
    view = await (await ann.create("four-shore", **options)).act("add-bot", level="easy")
    for moves in ("a1", "b2", "c3"), ("a1", "c3"), ("b2", "b1"), ("b1", "b2", "a2"):
        position = view.position.start(view.position.rules, moves)
        outcomes = {cell: value.outcome for cell, value in (await ann.analyse(moves, **options)).items()}
        chosen = choose(replace(view, moves=moves, legal=position.legal, turn=position.turn))
        assert outcomes[chosen] == max(outcomes.values(), key=["loss", "draw", "win"].index)


async def test_the_puzzle_helper_takes_turns_and_leaves_the_last_piece(server, player):
    flags = "--level", "starter", "--games", 1, "--server", server.url
    async with running("bot", EXAMPLES / "puzzle_helper.py", *flags) as bot:
        room = await (await player(server)).join(await bot.says(r"http\S+"))
        (solution,) = solutions(Challenge.parse(room.view.challenge))
        wrong = next(at for at in Park.from_view(room.view).placements("loose") if at != solution.pieces["loose"])
        await room.put("loose", dog=wrong.dog)
        await room.put("loose", dog=solution.pieces["loose"].dog)
        await soon(room.until(lambda view: view.pieces["blue"]))
        for piece in "yellow", "red":
            view = await room.put(piece, dog=solution.pieces[piece].dog, walker=solution.pieces[piece].walker)
        status, output, _ = await bot.ends()
    assert [view.put_by[piece] == view.host for piece in PIECES] == [True, False, False, False]
    assert status == 0 and output.endswith(f"{solution}\n\nSolved.\n")


def javascript_bot(link):
    node = need_program("node")
    has_sockets = subprocess.check_output([node, "-p", "!!globalThis.WebSocket"], text=True)
    flags = [] if "true" in has_sockets else ["--experimental-websocket"]
    return running(*flags, EXAMPLES / "bot.mjs", link, program=node)


async def test_a_late_copy_of_the_javascript_bot_s_act_is_refused_as_one_that_may_have_happened(server, player, wire):
    room = await (await player(server)).create("four-shore", opening=["a1"])
    sent = []

    async def pass_on(bots):
        async with connect(server.ws, subprotocols=[bots.subprotocol], proxy=None) as servers:

            async def carry(source, target, seen):
                with suppress(ConnectionClosed):
                    async for frame in source:
                        seen.append(json.loads(frame))
                        await target.send(frame)
                await target.close()

            await asyncio.gather(carry(bots, servers, sent), carry(servers, bots, []))

    async with serve(pass_on, "127.0.0.1", 0, subprotocols=["shorewalk.v1.json"]) as proxy:
        code = (await room.links()).play.partition("#")[2]
        async with javascript_bot(f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}/#{code}"):
            await soon(room.until(lambda view: len(view.moves) == 2))
    hello, _, act = (each for each in sent if each["type"] != "ping")
    same = await wire(server, "Middle", token=hello["token"])
    for nth in range(9):
        await same.ok("act", room=room.id, action={"type": "prefer", "label": str(nth)})
    assert await same.refused(act.pop("type"), **act) == ("stale", "receipt-gone")


async def test_the_javascript_bot_plays_through_a_restart_a_takeback_and_a_rematch(start_server, player):
    server = start_server()
    room = await (await player(server)).create("four-shore")
    async with javascript_bot((await room.links()).play) as bot:
        assert (await my_turn(room)).members[1].bot
        await room.place("a")
        assert (await my_turn(room)).moves == ("a1", "c1")
        await room.act("ask", what="takeback")
        await soon(room.until(lambda view: not view.moves))
        await asyncio.to_thread(server.restart)
        for column in "aaff":
            await room.place(column)
            view = await my_turn(room)
        assert (view.moves[1::2], view.result.winner) == (("c1", "c2", "c3", "c4"), "crab")
        await room.act("ask", what="rematch")
        assert (await soon(room.until(lambda view: view.turn == "starfish"))).moves == ("c1",)
        await room.act("delete")
        status, _, errors = await bot.ends()
    assert status == 0 and "refused" not in errors


async def test_the_program_in_another_language_plays_the_house(server):
    need_program("node")
    async with running("bot", "middle.mjs", "--against", "easy", "--server", server.url, cwd=EXAMPLES) as bot:
        status, output, _ = await bot.ends()
    assert status == 0 and re.search(r"\nc1 .*\nmiddle (wins|draws|loses)", output)
