"""What a person has solved, begun and drawn is theirs, in whichever room."""

import asyncio
import re
import shlex

from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, solutions
from tests.support.puzzles import EXAMPLE
from tests.support.servers import PATIENCE
from tests.support.terminal import seats_at, shorewalk


async def solve(client, number):
    room = await client.create("walk-the-dog", number=number)
    for piece, at in solutions(Challenge.parse(BOOKLET[number][1]))[0].placed.items():
        await room.put(piece, dog=at.dog, walker=at.walker)
    async with asyncio.timeout(PATIENCE):
        solved = ()
        while number not in solved:
            solved = (await client.progress()).solved
    return room


def commands_after(heading, output):
    return [shlex.split(line)[1:] for line in re.findall(rf"^{heading}.*\n +(.*)", output, re.M)]


async def test_ticks_and_the_next_challenge_are_the_person_s_and_not_the_room_s(server, player):
    mia = await player(server, "Mia")
    for number in 1, 2, 5:
        await (await solve(mia, number)).act("delete")
    grans = await solve(await player(server, "Gran", tokens=False), 3)
    await grans.act("switch", game="walk-the-dog", options={"number": 1})
    async with seats_at(server) as seats:
        seat = await seats.join("Mia", (await grans.links()).play)
        assert "Mia, 3 of the booklet's 80 solved: 1-2, 5." in (await seat.do("who")).lines
        await seat.do("next")
        assert seat.view.number == 3
    assert "solved: 1-2, 5.\nNext in the booklet: number 3\n" in shorewalk("progress", "--name=Mia").stdout
    place = re.search(r"(\d+)\. Your next challenge", shorewalk("--name=Mia").stdout)[1]
    assert "Walk the Dog, number 3" in shorewalk("--name=Mia", "--server", server.url, input=f"{place}\n").stdout


async def test_a_house_bot_that_i_have_beaten_is_listed(server, player):
    mia = await player(server, "Mia")
    # On this beach the first to move wins, whatever the other does.
    room = await mia.create("four-shore", rules="flotsam", area="5x5", line=3, waves=False, hints=True)
    await room.act("add-bot", level="easy")
    while (view := await room.until(lambda view: room.my_turn or view.result)).result is None:
        values = await mia.analyse(view.moves, rules="flotsam", area="5x5", line=3, waves=False)
        await room.place(min(values, key=lambda cell: (values[cell].outcome != "win", values[cell].plies or 0)))
    assert "House bots beaten: easy." in shorewalk("progress", "--name=Mia").stdout


async def test_every_unfinished_challenge_is_found_and_carried_on(server, player):
    room = await (await player(server, "Mia")).create("walk-the-dog", number=1)
    for options in (
        *({"number": n} for n in range(2, 7)),
        {"level": "junior", "daily": True},
        {"challenge": EXAMPLE},
        {},
    ):
        free = next(place for place, letter in enumerate(room.view.challenge.replace("/", "")) if letter == "D")
        await room.put("loose", dog=f"{'abcde'[free % 5]}{free // 5 + 1}")
        await room.act("switch", game="walk-the-dog" if options else "four-shore", options=options)
    await room.act("prefer", archived=True)

    commands = commands_after("Unfinished", shorewalk("progress", "--name=Mia").stdout)
    assert len(commands) == 8
    for command, title in zip([*commands[:2], commands[-1]], ["Dog", "challenge of", "number 1"], strict=True):
        opened = shorewalk(*command).stdout
        assert title in opened and "3 dogs still to put" in opened
    assert shorewalk(*commands[-1]).returncode == 0
    assert "no unfinished challenge" in shorewalk(*commands[0][:-1], "70").stderr
    place = re.search(r"(\d+)\. Carry on", shorewalk().stdout)[1]
    assert shorewalk(input=f"{place}\n").stdout.count("1 dog in the park") == 8


def test_what_i_drew_is_kept_set_up_again_and_thrown_away(start_server):
    server = start_server("--limit", "drawings-per-person=2")
    lines = (
        "switch --area 5x4\nswitch --area #..#/..../#..# --line 3 --no-waves --hints\nswitch --area #..../....#/.....\n"
    )
    made = shorewalk("new", "--name=Mia", "--challenge", EXAMPLE, "--server", server.url, input=lines)
    assert made.stdout.count("This drawing is not kept for you.") == 1
    beach, park = commands_after("Drawn", shorewalk("progress").stdout)
    assert park[-2:] == ["--challenge", EXAMPLE] and "--no-waves" in beach and "--hints" not in beach
    assert shorewalk(*beach).stderr == ""
    assert shorewalk("progress", "--throw-away", EXAMPLE).returncode == 0
    assert commands_after("Drawn", shorewalk("progress").stdout) == [beach]
