"""People at a table, who use the real client as its users do."""

import asyncio
from contextlib import suppress
from functools import cache

from shorewalk_client import Closed
from shorewalk_protocol import Refused
from shorewalk_protocol.actions import VERSIONED
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.walk_the_dog import PIECES, Challenge, Park, solutions

# Games are short here, so that many end within a seed.
SMALL_BEACH = {"rules": "flotsam", "area": "..../..../....", "line": 3, "hints": True}


def some_game(rng):
    if rng.random() < 0.3:
        return "walk-the-dog", rng.choice([{"number": rng.randint(1, 4)}, {"level": "starter"}])
    options = {**SMALL_BEACH, "free_takebacks": rng.random() < 0.3}
    if rng.random() < 0.5:
        options["clock"] = {"seconds": rng.choice([1, 1, 2, 3600]), "increment": rng.choice([0, 0.05])}
    return "four-shore", options


@cache
def _placements(challenge):
    """Each piece's right place, and all its others."""
    right = solutions(Challenge.parse(challenge))[0].placed
    return {piece: (right[piece], Park.of(challenge).placements(piece)) for piece in PIECES}


class Table:
    """Someone here can always act, so a table that does not get through its `acts` shows that something is stuck."""

    def __init__(self, chaos, acts):
        self.screens = []
        self._chaos, self._rng, self._acts = chaos, chaos.rng, acts
        self._enough = asyncio.Event()
        self._acting = set()

    async def play(self, host, guest, watcher, second_device, passers_by):
        """Guest, watcher and second device may be None. With no guest, a house bot plays."""
        game, options = some_game(self._rng)
        self._alone = guest is None
        self._hosted = await host.create(game, **options)
        self.id, self.screens = self._hosted.id, [self._hosted]
        links = await self._hosted.links()
        comers = [(guest, links.play), (watcher, links.watch), (second_device, links.play)]
        self.screens += await asyncio.gather(*(client.join(link) for client, link in comers if client))
        async with asyncio.TaskGroup() as group:
            playing = [group.create_task(self._sit_at(room)) for room in self.screens if room.member]
            if watcher is not None and self._rng.random() < 0.3:
                group.create_task(self._look_away(watcher, links.watch))
            if passers_by:
                group.create_task(self._come_and_go(passers_by, links.play))
            await self._enough.wait()
            for task in playing:
                if task not in self._acting:
                    task.cancel()
        if self._rng.random() < 0.05:
            with suppress(Refused):
                await self._hosted.act("delete")

    async def _look_away(self, watcher, link):
        room = next(room for room in self.screens if not room.member)
        await asyncio.sleep(self._rng.random() / 4)
        self.screens.remove(room)
        await room.part()
        if self._rng.random() < 0.7:
            with suppress(Refused, Closed):
                self.screens.append(await watcher.join(link))

    async def _come_and_go(self, people, link):
        """The first comes back after so many have left that the room has dropped the receipt for their own leaving."""

        async def visit(client):
            with suppress(Refused, Closed):
                room = await client.join(link)
                if client is first:
                    self._chaos.insist()
                await room.act("leave")

        first, *others = people
        await visit(first)
        await asyncio.gather(*map(visit, others))
        with suppress(Refused, Closed):
            await (await first.join(link)).part()

    async def _sit_at(self, room):
        rng, task = self._rng, asyncio.current_task()
        withdrew = False
        while self._acts > 0:
            # Someone whose offer was cancelled by their own move often makes another at once.
            if rng.random() < (0.3 if withdrew else 0.85):
                await room.until(lambda view: self._is_wanted(room, view))
            view, version = room.view, room.version
            action, fields = self._choose(room, view)
            withdrew = action == "place" and view.offer is not None
            # The page and the terminal always say which view they showed. A program may leave that to the library.
            if action in VERSIONED and rng.random() < 0.7:
                fields["version"] = version
            await asyncio.sleep(self._thinking(room, view, action))
            self._acts -= 1
            self._acting.add(task)
            with suppress(Refused, Closed):
                await room.act(action, **fields)
            self._acting.remove(task)
        self._enough.set()

    def _is_wanted(self, room, view):
        if view.phase != "playing" or room.my_turn:
            return True
        return view.offer is not None and view.offer.by != room.seat

    def _thinking(self, room, view, action):
        clock = view.clock if isinstance(view, FourShoreView) else None
        if clock is not None and clock.running == room.seat and self._rng.random() < 0.3:
            # Race the flag.
            falls_in = clock.since + getattr(clock, clock.running) - room._connection.now()
            if -5000 < falls_in < 5000:
                return falls_in / 1000 + self._rng.uniform(-0.012, 0.004)
        # Now and then for so long that the others play on, and the act comes from an old view.
        slow = self._rng.random() < (0.5 if action in ("answer", "resign", "undo") else 0.1)
        return self._rng.random() / (3 if slow else 100)

    def _choose(self, room, view):
        rng = self._rng
        if room is self._hosted and rng.random() < 0.05:
            return rng.choice([("lock", {"locked": not view.locked}), ("replace-codes", {})])
        if view.phase == "over" and rng.random() < 0.3:
            game, options = some_game(rng)
            return "switch", {"game": game, "options": options}
        return self._at_the_beach(room, view) if isinstance(view, FourShoreView) else self._in_the_park(view)

    def _at_the_beach(self, room, view):
        rng = self._rng
        if view.phase == "waiting" or (
            self._alone and not any(member.level and member.seat for member in view.members)
        ):
            return "add-bot", {"level": "easy"}
        if view.offer is not None and view.offer.by != room.seat:
            return "answer", {"yes": rng.random() < 0.8}
        if view.phase == "over":
            return "ask", {"what": "rematch"}
        if rng.random() < (0.8 if room.my_turn else 0.3):
            return "place", {"cell": rng.choice(view.legal)}
        offers = [("ask", {"what": what}) for what in ("takeback", "takeback", "takeback", "draw")]
        return rng.choice([*offers, ("hint", {}), ("resign", {})])

    def _in_the_park(self, view):
        rng = self._rng
        piece, luck = rng.choice(PIECES), rng.random()
        if view.phase == "over" or luck < 0.04:
            return "reset", {}
        if luck < 0.06:
            return "switch", {"game": "walk-the-dog", "options": {"number": rng.randint(1, 2)}}
        if luck < 0.25:
            return ("lift", {"piece": piece}) if view.pieces[piece] and luck < 0.12 else ("undo", {})
        right, others = _placements(view.challenge)[piece]
        placement = right if luck < 0.85 else rng.choice(others)
        return "put", {"piece": piece, "walker": placement.walker, "dog": placement.dog}
