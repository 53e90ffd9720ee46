"""`play`, against a real server."""

import asyncio
import threading
from contextlib import AsyncExitStack

import pytest

from shorewalk_client import Refused
from shorewalk_client.bots import BotError, play
from shorewalk_protocol.walk_the_dog import Park, Placement, Step, solutions
from tests.support.bots import bot_file, my_turn, soon
from tests.support.servers import PATIENCE
from tests.support.wire import eventually

CHALLENGE = ".CRD./....W/..T../.D.../.B..."


class Held:
    """A bot in blocking code, which gives one answer for each call of `let`."""

    def __init__(self):
        self.asked = []
        self._gate = threading.Semaphore(0)

    def __call__(self, view):
        self.asked.append(view.moves)
        self._gate.acquire()
        return view.legal[-1]

    def let(self):
        self._gate.release()

    async def thinking(self, times=1):
        await eventually(lambda: len(self.asked) >= times, "the bot to be asked")


@pytest.fixture
async def seat(player):
    """`await seat(room, server, bot)` brings a bot to Ann's room, and returns the task that plays it."""
    async with AsyncExitStack() as stack:

        async def seated(room, server, bot, name="Robo", **settings):
            run_bot = await (await player(server, name, bot=True)).join((await room.links()).play)
            await room.until(lambda _: room.version >= run_bot.version)
            seated.last_room = run_bot
            task = asyncio.create_task(play(run_bot, bot, **settings))
            stack.push_async_callback(asyncio.wait, [task])
            stack.callback(task.cancel)
            return task

        yield seated


@pytest.fixture
async def room(server, player):
    return await (await player(server)).create("four-shore")


def last_column(view):
    return view.legal[-1][0]


async def last_column_async(view):
    await asyncio.sleep(0)
    return view.legal[-1]


@pytest.mark.parametrize("choose", [last_column, last_column_async, lambda view: last_column_async(view)])
async def test_a_bot_plays_accepts_a_rematch_and_stops_when_it_is_removed(server, room, seat, choose):
    playing = await seat(room, server, choose)
    for cell in "aaab":
        await room.place(cell)
        view = await my_turn(room)
    assert (view.moves[1::2], view.result.winner) == (("f1", "f2", "f3", "f4"), "crab")
    await room.act("ask", what="rematch")
    assert (await soon(room.until(lambda view: view.turn == "starfish"))).moves == ("f1",)
    assert [member.bot for member in room.view.members] == [False, True]
    await room.act("remove", player=room.view.members[1].player)
    assert await soon(playing) is None


async def test_offers_reactions_and_reconnections_do_not_ask_a_bot_twice(start_server, player, seat):
    server = start_server()
    room, bot = await (await player(server)).create("four-shore"), Held()
    await seat(room, server, bot)
    await room.place("a")
    await bot.thinking()

    await room.signal("react", picture="wave")
    await (await player(server, "Cy")).join((await room.links()).play)
    await asyncio.to_thread(server.restart)
    await room.act("ask", what="draw")
    # Only the bot can decline it, so the bot is back, and has seen all of this.
    assert (await soon(room.until(lambda view: view.offer is None))).phase == "playing"
    await room.act("lock")
    bot.let()
    assert (await my_turn(room)).moves == ("a1", "f1")

    await room.place("b")
    await bot.thinking(2)
    assert bot.asked == [("a1",), ("a1", "f1", "b1")]


async def test_an_answer_is_played_once_the_server_is_back(start_server, player, seat):
    server = start_server()
    room, bot = await (await player(server)).create("four-shore"), Held()
    await seat(room, server, bot)
    await room.place("a")
    await bot.thinking()
    server.kill()
    bot.let()
    await asyncio.to_thread(server.start)
    assert (await my_turn(room)).moves == ("a1", "f1")
    assert bot.asked == [("a1",)]


