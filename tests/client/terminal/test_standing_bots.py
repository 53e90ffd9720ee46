import asyncio

from shorewalk_client.terminal import state
from tests.support.terminal import shorewalk


async def test_a_host_seats_a_bot_finds_it_again_and_hears_why_it_declines(server, seats, player):
    bot = await player(server, "Robo")
    ann = await seats.new()
    assert await ann.do(f"bot {await bot.stand()}") is None
    assert [(member.name, member.seat) for member in ann.view.members] == [("Ann", "starfish"), ("Robo", "crab")]
    await bot.decline(ann.controller.me.room.id, "clock")
    await ann.sees(lambda view: view.declined)
    assert state.questions(ann.view, ()) == ["Robo has left: it needs more time on the clock."]
    (choice,) = (each for each in (await ann.do("bot")).choices if each.label == "Robo (awake)")
    await ann.do(choice.line)
    assert ann.view.phase == "playing" and not state.questions(ann.view, ())


async def test_a_bot_s_link_opens_the_first_game_that_it_accepts(server, wire):
    bot = await wire(server, "Robo")
    code = (await bot.ok("stand", accepts=[{"game": "four-shore", "rules": "windless"}]))["code"]
    await bot.drop()
    done = await asyncio.to_thread(shorewalk, "join", f"{server.url}#{code}", "--name=Ann", input="c3\n")
    assert done.returncode == 0, done.stderr
    assert "Robo is asleep" in done.stdout and "Windless" in done.stdout and "Ann (starfish) played c3" in done.stdout
