"""The mistakes in a person's own recent games, in any of their rooms, until they have put each right."""

import hashlib
import heapq
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from shorewalk_protocol.four_shore import FourShoreRecord, OwnMistake, Rules
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.replies import Mistakes
from shorewalk_protocol.requests import ListMistakes

from ...caller import Caller
from ...rooms.document import Room
from ...rooms.kind import ROOMS
from ...rooms.lookups import places_in
from ...rooms.records import decode_stored_record
from ...runtime.documents.kind import Unreadable
from ...stores.interface import pages
from .questions import Coaching

RECENT_GAMES, MOST_LISTED = 20, 20
# In a club, most of the latest records are other people's.
MOST_RECORDS_READ, RECORDS_PER_LOOKUP = 500, 10
ROOMS_A_PAGE = 50
LOOKUPS_PER_GAME = 5


class _Game(NamedTuple):
    """A recorded game. `mine` says for the starfish and for the crab whether the person played that side."""

    room: str
    number: int
    record: FourShoreRecord
    mine: list[bool]


def position_hash(rules: Rules, moves: tuple[str, ...]) -> bytes:
    """A short hash of the rules and the pieces, whatever the order in which those were played."""
    house = rules.area, rules.line, rules.waves, rules.diagonals, rules.line_loses
    return hashlib.sha256(repr((house, sorted(moves[::2]), sorted(moves[1::2]))).encode()).digest()[:6]


async def list_mistakes(caller: Caller, request: ListMistakes) -> Mistakes:
    caller.look_up()
    done, found = set((await caller.hub.people.read(caller.player)).put_right), list[OwnMistake]()
    for room, number, record, mine in await _recent_games(caller):
        if len(found) >= MOST_LISTED:
            break
        rules = record.options.to_rules()
        caller.looked_up(LOOKUPS_PER_GAME)
        mistakes, _ = await caller.hub.engines.ask(Coaching(rules, record.moves), caller.address)
        for mistake in reversed(mistakes):
            moves = record.moves[: mistake.move]
            side = (CREATURES.index(record.first) + mistake.move - 1) % 2
            if mine[side] and (position := position_hash(rules, moves[:-1])) not in done:
                done.add(position)
                found.append(OwnMistake(room, number, record.options, record.first, moves, mistake))
    return Mistakes(request.id, tuple(found[:MOST_LISTED]))


async def _recent_games(caller: Caller) -> list[_Game]:
    """The caller's recent games, the latest first. One recorded both at a table and in its club counts once."""
    games: dict[FourShoreRecord, _Game] = {}
    for room in await _recent_rooms(caller):
        most = min(MOST_RECORDS_READ, RECENT_GAMES * len(room.members))
        found = await caller.hub.store.records(room.id, room.records + 1, most)
        caller.looked_up(len(found) / RECORDS_PER_LOOKUP)
        for number, document in found:
            with suppress(Unreadable):
                stored = decode_stored_record(document)
                if isinstance(stored.record, FourShoreRecord) and any(mine := places_in(room, caller.player, stored)):
                    games[stored.record] = _Game(room.id, number, stored.record, mine)
    return heapq.nlargest(RECENT_GAMES, games.values(), key=lambda game: (game.record.finished or 0, game.number))


async def _recent_rooms(caller: Caller) -> list[Room]:
    hub, player, rooms = caller.hub, caller.player, list[Room]()
    async for ids in pages(partial(hub.store.tagged, player), ROOMS_A_PAGE):
        caller.looked_up(len(ids))
        for id in ids:
            with suppress(Unreadable):
                if (room := await hub.runner.read(ROOMS, id)) and room.records and player in room.members:
                    rooms.append(room)
        rooms = heapq.nlargest(RECENT_GAMES, rooms, key=lambda room: room.active_at)
    return rooms