async def test_a_bot_that_thinks_for_longer_than_the_silence_limit_keeps_its_connection(
    start_server, player, wire, seat, tmp_path
):
    server = start_server("--limit", "silence-seconds=2")
    # A PyDLL call keeps the interpreter's lock, as a search in a C library may: no thread of that process can run.
    source = f"""
        import ctypes, pathlib
        folder = pathlib.Path({str(tmp_path)!r})
        def choose(view):
            with open(folder / "asked", "a") as asked:
                asked.write("asked ")
            ctypes.PyDLL(None).system(f"while [ ! -e '{{folder}}/go' ]; do sleep 0.05; done".encode())
            return "f"
    """
    room = await (await player(server)).create("four-shore")
    await seat(room, server, bot_file(tmp_path, "slow", source))
    await room.place("a")
    await eventually((tmp_path / "asked").exists)

    # When the server drops this silent connection, the bot has been thinking for longer than the silence limit.
    deaf = await wire(server, "Deaf", ping_interval=None)
    await deaf.ok("join", code=(await room.links()).play.partition("#")[2])
    await eventually(lambda: deaf.player in room.presence.here)
    deaf.socket.transport.pause_reading()
    await eventually(lambda: set(room.presence.here) == {member.player for member in room.view.members[:2]})

    (tmp_path / "go").touch()
    assert (await my_turn(room)).moves == ("a1", "f1")
    assert (tmp_path / "asked").read_text() == "asked "


@pytest.mark.parametrize(("instead", "asked"), [("f", [("a1",), ("f1",)]), ("a", [("a1",)])])
async def test_after_a_takeback_an_answer_is_played_only_on_its_own_position(server, room, seat, instead, asked):
    bot = Held()
    await seat(room, server, bot)
    await room.place("a")
    await bot.thinking()
    await room.act("ask", what="takeback")
    assert (await my_turn(room)).moves == ()
    await room.place(instead)
    # The bot declines this, and so has seen the new move.
    await room.act("ask", what="draw")
    await soon(room.until(lambda view: view.offer is None))
    bot.let()
    bot.let()
    assert (await my_turn(room)).moves == (("f1", "f2") if instead == "f" else ("a1", "f1"))
    assert bot.asked == asked


async def test_a_position_that_comes_back_after_the_bot_moved_is_played_again(server, room, seat):
    await seat(room, server, last_column)
    for _ in range(2):
        await room.place("a")
        assert (await my_turn(room)).moves == ("a1", "f1")
        await room.act("ask", what="takeback")
        await soon(room.until(lambda view: not view.moves))


async def test_two_bots_play_as_many_games_as_they_are_told(server, room, seat):
    await room.act("free-seat")
    both = [await seat(room, server, last_column, name, games=3) for name in ("Robo", "Tobor")]
    await soon(asyncio.gather(*both))
    records = (await room.records()).records
    assert [each.record.first for each in records] == ["starfish", "crab", "starfish"]


async def test_a_game_that_was_over_before_the_bot_came_does_not_count(server, room):
    await room.act("add-bot", level="beginner")
    await room.act("resign")
    await soon(play(room, last_column, games=1))
    assert room.view.records == 2


async def test_a_declined_rematch_is_not_asked_for_again(server, room, seat):
    await seat(room, server, last_column, games=2)
    await room.act("resign")
    await soon(room.until(lambda view: view.offer))
    await room.act("answer", yes=False)
    declined = room.version
    await room.act("ask", what="rematch")
    await soon(room.until(lambda view: view.moves))
    # Ann's offer, its acceptance and the bot's first move.
    assert room.version == declined + 3


async def test_a_bot_waits_for_a_seat_and_sits_out_the_other_game(server, room, seat):
    await room.act("add-bot", level="easy")
    playing = await seat(room, server, last_column)
    await room.act("switch", game="walk-the-dog", options={"number": 1})
    await room.put("loose", dog=Park.from_view(room.view).placements("loose")[0].dog)
    await room.act("switch", game="four-shore", options={"starts": "crab"})
    assert (await my_turn(room)).moves == ("f1",)
    assert not playing.done()


