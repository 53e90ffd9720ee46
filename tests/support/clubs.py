"""A club on a real server, for bare clients."""

from dataclasses import dataclass

from .wire import Wire, play


@dataclass
class Club:
    host: Wire
    id: str
    codes: dict
    pupils: list

    @classmethod
    async def of(cls, wire, server, *names, **options):
        host, *pupils = [await wire(server, name) for name in ("Teacher", *names)]
        return cls(host, *await host.host("club", *pupils, **options), pupils)

    async def act(self, action, /, **fields):
        return await self.host.act(self.id, action, **fields)

    async def view(self, wanted=lambda view: True):
        return await self.host.view(self.id, wanted)

    async def start(self, system, **fields):
        await self.act("start-tournament", system=system, players=[each.player for each in self.pupils], **fields)
        return await self.round(1)

    async def round(self, number):
        """Its tables, once they are listed."""

        def tables(view):
            return [table for table in view["tables"] if table["kind"] == "tournament"]

        return tables(await self.view(lambda view: view["tournament"]["round"] == number and tables(view)))

    async def challenge(self, one, other, **fields):
        """The table's id, once it is listed."""

        def challenges(view):
            return {table["room"] for table in view["tables"] if table["kind"] == "challenge"}

        known = challenges(await self.view())
        await one.act(self.id, "challenge", player=other.player, **fields)
        (room,) = challenges(await self.view(lambda view: challenges(view) - known)) - known
        return room

    async def seated(self, table):
        """Its starfish and its crab, who have joined it."""
        pair = [next(each for each in self.pupils if each.player == table[seat]) for seat in ("starfish", "crab")]
        for each in pair:
            assert (await each.ok("join", room=table["room"]))["role"] == "player"
        return pair

    async def play(self, table):
        """The starfish wins."""
        await play(table["room"], *await self.seated(table), "abababa")


def points(view):
    return {row["name"]: row["points"] for row in view["tournament"]["standings"]}
