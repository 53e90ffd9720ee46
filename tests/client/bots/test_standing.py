"""`shorewalk bot --standing`."""

import asyncio
import re
import zlib
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import pytest

from shorewalk_client import Refused, connect
from shorewalk_client.bots import standing
from shorewalk_client.bots.pool import BotPool
from shorewalk_client.bots.process import BotProcess
from shorewalk_protocol.bots import Accepted
from shorewalk_protocol.four_shore import Position
from tests.support.bots import bot_file, my_turn, running, soon
from tests.support.servers import run_command
from tests.support.terminal import shorewalk
from tests.support.wire import eventually

LINK = r"http\S+#\S+"
# Its move follows from the position, so one that was played in another position shows.
BY_POSITION = """
    import zlib

    def choose(view):
        return view.legal[zlib.crc32(" ".join(view.moves).encode()) % len(view.legal)]
"""
# The other side's first move tells it what to do. It notes the clocks that it is asked about.
ERRATIC = """
    import os, pathlib, time

    def choose(view):
        here = pathlib.Path(__file__).parent
        with open(here / "asked", "a") as asked:
            print(view.options.clock and int(view.options.clock.seconds), file=asked)
        match view.moves[0][0]:
            case "a": raise KeyError("the author's mistake")
            case "b": os._exit(3)
            case "c": return "z9"
            case "d": time.sleep(1000)
            case "e":
                while not (here / "go").exists():
                    time.sleep(0.01)
        return view.legal[0]
"""


def by_position(position):
    return position.legal[zlib.crc32(" ".join(position.moves).encode()) % len(position.legal)]


@asynccontextmanager
async def stands(server, path, *flags):
    async with running("bot", path, "--standing", "--server", server.url, *flags) as bot:
        bot.link = await bot.says(LINK)
        yield bot


@asynccontextmanager
async def standing_here(client, path, processes=1):
    """In this process. Gives its link, and its pool."""
    first, accepts = await BotProcess.start(path), [Accepted("four-shore")]
    pool = BotPool(first, lambda: BotProcess.start(path), processes)
    again = partial(connect, client.server, name=client.name, token=client.token, bot=True)
    task = asyncio.create_task(standing.Standing(client, again, pool, accepts, 60, lambda view: view.phase).run())
    try:
        yield await client.stand(accepts), pool
    finally:
        task.cancel()
        await asyncio.wait([task])
        await pool.aclose()


async def test_it_stays_in_more_rooms_than_a_connection_may_join(start_server, player, tmp_path, monkeypatch):
    monkeypatch.setattr(standing, "ROOMS_A_CONNECTION", 2)
    server = start_server("--limit", "rooms-per-connection=2")
    bot = await player(server, "Robo", bot=True)
    async with standing_here(bot, bot_file(tmp_path, "robo")) as (link, _):
        people = [await player(server, name) for name in ("Ann", "Ben", "Cy")]
        rooms = [await each.create("four-shore", bot=link, starts="crab") for each in people]
        await eventually(lambda: all(room.view.moves and bot.player in room.presence.here for room in rooms))


async def declined(room):
    return (await soon(room.until(lambda view: view.declined))).declined.reason


