"""A program for the first release's library, which test_released_client.py runs with that release's code.

Like many such programs it answers, asks and resigns without looking at the room first.
"""

import asyncio
import sys

import shorewalk_client
from shorewalk_client import connect
from shorewalk_protocol.walk_the_dog import Challenge, solutions


async def main(server):
    async with connect(server, name="Ann") as one, connect(server, name="Ben") as other:
        ann = await one.create("four-shore", clock={"seconds": 3600})
        ben = await other.join((await ann.links()).play)
        for room, column in (ann, "a"), (ben, "b"), (ann, "c"), (ben, "d"):
            await room.until(lambda _, room=room: room.my_turn)
            await room.place(column)
        await ann.act("ask", what="takeback")
        assert (await ben.act("answer", yes=True)).moves == ("a1", "b1")
        await ann.act("resign")
        await ben.act("ask", what="rematch")
        await ann.act("answer", yes=True)
        await ben.act("resign")

        await ann.until(lambda view: view.records == 2)
        await ann.act("switch", game="walk-the-dog", options={"number": 1})
        view = await ben.until(lambda view: view.round == 3)
        for room, (piece, at) in zip(
            (ann, ben) * 2, solutions(Challenge.parse(view.challenge))[0].placed.items(), strict=True
        ):
            if piece == "blue":
                await room.put(piece, dog=at.dog, walker=at.walker)
                await room.act("undo")
            await room.put(piece, dog=at.dog, walker=at.walker)
        view = await ann.until(lambda view: view.phase == "over")
        assert (len(view.score.wins), len((await ann.records()).records), len(await other.rooms())) == (2, 3, 1)
    print(shorewalk_client.__file__)


asyncio.run(main(sys.argv[1]))