async def test_a_bot_solves_a_puzzle_and_is_asked_once_for_each_park(server, player, seat):
    room, asked = await (await player(server)).create("walk-the-dog", challenge=CHALLENGE), []

    def choose(view):
        park = Park.from_view(view)
        asked.append(len(park.placed))
        solution = solutions(park.challenge)[0].placed
        if not park.placed and len(asked) == 1:
            return None
        if park.pieces["loose"] == Placement(dog="a5"):
            return Step("loose", None)
        return next(Step(piece, at) for piece, at in solution.items() if piece not in park.placed)

    playing = await seat(room, server, choose, games=1)
    await eventually(lambda: asked)
    await room.act("hint")
    await room.put("loose", dog="a5")
    await soon(playing)
    assert (await soon(room.until(lambda view: view.phase == "over"))).records == 1
    assert asked == [0, 1, 0, 1, 2, 3]


async def test_a_fault_ends_the_play_and_keeps_its_cause(server, room, seat):
    playing = await seat(room, server, lambda view: 1 / 0)
    await room.place("a")
    with pytest.raises(BotError, match="after a1") as fault:
        await soon(playing)
    assert fault.value.reason == "exception" and isinstance(fault.value.__cause__, ZeroDivisionError)


async def test_a_watch_link_and_a_count_of_no_games_are_refused(server, room, player):
    watching = await (await player(server, "Robo")).join((await room.links()).watch)
    with pytest.raises(Refused, match="only for watching"):
        await play(watching, last_column)
    with pytest.raises(ValueError, match="games"):
        await play(room, last_column, games=0)


async def test_a_bot_whose_rematch_finds_the_store_full_stops_and_says_so(start_server, player):
    server = start_server()
    room = await (await player(server, "Robo", bot=True)).create("four-shore")
    await room.act("add-bot", level="beginner")
    server.command += ["--limit", "store-bytes=1"]
    await asyncio.to_thread(server.restart)
    await eventually(lambda: "is full" in server.output)
    with pytest.raises(Refused, match="storage is full"):
        await asyncio.wait_for(play(room, lambda view: view.legal[0], games=2), PATIENCE)


async def test_a_bot_answers_offers_itself_and_resigns(server, room, seat, tmp_path):
    source = """
        def choose(view):
            return "resign" if view.first == "crab" else view.legal[-1]
        async def answer_offer(view):
            return view.offer.what != "takeback"
    """
    await seat(room, server, bot_file(tmp_path, "polite", source))
    await room.place("a")
    await my_turn(room)
    for what in "takeback", "draw":
        await room.act("ask", what=what)
        view = await soon(room.until(lambda view: view.offer is None))
    assert (view.moves, view.result.reason) == (("a1", "f1"), "agreement")
    await room.act("ask", what="rematch")
    view = await soon(room.until(lambda view: view.records == 2))
    assert (view.result.winner, view.result.reason) == ("starfish", "resignation")


async def test_an_offer_made_while_a_bot_thinks_is_put_to_it_before_its_move(server, room, seat):
    bot, offers = Held(), []
    await seat(room, server, bot, answer_offer=lambda view: bool(offers.append(view.offer.what)))
    await room.place("a")
    await bot.thinking()
    await room.act("ask", what="draw")
    await soon(seat.last_room.until(lambda view: view.offer))
    assert not offers
    bot.let()
    assert (await my_turn(room)).moves == ("a1", "f1")
    assert (offers, bot.asked) == (["draw"], [("a1",)])


async def test_an_answer_that_is_neither_true_nor_false_is_a_fault(server, room, seat):
    playing = await seat(room, server, last_column, answer_offer=lambda view: "no")
    await room.act("resign")
    await room.act("ask", what="rematch")
    with pytest.raises(BotError, match=r"(?s)answer_offer returned 'no'. An offer takes True or False.*was over"):
        await soon(playing)