@pytest.mark.parametrize(("rooms", "kills"), [(50, 1), pytest.param(500, 4, marks=pytest.mark.slow)])
@pytest.mark.long
async def test_it_plays_many_rooms_to_the_end_through_kills_of_itself_and_the_server(
    start_server, player, tmp_path, rooms, kills
):
    server, path = start_server(), bot_file(tmp_path, "robo", BY_POSITION)
    ann, played = await player(server), []

    async def play(room, number):
        while (view := await soon(room.until(lambda view: room.my_turn or view.phase != "playing"))).result is None:
            assert not view.declined
            await room.place(view.legal[(number + len(view.moves)) % len(view.legal)])
            played.append(number)
        return view

    async def some_moves_later():
        wanted = len(played) + rooms * 4 // (3 * kills + 1)
        await eventually(lambda: len(played) >= wanted)

    async with AsyncExitStack() as stack:
        bot = await stack.enter_async_context(stands(server, path))
        link = bot.link
        tables = [await ann.create("four-shore", bot=link, starts=("starfish", "crab")[n % 2]) for n in range(rooms)]
        games = asyncio.gather(*map(play, tables, range(rooms)))
        for victims in ["bot", "server", "bot server"] * kills:
            await some_moves_later()
            assert not games.done()
            if "server" in victims:
                server.kill()
            if "bot" in victims:
                bot.process.kill()
                bot = await stack.enter_async_context(running("bot", path, "--standing", "--server", server.url))
            if victims == "bot server":
                # It starts before the server does, and says so.
                assert b"Trying again" in await soon(bot.process.stderr.readline())
            if "server" in victims:
                await asyncio.to_thread(server.start)
            if "bot" in victims:
                assert await bot.says(LINK) == link
        views = await games
        assert (await ann.bot(link)).awake

    for number, (room, view) in enumerate(zip(tables, views, strict=True)):
        position = Position.start(view.options.to_rules(), first=view.first)
        for cell in view.moves:
            assert position.turn == "starfish" or cell == by_position(position)
            position = position.play(cell)
        assert view.result == position.result and not view.declined
        assert len(view.moves[number % 2 :: 2]) == played.count(number)
        # The room was made, each of the two joined, and nothing else was stored but the moves.
        assert room.version == 3 + len(view.moves)


async def test_a_fault_costs_only_its_own_room(server, player, tmp_path):
    ann = await player(server)
    async with stands(server, bot_file(tmp_path, "robo", ERRATIC), "--seconds", 2) as bot:
        rooms = {column: await ann.create("four-shore", bot=bot.link) for column in "abcdf"}
        for column, room in rooms.items():
            await room.place(column)
        good = rooms.pop("f")
        for room in rooms.values():
            assert await declined(room) == "fault"
            assert (room.view.result.winner, room.view.result.reason) == ("starfish", "resignation")
        await my_turn(good)
        await good.place("f")
        assert (await my_turn(good)).moves == ("f1", "a1", "f2", "a2")
        bot.process.terminate()
        status, output, errors = await bot.ends()
    assert (status, output) == (130, f"{bot.link}\n")
    assert f"Room {rooms['a'].id}: choose raised KeyError" in errors and "gave no answer in 2 s" in errors


async def test_the_most_urgent_clock_is_served_first(server, player, tmp_path):
    ann, bot = await player(server), await player(server, "Robo", bot=True)
    async with standing_here(bot, bot_file(tmp_path, "robo", ERRATIC)) as (link, pool):
        clocks = [1000, 86400, None, 600, 300, 900]
        rooms = [await ann.create("four-shore", bot=link, clock=each and {"seconds": each}) for each in clocks]
        await rooms[0].place("e")
        await eventually((tmp_path / "asked").exists)
        for room in rooms[1:]:
            await room.place("f")
        await eventually(lambda: len(pool._waiting) == 5)
        (tmp_path / "go").touch()
        await asyncio.gather(*map(my_turn, rooms))
    assert (tmp_path / "asked").read_text().split() == ["1000", "300", "600", "900", "None", "86400"]


async def test_past_its_stays_it_comes_for_each_turn_and_past_its_rooms_it_is_busy(
    server, player, tmp_path, monkeypatch
):
    monkeypatch.setattr(standing, "MOST_ROOMS", 1)
    monkeypatch.setattr(standing, "MOST_STAYS", 0)
    monkeypatch.setattr(standing, "BUSY_SECONDS", 0.1)
    ann, bot = await player(server), await player(server, "Robo", bot=True)
    async with standing_here(bot, bot_file(tmp_path, "robo", ERRATIC)) as (link, _):
        first = await ann.create("four-shore", bot=link)
        await first.place("e")
        await eventually((tmp_path / "asked").exists)
        assert await declined(await ann.create("four-shore", bot=link)) == "busy"
        (tmp_path / "go").touch()
        await my_turn(first)
        await eventually(lambda: first.presence.here == (ann.player,))
        await first.act("resign")
        await first.act("ask", what="rematch")
        assert (await soon(first.until(lambda view: view.round == 2))).phase == "playing"


