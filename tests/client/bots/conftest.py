import pytest


@pytest.fixture
async def beach(server, player):
    room = await (await player(server)).create("four-shore", opening=["c1", "c2"])
    return await room.act("add-bot", level="easy")


@pytest.fixture
async def park(server, player):
    room = await (await player(server)).create("walk-the-dog", challenge=".CRD./....W/..T../.D.../.B...")
    return await room.put("loose", dog="d1")
