"""Bots in a club: by its link, as standing bots, and through the library."""

import asyncio

from shorewalk_client.bots import play
from tests.support.bots import bot_file, running, soon

FAULTY = "def choose(view):\n    raise KeyError\n"


async def test_bots_of_every_kind_play_a_round_robin_and_a_challenge(server, player, tmp_path):
    host, own = await player(server, "Host"), await player(server, "Own")
    club = await host.create("club", name="Contest")
    link = (await club.links()).play
    lefty = bot_file(tmp_path, "lefty")

    async def member():
        async for table in own.tables(await own.join(link)):
            await play(table, lambda view: view.legal[-1], games=1)

    async with (
        running("bot", lefty, link, "--name=Linked") as linked,
        running("bot", bot_file(tmp_path, "faulty", FAULTY), link),
        running("bot", lefty, "--standing", "--name=Standing", "--server", server.url) as standing,
    ):
        playing = asyncio.create_task(member())
        await club.invite_bot(await standing.says(r"http\S+#\S+"))
        view = await soon(club.until(lambda view: len(view.members) == 5))
        ids = {each.name: each.player for each in view.members[1:]}
        await club.act("start-tournament", system="round-robin", players=[*ids.values()])
        await soon(club.until(lambda view: view.tournament.over))
        results = await club.results()
        assert results.tournament.standings[-1].name == "faulty" and results.tournament.standings[-1].losses == 3
        assert len(results.games) == len((await club.records(tournament=1, texts=True)).records) == 6
        assert ids["Standing"] in club.presence.here
        await linked.says("Tournament 1, round robin: over")

        await club.act("challenge", player=ids["Standing"])
        table = await soon(anext(tables := host.tables(club)))
        await table.place("d")
        await soon(table.until(lambda view: len(view.moves) == 2))
        await tables.aclose()
        assert [each.name for each in await host.rooms(clubs=True) if each.game == "club"] == ["Contest"]
        assert club.id not in [each.room for each in await host.rooms()]
        await club.act("delete")
        await soon(playing)
        await linked.says("no longer in the club")