async def test_it_plays_in_a_seat_that_it_was_given_with_no_invitation(server, player, tmp_path):
    ann, ben, bot = await player(server), await player(server, "Ben"), await player(server, "Robo", bot=True)
    room = await ann.create("four-shore")
    for each in ben, bot:
        await (await each.join((await room.links()).play)).part()
    async with standing_here(bot, bot_file(tmp_path, "robo")):
        await room.act("arrange", crab=bot.player, starts="crab")
        assert (await my_turn(room)).moves == ("a1",)


async def test_it_says_what_it_accepts_declines_the_rest_and_its_link_can_be_replaced(server, player, tmp_path):
    ann, path = await player(server), bot_file(tmp_path, "robo")
    async with stands(server, path, "--accept", "Windless", "--shortest-clock", 60) as bot:
        assert (await ann.bot(bot.link)).accepts == (Accepted("four-shore", "windless", 60),)
        assert await declined(await ann.create("walk-the-dog", bot=bot.link, number=1)) == "game"
        assert await declined(await ann.create("four-shore", bot=bot.link)) == "rules"
        room = await ann.create("four-shore", rules="windless", clock={"seconds": 60})
        await room.invite_bot(bot.link)

        replacing = "bot", path, "--standing", "--new-link", "--server", server.url
        new = (await asyncio.to_thread(shorewalk, *replacing)).stdout.strip()
        with pytest.raises(Refused, match="No bot has this code"):
            await ann.create("four-shore", bot=bot.link)
        with pytest.raises(Refused, match=r"This link is for https://other\.example/, and"):
            await ann.bot("https://other.example/#" + bot.link.partition("#")[2])
        assert (await ann.bot(new)).awake
        await room.place("c3")
        await my_turn(room)
        await room.act("resign")
        await room.act("switch", game="four-shore", options={"rules": "windless", "clock": {"seconds": 59}})
        assert await declined(room) == "clock"


@pytest.mark.long
async def test_on_a_private_server_its_author_s_invitation_counts_or_its_own(start_server, player, tmp_path):
    server = start_server("--private")
    invitation = (await asyncio.to_thread(run_command, server.store, "invite")).split()[-1]
    stranger, author = await player(server, "Stranger", tokens=False), await player(server, "Author")
    async with stands(server, bot_file(tmp_path, "one"), invitation) as bot:
        await stranger.create("four-shore", bot=bot.link)
    path = bot_file(tmp_path, "other")
    against = "bot", path, "--against", "beginner", "--server", server.url
    assert "opened an invitation with `shorewalk join`" in (await asyncio.to_thread(shorewalk, *against)).stderr

    await author.redeem(invitation)
    async with stands(server, path) as bot:
        assert (await my_turn(await stranger.create("four-shore", bot=bot.link, starts="crab"))).moves == ("a1",)

    # The author makes the rooms of a bot and of an arena, and leaves neither a name nor a seat in them.
    await author.rename("Chosen name")
    await player(server, "Used last, and not invited")
    assert re.search(r"^other (wins|loses|draws)", (await asyncio.to_thread(shorewalk, *against)).stdout, re.MULTILINE)
    arena = "arena", path, "beginner", "--games", 2, "--no-records", "--server", server.url
    assert "2 games" in (await asyncio.to_thread(shorewalk, *arena)).stderr
    assert await author.rooms() == []


async def test_it_is_seen_in_a_quiet_club_for_as_long_as_it_is_awake(server, tmp_path, monkeypatch):
    monkeypatch.setattr(standing, "STAY_SECONDS", 0)
    async with connect(server.url, name="Robo", bot=True) as bot, connect(server.url, name="Teacher") as teacher:
        club = await teacher.create("club")
        await club.act("invite-bot", code=(await bot.stand([Accepted("four-shore")])).partition("#")[2])
        async with standing_here(bot, bot_file(tmp_path, "robo")):
            await eventually(lambda: bot.player in club.presence.here)
        await eventually(lambda: bot.player not in club.presence.here)
