"""A watcher gets each finished game once, from the library and from the terminal."""

import asyncio
import json

import pytest

from shorewalk_client import ShorewalkError
from tests.support.relay import Relay
from tests.support.servers import BIN, PATIENCE, restore_over, run_command
from tests.support.terminal import shorewalk


@pytest.fixture
async def table(server, player):
    anns = await (await player(server, "Zoë")).create("four-shore")
    bens = await (await player(server, "Ben")).join((await anns.links()).play)

    async def finish(games):
        for _ in range(games):
            await anns.until(lambda view: view.phase == "playing")
            await anns.act("resign")
            await anns.act("ask", what="rematch")
            await bens.until(lambda view: view.offer)
            await bens.act("answer", yes=True)

    return anns, finish


async def numbers(games, count):
    async with asyncio.timeout(PATIENCE):
        return [(await anext(games)).number for _ in range(count)]


async def test_each_game_comes_once_to_a_slow_reader_and_across_an_outage(server, player, table):
    anns, finish = table
    await finish(1)
    async with Relay(server) as relay:
        room = await (await player(relay, "Kim")).join((await anns.links()).watch)
        games = room.finished()
        await finish(2)
        assert await numbers(games, 2) == [2, 3]

        relay.server = None
        relay.cut()
        await finish(55)
        await anns.act("delete-record", number=5)
        relay.server = server
        assert await numbers(games, 54) == [4, *range(6, 59)]
        assert await numbers(room.finished(after=0), 2) == [1, 2]

        await finish(1)
        assert await numbers(games, 1) == [59]
        await room.part()
        assert [game async for game in games] == []


@pytest.mark.long
async def test_a_game_comes_that_has_the_number_of_one_which_a_restore_undid(start_server, player, tmp_path):
    server = start_server()
    room = await (await player(server)).create("four-shore", bot="beginner")
    await asyncio.to_thread(run_command, server.store, "backup", tmp_path / "before.backup")
    games = room.finished()
    await room.act("resign")
    assert await numbers(games, 1) == [1]
    await asyncio.to_thread(restore_over, server, tmp_path / "before.backup")
    await room.until(lambda view: view.records == 0)
    await room.act("resign")
    assert await numbers(games, 1) == [1]


async def test_watch_and_records_print_json(table, request):
    anns, finish = table

    link, program = (await anns.links()).watch, BIN / "shorewalk"
    watching = await asyncio.create_subprocess_exec(program, "watch", link, "--json", stdout=asyncio.subprocess.PIPE)
    request.addfinalizer(lambda: watching.returncode is None and watching.kill())
    lines = [json.loads(await watching.stdout.readline())]
    assert (lines[0]["type"], lines[0]["view"]["moves"]) == ("update", [])
    await finish(51)
    while lines[-1].get("number") != 51:
        lines.append(json.loads(await watching.stdout.readline()))
    listed = json.loads((await asyncio.to_thread(shorewalk, "records", link, "--json")).stdout)
    await anns.act("delete")
    lines += map(json.loads, (await watching.communicate())[0].splitlines())

    assert [each["number"] for each in listed] == list(range(51, 0, -1))
    assert "Zoë" in listed[0]["text"] and listed[0]["record"]["result"]["reason"] == "resignation"
    assert [each for each in lines if each["type"] == "finished"] == [
        {"type": "finished", **each} for each in listed[::-1]
    ]
    assert (lines[-1]["reason"], watching.returncode) == ("deleted", 0)


@pytest.mark.parametrize(
    ("game", "bot", "said"), [("four-shore", "eazy", "beginner, easy"), ("walk-the-dog", "easy", "only")]
)
async def test_a_bot_that_cannot_play_is_refused_before_a_room_is_made(server, player, game, bot, said):
    client = await player(server)
    with pytest.raises(ShorewalkError, match=said):
        await client.create(game, bot=bot)
    assert await client.rooms() == []
