"""A member of a club with the first release's library. It plays the game that its list of rooms shows, to the end."""

import asyncio
import sys

from shorewalk_client import connect


async def main(server, token):
    async with connect(server, name="Ben", token=token) as client:
        (summary,) = await client.rooms()
        room = await client.join(summary.code)
        async for view in room:
            if view.result:
                print(view.result.winner, view.result.reason)
                return
            if room.my_turn:
                await room.place("b")


asyncio.run(main(*sys.argv[1:]))
