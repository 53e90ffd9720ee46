"""A small tournament beside the tables, under the same faults. Its players find their games in their lists of rooms."""

import asyncio
from collections import Counter
from contextlib import suppress

from shorewalk_client import Closed
from shorewalk_protocol import Refused
from shorewalk_protocol.replies import Created, Done, Joined
from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.runtime.documents.snapshot import decode_document

from .history import require
from .tables import SMALL_BEACH

CLUB_SEEDS = range(11, 2**62, 12)


class Club:
    def __init__(self, chaos, connect, history):
        self._chaos, self._connect, self._history = chaos, connect, history

    @property
    def _room(self):
        return self._history.versions[self._id][-1]

    @property
    def tables(self):
        rooms = (versions[-1] for versions in self._history.versions.values())
        return [room for room in rooms if room.club]

    async def play(self):
        rng = self._chaos.rng
        host, *pupils = await asyncio.gather(
            *map(self._connect, ["Teacher", "Pia", "Quy", "Rex", "Sue"][: rng.randint(4, 5)])
        )
        created = await host._connection.ask({"type": "create", "game": "club"}, Created)
        self._id = created.room
        for pupil in pupils:
            await pupil._connection.ask({"type": "join", "code": created.codes.play}, Joined)
        action = {
            "type": "start-tournament",
            "system": rng.choice(["swiss", "round-robin"]),
            "players": [pupil.player for pupil in pupils],
            "rounds": 2,
            "options": SMALL_BEACH,
        }
        self._history.on_version = self._strike_between_writes
        await host._connection.ask({"type": "act", "room": self._id, "action": action}, Done)
        await asyncio.gather(*map(self._attend, pupils))
        self._history.on_version = lambda room: None
        self._history.seen["tournaments"] += 1

    def _strike_between_writes(self, room):
        """After an order or a report has been stored or carried out, and before it is cleared."""
        between = room.id == self._id or (room.club and (room.version == 1 or room.table.result))
        if between and self._chaos.rng.random() < 0.3:
            self._chaos.insist()

    async def _attend(self, pupil):
        rng, played, pause = self._chaos.rng, set(), 0
        while self._room.table.running:
            waiting = [each for each in await pupil.rooms() if each.room not in played]
            await asyncio.sleep(pause := 0 if waiting else min(1, 2 * pause + 0.02))
            for summary in waiting:
                played.add(summary.room)
                room = await pupil.join(summary.code)
                while (view := await room.until(lambda view, room=room: room.my_turn or view.result)).result is None:
                    with suppress(Refused, Closed):
                        if rng.random() < 0.6:
                            await room.place(rng.choice(view.legal))
                        else:
                            await room.act("resign")
                await room.part()

    def pending(self, documents):
        stored = ((room.id, documents[room.id]) for room in (self._room, *self.tables))
        stored = (decode_document(ROOMS, id, its.document, its.base) for id, its in stored)
        return next((effects for _, effects in stored if effects), None)

    def check(self, records):
        """`records` are the store's, by room. The count goes by the tables, and not by what the club has noted."""
        tournament, points = self._room.table.tournament.shown, Counter()
        pairings = sorted((game.starfish, game.crab) for game in self._room.table.tournament.games())
        seated = sorted(tuple(member.player for member in room.joined) for room in self.tables)
        require(seated == pairings, "every pairing has exactly one table", seated, "for", pairings)
        for room in self.tables:
            winner = room.table.result.winner
            points.update({each.player: 0.5 if winner is None else each.seat == winner for each in room.joined})
        require(all(room.club.shown.closed for room in self.tables), "a finished table is closed")
        rule = "every finished game counts exactly once"
        for row in tournament.standings:
            require(row.points == points[row.player] + row.byes * (tournament.system == "swiss"), rule, row, points)
        require(len(records[self._id]) == len(pairings), rule, len(records[self._id]), "records")
